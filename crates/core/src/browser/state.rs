//! What one agent knows of its browser, which gives each step its element's name and area.
//!
//! A *scene* lasts while things stay where they are: until the page navigates, scrolls or runs
//! a script. An area is only ever drawn on a screenshot of its own scene.

use rustc_hash::{FxHashMap, FxHashSet};

use super::results::{self, Element};
use super::{Area, BrowserCall, BrowserStep, Verb, commands, families};
use crate::classify::shell;
use crate::classify::tools::{Tool, mcp_parts};
use crate::json::Json;
use crate::state::Ending;

/// The path of a snapshot that was saved to a file has one of these in it.
const SNAPSHOT_PATH_WORDS: &[&str] = &["playwright", "tool-results", "snapshot", "agent-browser"];

#[derive(Default)]
pub struct BrowserState {
    /// The elements in the snapshots of the current page, by their references.
    elements: FxHashMap<String, SeenElement>,
    url: Option<String>,
    scene: u32,
    is_focus_in_password: bool,
    /// Where the last step that had coordinates left the mouse.
    pointer: Option<Area>,
    is_button_held: bool,
    /// The MCP servers that have had a browser call. All their tools then count as a browser's.
    browser_servers: FxHashSet<String>,
    has_browser_calls: bool,
}

struct SeenElement {
    element: Element,
    /// The scene of the snapshot that had it.
    scene: u32,
}

impl BrowserState {
    /// Reads the start of a call. If it is a browser call, returns it with what is known so far of
    /// its steps.
    pub fn start_call(
        &mut self,
        full_name: &str,
        kind: Tool,
        input: Json<'_>,
        is_input_whole: bool,
    ) -> Option<BrowserCall> {
        let server = mcp_parts(full_name).map(|(server, _)| server);
        let mut call = match kind {
            Tool::Command => commands::read(&shell::command_text(input))?,
            Tool::Other if server.is_some_and(|server| self.browser_servers.contains(server)) => {
                families::read(full_name, Tool::Browser, input)?
            }
            _ => families::read(full_name, kind, input)?,
        };
        if let Some(server) = server {
            self.browser_servers.insert(server.to_owned());
        }
        self.has_browser_calls = true;
        if is_input_whole {
            for step in &mut call.steps {
                self.start_step(step);
            }
            for wait in &mut call.waits {
                wait.scene = self.scene;
                wait.name = self.element_of(wait).and_then(|seen| seen.element.name.clone());
            }
        }
        call.url.clone_from(&self.url);
        call.scene = self.scene;
        Some(call)
    }

    /// True if another tool's call may be reading a snapshot that was saved to a file.
    pub fn may_read_snapshot(&self, input: Json<'_>) -> bool {
        self.has_browser_calls && SNAPSHOT_PATH_WORDS.iter().any(|word| input.raw().contains(word))
    }

    /// Reads a browser call's result. `stated_url` is the address, if the result gives it apart
    /// from its text.
    pub fn end_call(
        &mut self,
        call: &mut BrowserCall,
        output: &str,
        stated_url: Option<String>,
        ending: Option<Ending>,
    ) {
        name_steps_from_echo(&mut call.steps, output);
        let mut requested_url = None;
        if ending == Some(Ending::Success) {
            self.remember_ticks(&call.steps);
            requested_url = call.steps.iter().rev().find_map(|step| step.url.clone());
        }
        self.update_url(stated_url.or_else(|| results::url(output)), requested_url);
        self.read_snapshot(output);
        call.url.clone_from(&self.url);
        call.scene = self.scene;
        note_failure(call, output, ending);
    }

    pub fn read_snapshot(&mut self, output: &str) {
        results::elements(output, |reference, element| {
            self.elements.insert(reference.to_owned(), SeenElement { element, scene: self.scene });
        });
    }

    fn start_step(&mut self, step: &mut BrowserStep) {
        step.scene = self.scene;
        self.follow_pointer(step);
        self.describe_element(step);
        self.describe_drag_end(step);
        step.detect_password();
        self.follow_focus(step);
        if step.verb == Verb::Navigate {
            self.elements.clear();
        }
        if step.verb.ends_scene() {
            self.scene += 1;
        }
    }

    fn element_of(&mut self, step: &BrowserStep) -> Option<&mut SeenElement> {
        self.elements.get_mut(step.reference.as_ref()?)
    }

    /// Adds to a step what the snapshots say about its element.
    fn describe_element(&mut self, step: &mut BrowserStep) {
        let Some(SeenElement { element, scene }) = self.element_of(step) else { return };
        step.name.clone_from(&element.name);
        step.is_password = element.is_password;
        step.is_on_link = element.role == "link";
        if *scene == step.scene && element.area.is_some() {
            step.area = element.area;
        }
        step.fit_verb_to(&element.role);
        if step.verb == Verb::Click
            && matches!(element.role.as_str(), "checkbox" | "switch")
            && let Some(is_checked) = element.is_checked
        {
            step.verb = if is_checked { Verb::Uncheck } else { Verb::Check };
        }
        // Whether it is checked is unknown until the call has succeeded.
        if step.verb != Verb::Hover {
            element.is_checked = None;
        }
    }

    fn describe_drag_end(&self, step: &mut BrowserStep) {
        let Some(end) = &mut step.drag_end else { return };
        let Some(reference) = &end.reference else { return };
        let Some(SeenElement { element, scene }) = self.elements.get(reference) else { return };
        if element.name.is_some() {
            step.value.clone_from(&element.name);
            end.is_named = true;
        }
        if *scene == step.scene {
            end.area = element.area;
        }
    }

