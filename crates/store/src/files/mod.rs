//! Reading and writing files, for the stores that keep their data in them.

mod json_file;
pub mod private;
mod sqlite;
mod transcript_file;

pub use json_file::JsonFile;
pub use sqlite::sqlite_uri;
pub use transcript_file::{FileReader, content_of};
