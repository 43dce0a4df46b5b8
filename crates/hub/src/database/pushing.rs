//! Stores what a machine sends.
//!
//! Invariant: a push is one transaction, and a piece is added only to the very bytes that it expects.
//! So a push that is sent again, to any node, loses and doubles nothing.

use std::collections::HashMap;

use tooltrail_core::event::Millis;
use tooltrail_runtime::{clock, random_id};
use tooltrail_service::Extent;
use tooltrail_sharing::messages::{HubCopy, Inventory, OWN_FILE, Push};

use super::accounts::{Caller, TokenKind};
use super::changes::Change;
use super::connection::{Database, Writing};
use super::deleting;
use super::rights::{check_name, lock_own_session};
use super::sessions::INDEX_EVERY_SECONDS;
use crate::error::Error;

/// No chunk is longer, so those that hold a byte can be found by where they start.
pub const MAX_CHUNK_BYTES: usize = 64 << 10;
const MAX_SESSION_BYTES: i64 = 1 << 30;
const MAX_FILES: i64 = 10_000;
/// A smaller difference between two clocks may be only the time that a push took.
const SMALLEST_CLOCK_OFFSET: Millis = 30_000;

/// The sessions that the caller may write.
pub fn inventory(database: &Database, caller: &Caller) -> Result<Inventory, Error> {
    let rows = database.query(
        "select id, fingerprint from sessions where owner = $1 and ($2 or first_token = $3)",
        &[&caller.member, &(caller.kind != TokenKind::SendOnly), &caller.token],
    )?;
    Ok(rows.iter().map(|row| (row.get(0), row.get(1))).collect())
}

pub fn copy_of(database: &Database, caller: &Caller, session: &str) -> Result<HubCopy, Error> {
    check_name(session)?;
    database.write(|writing| {
        let Some(machine) = lock_own_session(writing, caller, session)? else {
            return Ok(HubCopy::default());
        };
        let sql = "select updated + clock_offset from sessions where id = $1";
        let updated = writing.sql.query_one(sql, &[&session])?.get(0);
        let mut copy = HubCopy { machine: Some(machine), updated, ..HubCopy::default() };
        let extent = |row: &postgres::Row| Extent {
            length: row.get::<_, i64>(1) as u64,
            checksum: row.get::<_, i64>(2) as u32,
        };
        for row in writing
            .sql
            .query("select id, length, checksum from transcripts where session = $1", &[&session])?
        {
            let name = row.get::<_, &str>(0).split_once('/').map_or(OWN_FILE, |(_, name)| name);
            copy.files.insert(name.to_owned(), extent(&row));
        }
        let sql = "select name, length(bytes)::bigint, checksum from side_files where session = $1";
        for row in writing.sql.query(sql, &[&session])? {
            copy.side_files.insert(row.get(0), extent(&row));
        }
        Ok(copy)
    })
}

/// A session that was last active before `oldest` is refused.
pub fn apply(
    database: &Database,
    caller: &Caller,
    session: &str,
    push: &Push,
    attachment: &[u8],
    oldest: Millis,
) -> Result<(), Error> {
    check_names(session, push)?;
    let now = clock::now();
    let clock_offset = push.now.clamp(0, 2 * now) - now;
    let clock_offset = if clock_offset.abs() < SMALLEST_CLOCK_OFFSET { 0 } else { clock_offset };
    let updated = push.updated.saturating_sub(clock_offset).clamp(0, now);
    if updated < oldest {
        return Err(Error::NotWanted("It is older than this hub keeps any session".to_owned()));
    }
    database.write(|writing| {
        deleting::keep_from_withdrawing(writing, caller)?;
        writing.sql.execute(
            "insert into sessions (id, owner, first_token, token) values ($1, $2, $3, $3) on conflict do nothing",
            &[&session, &caller.member, &caller.token],
        )?;
        lock_own_session(writing, caller, session)?.ok_or(Error::OutOfStep)?;
        deleting::check_not_withdrawn(writing, caller, session, &push.source)?;
        let is_rewritten = write_files(writing, session, push, attachment)?;
        if is_rewritten {
            // What was replaced may have had a secret that has only now been recognised.
            deleting::delete_index_of(writing, &[session])?;
        }
        check_size(writing, session)?;

        let source = &push.source;
        let repository = source.repository.clone().unwrap_or_else(|| format!("{}:{}", caller.name, source.folder_name).trim_end_matches(':').to_owned());
        let activity = push.activity.as_ref().map(serde_json::to_string).transpose()?;
        let agent = push.agent.as_ref().map(serde_json::to_string).transpose()?;
        let has_content = !push.pieces.is_empty() || is_rewritten;
        let is_last_of_update = push.agent.is_some();
        let is_at_work = push.activity.as_ref().and_then(|it| it.status).is_some_and(|it| it.is_open());
        let wait = if (is_last_of_update && !is_at_work) || is_rewritten { 0.0 } else { INDEX_EVERY_SECONDS };
        writing.sql.execute(
            "update sessions set token = $2, machine = $3, machine_name = $4, share = $5, repository = $6,
                 fingerprint = $7, updated = $8, clock_offset = $9, activity = $10, agent = coalesce($11, agent),
                 revision = revision + 1, content_revision = content_revision + $12::boolean::integer,
                 index_after = case when $12 or index_after is not null then
                     least(index_after, coalesce(indexed_at + make_interval(secs => $13), now())) end
             where id = $1",
            &[
                &session, &caller.token, &source.machine, &source.machine_name, &source.share, &repository,
                &push.fingerprint, &updated, &clock_offset, &activity, &agent, &has_content, &wait,
            ],
        )?;
        Ok(())
    })
}

