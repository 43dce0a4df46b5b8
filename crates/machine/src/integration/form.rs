//! Turns a form that an agent wants filled in into an ask, and an answer into its response.

use serde_json::{Value, json};
use tooltrail_core::form::{self, FormRequest};
use tooltrail_core::json::Document;
use tooltrail_protocol::{Answer, Ask, AskContent, Reply};

pub struct Form {
    request: FormRequest,
    tool_call_id: Option<String>,
}

impl Form {
    /// Returns `None` for a request that cannot be read, or that asks to open an address.
    pub fn parse(params: Value) -> Option<Self> {
        if !params.is_object() || params["mode"] == "url" {
            return None;
        }
        let request = FormRequest::read(Document::parse(&params.to_string()).root());
        Some(Self { request, tool_call_id: params["toolCallId"].as_str().map(str::to_owned) })
    }

    pub fn ask(&self) -> Ask {
        Ask {
            call: self.tool_call_id.clone(),
            note: self.request.note.clone(),
            stands_alone: true,
            is_form: true,
            ..Ask::new(AskContent::Questions(self.request.questions()))
        }
    }

    /// The `action` and the `content` that answer the request, as both MCP and ACP write them.
    pub fn result(&self, answer: &Answer) -> Value {
        match answer {
            Answer::Replies { replies } => self.result_of_replies(replies),
            // Only a form that has no fields offers this answer.
            Answer::Approve { .. } => self.result_of_replies(&[]),
            Answer::Reject { .. } => json!({"action": "decline"}),
        }
    }

    /// The result that says that no answer will come.
    pub fn cancellation() -> Value {
        json!({"action": "cancel"})
    }

    /// If every field is skipped, the form is declined.
    fn result_of_replies(&self, replies: &[Reply]) -> Value {
        let questions = self.request.questions();
        if !replies.is_empty() && replies.iter().all(Reply::is_skipped) {
            return json!({"action": "decline"});
        }
        // A surface checks the replies first, unless it is of a release that knows no schemas.
        if replies.len() != questions.len() || form::check_replies(&questions, replies).is_some() {
            tracing::warn!("cancelled a form, since its replies do not fit its schema");
            return Self::cancellation();
        }
        json!({"action": "accept", "content": self.request.content(replies)})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_that_do_not_fit_never_become_the_content() {
        let schema = json!({"properties": {"age": {"type": "integer", "minimum": 18}}});
        let form = Form::parse(json!({"requestedSchema": schema})).unwrap();
        let replies = vec![Reply { choices: Vec::new(), text: "17".to_owned() }];
        assert_eq!(form.result(&Answer::Replies { replies }), Form::cancellation());
    }
}
