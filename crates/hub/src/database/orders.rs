//! The answers, prompts and stops that wait for a machine, and the log of them.
//!
//! Invariant: an order is either taken by its machine, once, or expires. One row's state decides which.

use std::time::Duration;

use postgres::Row;
use tooltrail_core::event::Millis;
use tooltrail_protocol::{Answer, Command, Refusal};
use tooltrail_redact::Mask;
use tooltrail_runtime::{Logged as _, clock};
use tooltrail_sharing::messages::{Order, OrderOutcome, Poll};

use super::accounts::{Caller, TokenKind};
use super::changes::Change;
use super::connection::Database;
use super::rights::check_name;
use crate::error::Error;

/// An order that no machine has taken within this time is never carried out.
pub const TIME_TO_TAKE: Duration = Duration::from_secs(8);
/// A machine counts as online for this long after it has begun a poll.
const ONLINE_FOR_SECONDS: f64 = 35.0;

pub enum OrderState {
    Waiting,
    Taken,
    Expired,
    Done(OrderOutcome),
}

pub struct LoggedOrder {
    pub time: Millis,
    pub member: String,
    pub session: String,
    pub description: String,
    pub state: OrderState,
}

pub fn note_online(database: &Database, caller: &Caller, poll: &Poll) -> Result<(), Error> {
    check_name(&poll.machine)?;
    let takes_answers = poll.takes_answers && caller.kind != TokenKind::SendOnly;
    database.write(|writing| {
        let sql = "select from machines where token = $1 and id = $2 and takes_answers = $3 and online_until > now()";
        let is_news = writing.sql.query(sql, &[&caller.token, &poll.machine, &takes_answers])?.is_empty();
        writing.sql.execute(
            "insert into machines values ($1, $2, $3, now() + make_interval(secs => $4))
             on conflict (token, id) do update set takes_answers = $3, online_until = excluded.online_until",
            &[&caller.token, &poll.machine, &takes_answers, &ONLINE_FOR_SECONDS],
        )?;
        let taken_back = writing.sql.query(
            "update sessions set activity = null, revision = revision + 1
             where activity is not null and token = $1 and machine = $2 and share <> all($3) and $3 is not null returning id",
            &[&caller.token, &poll.machine, &poll.shares],
        )?;
        for row in taken_back {
            writing.announce(Change::Session(row.get(0)));
        }
        if is_news {
            let sql = "select id from sessions where token = $1 and machine = $2 and activity is not null";
            for row in writing.sql.query(sql, &[&caller.token, &poll.machine])? {
                writing.announce(Change::Session(row.get(0)));
            }
        }
        Ok(())
    })
}

pub fn machines_online(database: &Database) -> Result<i64, Error> {
    let row =
        database.query_first("select count(*) from machines where online_until > now()", &[])?;
    Ok(row.map_or(0, |row| row.get(0)))
}

/// Returns the order's id, or why none was made. `about` says what the ask is, if the order answers one.
pub fn add(
    database: &Database,
    caller: &Caller,
    session: &str,
    command: &Command,
    about: &str,
) -> Result<Result<i64, Refusal>, Error> {
    database.write(|writing| {
        let row = writing.sql.query_opt(
            "select owner, sessions.token, machine, takes_answers, online_until > now() from sessions
             left join machines on machines.token = sessions.token and machines.id = machine where sessions.id = $1",
            &[&session],
        )?;
        let Some(row) = row else { return Ok(Err(command.refusal())) };
        if row.get::<_, i64>(0) != caller.member || caller.kind == TokenKind::SendOnly {
            return Ok(Err(Refusal::NotOwner));
        }
        if row.get::<_, Option<bool>>(3) != Some(true) {
            return Ok(Err(Refusal::NotAccepted));
        }
        if !row.get::<_, bool>(4) {
            return Ok(Err(Refusal::Unreachable));
        }
        let (token, machine): (i64, String) = (row.get(1), row.get(2));
        let added = writing.sql.query_one(
            "insert into orders (session, member, token, machine, command, description, expires)
             values ($1, $2, $3, $4, $5, $6, now() + make_interval(secs => $7)) returning id",
            &[
                &session, &caller.member, &token, &machine, &serde_json::to_string(command)?,
                &describe(command, about), &TIME_TO_TAKE.as_secs_f64(),
            ],
        )?;
        writing.announce(Change::Order(machine));
        Ok(Ok(added.get(0)))
    })
}

