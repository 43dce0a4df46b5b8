//! Gemini CLI: a log of changes to a list of messages, or in older versions the whole list as one document.
//!
//! A message is written again when it gains calls, which are written once they have ended. Nothing
//! marks a turn's end, so a reply with no calls is taken for it, and a later call opens the turn again.

use rustc_hash::FxHashMap;

use super::common::{emit_time, error_text, markup};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::change::{Change, Op};
use crate::classify::tools::Tool;
use crate::event::{
    Amendment, CallStart, Emit, Event, Fact, Image, Millis, Notice, Outcome, Prompt, TitleRank,
    Tokens,
};
use crate::json::Json;
use crate::state::Ending;

const CONTEXT: &[&str] = &["session_context", "hook_context"];
const FOLDER: &str = "Workspace Directories:**\n  - ";

pub const FORMAT: Format = Format {
    name: "Gemini CLI",
    mark: "✦",
    icon: "M8 2c0 3 3 6 6 6-3 0-6 3-6 6 0-3-3-6-6-6 3 0 6-3 6-6z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[
        ("run_shell_command", Tool::Command),
        ("read_many_files", Tool::Read),
        ("write_file", Tool::Write),
        ("replace", Tool::Edit),
        ("list_directory", Tool::List),
        ("grep_search", Tool::Grep),
        ("search_file_content", Tool::Grep),
        ("google_web_search", Tool::WebSearch),
        ("invoke_agent", Tool::Agent),
        ("write_todos", Tool::Todo),
        ("activate_skill", Tool::Skill),
        ("save_memory", Tool::Memory),
    ],
    resume_command: |_| Some("gemini --resume"),
    asks_through_hooks: false,
    // Its file names have only the start of the id, and it leaves an empty file at each start.
    listing: ListingRules { id_comes_from_records: true, hides_empty: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    record.get("projectHash").is_string() && record.get("sessionId").is_string()
}

#[derive(Default)]
pub struct Reader {
    /// By each message's id, whether its text has been told, and how many of its thoughts.
    told: FxHashMap<u64, (bool, usize)>,
    has_prompt: bool,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        if let Some(id) = record.get("$rewindTo").str() {
            return emit(Event::Branch { from: Some(body::hash(&id)), exact: true });
        }
        if record.get("id").is_string() {
            return self.read_message(record, emit);
        }
        let fields = record.get("$set").or(record);
        emit_time(fields.get("startTime"), emit);
        emit(Event::Fact(Fact::Id(&fields.get("sessionId").text())));
        emit(Event::Fact(Fact::Title(TitleRank::Agent, &fields.get("summary").text())));
        if fields.get("kind").tag() == "subagent" {
            emit(Event::Fact(Fact::Handle(&fields.get("sessionId").text())));
        }
        let is_history = !self.has_prompt;
        for message in fields.get("messages").items() {
            emit_time(message.get("timestamp"), emit);
            if is_history {
                self.read_message(message, emit)
            } else {
                self.pass_over(message, emit)
            }
        }
    }
}

impl Reader {
    /// A later list repeats the history, under new ids if it has been compacted.
    fn pass_over(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        let is_new =
            self.told.insert(body::hash(message.get("id").tag()), (true, usize::MAX)).is_none();
        if is_new
            && message.kind() == "user"
            && message.get("content").raw().contains("<state_snapshot>")
        {
            emit(Event::Notice(Notice::Compacted { summary: message.get("content").body(text) }));
        }
    }

    fn read_message(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        let (key, content) = (body::hash(message.get("id").tag()), message.get("content"));
        let (has_text, thoughts) = self.told.get(&key).copied().unwrap_or_else(|| {
            emit(Event::Anchor(key));
            (false, 0)
        });
        let said =
            if has_text { String::new() } else { text(message.get("displayContent").or(content)) };
        self.told.insert(
            key,
            (
                has_text || !said.trim().is_empty(),
                thoughts.max(message.get("thoughts").items().count()),
            ),
        );
        match message.kind() {
            "gemini" => read_response(message, said, thoughts, emit),
            _ if said.trim().is_empty() => {}
            "user" => {
                let folder = said.split_once(FOLDER).and_then(|(_, rest)| rest.lines().next());
                emit(Event::Fact(Fact::Cwd(
                    folder.filter(|_| said.starts_with('<')).unwrap_or_default(),
                )));
                // Files that the prompt names are added after it.
                let text = markup::trim(
                    said.split("\n--- Content from referenced files ---")
                        .next()
                        .unwrap_or_default(),
                    CONTEXT,
                );
                if !text.is_empty()
                    && content.items().all(|part| !part.get("functionResponse").exists())
                {
                    self.has_prompt = true;
                    emit(Event::Prompt(Prompt {
                        text: text.to_owned(),
                        images: images(content),
                        ..Prompt::default()
                    }));
                }
            }
            "error" => {
                emit(Event::Notice(Notice::Error(error_text(&said))));
                emit(Event::TurnEnded(Ending::Error));
            }
            _ if said == "Request cancelled." => emit(Event::TurnEnded(Ending::Cancelled)),
            // Before the first prompt, it only greets the user and tells of updates.
            _ if self.has_prompt => emit(Event::Notice(Notice::Info(said))),
            _ => {}
        }
    }
}

