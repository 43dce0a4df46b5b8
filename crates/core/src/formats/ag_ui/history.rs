//! The lists of a thread's messages that snapshots and runs' inputs carry.
//!
//! Invariant: a list adds what the stream has not shown, and repeats nothing. It takes nothing away,
//! since an agent may trim its own history.

use super::{ListSource, Reader, content, messages, sub_agents};
use crate::body;
use crate::event::{CallStart, Emit, Event, MessageEdit, MessageKind, MessageUpdate};
use crate::formats::common::unknown;
use crate::json::{self, Document, Json};
use crate::state::Ending;

/// A message in a list.
struct Listed<'a> {
    json: Json<'a>,
    key: u64,
    kind: Option<MessageKind<'static>>,
    text: String,
    /// No event and no earlier list has had it.
    is_new: bool,
    /// It was streamed with another text, or only in part.
    is_corrected: bool,
    /// It tells of something that the agent has done in the last turn.
    is_work_of_turn: bool,
}

impl Listed<'_> {
    /// True for the user's own message, as opposed to what a sub-agent was asked.
    fn starts_turn(&self) -> bool {
        self.kind == Some(MessageKind::Prompt) && sub_agents::owner_of(self.json).is_none()
    }
}

impl Reader {
    pub(super) fn read_list(&mut self, list: Json<'_>, source: ListSource, emit: &mut Emit<'_>) {
        let listed = self.compare_with_stream(list, source);
        let mut rest = &listed[..];
        if let Some(index) = self.prompt_of_last_turn(&listed, source) {
            self.read_earlier_history(&listed[..index], source, emit);
            if listed[index].is_new {
                emit_prompt_of_turn(&listed[index], emit);
            }
            rest = &listed[index + 1..];
        }
        for message in rest {
            self.read_latest(message, source, emit);
        }
        // Outside a run, no event will end the turn that the list has added to.
        let has_added = rest.iter().any(|message| message.is_new);
        if has_added && !self.is_in_run {
            self.stream.finish_run(emit);
        }
    }

    /// Reads a message that belongs to the last turn, or that starts the next.
    fn read_latest(&mut self, message: &Listed<'_>, source: ListSource, emit: &mut Emit<'_>) {
        if message.is_new && message.starts_turn() {
            if self.stream.is_in_turn() {
                self.stream.end_turn(Ending::Success, emit);
            }
            self.start_or_resume_turn(emit);
            emit_prompt_of_turn(message, emit);
            return;
        }
        if message.is_new
            && matches!(message.kind, Some(MessageKind::Reply | MessageKind::Thinking))
        {
            self.work_of_turn.insert(message.key);
        }
        for call in message.json.get("toolCalls").items() {
            if self.is_new_call(call) {
                let id = call.get("id").text();
                self.work_of_turn.insert(body::hash(&id));
                self.stream.await_result(&id);
            }
        }
        self.read_listed(message, source, emit);
    }

