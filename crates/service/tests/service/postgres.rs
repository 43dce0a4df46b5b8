//! A real PostgreSQL server, which lasts as long as this process.

use std::io::{BufRead as _, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use tooltrail_hub::database::Database;
use tooltrail_runtime::random_id;

/// The script, and the folder of the server's socket.
static SERVER: LazyLock<(Child, String)> = LazyLock::new(|| {
    let mut script =
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/scratch-postgres"))
            .args(["-c", "fsync=off"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
    let folder = BufReader::new(script.stdout.take().unwrap()).lines().next();
    (script, folder.expect("PostgreSQL is installed").unwrap())
});

pub fn empty_database() -> Database {
    let open = |name: &str| {
        Database::open(&format!("postgres:///{name}?user=test&host={}", SERVER.1)).unwrap()
    };
    let name = format!("test_{}", random_id());
    open("postgres").query(&format!("create database {name}"), &[]).unwrap();
    open(&name)
}