/// The part of a push that is about transcripts. Returns true if it has replaced or removed any bytes.
pub fn write_files(
    writing: &mut Writing<'_>,
    session: &str,
    push: &Push,
    mut attachment: &[u8],
) -> Result<bool, Error> {
    let id_of = |file: &str| {
        if file == OWN_FILE { session.to_owned() } else { format!("{session}/{file}") }
    };
    let mut is_rewritten = false;
    for file in &push.removed_files {
        is_rewritten |=
            writing.sql.execute("delete from transcripts where id = $1", &[&id_of(file)])? > 0;
    }
    for piece in &push.pieces {
        let bytes = attachment.split_off(..piece.length);
        let bytes =
            bytes.ok_or_else(|| Error::Invalid("A piece is longer than the push".to_owned()))?;
        is_rewritten |= write_piece(writing, session, &id_of(&piece.file), piece.after, bytes)?;
    }
    let facts: HashMap<_, _> =
        push.facts.iter().map(|(file, facts)| (id_of(file), facts)).collect();
    for (id, facts) in facts {
        let sql = "update transcripts set facts = $2 where id = $1";
        writing.sql.execute(sql, &[&id, &serde_json::to_string(facts)?])?;
    }
    for (name, text) in &push.side_files {
        writing.sql.execute(
            "insert into side_files values ($1, $2, $3, $4) on conflict (session, name) do update set checksum = $3, bytes = $4",
            &[&session, name, &i64::from(Extent::of(text.as_bytes()).checksum), &text.as_bytes()],
        )?;
    }
    writing.announce(Change::Session(session.to_owned()));
    Ok(is_rewritten)
}

/// Returns true if it has replaced the transcript.
fn write_piece(
    writing: &mut Writing<'_>,
    session: &str,
    id: &str,
    after: Option<Extent>,
    bytes: &[u8],
) -> Result<bool, Error> {
    let row =
        writing.sql.query_opt("select length, checksum from transcripts where id = $1", &[&id])?;
    let current = row.map(|row| Extent {
        length: row.get::<_, i64>(0) as u64,
        checksum: row.get::<_, i64>(1) as u32,
    });
    if after.is_some_and(|after| after.length > MAX_SESSION_BYTES as u64) {
        return Err(Error::OutOfStep);
    }
    let start = after.unwrap_or_default();
    let mut end = start;
    end.extend(bytes);
    if current == Some(end) {
        return Ok(false);
    }
    if after.is_some() && after != current {
        return Err(Error::OutOfStep);
    }
    if after.is_none() {
        writing.sql.execute("delete from chunks where transcript = $1", &[&id])?;
    }
    let new_generation = after.is_none().then(random_id);
    writing.sql.execute(
        "insert into transcripts values ($1, $2, coalesce($3, ''), $4, $5, $6, '{}') on conflict (id) do update
         set generation = coalesce($3, transcripts.generation), length = $4, checksum = $5, modified = $6",
        &[&id, &session, &new_generation, &(end.length as i64), &i64::from(end.checksum), &clock::now()],
    )?;
    let chunks: Vec<&[u8]> = bytes.chunks(MAX_CHUNK_BYTES).collect();
    let starts: Vec<i64> =
        (start.length as i64..).step_by(MAX_CHUNK_BYTES).take(chunks.len()).collect();
    let sql = "insert into chunks select $1, * from unnest($2::bigint[], $3::bytea[])";
    writing.sql.execute(sql, &[&id, &starts, &chunks])?;
    Ok(after.is_none() && current.is_some())
}

fn check_size(writing: &mut Writing<'_>, session: &str) -> Result<(), Error> {
    let row = writing.sql.query_one(
        "select count(*), coalesce(sum(size), 0)::bigint, count(*) filter (where is_own) from (
             select length as size, id = $1 as is_own from transcripts where session = $1
             union all select length(bytes), false from side_files where session = $1) files",
        &[&session],
    )?;
    if row.get::<_, i64>(0) > MAX_FILES || row.get::<_, i64>(1) > MAX_SESSION_BYTES {
        return Err(Error::TooLarge(format!(
            "A session may have 1 GB, in up to {MAX_FILES} files"
        )));
    }
    // The session has been deleted since the machine last looked, or the push never had its start.
    if row.get::<_, i64>(2) == 0 { Err(Error::OutOfStep) } else { Ok(()) }
}

fn check_names(session: &str, push: &Push) -> Result<(), Error> {
    let files = push.pieces.iter().map(|piece| &piece.file).chain(&push.removed_files);
    let files = files.chain(push.facts.iter().map(|(file, _)| file));
    if session.is_empty()
        || files.clone().map(String::as_str).chain([session]).any(|name| name.contains('/'))
    {
        return Err(Error::Invalid(
            "The id of a session or a file has a slash, or is empty".to_owned(),
        ));
    }
    let source = &push.source;
    let others = [
        &source.machine,
        &source.share,
        &source.machine_name,
        &source.folder_name,
        &push.fingerprint,
    ];
    let side_files = push.side_files.iter().map(|(name, _)| name);
    check_name(session)?;
    files
        .chain(others)
        .chain(&source.repository)
        .chain(side_files)
        .try_for_each(|name| check_name(name))
}
