//! Words each step of a browser session, as in `Filled Email "ada@example.org"`.

use serde::{Deserialize, Serialize};

use super::activity::Activity;
use crate::browser::{Area, BrowserCall, BrowserStep, Verb};
use crate::secrets::MASK;
use crate::state::CallState;
use crate::text;
use crate::view::{CallView, Viewer};

const MAX_VALUE_CHARS: usize = 64;
const MAX_TARGET_CHARS: usize = 100;
/// A line this long does more than open a function.
const MAX_FUNCTION_OPENING_BYTES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum StepState {
    Active,
    Complete,
    Error,
    /// It was rejected, or its result never came.
    Aborted,
}

pub struct StepView {
    pub call: CallView,
    pub verb: Verb,
    pub target: String,
    pub value: Option<String>,
    pub state: StepState,
    pub said: StepWords,
    pub(super) activity: Activity,
}

/// The words of a step's row.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StepWords {
    /// `Filled`, or `Fill` if the step did not work. For an active step it is the whole phrase, such as `Typing “Email”…`.
    pub verb: String,
    /// It is left out where it would only say `page`.
    pub target: Option<String>,
    /// What was typed, chosen or waited for, in quotes.
    pub value: Option<String>,
    /// Words that end the sentence, such as `to Done` after a drag.
    pub ending: Option<String>,
}

impl StepWords {
    /// `Filled Email "ada@example.org"`.
    pub fn text(&self) -> String {
        let mut parts = vec![self.verb.as_str()];
        parts.extend(self.target.as_deref());
        parts.extend(self.value.as_deref());
        parts.extend(self.ending.as_deref());
        parts.join(" ")
    }
}

impl Viewer<'_> {
    pub(super) fn step_view(
        &self,
        call: CallView,
        browser_call: &BrowserCall,
        step: &BrowserStep,
    ) -> StepView {
        let state = step_state(call.state, browser_call, step);
        let target = self.step_target(step, state, browser_call);
        let value = short_value(step);
        let verb = match state {
            StepState::Active => self.active_phrase(step, target.as_deref()),
            StepState::Complete => self.verb_form(step, "done"),
            StepState::Error | StepState::Aborted => self.verb_form(step, "tried"),
        };
        let said = StepWords {
            verb,
            // An active step's phrase already has the target in it.
            target: if state == StepState::Active { None } else { target.clone() },
            value: quoted_value(step, value.as_deref()),
            ending: self.step_ending(step, value.as_deref()),
        };
        let target = target.unwrap_or_else(|| self.words.say("browsing.page"));
        let activity = Activity::of_step(browser_call, step);
        StepView { call, verb: step.verb, target, value, state, said, activity }
    }

    fn step_ending(&self, step: &BrowserStep, value: Option<&str>) -> Option<String> {
        match step.verb {
            Verb::Drag => Some(self.words.named("browsing.drag-end", value?)),
            Verb::WaitUntilGone => Some(self.words.say("browsing.gone")),
            _ => None,
        }
    }

    fn step_target(
        &self,
        step: &BrowserStep,
        state: StepState,
        browser_call: &BrowserCall,
    ) -> Option<String> {
        match step.verb {
            Verb::Eval => return Some(self.words.say("browsing.script")),
            Verb::Css => return Some(self.words.say("browsing.stylesheet")),
            Verb::Effect => return Some(self.words.say("browsing.effect")),
            _ => {}
        }
        if step.verb == Verb::Navigate {
            // A step such as "back" names no address, but once it is complete the call's result does.
            let reached = browser_call.url.as_deref().filter(|_| state == StepState::Complete);
            return step.url.as_deref().or(reached).map(short_address);
        }
        match element_name(step).or(step.reference.as_deref()) {
            Some(element) => Some(text::cut_to(&text::one_line(element), MAX_TARGET_CHARS)),
            None => step.area.map(Area::label),
        }
    }

    /// `Typing “Email”…`.
    fn active_phrase(&self, step: &BrowserStep, target: Option<&str>) -> String {
        let verb = self.verb_form(step, "now");
        let Some(target) = target else { return self.words.named("browsing.active", &verb) };
        let is_named = element_name(step).is_some();
        let key = if is_named { "browsing.active-named" } else { "browsing.active-on" };
        self.words.with(key, &[("x", verb.into()), ("y", target.into())])
    }

    fn verb_form(&self, step: &BrowserStep, form: &str) -> String {
        let has_element = step.reference.is_some() || element_name(step).is_some();
        let message = match step.verb {
            Verb::Submit if step.value.is_some() => "fill_and_submit",
            Verb::Wait if step.value.is_none() && !has_element => "pause",
            verb => verb.key(),
        };
        self.words.say(&format!("step-{message}.{form}"))
    }
}

