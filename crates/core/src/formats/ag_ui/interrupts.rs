//! What a run stops to ask, and the answers that the next run is sent.
//!
//! Invariant: an answer is taken from the next run's input, or else from the app that gave it. With
//! neither, it is unknown, and nothing is called approved.

use rustc_hash::FxHashSet;

use super::interrupt::{Interrupt, Response, Subject};
use crate::body;
use crate::event::{Emit, Event, Label, Notice};
use crate::formats::common::stream::StreamState;
use crate::json::Json;

#[derive(Default)]
pub struct Interrupts {
    /// Those that wait for an answer.
    open: Vec<Interrupt>,
    /// Those that the last run's start closed, until that run shows that it has accepted its input.
    resumed: Vec<Interrupt>,
    /// The ids of the calls that were made to stand for interrupts.
    implied_calls: FxHashSet<String>,
}

/// # Asking
impl Interrupts {
    /// `known_calls` are hashes of ids.
    pub fn raise(
        &mut self,
        interrupts: Json<'_>,
        known_calls: &FxHashSet<u64>,
        stream: &mut StreamState,
        emit: &mut Emit<'_>,
    ) {
        self.open.retain(|interrupt| stream.is_asking(&interrupt.call));
        let mut reasons = Vec::new();
        let mut without_call = Vec::new();
        for given in interrupts.items() {
            let call = given.get("toolCallId").text();
            let is_call_open = known_calls.contains(&body::hash(&call)) && !stream.has_ended(&call);
            let interrupt = Interrupt::read(given, is_call_open);
            if self.open.iter().any(|other| other.is_same_as(&interrupt)) {
                continue;
            }
            if interrupt.is_about_call() {
                reasons.extend(interrupt.message.clone());
                self.ask(interrupt, known_calls, stream, emit);
            } else {
                without_call.push(interrupt);
            }
        }
        for reason in reasons {
            emit(Event::Notice(Notice::Labelled(Label::ApprovalRequested, reason)));
        }
        for interrupt in without_call {
            self.ask(interrupt, known_calls, stream, emit);
        }
    }

    fn ask(
        &mut self,
        mut interrupt: Interrupt,
        known_calls: &FxHashSet<u64>,
        stream: &mut StreamState,
        emit: &mut Emit<'_>,
    ) {
        if !interrupt.is_about_call() {
            interrupt.call = self.unused_call_id(&interrupt.id, known_calls);
            interrupt.start_implied_call(emit);
        }
        stream.request_approval(&interrupt.call, &interrupt.id, interrupt.note(), emit);
        self.open.push(interrupt);
    }

    /// That is the interrupt's own id, unless a call has it.
    fn unused_call_id(&mut self, interrupt: &str, known_calls: &FxHashSet<u64>) -> String {
        let mut id = interrupt.to_owned();
        let mut number = self.implied_calls.len() + 1;
        while known_calls.contains(&body::hash(&id)) || !self.implied_calls.insert(id.clone()) {
            id = format!("{interrupt}#{number}");
            number += 1;
        }
        id
    }
}

/// # Resuming
impl Interrupts {
    /// Closes those that a new run was sent answers to. If no answer is known, that is all of them,
    /// since a run cannot start without.
    pub fn resume(&mut self, entries: Json<'_>, stream: &mut StreamState, emit: &mut Emit<'_>) {
        let mut responses = Vec::new();
        for interrupt in std::mem::take(&mut self.open) {
            if stream.is_asking(&interrupt.call) {
                let response = interrupt.response(entries, stream);
                responses.push((interrupt, response));
            }
        }
        let is_any_known = responses.iter().any(|(_, response)| response.is_some());
        self.resumed.clear();
        for (interrupt, response) in responses {
            if response.is_none() && is_any_known {
                self.open.push(interrupt);
                continue;
            }
            stream.drop_answer(&interrupt.id, &interrupt.call);
            interrupt.close(response.unwrap_or(Response::Unknown), stream, emit);
            self.resumed.push(interrupt);
        }
        for interrupt in &self.open {
            let Interrupt { id, call, .. } = interrupt;
            let was_answer_left_out = stream.held_answer(id, call).is_some();
            // A call may have had two interrupts, of which only one was answered.
            let was_other_approved = !stream.is_asking(call) && !stream.has_ended(call);
            if was_answer_left_out || was_other_approved {
                stream.drop_answer(id, call);
                stream.request_approval(call, id, interrupt.note(), emit);
            }
        }
    }

    pub fn confirm_resume(&mut self) {
        self.resumed.clear();
    }

    pub fn is_resume_unconfirmed(&self) -> bool {
        !self.resumed.is_empty()
    }

    /// Opens again those whose answers the run has refused.
    pub fn ask_again(
        &mut self,
        known_calls: &FxHashSet<u64>,
        stream: &mut StreamState,
        emit: &mut Emit<'_>,
    ) {
        for interrupt in std::mem::take(&mut self.resumed) {
            if let Subject::Confirmation = interrupt.subject {
                interrupt.leave_only_message(emit);
            }
            self.ask(interrupt, known_calls, stream, emit);
        }
    }
}
