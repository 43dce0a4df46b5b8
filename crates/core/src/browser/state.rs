//! What one agent knows of its page, which gives each step its element's name and place.
//!
//! A *scene* lasts while things stay where they are: until the page navigates, scrolls or runs
//! a script. A place is only ever drawn on a picture of its own scene.

use rustc_hash::{FxHashMap, FxHashSet};

use super::results::{self, Element};
use super::{BrowserCall, Step, Verb, families};
use crate::classify::shell;
use crate::classify::tools::{Tool, mcp_parts};
use crate::json::Json;

#[derive(Default)]
pub struct BrowserState {
    /// By reference, each with the scene in which it was seen.
    elements: FxHashMap<String, (Element, u32)>,
    url: Option<String>,
    scene: u32,
    /// The keyboard's focus is in a password field.
    is_in_password: bool,
    /// The servers that have shown themselves to be a browser's.
    servers: FxHashSet<String>,
    has_begun: bool,
}

impl BrowserState {
    /// The page call that a call is, with what is known so far of its steps.
    pub fn start(
        &mut self,
        full_name: &str,
        kind: Tool,
        input: Json<'_>,
        is_whole: bool,
    ) -> Option<BrowserCall> {
        let server = mcp_parts(full_name).map(|(server, _)| server);
        let mut call = match kind {
            Tool::Command => shell::browsers::read(&shell::command_text(input))?,
            Tool::Other if server.is_some_and(|server| self.servers.contains(server)) => {
                families::read(full_name, Tool::Browser, input)?
            }
            _ => families::read(full_name, kind, input)?,
        };
        self.servers.extend(server.map(str::to_owned));
        self.has_begun = true;
        if is_whole {
            call.steps.iter_mut().for_each(|step| self.aim(step));
        }
        (call.url, call.scene) = (self.url.clone(), self.scene);
        Some(call)
    }

    /// Whether another tool's call may be reading a snapshot that was saved to a file.
    pub fn may_show_snapshot(&self, input: Json<'_>) -> bool {
        self.has_begun
            && ["playwright", "tool-results", "snapshot", "agent-browser"]
                .iter()
                .any(|word| input.raw().contains(word))
    }

    fn aim(&mut self, step: &mut Step) {
        step.scene = self.scene;
        if let Some((element, scene)) =
            step.reference.as_ref().and_then(|reference| self.elements.get_mut(reference))
        {
            step.name.clone_from(&element.name);
            step.is_password = element.is_password;
            step.area = element.area.filter(|_| *scene == self.scene).or(step.area);
            step.fit_to(&element.role);
            if let (Verb::Click, "checkbox" | "switch", Some(is_checked)) =
                (step.verb, &*element.role, element.is_checked)
            {
                step.verb = if is_checked { Verb::Uncheck } else { Verb::Check };
            }
            // Until the call is known to have worked, its state is not.
            element.is_checked.take_if(|_| step.verb != Verb::Hover);
        }
        mark_password(step);
        match (step.verb, step.reference.is_some() || step.area.is_some()) {
            (Verb::Click | Verb::Fill, true) => self.is_in_password = step.is_password,
            (Verb::Fill, false) => step.is_password |= self.is_in_password,
            (Verb::Press | Verb::Navigate, _) => {
                self.is_in_password &= step.verb == Verb::Press
                    && !matches!(step.value.as_deref(), Some("Tab" | "Enter" | "Return"))
            }
            _ => {}
        }
        if step.verb == Verb::Navigate {
            self.elements.clear();
        }
        self.scene += u32::from(matches!(step.verb, Verb::Navigate | Verb::Scroll | Verb::Eval));
    }

    /// Reads a page call's result. `url` is the address, if the result gives it apart from its text.
    pub fn end(
        &mut self,
        call: &mut BrowserCall,
        output: &str,
        url: Option<String>,
        has_worked: bool,
    ) {
        let echoed = results::echoed_names(output);
        let is_paired = echoed.len() == call.steps.len() || call.steps.len() == 1;
        for (step, name) in call
            .steps
            .iter_mut()
            .zip(echoed)
            .filter(|(step, _)| is_paired && step.verb != Verb::Eval)
        {
            step.name = step.name.take().or(name);
            mark_password(step);
        }
        for step in call
            .steps
            .iter()
            .filter(|step| has_worked && matches!(step.verb, Verb::Check | Verb::Uncheck))
        {
            if let Some((element, _)) =
                step.reference.as_ref().and_then(|reference| self.elements.get_mut(reference))
            {
                element.is_checked = Some(step.verb == Verb::Check);
            }
        }
        let asked =
            call.steps.iter().rev().find_map(|step| step.url.clone()).filter(|_| has_worked);
        // One browser reports only a page's origin.
        let is_vaguer = |said: &String| {
            asked
                .as_ref()
                .or(self.url.as_ref())
                .is_some_and(|known| known.starts_with(said) && said.matches('/').count() == 2)
        };
        let url = url.or_else(|| results::url(output)).filter(|said| !is_vaguer(said)).or(asked);
        let document = |url: &Option<String>| {
            url.as_ref().map(|url| {
                url.split('#').next().unwrap_or_default().trim_end_matches('/').to_owned()
            })
        };
        if url.is_some() && self.url.is_some() && document(&url) != document(&self.url) {
            self.elements.clear();
            self.scene += 1;
        }
        self.url = url.or(self.url.take());
        self.read_snapshot(output);
        (call.url, call.scene) = (self.url.clone(), self.scene);
        call.failed_action = results::failed_action(output).filter(|_| !has_worked);
    }

    pub fn read_snapshot(&mut self, output: &str) {
        results::elements(output, |reference, element| {
            _ = self.elements.insert(reference.to_owned(), (element, self.scene))
        });
    }
}

pub(crate) fn mark_password(step: &mut Step) {
    let says_so =
        |text: &String| ["password", "密码"].iter().any(|word| text.to_lowercase().contains(word));
    step.is_password |=
        [&step.name, &step.description, &step.reference].into_iter().flatten().any(says_so);
}
