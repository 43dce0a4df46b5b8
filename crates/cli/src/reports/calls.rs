//! The JSON of `calls`. It is written in pieces, since all the rows may not fit in memory.

use schemars::JsonSchema;
use tooltrail_core::report::CallRow;

/// What `tooltrail calls --json` prints.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it describes what `OPENING`, the rows and `closing` make together")]
pub struct CallsReport {
    version: u32,
    calls: Vec<CallRow>,
    /// `--limit` left calls out.
    more: bool,
    /// The other machines that were offline. It is left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offline: Vec<String>,
}

/// What comes before the first row.
pub const OPENING: &str = r#"{"version":1,"calls":["#;

/// What comes after the last row.
pub fn closing(more: bool, offline: &[String]) -> String {
    if !offline.is_empty() {
        return format!(r#"],"more":{more},"offline":{}}}"#, serde_json::json!(offline));
    }
    format!(r#"],"more":{more}}}"#)
}
