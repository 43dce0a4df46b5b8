//! Version 1 of the messages, which release 0.1.0 speaks.
//!
//! After an upgrade, a server or a hook that was started before it goes on running. This keeps asks
//! flowing between such a process and a new one.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tooltrail_core::ask::content_of_call;
use tooltrail_core::classify::tools::Tool;
use tooltrail_protocol::{
    Answer, ApprovalOption, Ask, AskContent, AskKind, AskStage, Capabilities, Command, Question,
    Surface, ToAgent, ToSurface,
};

use super::line_socket::Message;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OldToSurface {
    Ask { session: String, ask: Box<OldAsk> },
    Takes { session: String, takes: Capabilities },
    Receipt { ticket: u64, is_taken: bool },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OldToAgent {
    Hello,
    Request(u64, OldCommand),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OldCommand {
    Answer { ask: String, answer: Answer, from: Surface },
    Prompt { session: String, text: String },
    Stop { session: String },
}

/// Version 1 describes every ask as a call. It gives a plan and questions fixed tool names.
#[derive(Serialize, Deserialize)]
pub struct OldAsk {
    id: String,
    kind: AskKind,
    name: String,
    input: String,
    call: Option<String>,
    stands_alone: bool,
    note: Option<String>,
    labels: Option<[String; 2]>,
    options: Vec<ApprovalOption>,
    stage: AskStage,
}

impl Message for ToSurface {
    type Version1 = OldToSurface;

    fn to_version_1(&self) -> Option<OldToSurface> {
        Some(match self.clone() {
            Self::Queue { .. } => return None,
            Self::Ask { session, ask } => {
                OldToSurface::Ask { session, ask: Box::new(old_ask(*ask)) }
            }
            Self::Capabilities { session, capabilities } => {
                OldToSurface::Takes { session, takes: capabilities }
            }
            Self::Receipt { ticket, is_accepted } => {
                OldToSurface::Receipt { ticket, is_taken: is_accepted }
            }
        })
    }

    fn from_version_1(message: OldToSurface) -> Self {
        match message {
            OldToSurface::Ask { session, ask } => {
                Self::Ask { session, ask: Box::new(current_ask(*ask)) }
            }
            OldToSurface::Takes { session, takes } => {
                Self::Capabilities { session, capabilities: takes }
            }
            OldToSurface::Receipt { ticket, is_taken } => {
                Self::Receipt { ticket, is_accepted: is_taken }
            }
        }
    }
}

impl Message for ToAgent {
    type Version1 = OldToAgent;

    fn to_version_1(&self) -> Option<OldToAgent> {
        let Self::Command { ticket, session, command } = self.clone() else {
            return Some(OldToAgent::Hello);
        };
        let command = match command {
            Command::Answer { ask, answer, from } => OldCommand::Answer { ask, answer, from },
            Command::Prompt { text } => OldCommand::Prompt { session, text },
            Command::Stop => OldCommand::Stop { session },
        };
        Some(OldToAgent::Request(ticket, command))
    }

    fn from_version_1(message: OldToAgent) -> Self {
        let OldToAgent::Request(ticket, command) = message else {
            return Self::Hello { version: 1 };
        };
        let (session, command) = match command {
            // A publisher finds an ask by its id alone.
            OldCommand::Answer { ask, answer, from } => {
                (String::new(), Command::Answer { ask, answer, from })
            }
            OldCommand::Prompt { session, text } => (session, Command::Prompt { text }),
            OldCommand::Stop { session } => (session, Command::Stop),
        };
        Self::Command { ticket, session, command }
    }
}

fn current_ask(old: OldAsk) -> Ask {
    let tool = match old.kind {
        AskKind::Permission => Tool::Other,
        AskKind::Question => Tool::Ask,
        AskKind::Plan => Tool::Plan,
    };
    let content = content_of_call(tool, &old.name, &old.input);
    let OldAsk { id, call, stands_alone, note, labels, options, stage, .. } = old;
    Ask { id, call, stands_alone, note, labels, options, stage, ..Ask::new(content) }
}

fn old_ask(ask: Ask) -> OldAsk {
    let kind = ask.kind();
    let Ask { id, content, call, stands_alone, note, labels, options, stage, .. } = ask;
    let (name, input) = match content {
        AskContent::Call { tool, input } => (tool, input),
        AskContent::Plan { text, file } => {
            ("ExitPlanMode".to_owned(), json!({"plan": text, "planFilePath": file}).to_string())
        }
        AskContent::Questions(questions) => {
            let questions: Value = questions.iter().map(old_question).collect();
            ("AskUserQuestion".to_owned(), json!({"questions": questions}).to_string())
        }
    };
    OldAsk { id, kind, name, input, call, stands_alone, note, labels, options, stage }
}

fn old_question(question: &Question) -> Value {
    json!({
        "question": question.text,
        "options": question.options,
        "multiSelect": question.max_choices > 1,
        "minSelections": question.min_choices,
        "maxSelections": question.max_choices,
        "isOther": question.allows_text,
    })
}
