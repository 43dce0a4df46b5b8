//! Tests of what the page is sent, from transcript bytes to parts.

mod revisions;
mod support;
mod updates;
