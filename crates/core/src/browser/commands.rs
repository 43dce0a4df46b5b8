//! Reads the command lines `agent-browser` and `playwright-cli`.
//!
//! Invariant: a command that does anything else as well stays a command.

use super::{Area, BrowserCall, BrowserStep, Verb, results};
use crate::classify::shell::lex::{self, Operator, SimpleCommand};
use crate::classify::shell::programs::{self, Effect, flag_value};
use crate::classify::shell::wrapped_script;
use crate::paths;

/// The words that may come before the program's name.
const LAUNCHER_WORDS: &[&str] = &["npx", "bunx", "-y", "--yes"];
/// The flags whose value is the next word.
const VALUE_FLAGS: &[&str] = &[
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
    "--timeout",
];
/// The subcommands that are not shown as steps.
const READING_SUBCOMMANDS: &[&str] = &[
    "snapshot",
    "screenshot",
    "get",
    "is",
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
    "generate-locator",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Program {
    AgentBrowser,
    PlaywrightCli,
}

/// One run of a browser program.
struct Invocation<'a> {
    program: Program,
    /// The arguments that are not flags, starting with the subcommand.
    operands: Vec<&'a str>,
    command: &'a SimpleCommand,
}

/// What an invocation does in the browser.
enum Action {
    BrowserStep(BrowserStep),
    /// It only reads the page, or does too little to be shown as a step.
    Read,
    /// It may do something outside the browser, as `install` does.
    Unknown,
}

/// The browser call that a command line is, if it does nothing else.
pub fn read(text: &str) -> Option<BrowserCall> {
    if !text.contains("agent-browser") && !text.contains("playwright") {
        return None;
    }
    let mut line = lex::split(text);
    if !line.is_opaque
        && let [only] = line.commands.as_slice()
        && let Some(script) = wrapped_script(&only.words)
    {
        line = lex::split(script);
    }
    if line.is_opaque {
        return None;
    }
    let mut call = BrowserCall::default();
    let mut actions = 0;
    for command in &line.commands {
        if let Some(invocation) = Invocation::parse(command) {
            match invocation.action() {
                Action::BrowserStep(step) => call.add(actions, step),
                Action::Read => {}
                Action::Unknown => return None,
            }
            actions += 1;
        } else if !is_incidental(command) {
            return None;
        }
    }
    (actions > 0).then_some(call)
}

/// Adds to `call` the steps of several runs of `agent-browser`, each given by its arguments.
pub(super) fn read_agent_browser_arguments(runs: Vec<Vec<String>>, call: &mut BrowserCall) {
    for (index, mut words) in runs.into_iter().enumerate() {
        words.insert(0, "agent-browser".to_owned());
        let command = SimpleCommand { words, ..SimpleCommand::default() };
        if let Some(invocation) = Invocation::parse(&command)
            && let Action::BrowserStep(step) = invocation.action()
        {
            call.add(index, step);
        }
    }
}

/// True if the command only changes folder, prints, waits or filters another's output.
fn is_incidental(command: &SimpleCommand) -> bool {
    match programs::effect(command) {
        Effect::Nothing | Effect::Enters(_) => true,
        Effect::Searches { .. } => command.operator == Operator::Pipe,
        Effect::Reads(files) => files.is_empty(),
        Effect::Lists(_) | Effect::Inspects | Effect::MayWrite => command.program() == "sleep",
    }
}

impl Program {
    /// The program that a word such as `./bin/agent-browser` or `@playwright/cli@latest` runs.
    fn named(word: &str) -> Option<Self> {
        if word.starts_with("@playwright/cli") {
            return Some(Self::PlaywrightCli);
        }
        match paths::name(word).split('@').next()? {
            "agent-browser" => Some(Self::AgentBrowser),
            "playwright-cli" => Some(Self::PlaywrightCli),
            _ => None,
        }
    }
}

impl<'a> Invocation<'a> {
    fn parse(command: &'a SimpleCommand) -> Option<Self> {
        let is_assignment = |word: &str| word.contains('=') && !word.starts_with('-');
        let is_prefix = |word: &&str| LAUNCHER_WORDS.contains(word) || is_assignment(word);
        let mut words = command.words.iter().map(String::as_str).skip_while(is_prefix);
        let program = Program::named(words.next()?)?;
        let mut operands = Vec::new();
        while let Some(word) = words.next() {
            let is_flag = word.starts_with('-')
                && !word.contains(char::is_whitespace)
                && word.parse::<f32>().is_err();
            if VALUE_FLAGS.contains(&word) {
                words.next();
            } else if !is_flag {
                operands.push(word);
            }
        }
        Some(Self { program, operands, command })
    }

    fn has_flag(&self, flags: &[&str]) -> bool {
        self.command.words.iter().any(|word| flags.contains(&word.as_str()))
    }

    fn fill_verb(&self) -> Verb {
        if self.has_flag(&["--submit"]) { Verb::Submit } else { Verb::Fill }
    }

