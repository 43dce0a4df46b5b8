//! A page session: one card for a run of actions on a web page.

use serde::Serialize;

use super::replay::{Replay, Scenes};
use super::{CallView, GroupView, Viewer};
use crate::body::{BodyStore, Stale};
use crate::browser::secrets::MASK;
use crate::browser::{BrowserCall, Step, Verb};
use crate::model::session::CallId;
use crate::model::thread::Block;
use crate::state::CallState;
use crate::text;

const MAX_VALUE: usize = 64;
const MAX_TARGET: usize = 100;

/// What a block is to a page session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It opens one, or joins it.
    Act,
    /// It joins one that is open.
    Aside,
    /// It closes one.
    Other,
}

pub struct BrowserView {
    pub title: String,
    /// `7 actions`.
    pub count: String,
    pub duration: Option<String>,
    /// `acting`, or `edits page`.
    pub badge: Option<String>,
    /// The page's host and path.
    pub address: Option<String>,
    pub steps: Vec<StepView>,
    /// The calls that gave no step, and what to call them all.
    pub reads: Vec<CallView>,
    pub reads_label: String,
    /// Its last call, if that failed.
    error: Option<CallView>,
    pub replay: Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
}

/// A step as a row says it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StepWords {
    /// `Filled`, or for a step that did not work `Fill`. While it is active, all of `Typing “Email”…`.
    pub verb: String,
    /// It is left out where it would only say `page`.
    pub target: Option<String>,
    /// In quotes.
    pub value: Option<String>,
}

impl StepWords {
    /// `Filled Email "ada@example.org"`.
    pub fn text(&self) -> String {
        [&self.verb]
            .into_iter()
            .chain(&self.target)
            .chain(&self.value)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl BrowserView {
    /// `Edited the page · 7 actions · 12s`.
    pub fn line(&self) -> String {
        [&self.title, &self.count]
            .into_iter()
            .chain(&self.duration)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" · ")
    }
}

impl<'s> Viewer<'s> {
    pub(super) fn role(&self, file: usize, block: &Block) -> Role {
        let index = match block {
            Block::Call(index) if self.groups_pages => *index,
            Block::Thinking(_) => return Role::Aside,
            Block::Call(_) | Block::Prompt(_) | Block::Reply { .. } | Block::Notice(_) => {
                return Role::Other;
            }
        };
        // A script is what all its calls are.
        let calls = &self.session.log(file).calls;
        let own = if calls[index].nested.is_empty() {
            std::slice::from_ref(&index)
        } else {
            &calls[index].nested
        };
        let has_steps = own.iter().try_fold(false, |any, &index| {
            Some(any | !calls[index].page.as_ref()?.steps.is_empty())
        });
        has_steps.map_or(Role::Other, |has_steps| if has_steps { Role::Act } else { Role::Aside })
    }

    /// Why a session's last call failed, if it did.
    pub fn page_error(&self, page: &BrowserView, store: &dyn BodyStore) -> Result<String, Stale> {
        let text =
            page.error.map(|view| self.session.call(view.id).output().text(store)).transpose()?;
        Ok(text.unwrap_or_default().trim_start_matches("### Error").trim().to_owned())
    }

    fn page_call(&self, id: CallId) -> Option<&'s BrowserCall> {
        self.session.call(id).page.as_deref()
    }

    pub(super) fn page(&self, group: &GroupView<'s>) -> BrowserView {
        let words = self.words;
        let (mut steps, mut reads, mut scenes, mut url, mut is_desktop) =
            (Vec::new(), Vec::new(), Scenes::default(), None, false);
        for view in group.calls().flat_map(|view| self.script_calls(view).into_iter().chain([view]))
        {
            let page = self.page_call(view.id);
            if page.is_none_or(|page| page.steps.is_empty()) && !self.is_told(view) {
                reads.push(view);
            }
            let Some(page) = page else { continue };
            let images = self
                .session
                .call(view.id)
                .outcome
                .as_ref()
                .map_or(&[][..], |outcome| &outcome.images);
            scenes.add(view, page, &self.images(images));
            steps.extend(page.steps.iter().map(|step| self.step(view, page, step)));
            url = page.url.as_deref().or(url);
            is_desktop |= page.is_desktop;
        }
        let all = |verb: Verb| steps.iter().all(|step: &StepView| step.verb == verb);
        let kind = match () {
            () if is_desktop => "desktop",
            () if all(Verb::Eval) => "script",
            () if all(Verb::Navigate) => "opening",
            () => "editing",
        };
        let calls = || group.calls().map(|view| self.session.call(view.id));
        let span = calls()
            .filter_map(|call| call.ended)
            .max()
            .zip(calls().next().and_then(|call| call.started));
        let last = group.calls().filter(|view| !view.state.is_open()).last();
        BrowserView {
            title: words
                .say(&format!("session-{kind}.{}", if group.live { "now" } else { "done" })),
            count: words.counted("browsing.actions", steps.len()),
            duration: span
                .filter(|_| !group.live)
                .and_then(|(end, start)| words.duration(u64::try_from(end - start).ok()?)),
            badge: if group.live {
                Some(words.say("browsing.acting"))
            } else {
                (kind == "editing").then(|| words.say("browsing.edits"))
            },
            address: url.map(address),
            reads_label: words.counted("browsing.reads", reads.len()),
            reads,
            steps,
            error: last.filter(|view| view.state == CallState::Error),
            replay: if group.live { Replay::default() } else { scenes.replay() },
        }
    }

