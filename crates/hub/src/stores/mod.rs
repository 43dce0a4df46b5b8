//! The three stores of `tooltrail-store`, in PostgreSQL.

mod files;
mod index;
mod lookup;
mod preferences;
mod reading;
mod transcripts;
mod words;

pub(crate) use files::Head;
pub use index::PostgresIndex;
pub use preferences::PostgresPreferences;
pub use transcripts::PostgresStore;
