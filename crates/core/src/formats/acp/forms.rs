//! The forms that an agent wants filled in. Each is shown as a call that asks its fields.

use serde_json::{Map, Value, json};

use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Label, Notice, Outcome};
use crate::form::{FormRequest, WHOLE_FORM_KEY};
use crate::json::{Document, Json};
use crate::state::Ending;
use crate::text;

const MAX_HEADING_CHARS: usize = 200;

pub struct OpenForm {
    /// The id of the call that stands for it.
    pub card: String,
    message: String,
    request: FormRequest,
    /// False while it is on the card of its ask instead.
    is_shown: bool,
}

impl OpenForm {
    pub fn new(card: String, params: Json<'_>) -> Self {
        let message = params.get("message").text().into_owned();
        Self { card, message, request: FormRequest::read(params), is_shown: false }
    }

    /// `result` is missing if the client responded with an error.
    pub fn close(mut self, result: Json<'_>, emit: &mut Emit<'_>) {
        self.show(emit);
        let outcome = match result.get("action").raw_str() {
            "accept" => self.accepted(result.get("content")),
            "decline" => {
                emit(Event::CallAmended(&self.card, Amendment::Rejected));
                Outcome { ending: Ending::Cancelled, ..decided_as_a_whole(false) }
            }
            _ => Outcome { ending: Ending::Cancelled, ..Outcome::default() },
        };
        emit(Event::CallEnded(&self.card, outcome));
    }

    /// The agent has gone on, and nothing says what it was told.
    pub fn close_without_answer(mut self, emit: &mut Emit<'_>) {
        self.show(emit);
        emit(Event::CallReplaced(&self.card, Notice::Labelled(Label::Asked, self.message)));
    }

    pub fn show(&mut self, emit: &mut Emit<'_>) {
        if std::mem::replace(&mut self.is_shown, true) {
            return;
        }
        let heading = text::cut_to(text::first_line(&self.message), MAX_HEADING_CHARS);
        let input = json!({"questions": self.questions(&heading)}).to_string();
        let input = Document::parse(&input);
        let start = CallStart::new(&self.card, "question", input.root());
        emit(Event::CallStarted(CallStart { tool: Some(Tool::Ask), is_implied: true, ..start }));
        if !heading.is_empty() {
            emit(Event::CallAmended(&self.card, Amendment::Heading(heading)));
        }
    }

    /// A message that `heading` does not hold whole goes before the first question.
    fn questions(&self, heading: &str) -> Vec<Value> {
        let mut note = self.request.note.as_deref().filter(|note| *note != heading);
        let mut questions = Vec::new();
        for (index, question) in self.request.questions().into_iter().enumerate() {
            let text = match note.take() {
                Some(note) => format!("{note}\n{}", question.text),
                None => question.text,
            };
            let id = question_id(index);
            questions.push(json!({"id": id, "question": text, "options": question.options}));
        }
        if questions.is_empty() {
            questions.push(json!({"question": self.message}));
        }
        questions
    }

    fn accepted(&self, content: Json<'_>) -> Outcome {
        let replies = self.request.reply_texts(content);
        if replies.is_empty() {
            return decided_as_a_whole(true);
        }
        let output = replies.iter().flatten().cloned().collect::<Vec<_>>().join("\n");
        let mut answers = Map::new();
        for (index, reply) in replies.into_iter().enumerate() {
            answers.insert(question_id(index), reply.into());
        }
        let detail = json!({"answers": answers}).to_string();
        Outcome { detail: detail.into(), output: output.into(), ..Outcome::default() }
    }
}

fn decided_as_a_whole(is_approved: bool) -> Outcome {
    let detail = json!({WHOLE_FORM_KEY: is_approved}).to_string();
    Outcome { detail: detail.into(), ..Outcome::default() }
}

/// Two fields may have the same text, so a reply is found by this.
fn question_id(index: usize) -> String {
    format!("field#{index}")
}
