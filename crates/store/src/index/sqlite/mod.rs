//! The index on disk, which the manual calls the cache: one SQLite file that processes share.
//!
//! A row is keyed by a transcript's id and version and has a checksum, so what comes back is either
//! right or missing. That is why no write needs to reach the disk in order, and why the file can
//! be read while another process holds its lock.

mod checksum;
mod database;
mod index;

pub use index::SqliteIndex;
