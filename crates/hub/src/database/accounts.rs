//! Members and their tokens.

use postgres::Row;
use sha2::{Digest as _, Sha256};
use tooltrail_core::event::Millis;
use tooltrail_runtime::{clock, random_id};

use super::changes::Change;
use super::connection::{Database, Writing};
use crate::error::Error;

/// Masking knows a token by this start, in case one finds its way into a transcript.
const TOKEN_START: &str = "tthub_";
const MAX_NAME_CHARS: usize = 64;
const SIGN_IN_LASTS_DAYS: i32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// It reads, and sends and answers as its member.
    Member,
    /// It reads nothing, and can change only the sessions that it has sent itself.
    SendOnly,
    /// The same as a member's, but it expires, and can make tokens for machines.
    SignIn,
}

/// Whoever has made a request.
#[derive(Clone, Debug)]
pub struct Caller {
    pub token: i64,
    pub kind: TokenKind,
    pub member: i64,
    pub name: String,
}

pub struct Invitation<'a> {
    pub name: &'a str,
    /// With this address the person can also sign in through the provider.
    pub email: Option<&'a str>,
    pub kind: TokenKind,
    pub label: &'a str,
}

/// A person for whom the sign-in provider vouches.
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    pub email: Option<String>,
}

/// A token that works, for the list of them.
pub struct ListedToken {
    pub id: i64,
    pub member: String,
    pub kind: String,
    pub label: String,
    pub created: Millis,
}

impl TokenKind {
    fn key(self) -> &'static str {
        match self {
            Self::Member => "member",
            Self::SendOnly => "send-only",
            Self::SignIn => "sign-in",
        }
    }

    /// A kind that only a later release knows is given the fewest rights.
    fn named(key: &str) -> Self {
        [Self::Member, Self::SignIn]
            .into_iter()
            .find(|it| it.key() == key)
            .unwrap_or(Self::SendOnly)
    }
}

/// The condition under which a token works, in a query of `tokens` joined with `members`.
pub(super) const IS_VALID: &str = "tokens.revoked is null and members.revoked is null \
                                   and (tokens.expires is null or tokens.expires > now())";

pub fn caller(database: &Database, token: &str) -> Result<Caller, Error> {
    let sql = format!(
        "select tokens.id, kind, member, name from tokens join members on members.id = member
         where hash = $1 and {IS_VALID}"
    );
    let row = database.query_first(&sql, &[&hash(token)])?.ok_or(Error::Unauthorized)?;
    Ok(Caller {
        token: row.get(0),
        kind: TokenKind::named(row.get(1)),
        member: row.get(2),
        name: row.get(3),
    })
}

/// Those of `tokens` that still work.
pub fn valid_among(database: &Database, tokens: &[i64]) -> Result<Vec<i64>, Error> {
    let sql = format!(
        "select tokens.id from tokens join members on members.id = member where tokens.id = any($1) and {IS_VALID}"
    );
    Ok(database.query(&sql, &[&tokens])?.iter().map(|row| row.get(0)).collect())
}

/// Returns a new token. A member who has been revoked is let in again, but their old tokens are not.
pub fn invite(database: &Database, invitation: &Invitation<'_>) -> Result<String, Error> {
    let Invitation { name, email, kind, label } = *invitation;
    if !is_valid_name(name) {
        return Err(Error::Invalid(format!(
            "{name:?} cannot be a member's name. Use 2 to {MAX_NAME_CHARS} letters, digits and any of . _ - + @"
        )));
    }
    database.write(|writing| {
        let sql = "select name from members where email = lower($2) and name <> $1";
        if let Some(row) = writing.sql.query_opt(sql, &[&name, &email])? {
            return Err(Error::Invalid(format!("the member `{}` has that address", row.get::<_, &str>(0))));
        }
        let row = writing.sql.query_one(
            "insert into members (name, email) values ($1, lower($2)) on conflict (name)
             do update set revoked = null, email = coalesce(excluded.email, members.email) returning id",
            &[&name, &email],
        )?;
        add_token(writing, row.get(0), kind, label)
    })
}

pub fn add_token(
    writing: &mut Writing<'_>,
    member: i64,
    kind: TokenKind,
    label: &str,
) -> Result<String, Error> {
    let token =
        format!("{TOKEN_START}{}{}{}{}", random_id(), random_id(), random_id(), random_id());
    let days = (kind == TokenKind::SignIn).then_some(SIGN_IN_LASTS_DAYS);
    writing.sql.execute(
        "insert into tokens (member, hash, kind, label, expires) values ($1, $2, $3, $4, now() + make_interval(days => $5))",
        &[&member, &hash(&token), &kind.key(), &label, &days],
    )?;
    Ok(token)
}