    fn compare_with_stream<'a>(&mut self, list: Json<'a>, source: ListSource) -> Vec<Listed<'a>> {
        let mut all = Vec::new();
        for json in list.items() {
            let role = json.get("role").raw_str();
            let key = messages::key(json.get("id"), role == "reasoning");
            let text = content::text(json.get("content"));
            let streamed = self.messages.take_streamed_text(key);
            let calls = json.get("toolCalls").items().map(|call| call.get("id"));
            let mut calls = calls.chain([json.get("toolCallId")]).filter_map(Json::str);
            all.push(Listed {
                json,
                key,
                kind: messages::kind_of_role(role),
                is_new: !self.messages.note_listed(key),
                is_corrected: !text.is_empty() && streamed.is_some_and(|streamed| streamed != text),
                is_work_of_turn: self.work_of_turn.contains(&key)
                    || calls.any(|id| self.work_of_turn.contains(&body::hash(&id))),
                text,
            });
        }
        // An input ends in what the user has just written, even if they wrote the same before.
        let has_new_prompt =
            source == ListSource::Input && all.last().is_some_and(Listed::starts_turn);
        // Ids are certain, so texts are compared only once every id has been.
        for message in all
            .iter_mut()
            .rev()
            .skip(usize::from(has_new_prompt))
            .filter(|message| message.is_new && message.kind.is_some())
        {
            if let Some(key) = self.messages.take_streamed_with_text(&message.text) {
                message.is_new = false;
                message.is_work_of_turn |= self.work_of_turn.contains(&key);
            }
        }
        all
    }

    /// The index of the message that the last turn answers, if the list has it.
    fn prompt_of_last_turn(&self, listed: &[Listed<'_>], source: ListSource) -> Option<usize> {
        let end = match listed.iter().position(|message| message.is_work_of_turn) {
            Some(first_work) => first_work,
            None if !self.is_in_run => return None,
            // The user has written again, rather than answer what the turn waited for.
            None if source == ListSource::Input && !self.work_of_turn.is_empty() => return None,
            None => listed.len(),
        };
        listed[..end].iter().rposition(Listed::starts_turn)
    }

    fn read_earlier_history(
        &mut self,
        history: &[Listed<'_>],
        source: ListSource,
        emit: &mut Emit<'_>,
    ) {
        let adds_blocks = history.iter().any(|message| {
            let says_something = message.starts_turn() || !message.text.is_empty();
            (message.is_new && message.kind.is_some() && says_something)
                || message.json.get("toolCalls").items().any(|call| self.is_new_call(call))
        });
        if adds_blocks {
            emit(Event::EarlierHistoryStarted);
            emit(Event::TurnStarted);
        }
        for message in history {
            if message.is_new && message.starts_turn() {
                emit(Event::TurnEnded(Ending::Success));
                emit(Event::TurnStarted);
            }
            self.read_listed(message, source, emit);
        }
        if adds_blocks {
            emit(Event::TurnEnded(Ending::Success));
            emit(Event::EarlierHistoryEnded);
        }
    }

    fn is_new_call(&self, call: Json<'_>) -> bool {
        !self.known_calls.contains(&body::hash(&call.get("id").text()))
    }

    fn read_listed(&mut self, message: &Listed<'_>, source: ListSource, emit: &mut Emit<'_>) {
        let json = message.json;
        emit(Event::ThreadSwitched(sub_agents::owner_of(json)));
        // An app may cut down what it sends back, so only a snapshot corrects what was streamed.
        let is_correction = message.is_corrected && source == ListSource::Snapshot;
        match (message.kind, json.get("role").raw_str()) {
            (Some(MessageKind::Prompt), _) if message.is_new => {
                emit(Event::Prompt(content::prompt(json.get("content"))));
                content::emit_attachments(json.get("content"), emit);
            }
            (Some(kind), _) if message.is_new || is_correction => {
                let edit = MessageEdit::Replace;
                emit(Event::Message(MessageUpdate::new(message.key, kind, edit, &message.text)));
            }
            (Some(_), _) | (None, "system" | "developer" | "activity") => {}
            (None, "tool") => {
                // A streamed result cannot say that it failed.
                let tells_of_failure = message.is_new && json.get("error").exists();
                if tells_of_failure || !self.stream.has_ended(&json.get("toolCallId").text()) {
                    self.read_result(json, emit);
                }
            }
            (None, role) if message.is_new => {
                unknown::record(&format!("message/{role}"), json, emit)
            }
            (None, _) => {}
        }
        for call in json.get("toolCalls").items() {
            let id = call.get("id").text();
            if self.known_calls.insert(body::hash(&id)) {
                start_call(&id, call.get("function"), emit);
            }
        }
        emit(Event::ThreadSwitched(None));
    }
}

fn start_call(id: &str, function: Json<'_>, emit: &mut Emit<'_>) {
    let arguments = content::text(function.get("arguments"));
    let input = if arguments.is_empty() { "".into() } else { json::quote_unless_json(&arguments) };
    let input = Document::parse(&input);
    emit(Event::CallStarted(CallStart::new(id, &function.get("name").text(), input.root())));
}

fn emit_prompt_of_turn(message: &Listed<'_>, emit: &mut Emit<'_>) {
    let content = message.json.get("content");
    emit(Event::LatePrompt(content::prompt(content)));
    content::emit_attachments(content, emit);
}
