//! Reads the command lines `agent-browser` and `playwright-cli`.
//!
//! Invariant: a command that does anything else as well stays a command.

use super::lex::{self, Joint, Stage};
use super::programs::{self, Effect};
use crate::browser::{Area, BrowserCall, Step, Verb};
use crate::paths;

/// The flags whose value is the next word.
const VALUED: &[&str] = &[
    "-s",
    "-p",
    "-d",
    "--session",
    "--session-name",
    "--namespace",
    "--headers",
    "--executable-path",
    "--cdp",
    "--extension",
    "--profile",
    "--state",
    "--proxy",
    "--proxy-bypass",
    "--args",
    "--user-agent",
    "--provider",
    "--device",
    "--color-scheme",
    "--max-output",
    "--allowed-domains",
    "--config",
    "--engine",
    "--browser",
    "--modifiers",
    "--filename",
    "--depth",
    "--delay",
    "--selector",
    "--name",
    "--label",
    "--path",
    "--data",
    "--download-path",
    "--init-script",
    "--idle-timeout",
];
const READS: &[&str] = &[
    "snapshot",
    "screenshot",
    "get",
    "is",
    "wait",
    "console",
    "errors",
    "read",
    "highlight",
    "focus",
    "find",
    "requests",
    "tab",
    "tab-list",
    "tab-select",
    "tab-close",
    "close",
    "quit",
    "exit",
    "resize",
    "frame",
    "keyup",
    "mouseup",
    "generate-locator",
];

pub fn read(command: &str) -> Option<BrowserCall> {
    if !command.contains("agent-browser") && !command.contains("playwright") {
        return None;
    }
    let script = Some(lex::split(command)).filter(|script| !script.opaque)?;
    let (mut call, mut has_browser) = (BrowserCall::default(), false);
    for stage in &script.stages {
        match (arguments(stage), programs::effect(stage)) {
            (Some((program, words)), _) => {
                call.steps.extend(step(program, &words, stage)?);
                has_browser = true;
            }
            (None, Effect::Nothing | Effect::Enters(_)) => {}
            (None, Effect::Searches { .. }) if stage.joint == Joint::Pipe => {}
            (None, Effect::Reads(files)) if files.is_empty() => {}
            (None, _) if stage.words[0] == "sleep" => {}
            (None, _) => return None,
        }
    }
    has_browser.then_some(call)
}

/// The browser program that a stage runs, and the words given to it that are not flags.
fn arguments(stage: &Stage) -> Option<(&str, Vec<&str>)> {
    let is_launcher = |word: &&str| {
        ["npx", "bunx", "-y", "--yes"].contains(word)
            || (word.contains('=') && !word.starts_with('-'))
    };
    let mut words = stage.words.iter().map(String::as_str).skip_while(is_launcher);
    let program = words.next().map(|word| {
        if word.starts_with("@playwright/cli") { "playwright-cli" } else { paths::name(word) }
    })?;
    let program = program
        .split('@')
        .next()
        .filter(|name| ["agent-browser", "playwright-cli"].contains(name))?;
    let mut plain = Vec::new();
    while let Some(word) = words.next() {
        if VALUED.contains(&word) {
            words.next();
        } else if !word.starts_with('-')
            || word.contains(char::is_whitespace)
            || word.parse::<f32>().is_ok()
        {
            plain.push(word);
        }
    }
    Some((program, plain))
}

/// `None` for what is not about the page, and `Some(None)` for a read.
fn step(program: &str, words: &[&str], stage: &Stage) -> Option<Option<Step>> {
    let text = |words: &[&str]| (!words.is_empty()).then(|| words.join(" "));
    let with = |verb: Verb, value: &[&str]| Step { value: text(value), ..Step::new(verb) };
    let on = |verb: Verb, target: &str, value: &[&str]| {
        let reference = target.trim_start_matches('@').trim_start_matches("ref=");
        Step { reference: Some(reference.to_owned()), ..with(verb, value) }
    };
    let at = |x: &str, y: &str| Step {
        area: x.parse().ok().zip(y.parse().ok()).and_then(|(x, y)| Area::point(x, y)),
        ..Step::new(Verb::Hover)
    };
    Some(Some(match *words {
        ["open" | "goto" | "navigate" | "tab-new", url, ..] | ["tab", "new", url] => {
            Step::navigate(text(&[url]))
        }
        ["open" | "tab-new"] => return Some(None),
        [way @ ("back" | "forward" | "reload" | "go-back" | "go-forward")] => {
            Step::navigate(text(&[way.trim_start_matches("go-")]))
        }
        ["type", ref value @ ..] if program == "playwright-cli" => with(Verb::Fill, value),
        ["upload", ref files @ ..] if program == "playwright-cli" => with(Verb::Upload, files),
        ["keyboard", "type" | "inserttext", ref value @ ..] => with(Verb::Fill, value),
        ["press" | "key" | "keydown", key] => with(Verb::Press, &[key]),
        ["scroll", ref way @ ..]
        | ["mouse", "wheel", ref way @ ..]
        | ["mousewheel", ref way @ ..] => with(Verb::Scroll, way),
        ["mouse", "move", x, y] | ["mousemove", x, y] => at(x, y),
        ["mouse", "down", ..] | ["mousedown", ..] => Step::new(Verb::Drag),
        ["mouse", "up", ..] | ["dialog", "status"] => return Some(None),
        ["dialog", ref answer @ ..] => with(Verb::Dialog, answer),
        [answer @ ("dialog-accept" | "dialog-dismiss"), ..] => {
            with(Verb::Dialog, &[answer.trim_start_matches("dialog-")])
        }
        ["eval" | "run-code", ref code @ ..] => Step {
            value: text(&code[..code.len().min(1)]).or(stage.heredoc.clone()),
            ..Step::new(Verb::Eval)
        },
        ["find", "nth", _, target, ref rest @ ..] | ["find", _, target, ref rest @ ..]
            if program == "agent-browser" =>
        {
            let (action, value) = rest.split_first().unwrap_or((&"click", &[]));
            let Some(verb) = verb_of(action) else { return Some(None) };
            let named =
                stage.words.windows(2).find(|pair| pair[0] == "--name").map(|pair| pair[1].clone());
            let is_name = ["text", "label", "placeholder", "alt", "title"].contains(&words[1]);
            Step {
                description: named.or(is_name.then(|| target.to_owned())),
                ..on(verb, target, value)
            }
        }
        [action, ..] if READS.contains(&action) => return Some(None),
        [action, target, ref value @ ..] => {
            let verb = verb_of(action)?;
            on(
                verb,
                target,
                if matches!(verb, Verb::Fill | Verb::Select | Verb::Upload) { value } else { &[] },
            )
        }
        _ => return None,
    }))
}

fn verb_of(action: &str) -> Option<Verb> {
    Some(match action {
        "click" | "dblclick" | "tap" => Verb::Click,
        "fill" | "type" => Verb::Fill,
        "select" => Verb::Select,
        "check" => Verb::Check,
        "uncheck" => Verb::Uncheck,
        "hover" => Verb::Hover,
        "scrollintoview" | "scrollinto" => Verb::Scroll,
        "drag" | "drop" => Verb::Drag,
        "upload" => Verb::Upload,
        _ => return None,
    })
}