    fn step(&self, call: CallView, page: &BrowserCall, step: &Step) -> StepView {
        let words = self.words;
        let state = match (call.state, page.failed_action.map(|failed| step.action.cmp(&failed))) {
            (CallState::Streaming | CallState::Running | CallState::Waiting, _) => {
                StepState::Active
            }
            (CallState::Success, _) | (_, Some(std::cmp::Ordering::Less)) => StepState::Complete,
            (CallState::Cancelled | CallState::Interrupted, _)
            | (_, Some(std::cmp::Ordering::Greater)) => StepState::Aborted,
            (CallState::Error, _) => StepState::Error,
        };
        let name = step
            .name
            .as_ref()
            .or(step.description.as_ref())
            .filter(|_| !matches!(step.verb, Verb::Eval | Verb::Navigate));
        let point = || step.area.map(|area| format!("({}, {})", area.x, area.y));
        let target = match step.verb {
            Verb::Eval => Some(words.say("browsing.script")),
            Verb::Navigate => step
                .url
                .as_deref()
                .or(page.url.as_deref().filter(|_| state == StepState::Complete))
                .map(address),
            _ => name
                .or(step.reference.as_ref())
                .map(|target| text::cut_to(&text::one_line(target), MAX_TARGET))
                .or_else(point),
        };
        let value = step.value.as_deref().map(|value| match step.verb {
            Verb::Fill if step.is_password => MASK.to_owned(),
            Verb::Eval => text::cut_to(text::first_line(value), MAX_VALUE),
            _ => text::cut_to(&value.replace("\r\n", "\n").replace('\n', "↵"), MAX_VALUE),
        });
        let say = |form: &str| words.say(&format!("step-{}.{form}", step.verb.key()));
        let shown = step
            .value
            .as_deref()
            .filter(|_| step.verb == Verb::Eval)
            .and_then(gist)
            .or(value.clone());
        let quoted = shown
            .as_ref()
            .map(|value| if value == MASK { value.clone() } else { format!("\"{value}\"") });
        let said = match (state, &target) {
            (StepState::Active, Some(target)) => {
                let key =
                    if name.is_some() { "browsing.active-named" } else { "browsing.active-on" };
                StepWords {
                    verb: words.with(key, &[("x", say("now").into()), ("y", target.into())]),
                    target: None,
                    value: quoted,
                }
            }
            (StepState::Active, None) => StepWords {
                verb: words.named("browsing.active", &say("now")),
                target: None,
                value: quoted,
            },
            (StepState::Complete, _) => {
                StepWords { verb: say("done"), target: target.clone(), value: quoted }
            }
            (StepState::Error | StepState::Aborted, _) => {
                StepWords { verb: say("tried"), target: target.clone(), value: quoted }
            }
        };
        StepView {
            call,
            verb: step.verb,
            target: target.unwrap_or_else(|| words.say("browsing.page")),
            value,
            state,
            said,
        }
    }
}

/// A script's first line that does more than open a function.
fn gist(script: &str) -> Option<String> {
    let only_opens = |line: &str| {
        line.ends_with('{') && (line.contains("=>") || line.contains("function")) && line.len() < 24
    };
    script
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !only_opens(line))
        .map(|line| text::cut_to(line, MAX_VALUE))
}

/// `localhost:3000/form`.
fn address(url: &str) -> String {
    let whole = if url.contains("://") || url.starts_with("about:") || url.starts_with("data:") {
        url.to_owned()
    } else {
        format!("https://{url}")
    };
    let shown = url::Url::parse(&whole)
        .ok()
        .filter(url::Url::has_host)
        .map(|parsed| text::host(&whole) + parsed.path().trim_end_matches('/'));
    text::cut_to(shown.as_deref().unwrap_or(url), MAX_TARGET)
}
