//! A call in a few words, for a chat.

use super::arguments;
use crate::body::{BodyStore, Stale};
use crate::classify::tools::Tool;
use crate::classify::{PATH_KEYS, PATTERN_KEYS, shell};
use crate::json::Document;
use crate::model::call::Call;
use crate::view::{CallView, Viewer};
use crate::{ask, text};

impl Viewer<'_> {
    /// The argument that identifies a call, such as its command, its path or its pattern.
    ///
    /// `mask_input` hides the secrets in the call's whole input, which is usually JSON. That must
    /// come first, because a secret that has been cut short or parted from its key is no longer
    /// recognised. The gist can also be a path from the call's result, so mask it like any other text.
    pub fn call_gist(
        &self,
        view: CallView,
        store: &dyn BodyStore,
        mask_input: impl FnOnce(&str) -> String,
    ) -> Result<String, Stale> {
        let call = self.session.call(view.id);
        Ok(gist(call, &mask_input(&call.input.text(store)?)))
    }
}

/// The argument that identifies a call. `input_text` is the call's own, and may have been masked.
pub fn gist(call: &Call, input_text: &str) -> String {
    let document = Document::parse(input_text);
    let input = document.root();
    let target_keys = match call.tool {
        Tool::Command => return shell::command_text(input),
        Tool::Ask => {
            let first = ask::questions_in(input).into_iter().next();
            return first.map(|question| question.text).unwrap_or_default();
        }
        Tool::Plan => return text::first_line(&input.get("plan").text()).to_owned(),
        Tool::Grep | Tool::Glob => [PATTERN_KEYS, PATH_KEYS].concat(),
        _ => [PATH_KEYS, PATTERN_KEYS].concat(),
    };
    let keys = [&["command"], target_keys.as_slice(), &["url", "description"]].concat();
    let named = input
        .first_non_blank(&keys)
        .or_else(|| call.changes().find_map(|change| change.path.clone()))
        .or_else(|| arguments::summary(input));
    match named {
        Some(gist) => gist,
        None if input.is_object() => String::new(),
        None => input_text.to_owned(),
    }
}
