pub mod ansi;
pub mod body;
pub mod diff;
pub mod json;
pub mod lines;
pub mod paths;
pub mod text;
pub mod words;