/// In a batch that failed, the actions before the failure are complete and those after it never ran.
fn step_state(call_state: CallState, browser_call: &BrowserCall, step: &BrowserStep) -> StepState {
    let is_before_failure = browser_call.failed_action.is_some_and(|failed| step.action < failed);
    let is_after_failure = browser_call.failed_action.is_some_and(|failed| step.action > failed);
    match call_state {
        CallState::Streaming | CallState::Running | CallState::Waiting => StepState::Active,
        CallState::Success if browser_call.failed_action == Some(step.action) => StepState::Error,
        CallState::Success => StepState::Complete,
        _ if is_before_failure => StepState::Complete,
        CallState::Error if !is_after_failure => StepState::Error,
        CallState::Error | CallState::Cancelled | CallState::Interrupted => StepState::Aborted,
    }
}

/// What a person would call the element that the step acts on.
fn element_name(step: &BrowserStep) -> Option<&str> {
    if step.verb.is_script() || step.verb == Verb::Navigate {
        return None;
    }
    step.name.as_deref().or(step.description.as_deref())
}

fn short_value(step: &BrowserStep) -> Option<String> {
    let value = step.value.as_deref()?;
    Some(match step.verb {
        verb if verb.enters_value() && step.is_password => MASK.to_owned(),
        Verb::Eval | Verb::Css => text::cut_to(text::first_line(value), MAX_VALUE_CHARS),
        _ => text::cut_to(&value.replace("\r\n", "\n").replace('\n', "↵"), MAX_VALUE_CHARS),
    })
}

fn quoted_value(step: &BrowserStep, short_value: Option<&str>) -> Option<String> {
    let script_line = match &step.value {
        // Where a drag ends is told in the step's ending.
        _ if step.verb == Verb::Drag => return None,
        Some(script) if step.verb == Verb::Eval => first_telling_line(script),
        _ => None,
    };
    let value = script_line.as_deref().or(short_value)?;
    Some(if value == MASK { MASK.to_owned() } else { format!("\"{value}\"") })
}

/// A script's first line that does more than open a function.
fn first_telling_line(script: &str) -> Option<String> {
    let only_opens_function = |line: &str| {
        line.ends_with('{')
            && (line.contains("=>") || line.contains("function"))
            && line.len() < MAX_FUNCTION_OPENING_BYTES
    };
    let mut lines = script.lines().map(str::trim);
    let line = lines.find(|line| !line.is_empty() && !only_opens_function(line))?;
    Some(text::cut_to(line, MAX_VALUE_CHARS))
}

/// An address's host and path, such as `localhost:3000/form`.
pub(super) fn short_address(url: &str) -> String {
    let has_scheme = url.contains("://") || url.starts_with("about:") || url.starts_with("data:");
    let full_url = if has_scheme { url.to_owned() } else { format!("https://{url}") };
    let address = match url::Url::parse(&full_url) {
        Ok(parsed) if parsed.has_host() => {
            text::host(&full_url) + parsed.path().trim_end_matches('/')
        }
        _ => url.to_owned(),
    };
    text::cut_to(&address, MAX_TARGET_CHARS)
}