fn describe(command: &Command, about: &str) -> String {
    let text = match command {
        Command::Answer { answer: Answer::Approve { option: None }, .. } => {
            format!("approved: {about}")
        }
        Command::Answer { answer: Answer::Approve { option: Some(index) }, .. } => {
            format!("approved with option {}: {about}", index.saturating_add(1))
        }
        Command::Answer { answer: Answer::Reject { reason, .. }, .. } if reason.is_empty() => {
            format!("rejected: {about}")
        }
        Command::Answer { answer: Answer::Reject { reason, .. }, .. } => {
            format!("rejected ({reason}): {about}")
        }
        // A form may ask for a password, so what was typed into it is not kept.
        Command::Answer { answer: Answer::Replies { .. }, .. } => format!("answered: {about}"),
        Command::Prompt { text } => format!("prompted: {text}"),
        Command::Stop => "stopped the turn".to_owned(),
    };
    Mask::default().text(&text).replace('\0', " ")
}

/// Takes the orders that wait for the caller's machine.
pub fn take(database: &Database, caller: &Caller, machine: &str) -> Result<Vec<Order>, Error> {
    let rows = database.query(
        "with waiting as (
             select id, command from orders
             where token = $1 and machine = $2 and state = 'waiting' and expires > now() for update
         )
         update orders set state = 'taken', command = null from waiting, members
         where orders.id = waiting.id and members.id = member returning orders.id, session, name, waiting.command",
        &[&caller.token, &machine],
    )?;
    let order = |row: &Row| {
        Ok(Order {
            id: row.get(0),
            session: row.get(1),
            member: row.get(2),
            command: serde_json::from_str(row.get(3))?,
        })
    };
    rows.iter().map(order).collect()
}

/// Only the token that has taken an order can say what became of it.
pub fn finish(
    database: &Database,
    caller: &Caller,
    order: i64,
    outcome: OrderOutcome,
) -> Result<(), Error> {
    database.write(|writing| {
        let count = writing.sql.execute(
            "update orders set state = 'done', outcome = coalesce(outcome, $3)
             where id = $1 and token = $2 and state in ('taken', 'done')",
            &[&order, &caller.token, &serde_json::to_string(&outcome)?],
        )?;
        writing.announce(Change::Outcome(order));
        if count == 0 {
            Err(Error::NotFound("This token has taken no such order".to_owned()))
        } else {
            Ok(())
        }
    })
}

/// It also marks the order as expired if its time is over.
pub fn state_of(database: &Database, order: i64) -> Result<OrderState, Error> {
    let sql = "update orders set state = 'expired', command = null where id = $1 and state = 'waiting' and expires <= now()";
    database.query(sql, &[&order])?;
    let row = database.query_first("select state, outcome from orders where id = $1", &[&order])?;
    Ok(row.map_or(OrderState::Taken, |row| state_in(&row)))
}

/// The newest come last.
pub fn log(database: &Database, limit: i64) -> Result<Vec<LoggedOrder>, Error> {
    let rows = database.query(
        "select state, outcome, orders.created, name, session, description
         from orders join members on members.id = member order by orders.id desc limit $1",
        &[&limit],
    )?;
    let logged = |row: &Row| LoggedOrder {
        state: state_in(row),
        time: clock::millis(row.get(2)),
        member: row.get(3),
        session: row.get(4),
        description: row.get(5),
    };
    Ok(rows.iter().rev().map(logged).collect())
}

/// The row starts with the order's state and its outcome.
fn state_in(row: &Row) -> OrderState {
    match (row.get(0), row.get::<_, Option<&str>>(1)) {
        ("waiting", _) => OrderState::Waiting,
        ("expired", _) => OrderState::Expired,
        (_, Some(json)) => serde_json::from_str(json)
            .or_warn("read an outcome")
            .map_or(OrderState::Taken, OrderState::Done),
        (_, None) => OrderState::Taken,
    }
}
