//! OpenCode: a session's `info` with its `messages`, each of which is an `info` with its `parts`.
//!
//! An export is one such document. A host that follows the database gives a message as a record of
//! its own, and again with the parts that have changed.

use rustc_hash::FxHashSet;

use super::common::{emit_time, error_text, time};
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

const DECLINED: [&str; 3] = ["rejected permission", "execution aborted", "dismissed this question"];

pub const FORMAT: Format = Format {
    name: "OpenCode",
    mark: "□",
    icon: "M3.5 2.5h9v11h-9zM6.5 7h3v3.5h-3z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[("patch", Tool::Patch), ("list", Tool::List), ("question", Tool::Ask)],
    resume_command: |_| Some("opencode --session"),
    asks_through_hooks: false,
    // It exports and imports a sub-agent's session by itself.
    listing: ListingRules { lists_orphans: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    record.get("info").get("id").tag().starts_with("ses") && record.get("messages").is_array()
}

#[derive(Default)]
pub struct Reader {
    /// The parts of text that have been told.
    told: FxHashSet<u64>,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let info = record.get("info");
        if !record.get("messages").is_array() {
            return self.read_message(record, emit);
        }
        emit(Event::Fact(Fact::Id(&info.get("id").text())));
        emit(Event::Fact(Fact::Cwd(&info.get("directory").text())));
        // Until the model has named it, it is called by its time.
        let title = info.get("title").filled().filter(|title| !title.starts_with("New session - "));
        emit(Event::Fact(Fact::Title(TitleRank::Agent, &title.unwrap_or_default())));
        if let Some(parent) = info.get("parentID").filled() {
            emit(Event::Fact(Fact::Parent(&parent)));
            emit(Event::Fact(Fact::Handle(&info.get("id").text())));
        }
        record.get("messages").items().for_each(|message| self.read_message(message, emit));
        // Undone messages are kept until the next prompt.
        let undone = info.get("revert").get("messageID").str();
        undone
            .into_iter()
            .for_each(|id| emit(Event::Branch { from: Some(body::hash(&id)), exact: true }));
    }
}

impl Reader {
    fn is_new(&mut self, part: Json<'_>) -> bool {
        self.told.insert(body::hash(part.get("id").tag()))
    }

    fn read_message(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        let (info, parts) = (message.get("info"), message.get("parts"));
        emit_time(info.get("time").get("created"), emit);
        if self.is_new(info) {
            emit(Event::Anchor(body::hash(info.get("id").tag())));
        }
        if info.get("role").tag() == "user" {
            let typed = parts
                .items_of("text")
                .filter(|part| !part.get("synthetic").is_true() && self.is_new(*part));
            let text = typed.map(|part| part.get("text").text()).collect::<Vec<_>>().join("\n");
            let files = parts.items_of("file").filter(|file| {
                file.get("url").tag().starts_with("data:image") && self.is_new(*file)
            });
            let images: Vec<Image> = files.map(|file| Image::data_url(file.get("url"))).collect();
            if !text.is_empty() || !images.is_empty() {
                emit(Event::Prompt(Prompt { text, images, ..Prompt::default() }));
            }
            return;
        }
        emit(Event::Fact(Fact::Model(&info.get("modelID").text())));
        for part in parts.items() {
            let text = part.get("text");
            emit_time(part.get("time").get("start"), emit);
            match part.kind() {
                "tool" => read_call(part, emit),
                "text" | "reasoning" if text.tag().is_empty() || !self.is_new(part) => {}
                "text" if info.get("summary").is_true() => {
                    emit(Event::Notice(Notice::Compacted { summary: text.body(body::plain) }))
                }
                "text" => emit(Event::Reply { text: text.text().into_owned(), may_end: false }),
                "reasoning" => emit(Event::Thinking(text.body(body::plain))),
                _ => {}
            }
        }
        read_end(info, emit);
    }
}

fn read_end(info: Json<'_>, emit: &mut Emit<'_>) {
    let (usage, error) = (info.get("tokens"), info.get("error"));
    let tokens = Tokens {
        input: usage.get("input").count(),
        cache_read: usage.get("cache").get("read").count(),
        cache_write: usage.get("cache").get("write").count(),
        output: usage.get("output").count().saturating_add(usage.get("reasoning").count()),
    };
    emit(Event::Usage(Some(body::hash(info.get("id").tag())), tokens));
    (tokens.input_total() > 0).then(|| emit(Event::Fact(Fact::ContextUsed(tokens.input_total()))));
    emit_time(info.get("time").get("completed"), emit);
    match (error.get("name").tag(), info.get("finish").tag()) {
        ("MessageAbortedError", _) => emit(Event::TurnEnded(Ending::Cancelled)),
        ("", "" | "tool-calls" | "unknown") => {}
        ("", _) => emit(Event::TurnEnded(Ending::Success)),
        (name, _) => {
            emit(Event::Notice(Notice::Error(error_text(
                &error.get("data").get("message").str().unwrap_or(name.into()),
            ))));
            emit(Event::TurnEnded(Ending::Error));
        }
    }
}

fn changes(meta: Json<'_>) -> Vec<Change> {
    let each = meta
        .get("files")
        .items()
        .filter(|file| file.any(&["patch", "diff"]).is_string())
        .map(|file| {
            let op = match file.kind() {
                "add" => Op::Create,
                "delete" => Op::Delete,
                _ => Op::Edit,
            };
            Change {
                op,
                ..Change::reported_diff(file.get("filePath").filled(), file.any(&["patch", "diff"]))
            }
        });
    let only = meta.get("diff").is_string() && !meta.get("files").exists();
    each.chain(only.then(|| Change::reported_diff(None, meta.get("diff")))).collect()
}

fn read_call(part: Json<'_>, emit: &mut Emit<'_>) {
    let (id, name, state) = (part.get("callID").text(), part.get("tool").text(), part.get("state"));
    let (status, meta, times) =
        (state.get("status").tag(), state.get("metadata"), state.get("time"));
    emit_time(times.get("start"), emit);
    emit(Event::CallStarted(CallStart {
        streaming: status == "pending",
        ..CallStart::new(&id, &name, state.get("input"))
    }));
    let mut amend = |amendment: Amendment| emit(Event::CallAmended(&id, amendment));
    meta.get("sessionId").filled().into_iter().for_each(|child| amend(Amendment::Handle(child)));
    let ending = match status {
        "completed" => Ending::Success,
        "error" if DECLINED.iter().any(|words| state.get("error").tag().contains(words)) => {
            Ending::Cancelled
        }
        "error" => Ending::Error,
        _ => return amend(Amendment::Progress(meta.get("output").body(body::plain))),
    };
    amend(Amendment::Changes(changes(meta)));
    if meta.get("exists").exists() {
        amend(Amendment::Wrote(if meta.get("exists").is_true() { Op::Edit } else { Op::Create }));
    }
    let (output, files) = (state.any(&["output", "error"]), state.get("attachments").items());
    let outcome = Outcome {
        ending,
        exit: meta.get("exit").number(),
        output: output.body(body::plain),
        silent: matches!(output.tag(), "" | "(no output)"),
        images: files
            .map(|file| file.get("url"))
            .filter(|url| url.tag().starts_with("data:image"))
            .map(Image::data_url)
            .collect(),
        duration: time(times.get("end"))
            .zip(time(times.get("start")))
            .map(|(end, start)| end.abs_diff(start))
            .filter(|_| name == "bash" || name == "task"),
        ..Outcome::default()
    };
    emit_time(times.get("end"), emit);
    emit(Event::CallEnded(&id, outcome));
}
