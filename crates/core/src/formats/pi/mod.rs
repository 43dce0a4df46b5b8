//! pi and its fork Prime Agent.
//!
//! Entries form a tree by `id` and `parentId`. An entry whose parent is not the
//! entry before it starts a branch, and what it leaves behind is rewound.

mod result;

use super::common::{error_text, markup};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::tools::Tool;
use crate::event::{
    CallStart, Emit, Event, Fact, Image, Millis, Notice, Prompt, TitleRank, Tokens, Typed,
};
use crate::json::Json;
use crate::state::Ending;

/// A prompt written this soon after a result was queued while the agent worked.
const STEERING_GAP: Millis = 2000;

pub const FORMAT: Format = Format {
    name: "pi",
    mark: "π",
    icon: "M2.5 4h11M5.5 4v9M10.5 4v7.5c0 1.5 1.3 1.7 2.5 1",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[
        ("ipython", Tool::Cell),
        ("codemode", Tool::Script),
        ("find", Tool::Glob),
        ("subagent", Tool::Agent),
    ],
    resume_command,
    asks_through_hooks: false,
    listing: ListingRules::USUAL,
};

/// Only Prime Agent has cells, and pi cannot open its sessions.
fn resume_command(log: &crate::model::log::Log) -> Option<&'static str> {
    log.cells.is_empty().then_some("pi --session")
}

fn recognises(record: Json<'_>) -> bool {
    match record.kind() {
        "session" => record.get("id").is_string() && record.get("cwd").is_string(),
        "message" => {
            record.get("parentId").is_string() && record.get("message").get("role").is_string()
        }
        _ => false,
    }
}

#[derive(Default)]
pub struct Reader {
    last_entry: Option<u64>,
    last_result: Option<Millis>,
    /// When and from what the file was forked, until its first own message. Copied entries keep
    /// their times. A fork with nothing of its own is shown as it is, or there would be nothing to see.
    fork: Option<(Millis, String)>,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, now: Option<Millis>, emit: &mut Emit<'_>) {
        if record.kind() == "session" {
            return self.read_header(record, now, emit);
        }
        let is_own =
            |(time, _): &mut (Millis, String)| record.kind() == "message" && now >= Some(*time);
        if let Some((_, parent)) = self.fork.take_if(is_own) {
            emit(Event::Inherited(&parent));
        }
        let parent = record.get("parentId");
        let from = parent.str().map(|id| body::hash(&id));
        if !parent.raw().is_empty() && from != self.last_entry {
            emit(Event::Branch { from, exact: true });
        }
        let summary = || record.get("summary").body(body::plain);
        match record.kind() {
            "message" | "message_end" => self.read_message(record.get("message"), now, emit),
            "custom_message" => read_custom(record, emit),
            "compaction" => emit(Event::Notice(Notice::Compacted { summary: summary() })),
            "branch_summary" => emit(Event::Notice(Notice::BranchSummary { summary: summary() })),
            "session_info" => {
                emit(Event::Fact(Fact::Title(TitleRank::User, &record.get("name").text())))
            }
            "model_change" => emit(Event::Fact(Fact::Model(&record.get("modelId").text()))),
            "git_state" => emit(Event::Fact(Fact::Branch(&record.get("git").get("branch").text()))),
            _ => {}
        }
        if let Some(id) = record.get("id").str().map(|id| body::hash(&id)) {
            self.last_entry = Some(id);
            emit(Event::Anchor(id));
        }
    }
}

impl Reader {
    fn read_header(&mut self, header: Json<'_>, now: Option<Millis>, emit: &mut Emit<'_>) {
        emit(Event::Fact(Fact::Id(&header.get("id").text())));
        emit(Event::Fact(Fact::Cwd(&header.get("cwd").text())));
        emit(Event::Fact(Fact::Branch(&header.get("git").get("branch").text())));
        let parent = header.any(&["parentSession", "branchedFrom"]);
        if header.get("rlmDepth").count() > 0 {
            emit(Event::Fact(Fact::Parent(&parent.text())));
        } else {
            self.fork = now.zip(parent.filled());
        }
    }

    fn read_message(&mut self, message: Json<'_>, now: Option<Millis>, emit: &mut Emit<'_>) {
        let content = message.get("content");
        let last_result = self.last_result.take();
        match message.get("role").tag() {
            "user" => {
                let steering =
                    now.zip(last_result).is_some_and(|(now, result)| now - result < STEERING_GAP);
                emit(Event::Prompt(Prompt {
                    original: None,
                    text: prompt_text(content),
                    images: images(content),
                    steering,
                }));
            }
            "assistant" => read_assistant(message, emit),
            "toolResult" => {
                self.last_result = now;
                result::read(message, emit);
            }
            "bashExecution" => emit(Event::Notice(Notice::Typed(Typed {
                shell: true,
                command: message.get("command").text().into_owned(),
                output: message.get("output").body(body::plain),
                exit: message.get("exitCode").number(),
            }))),
            "custom" | "hookMessage" => read_custom(message, emit),
            _ => {}
        }
    }
}

/// A skill is stored expanded. The user typed only its name and what follows it.
fn prompt_text(content: Json<'_>) -> String {
    let text = body::content(content);
    if markup::leading_tag(&text) == Some("skill")
        && let Some(name) = markup::attribute(&text, "name")
        && let Some((.., after)) = markup::split(&text, "skill")
    {
        return format!("/skill:{name} {}", after.trim()).trim_end().to_owned();
    }
    text
}

fn images(content: Json<'_>) -> Vec<Image> {
    content
        .items_of("image")
        .map(|block| Image::base64(block.get("mimeType"), block.get("data")))
        .collect()
}

/// An extension's message, which is for the model alone unless it is marked for display.
fn read_custom(message: Json<'_>, emit: &mut Emit<'_>) {
    if message.get("display").is_true() {
        let from = message.get("customType").text().into_owned();
        emit(Event::Notice(Notice::Message { from, text: body::content(message.get("content")) }));
    }
}

fn read_assistant(message: Json<'_>, emit: &mut Emit<'_>) {
    let stop = message.get("stopReason").tag();
    emit(Event::Fact(Fact::Model(&message.get("model").text())));
    for block in message.get("content").items() {
        match block.kind() {
            "text" => emit(Event::Reply {
                text: block.get("text").text().into_owned(),
                may_end: stop != "toolUse",
            }),
            "thinking" => emit(Event::Thinking(block.get("thinking").body(body::plain))),
            "toolCall" => {
                let (id, name) = (block.get("id").text(), block.get("name").text());
                emit(Event::CallStarted(CallStart::new(&id, &name, block.get("arguments"))));
            }
            kind => emit(Event::Notice(Notice::Unknown(kind.to_owned()))),
        }
    }
    if message.get("usage").is_object() {
        let tokens =
            Tokens::read(message.get("usage"), ["input", "cacheRead", "cacheWrite", "output"]);
        emit(Event::Usage(None, tokens));
        if tokens.input_total() > 0 {
            emit(Event::Fact(Fact::ContextUsed(tokens.input_total())));
        }
    }
    match stop {
        "stop" | "length" => emit(Event::TurnEnded(Ending::Success)),
        "aborted" => emit(Event::TurnEnded(Ending::Cancelled)),
        "error" => {
            emit(Event::Notice(Notice::Error(error_text(&message.get("errorMessage").text()))));
            emit(Event::TurnEnded(Ending::Error));
        }
        _ => {}
    }
}
