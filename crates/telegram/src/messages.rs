//! Every message's text. These are pure, and what they are given has been masked.

use tooltrail_core::sidebar::{ItemLine, SidebarItem};
use tooltrail_core::state::Status;
use tooltrail_core::text::cut_to;
use tooltrail_core::view::CurrentActivity;
use tooltrail_core::words::Words;

use crate::markdown;
use crate::markup::{BOLD, ITALIC, Style, Text};

/// In characters.
const NAME: usize = 64;
const AGENT: usize = 32;
const CALL: usize = 200;
const RESULT: usize = 497;
const PROMPT: usize = 120;
const PATH: usize = 400;
/// In UTF-16 units. The rest of a message is for its heading.
const RESPONSE: usize = 4000;

/// One line of at most `cap` characters.
pub fn flat(text: &str, cap: usize) -> String {
    // No more than this can be left after each CRLF has become one character.
    let start = cut_to(text.trim(), cap * 2 + 2);
    cut_to(&start.replace("\r\n", "⏎").replace(['\n', '\r'], "⏎"), cap)
}

fn tool(name: &str) -> String {
    flat(Some(name).filter(|name| !name.trim().is_empty()).unwrap_or("tool"), NAME)
}

fn summed_up(start: Text, separator: &str, summary: &str, cap: usize) -> Text {
    match flat(summary, cap) {
        summary if summary.is_empty() => start,
        summary => start.plain(separator).with(&summary, Style::Code),
    }
}

pub fn call(name: &str, summary: &str) -> Text {
    summed_up(Text::new("⚙ ").with(&tool(name), ITALIC), " · ", summary, CALL)
}

pub fn result(name: &str, summary: &str) -> Option<Text> {
    (!summary.trim().is_empty())
        .then(|| summed_up(Text::new("📤 ").with(&tool(name), ITALIC), " · ", summary, RESULT))
}

pub fn failure(name: &str, exit: Option<i32>, output: &str, words: &Words) -> Text {
    let summary = match (exit.filter(|&code| code != 0), output.trim()) {
        (None, "") => words.say("chat.failed"),
        (None, output) => output.to_owned(),
        (Some(code), output) => {
            format!("{}\n{output}", words.with("card.exit", &[("n", code.into())]))
        }
    };
    let start = Text::new("❌ ").with(&tool(name), BOLD).plain(" ").plain(&words.say("chat.error"));
    summed_up(start, " · ", &summary, RESULT)
}

pub fn left_out(lines: usize, words: &Words) -> Text {
    Text::new("⚙ ").with(&words.counted("chat.left-out", lines), ITALIC)
}

fn from(mark: &str, agent: &str) -> Text {
    Text::new(mark).with(&flat(agent, AGENT), BOLD)
}

pub fn turn_start(agent: &str, workspace: &str, prompt: &str) -> Text {
    let arrow = if workspace.is_empty() { "" } else { " → " };
    summed_up(from("🔄 ", agent).plain(arrow).plain(&flat(workspace, NAME)), "\n", prompt, PROMPT)
}

/// The line under a turn's first message, without its time.
pub fn doing(doing: &CurrentActivity, words: &Words) -> String {
    match doing {
        CurrentActivity::Thinking => format!("💭 {}", words.say("chat.thinking")),
        CurrentActivity::Typing => format!("⌨️ {}", words.say("chat.typing")),
        CurrentActivity::Calls(summary, _) => format!("💭 {}", flat(summary, CALL)),
        CurrentActivity::Waiting => format!("⏳ {}", words.say("chat.waiting")),
    }
}

pub fn clock(millis: i64) -> String {
    format!("{}:{:02}", millis.max(0) / 60_000, millis.max(0) / 1000 % 60)
}

/// Says which session a message is from.
pub fn origin(workspace: &str, title: &str) -> Text {
    Text::default().with(&format!("{} · {}", flat(workspace, NAME), flat(title, NAME)), ITALIC)
}

