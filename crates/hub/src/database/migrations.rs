//! Brings a database's schema up to date.

use postgres::Client;

use crate::error::Error;

/// The schema's version is the number of these that have been run.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];
/// Nodes that start together take turns by this lock. Members' locks have positive numbers.
const LOCK: i64 = -4747;

pub fn run(client: &mut Client) -> Result<(), Error> {
    let mut transaction = client.transaction()?;
    transaction.execute("select pg_advisory_xact_lock($1)", &[&LOCK])?;
    transaction
        .batch_execute("create table if not exists migrations (version integer primary key)")?;
    let current: i32 =
        transaction.query_one("select coalesce(max(version), 0) from migrations", &[])?.get(0);
    if current as usize > MIGRATIONS.len() {
        return Err(Error::NewerSchema(current));
    }
    for (version, migration) in (1..).zip(MIGRATIONS).skip(current as usize) {
        let version: i32 = version;
        transaction.batch_execute(migration)?;
        transaction.execute("insert into migrations values ($1)", &[&version])?;
    }
    Ok(transaction.commit()?)
}