/// Returns a token for a person who has signed in before, who was invited with their address, or for
/// whose address `may_join` is true.
pub fn sign_in(
    database: &Database,
    identity: &Identity,
    may_join: impl Fn(&str) -> bool,
) -> Result<String, Error> {
    let key = format!("{} {}", identity.issuer, identity.subject);
    let email = identity.email.as_deref().map(str::to_lowercase);
    database.write(|writing| {
        let known = writing.sql.query_opt(
            "select id, revoked is not null, identity from members where identity = $1 or email = $2
             order by identity = $1 desc nulls last limit 1 for update",
            &[&key, &email],
        )?;
        let member = match (known, &email) {
            // An address that the provider has given to someone else since does not bring the sessions with it.
            (Some(row), _)
                if row.get(1) || row.get::<_, Option<&str>>(2).is_some_and(|it| it != key) =>
            {
                return Err(not_a_member(email.as_deref()));
            }
            (Some(row), _) => row.get(0),
            (None, Some(email)) if may_join(email) => add_member(writing, email)?,
            (None, _) => return Err(not_a_member(email.as_deref())),
        };
        writing.sql.execute("update members set identity = $2 where id = $1", &[&member, &key])?;
        add_token(writing, member, TokenKind::SignIn, "")
    })
}

fn not_a_member(email: Option<&str>) -> Error {
    let who = email.unwrap_or("An account with no verified e-mail address");
    Error::Forbidden(format!(
        "{who} is not a member of this hub. Ask whoever runs it for an invitation"
    ))
}

/// The name is the start of the address or, if someone else has that name, the whole address.
fn add_member(writing: &mut Writing<'_>, email: &str) -> Result<i64, Error> {
    let start = email.split('@').next().unwrap_or_default();
    for name in [start, email].into_iter().filter(|name| is_valid_name(name)) {
        let sql =
            "insert into members (name, email) values ($1, $2) on conflict do nothing returning id";
        if let Some(row) = writing.sql.query_opt(sql, &[&name, &email])? {
            return Ok(row.get(0));
        }
    }
    Err(not_a_member(Some(email)))
}

/// Revokes a member and all their tokens. Their sessions stay.
pub fn revoke_member(database: &Database, name: &str) -> Result<(), Error> {
    database.write(|writing| {
        let sql =
            "update members set revoked = coalesce(revoked, now()) where name = $1 returning id";
        let row = writing.sql.query_opt(sql, &[&name])?;
        let member: i64 =
            row.ok_or_else(|| Error::NotFound(format!("no member is called `{name}`")))?.get(0);
        writing.sql.execute(
            "update tokens set revoked = now() where member = $1 and revoked is null",
            &[&member],
        )?;
        writing.announce(Change::Tokens);
        Ok(())
    })
}

pub fn revoke_token(database: &Database, member: &str, token: i64) -> Result<(), Error> {
    database.write(|writing| {
        let count = writing.sql.execute(
            "update tokens set revoked = coalesce(tokens.revoked, now()) from members
             where members.id = member and name = $1 and tokens.id = $2",
            &[&member, &token],
        )?;
        writing.announce(Change::Tokens);
        if count == 0 {
            Err(Error::NotFound(format!("`{member}` has no token {token}")))
        } else {
            Ok(())
        }
    })
}

pub fn tokens(database: &Database) -> Result<Vec<ListedToken>, Error> {
    let sql = format!(
        "select tokens.id, name, kind, label, tokens.created from tokens join members on members.id = member
         where {IS_VALID} order by name, tokens.id"
    );
    let listed = |row: &Row| ListedToken {
        id: row.get(0),
        member: row.get(1),
        kind: row.get(2),
        label: row.get(3),
        created: clock::millis(row.get(4)),
    };
    Ok(database.query(&sql, &[])?.iter().map(listed).collect())
}

/// The address at which people reach the hub, if a node has been told it.
pub fn public_url(database: &Database) -> Result<Option<String>, Error> {
    Ok(database
        .query_first("select value from settings where name = 'url'", &[])?
        .map(|row| row.get(0)))
}

pub fn set_public_url(database: &Database, url: &str) -> Result<(), Error> {
    let sql = "insert into settings values ('url', $1) on conflict (name) do update set value = $1";
    database.query(sql, &[&url]).map(drop)
}

fn is_valid_name(name: &str) -> bool {
    (2..=MAX_NAME_CHARS).contains(&name.chars().count())
        && name.chars().all(|c| c.is_alphanumeric() || "._-+@".contains(c))
}

/// A token is random and long, so a quick hash with no salt is enough.
fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}