    /// Tracks the mouse. A move while its button is held is a drag, and a step of the mouse that
    /// names no place starts where the mouse is.
    fn follow_pointer(&mut self, step: &mut BrowserStep) {
        if step.verb == Verb::Hover && self.is_button_held {
            let (description, reference) = (step.description.take(), step.reference.take());
            let area = step.area.take();
            step.verb = Verb::Drag;
            step.set_drag_end(description, reference, area);
        }
        match step.verb {
            Verb::MouseDown => self.is_button_held = true,
            Verb::Drag | Verb::Hover => {}
            verb if verb == Verb::MouseUp || verb.is_click() => self.is_button_held = false,
            Verb::Navigate => {
                self.is_button_held = false;
                return;
            }
            _ => return,
        }
        let names_element = step.reference.is_some() || step.description.is_some();
        if !names_element && !step.verb.is_click() {
            step.area = step.area.or(self.pointer);
        }
        self.pointer = step.drag_end.as_ref().map_or(step.area, |end| end.area);
    }

    /// Tracks the keyboard's focus, so that typing with no element can be known for a password.
    fn follow_focus(&mut self, step: &mut BrowserStep) {
        let has_element = step.reference.is_some() || step.area.is_some();
        match step.verb {
            Verb::Fill | Verb::Submit if !has_element => {
                step.is_password |= self.is_focus_in_password;
            }
            Verb::Fill | Verb::Submit => self.is_focus_in_password = step.is_password,
            verb if verb.is_click() && has_element => self.is_focus_in_password = step.is_password,
            Verb::Press if matches!(step.value.as_deref(), Some("Tab" | "Enter" | "Return")) => {
                self.is_focus_in_password = false;
            }
            Verb::Navigate => self.is_focus_in_password = false,
            _ => {}
        }
    }

    /// Notes the checkboxes that the steps of a successful call ticked or unticked.
    fn remember_ticks(&mut self, steps: &[BrowserStep]) {
        for step in steps {
            if matches!(step.verb, Verb::Check | Verb::Uncheck)
                && let Some(seen) = self.element_of(step)
            {
                seen.element.is_checked = Some(step.verb == Verb::Check);
            }
        }
    }

    /// Takes the address that a result `reported`, or else the one that its call `requested`.
    fn update_url(&mut self, reported: Option<String>, requested: Option<String>) {
        // One browser reports only a page's origin, which must not replace a whole address.
        let known = requested.as_ref().or(self.url.as_ref());
        let reported = reported.filter(|url| !known.is_some_and(|known| is_origin_of(url, known)));
        let Some(url) = reported.or(requested) else { return };
        if self.url.as_ref().is_some_and(|old| document_of(old) != document_of(&url)) {
            self.elements.clear();
            self.scene += 1;
        }
        self.url = Some(url);
    }
}

/// Finds the action at which a call failed, and shows it if it is a wait.
fn note_failure(call: &mut BrowserCall, output: &str, ending: Option<Ending>) {
    let has_failed = ending == Some(Ending::Error);
    let stated =
        if ending == Some(Ending::Success) { None } else { results::failed_action(output) };
    // A pipe or a later command can hide a timeout from the exit code.
    let timed_out = results::successes_before_timeout(output).and_then(|successes| {
        let shown_waits = call.steps.iter().filter(|step| step.verb.is_wait());
        let actions = call.waits.iter().chain(shown_waits).map(|wait| wait.action);
        actions.filter(|&action| action >= successes).min()
    });
    let only_waits = has_failed && call.steps.is_empty() && call.waits.len() == 1;
    let only_wait = if only_waits { Some(call.waits[0].action) } else { None };
    call.failed_action = stated.or(timed_out).or(only_wait);
    if let Some(action) = call.failed_action {
        call.show_failed_wait(action);
    }
}

/// Gives the steps that have no name the one in the code that Playwright echoed.
fn name_steps_from_echo(steps: &mut [BrowserStep], output: &str) {
    let elements = results::echoed_elements(output);
    // A fill that submits is echoed as two statements.
    let statements_of = |step: &BrowserStep| if step.verb == Verb::Submit { 2 } else { 1 };
    let statements: usize = steps.iter().map(statements_of).sum();
    let can_be_paired = elements.len() == statements || steps.len() == 1;
    if !can_be_paired {
        return;
    }
    let mut elements = elements.into_iter();
    for step in steps {
        let Some(echoed) = elements.next() else { return };
        if step.verb == Verb::Submit {
            elements.next();
        }
        if step.verb.is_script() {
            continue;
        }
        if step.name.is_none() {
            step.name = echoed.name;
        }
        step.is_on_link |= echoed.is_link;
        if echoed.drag_end_name.is_some() && step.drag_end.as_ref().is_some_and(|end| !end.is_named)
        {
            step.value = echoed.drag_end_name;
        }
        step.detect_password();
    }
}

/// True if `origin` has no path, as in `https://a.example`, and `url` starts with it.
fn is_origin_of(origin: &str, url: &str) -> bool {
    origin.matches('/').count() == 2 && url.starts_with(origin)
}

/// An address without its fragment and its last slash. Two with the same one are the same page.
fn document_of(url: &str) -> &str {
    url.split('#').next().unwrap_or_default().trim_end_matches('/')
}
