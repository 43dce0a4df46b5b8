//! The forms of MCP and ACP, which describe their fields in a subset of JSON Schema.

mod check;
mod schema;
mod typed;
mod yes_or_no;

pub use check::{Misfit, check_replies, check_reply, hint};
pub use schema::FormRequest;
pub(crate) use yes_or_no::{is_yes_or_no, typed_yes_or_no, yes_or_no_label};

/// The key, in the result of a call that stands for a form, that says whether a form which got no
/// replies was approved or rejected.
pub const WHOLE_FORM_KEY: &str = "isFormApproved";