pub fn response(agent: &str, text: &str, origin: &Text) -> Vec<Text> {
    let body = markdown::convert(text);
    if body.as_str().trim().is_empty() {
        return Vec::new();
    }
    let parts: Vec<Text> = body.line(origin).split(RESPONSE).collect();
    let headed = |(part, number): (&Text, usize)| {
        let place =
            if parts.len() > 1 { format!(" ({number}/{})", parts.len()) } else { String::new() };
        from("💬 ", agent).plain(&place).line(part)
    };
    parts.iter().zip(1..).map(headed).collect()
}

pub fn turn_stopped(agent: &str, words: &Words) -> Text {
    from("⏹ ", agent).plain(" ").plain(&words.say("chat.interrupted"))
}

pub fn turn_failed(agent: &str, message: &str, words: &Words) -> Text {
    summed_up(from("❌ ", agent).plain(" ").plain(&words.say("chat.error")), ": ", message, RESULT)
}

/// `code` is a language, and the command or the diff. A path that is too long for its line goes with the notes.
pub fn permission(
    name: &str,
    code: (&str, &str),
    paths: &[String],
    notes: &[String],
    words: &Words,
) -> Text {
    let start =
        Text::new(&format!("🔐 {} — ", words.say("chat.permission"))).with(&tool(name), BOLD);
    let start = start.line(&Text::default().with(code.1, Style::Block(code.0.to_owned())));
    let label = || Text::new(&words.say("chat.path"));
    let text =
        paths.iter().fold(start, |text, path| text.line(&summed_up(label(), ": ", path, PATH)));
    let long = paths.iter().filter(|path| flat(path, PATH) != **path);
    long.chain(notes).fold(text, |text, note| text.line(&Text::new(note)))
}

/// Each option is a label and what it means.
pub fn question(
    asked: &str,
    options: &[(String, Option<String>)],
    takes_text: bool,
    words: &Words,
) -> Text {
    let labels: Vec<&str> = options.iter().map(|(label, _)| &**label).collect();
    let list = (!labels.is_empty())
        .then(|| format!("{}: {}", words.say("chat.options"), labels.join(" · ")));
    let mut text = Text::new("❓ ").with(asked, BOLD).line(&Text::new(&list.unwrap_or_default()));
    for (label, meaning) in options {
        text = meaning.iter().fold(text, |text, meaning| {
            text.line(&Text::default().with(label, ITALIC).plain(": ").plain(meaning))
        });
    }
    if takes_text { text.plain("\n\n").plain(&words.say("chat.reply")) } else { text }
}

pub fn plan(title: &str, summary: &str) -> Text {
    Text::new("❓ ").with(title, BOLD).line(&markdown::convert(summary))
}

pub fn status_mark(status: Option<Status>) -> &'static str {
    match status {
        Some(Status::Running) => "🔄 ",
        Some(Status::Blocked) => "⏳ ",
        Some(Status::Success) => "✅ ",
        Some(Status::Error) => "❌ ",
        Some(Status::Cancelled | Status::Interrupted) => "⏹ ",
        None => "",
    }
}

/// A workspace's card. `mask` is for its texts.
pub fn workspace(item: &SidebarItem, mask: impl Fn(&str) -> String) -> Text {
    let short = |text: &str| flat(&mask(text), NAME);
    let line = |line: &ItemLine| match line {
        ItemLine::Name { text } => Text::default().with(&short(text), BOLD),
        ItemLine::Title { title, .. } => {
            Text::new(status_mark(title.status)).with(&short(&title.text), BOLD)
        }
        ItemLine::Directory { text, .. } => Text::default().with(&short(text), Style::Code),
        ItemLine::Branch { branch, .. } => {
            let counts = branch.changes.map(|counts| counts.to_string());
            let request = branch.pull_request.as_ref().map(|request| request.label.clone());
            Text::new(
                &[Some(short(&branch.name)), counts, request]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        }
        ItemLine::More { text } => Text::new(text),
    };
    item.lines.iter().fold(Text::default(), |text, each| text.line(&line(each)))
}