    fn action(&self) -> Action {
        let is_playwright = self.program == Program::PlaywrightCli;
        let step = match self.operands.as_slice() {
            ["open" | "goto" | "navigate" | "tab-new", url, ..] | ["tab", "new", url] => {
                BrowserStep::navigate(Some(url.to_string()))
            }
            ["open" | "tab-new"] => return Action::Read,
            [direction @ ("back" | "forward" | "reload" | "go-back" | "go-forward")] => {
                BrowserStep::navigate(Some(direction.trim_start_matches("go-").to_owned()))
            }
            ["type", text @ ..] if is_playwright => step_with_value(self.fill_verb(), text),
            ["upload", files @ ..] if is_playwright => step_with_value(Verb::Upload, files),
            ["keyboard", "type" | "inserttext", text @ ..] => step_with_value(Verb::Fill, text),
            ["press" | "key" | "keydown", key] => step_with_value(Verb::Press, &[key]),
            ["scroll" | "mousewheel", amount @ ..] | ["mouse", "wheel", amount @ ..] => {
                step_with_value(Verb::Scroll, amount)
            }
            ["mouse", "move", x, y] | ["mousemove", x, y] => {
                BrowserStep { area: point(x, y), ..BrowserStep::new(Verb::Hover) }
            }
            ["mouse", "down", ..] | ["mousedown", ..] => BrowserStep::new(Verb::MouseDown),
            ["mouse", "up", ..] | ["mouseup", ..] => BrowserStep::new(Verb::MouseUp),
            ["click", target, button] => step_on(Verb::click(button, 1), target, &[]),
            ["dblclick", target, button] => step_on(Verb::click(button, 2), target, &[]),
            ["drag", start, end] => drag_step(start, end),
            ["wait", awaited @ ..] => self.wait_step(awaited),
            ["dialog", "status"] => return Action::Read,
            ["dialog", answer @ ..] => step_with_value(Verb::Dialog, answer),
            [answer @ ("dialog-accept" | "dialog-dismiss"), ..] => {
                step_with_value(Verb::Dialog, &[answer.trim_start_matches("dialog-")])
            }
            ["eval" | "run-code", code, ..] => step_with_value(Verb::Eval, &[code]),
            ["eval" | "run-code"] => {
                BrowserStep { value: self.command.heredoc.clone(), ..BrowserStep::new(Verb::Eval) }
            }
            ["find", locator @ "nth", _, target, rest @ ..]
            | ["find", locator, target, rest @ ..]
                if !is_playwright =>
            {
                return self.find_action(locator, target, rest);
            }
            [subcommand, ..] if READING_SUBCOMMANDS.contains(subcommand) => return Action::Read,
            [subcommand, target, value @ ..] => match verb_of(subcommand) {
                Some(Verb::Fill) => step_on(self.fill_verb(), target, value),
                Some(verb @ (Verb::Select | Verb::Upload)) => step_on(verb, target, value),
                Some(verb) => step_on(verb, target, &[]),
                None => return Action::Unknown,
            },
            _ => return Action::Unknown,
        };
        Action::BrowserStep(step)
    }

    /// The step of `agent-browser wait`, whose operand is an element unless a flag says otherwise.
    fn wait_step(&self, operands: &[&str]) -> BrowserStep {
        let is_value =
            self.has_flag(&["--text", "-t", "--url", "-u", "--load", "-l", "--fn", "-f"]);
        match operands {
            _ if is_value => step_with_value(Verb::Wait, operands),
            [target] if target.parse::<u64>().is_err() => step_on(Verb::Wait, target, &[]),
            _ => BrowserStep::new(Verb::Wait),
        }
    }

    /// The action of `agent-browser find LOCATOR TARGET [SUBCOMMAND [VALUE]]`, which clicks by default.
    fn find_action(&self, locator: &str, target: &str, rest: &[&str]) -> Action {
        let (subcommand, value) = rest.split_first().unwrap_or((&"click", &[]));
        let Some(verb) = verb_of(subcommand) else { return Action::Read };
        let is_target_a_name =
            matches!(locator, "text" | "label" | "placeholder" | "alt" | "title");
        let name =
            flag_value(&self.command.words, &["--name"]).or(is_target_a_name.then_some(target));
        Action::BrowserStep(BrowserStep {
            description: name.map(str::to_owned),
            ..step_on(verb, target, value)
        })
    }
}

fn step_with_value(verb: Verb, words: &[&str]) -> BrowserStep {
    let value = if words.is_empty() { None } else { Some(words.join(" ")) };
    BrowserStep { value, ..BrowserStep::new(verb) }
}

/// A step on the element that `target` names: a reference such as `@e3`, or a selector.
fn step_on(verb: Verb, target: &str, value: &[&str]) -> BrowserStep {
    let description = results::name_in_code(target);
    BrowserStep { reference: Some(reference(target)), description, ..step_with_value(verb, value) }
}

fn drag_step(start: &str, end: &str) -> BrowserStep {
    let mut step = step_on(Verb::Drag, start, &[]);
    step.set_drag_end(results::name_in_code(end), Some(reference(end)), None);
    step
}

fn reference(target: &str) -> String {
    target.trim_start_matches('@').trim_start_matches("ref=").to_owned()
}

fn point(x: &str, y: &str) -> Option<Area> {
    Area::point(x.parse().ok()?, y.parse().ok()?)
}

fn verb_of(subcommand: &str) -> Option<Verb> {
    Some(match subcommand {
        "click" | "tap" => Verb::Click,
        "dblclick" => Verb::DoubleClick,
        "fill" | "type" => Verb::Fill,
        "select" => Verb::Select,
        "check" => Verb::Check,
        "uncheck" => Verb::Uncheck,
        "hover" => Verb::Hover,
        "scrollintoview" | "scrollinto" => Verb::Scroll,
        "drag" => Verb::Drag,
        "drop" => Verb::Drop,
        "upload" => Verb::Upload,
        _ => return None,
    })
}
