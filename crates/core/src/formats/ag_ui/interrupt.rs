//! One thing that a run stops to ask: the card that shows it, and what its answer does to that card.

use serde_json::{Value, json};

use super::response_schema::{self, Field};
use crate::ask::AskKind;
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Label, Notice};
use crate::formats::common::given_answer::GivenAnswer;
use crate::formats::common::question;
use crate::formats::common::stream::StreamState;
use crate::json::{Document, Json};
use crate::state::Ending;
use crate::text;

const MAX_HEADING_CHARS: usize = 200;

pub struct Interrupt {
    pub id: String,
    /// The id of the call whose card shows it.
    pub call: String,
    pub message: Option<String>,
    pub subject: Subject,
}

pub enum Subject {
    /// The approval of a call that the agent has made.
    Call,
    /// A yes or a no that is about no such call.
    Confirmation,
    Questions(Vec<Field>),
}

pub enum Response {
    Given(GivenAnswer),
    Cancelled,
    Unknown,
}

impl Interrupt {
    /// `is_call_open` says whether it names a call that the stream has shown, and that has no result.
    pub fn read(given: Json<'_>, is_call_open: bool) -> Self {
        let mut message = given.first_non_blank(&["message", "reason"]);
        let subject = if !response_schema::wants_approval(given) {
            let text = message.as_deref().unwrap_or_default();
            Subject::Questions(response_schema::fields(given.get("responseSchema"), text))
        } else if is_call_open {
            message = given.get("message").non_blank();
            Subject::Call
        } else {
            Subject::Confirmation
        };
        let id = given.get("id").text().into_owned();
        Self { id, call: given.get("toolCallId").text().into_owned(), message, subject }
    }

    pub fn is_about_call(&self) -> bool {
        matches!(self.subject, Subject::Call)
    }

    /// Some servers give the interrupts of all calls the same id.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.id == other.id && (self.call == other.call || !self.is_about_call())
    }

    /// Its message, unless the input of its call has that.
    pub fn note(&self) -> Option<String> {
        match &self.subject {
            Subject::Call => self.message.clone(),
            Subject::Questions(fields) if fields.len() > 1 => self.message.clone(),
            Subject::Questions(_) | Subject::Confirmation => None,
        }
    }

    pub fn start_implied_call(&self, emit: &mut Emit<'_>) {
        let message = self.message.as_deref().unwrap_or_default();
        if let Subject::Questions(fields) = &self.subject {
            let questions: Vec<_> = fields.iter().map(Field::to_question).collect();
            self.start_call("question", Tool::Ask, &json!({"questions": questions}), emit);
            let heading = text::cut_to(text::first_line(message), MAX_HEADING_CHARS);
            emit(Event::CallAmended(&self.call, Amendment::Heading(heading)));
        } else {
            self.start_call("confirmation", Tool::Other, &json!({"message": message}), emit);
        }
    }

    fn start_call(&self, name: &str, tool: Tool, input: &Value, emit: &mut Emit<'_>) {
        let input = input.to_string();
        let input = Document::parse(&input);
        let start = CallStart::new(&self.call, name, input.root());
        emit(Event::CallStarted(CallStart { tool: Some(tool), is_implied: true, ..start }));
    }

    /// Puts a notice in the place of its implied call, whose card would claim to know the outcome.
    pub fn leave_only_message(&self, emit: &mut Emit<'_>) {
        let message = self.message.clone().unwrap_or_default();
        emit(Event::CallReplaced(&self.call, Notice::Labelled(Label::Asked, message)));
    }

    /// Returns `None` if neither the run's `entries` nor the app tell of an answer to it.
    pub fn response(&self, entries: Json<'_>, stream: &StreamState) -> Option<Response> {
        let held = stream.held_answer(&self.id, &self.call).cloned();
        if !entries.is_array() {
            return held.map(Response::Given);
        }
        let entry = entries.items().find(|entry| entry.get("interruptId").text() == self.id)?;
        if entry.get("status").raw_str() == "cancelled" {
            return Some(Response::Cancelled);
        }
        let answer = self.read_payload(entry.get("payload")).or(held);
        Some(answer.map_or(Response::Unknown, Response::Given))
    }

    /// Returns `None` if the payload is in a form of the app's own.
    fn read_payload(&self, payload: Json<'_>) -> Option<GivenAnswer> {
        let mut answer = GivenAnswer {
            id: self.id.clone(),
            call: self.call.clone(),
            kind: AskKind::Permission,
            is_approved: true,
            reason: payload.get("reason").non_blank().unwrap_or_default(),
            replies: Vec::new(),
        };
        let Subject::Questions(fields) = &self.subject else {
            let approved = payload.get("approved").or(payload);
            answer.is_approved = approved.is_true();
            return (approved.is_true() || approved.is_false()).then_some(answer);
        };
        answer.kind = AskKind::Question;
        for field in fields {
            let value = field.key.as_ref().map_or(payload, |key| payload.get(key));
            let reply = Some(question::answer_text(value)).filter(|reply| !reply.is_empty());
            answer.replies.push((field.question.clone(), reply));
        }
        answer.replies.iter().any(|(_, reply)| reply.is_some()).then_some(answer)
    }

    pub fn close(&self, response: Response, stream: &mut StreamState, emit: &mut Emit<'_>) {
        let call = &self.call;
        match (response, &self.subject) {
            (Response::Cancelled, _) => {
                // A server may still send a result for it, and no result says that nothing ran.
                emit(Event::CallAmended(call, Amendment::Ended(Ending::Cancelled)));
                stream.end_call(call, Ending::Cancelled, Json::missing(), emit);
            }
            (Response::Given(answer), _) if !answer.is_approved => {
                stream.reject(call, emit);
                if !answer.reason.trim().is_empty() {
                    emit(Event::Notice(Notice::Labelled(Label::Rejected, answer.reason)));
                }
            }
            (Response::Given(_) | Response::Unknown, Subject::Call) => stream.approve(call, emit),
            (Response::Given(answer), Subject::Confirmation | Subject::Questions(_)) => {
                stream.stop_waiting_for(call);
                answer.end_call(emit);
            }
            (Response::Unknown, Subject::Confirmation | Subject::Questions(_)) => {
                stream.stop_waiting_for(call);
                self.leave_only_message(emit);
            }
        }
    }
}
