//! A session as plain data, which programs and scripts rely on.

mod calls;
mod convert;
mod data;
mod details;
mod dollars;
mod json;
pub(crate) mod optional_time;
mod received_calls;
mod review;

pub use calls::{CallRow, ListedCall, call_rows};
pub(crate) use convert::{name_of, session, to_end};
pub use data::{
    Call, CallDetails, Card, Changes, Check, Entry, File, Session, Step, Summary, Usage,
};
pub use dollars::Dollars;
pub use json::{ShowReport, json_line, to_expanded_json, to_json};
pub use review::{ReviewReport, review_to_json};
