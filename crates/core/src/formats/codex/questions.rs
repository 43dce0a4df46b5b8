//! The answers to questions that Codex asks without stopping. Each comes later, as a user's message.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use crate::event::{Amendment, Emit, Event};
use crate::formats::common::markup;
use crate::json::Document;

const REPLY_TAG: &str = "send_user_message_question_reply";

/// The answers so far, by the id of the call that asked and then by the question.
#[derive(Default)]
pub struct Answers(FxHashMap<String, Map<String, Value>>);

impl Answers {
    /// Gives each answer in `text` to the call that asked. Returns the answers in words, or `None`
    /// if the text is an ordinary prompt.
    pub fn read(&mut self, text: &str, emit: &mut Emit<'_>) -> Option<String> {
        if markup::leading_tag(text) != Some(REPLY_TAG) {
            return None;
        }
        let element = markup::split(text, REPLY_TAG)?;
        let document = Document::parse(element.inside);
        let list = document.root();
        let mut lines = Vec::new();
        for reply in list.items().chain(list.is_object().then_some(list)) {
            let answer = reply.get("answer").text();
            lines.push(answer.to_string());
            // The id is JSON in a string: the tool's name, the call's id and the question's index.
            let call = reply.get("questionItemId").unwrapped(|id| id.items().nth(1)?.non_blank());
            let Some(call) = call else { continue };
            let answers = self.0.entry(call.clone()).or_default();
            answers.insert(reply.get("question").text().into_owned(), answer.into());
            let detail = json!({"answers": answers}).to_string();
            emit(Event::CallAmended(&call, Amendment::Detail(detail.into())));
        }
        lines.push(element.after.trim().to_owned());
        Some(lines.join("\n").trim_end().to_owned())
    }
}