fn text(content: Json<'_>) -> String {
    let parts = content.items().filter(|part| !part.get("thought").is_true());
    content.str().map_or_else(
        || parts.map(|part| part.get("text").or(part).text()).collect(),
        |text| text.into_owned(),
    )
}

fn images(parts: Json<'_>) -> Vec<Image> {
    let data = parts
        .items()
        .map(|part| part.get("inlineData"))
        .filter(|data| data.get("mimeType").tag().starts_with("image"));
    data.map(|data| Image::base64(data.get("mimeType"), data.get("data"))).collect()
}

fn read_response(message: Json<'_>, text: String, told_thoughts: usize, emit: &mut Emit<'_>) {
    let (usage, calls) = (message.get("tokens"), message.get("toolCalls"));
    emit(Event::Fact(Fact::Model(&message.get("model").text())));
    for thought in message.get("thoughts").items().skip(told_thoughts) {
        emit(Event::Thinking(thought.body(|thought| {
            let description = thought.get("description").text().replace("\\n", "\n");
            thought
                .get("subject")
                .filled()
                .map(|subject| format!("**{subject}**\n\n"))
                .unwrap_or_default()
                + description.trim()
        })));
    }
    let is_last_word = !text.trim().is_empty() && calls.items().next().is_none();
    emit(Event::Reply { text, may_end: false });
    calls.items().for_each(|call| read_call(call, emit));
    if usage.is_object() {
        let [input, cached, output, thoughts] =
            ["input", "cached", "output", "thoughts"].map(|key| usage.get(key).count());
        let tokens = Tokens {
            input: input.saturating_sub(cached),
            cache_read: cached,
            cache_write: 0,
            output: output.saturating_add(thoughts),
        };
        emit(Event::Usage(Some(body::hash(message.get("id").tag())), tokens));
        emit(Event::Fact(Fact::ContextUsed(input)));
    }
    if is_last_word {
        emit(Event::TurnEnded(Ending::Success));
    }
}

fn response(result: Json<'_>) -> String {
    let each = result.items().map(|part| {
        part.get("functionResponse").get("response").any(&["output", "error"]).or(part.get("text"))
    });
    each.filter_map(Json::str).collect::<Vec<_>>().join("\n")
}

/// What a command printed, and its exit code.
fn shell(result: Json<'_>) -> (String, Option<i32>) {
    let text = response(result);
    let (mut rest, mut exit) =
        (markup::inside(&text, "untrusted_context").unwrap_or(&text).trim(), None);
    while let Some((before, last)) = rest.rsplit_once('\n')
        && let Some((
            label @ ("Exit Code" | "Signal" | "Background PIDs" | "Process Group PGID"),
            value,
        )) = last.split_once(": ")
    {
        (rest, exit) = (before, exit.or(value.parse().ok().filter(|_| label == "Exit Code")));
    }
    (
        Some(rest.strip_prefix("Output: ").unwrap_or(rest))
            .filter(|output| *output != "(empty)")
            .unwrap_or_default()
            .to_owned(),
        exit,
    )
}

fn read_call(call: Json<'_>, emit: &mut Emit<'_>) {
    let (id, name, result, shown) = (
        call.get("id").text(),
        call.get("name").text(),
        call.get("result"),
        call.get("resultDisplay"),
    );
    let agent = call.get("agentId").filled();
    // Each sub-agent was once a tool of its own name.
    let full_name = if agent.is_some() { "agent" } else { &name };
    emit(Event::CallStarted(CallStart {
        full_name,
        ..CallStart::new(&id, &name, call.get("args"))
    }));
    agent.into_iter().for_each(|agent| emit(Event::CallAmended(&id, Amendment::Handle(agent))));
    let ending = match call.get("status").tag() {
        "success" => Ending::Success,
        "error" => Ending::Error,
        "cancelled" => Ending::Cancelled,
        _ => return,
    };
    if shown.get("fileDiff").is_string() && ending == Ending::Success {
        let op = if shown.get("isNewFile").is_true() { Op::Create } else { Op::Edit };
        emit(Event::CallAmended(
            &id,
            Amendment::Changes(vec![Change {
                op,
                ..Change::reported_diff(None, shown.get("fileDiff"))
            }]),
        ));
    }
    let mut outcome = Outcome {
        ending,
        output: result.body(response),
        images: images(result),
        ..Outcome::default()
    };
    if name == "run_shell_command" {
        let (output, exit) = shell(result);
        (outcome.output, outcome.silent, outcome.exit) =
            (result.body(|result| shell(result).0), output.is_empty(), exit);
    }
    emit_time(call.get("timestamp"), emit);
    emit(Event::CallEnded(&id, outcome));
}
