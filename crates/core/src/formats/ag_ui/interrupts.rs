//! What a run stops to ask, and the answers that the next run's input brings.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;
use crate::event::{Emit, Label};
use crate::formats::common::question::{self, Question};
use crate::formats::common::stream::{StreamState, emit_labelled};
use crate::json::Json;
use crate::state::Ending;

#[derive(Default)]
pub struct Interrupts {
    /// Those that the last run ended with.
    open: Vec<Interrupt>,
    /// How many questions have had each id.
    questions_by_id: FxHashMap<String, usize>,
}

struct Interrupt {
    id: String,
    subject: Subject,
}

enum Subject {
    /// The approval of the call with this id.
    Call(String),
    Question(Question),
}

impl Interrupts {
    /// `known_calls` are hashes of ids. An interrupt that names any other call is shown as a question.
    pub fn raise(
        &mut self,
        interrupts: Json<'_>,
        known_calls: &FxHashSet<u64>,
        stream: &mut StreamState,
        emit: &mut Emit<'_>,
    ) {
        let mut reasons = Vec::new();
        for interrupt in interrupts.items() {
            let id = interrupt.get("id").text().into_owned();
            let call = interrupt.get("toolCallId").non_blank();
            let subject = match call
                .filter(|call| known_calls.contains(&body::hash(call)) && !stream.has_ended(call))
            {
                Some(call) => {
                    stream.request_approval(&call, &id, emit);
                    reasons.push(interrupt.get("message"));
                    Subject::Call(call)
                }
                None => {
                    let text =
                        interrupt.first_non_blank(&["message", "reason"]).unwrap_or_default();
                    let question = Question { id: self.id_for_question(&id), text };
                    question.ask(&question::options_in(interrupt.get("responseSchema")), emit);
                    stream.await_answer(&question.id);
                    Subject::Question(question)
                }
            };
            self.open.push(Interrupt { id, subject });
        }
        for reason in reasons {
            emit_labelled(Label::ApprovalRequested, reason, emit);
        }
    }

    /// An app's answer names the card's id, so that is the interrupt's own unless it was used before.
    fn id_for_question(&mut self, id: &str) -> String {
        let count = self.questions_by_id.entry(id.to_owned()).or_default();
        *count += 1;
        if *count == 1 { id.to_owned() } else { format!("{id}#{count}") }
    }

    /// A new run means that none of them waits any more, even if its `answers` are not recorded.
    pub fn resume(&mut self, answers: Json<'_>, stream: &mut StreamState, emit: &mut Emit<'_>) {
        for Interrupt { id, subject } in std::mem::take(&mut self.open) {
            let answer = answers.items().find(|answer| answer.get("interruptId").text() == id);
            let answer = answer.unwrap_or(Json::missing());
            let is_cancelled = answer.get("status").raw_str() == "cancelled";
            let payload = answer.get("payload");
            match subject {
                Subject::Question(question) if is_cancelled => question.cancel(emit),
                Subject::Question(question) => {
                    question.answer(&question::answer_text(payload), emit)
                }
                Subject::Call(call) if is_cancelled => {
                    stream.end_call(&call, Ending::Cancelled, Json::missing(), emit);
                }
                Subject::Call(call) if payload.get("approved").or(payload).is_false() => {
                    stream.reject(&call, emit);
                    emit_labelled(Label::Rejected, payload.get("reason"), emit);
                }
                Subject::Call(call) => stream.approve(&call, emit),
            }
        }
    }
}
