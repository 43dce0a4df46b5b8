//! One call, merged from all the records that carry its id.

use crate::body::{self, Body};
use crate::browser::BrowserCall;
use crate::classify::change::{Basis, Change};
use crate::classify::shell::{self, ExitOne};
use crate::classify::tools::Tool;
use crate::classify::{Act, Bucket, Classified};
use crate::event::{Amendment, CallStart, Millis, Outcome};
use crate::json::Json;
use crate::paths;
use crate::state::Ending;

pub struct Call {
    pub id: String,
    pub name: String,
    /// The name with its namespace, if that differs.
    full_name: Option<String>,
    pub tool: Tool,
    pub acts: Vec<Act>,
    /// JSON, or the text that a free-form tool was given.
    pub input: Body,
    pub streaming: bool,
    pub is_implied: bool,
    /// Its file says that it waits for a permission.
    pub is_asking: bool,
    pub approval: Option<String>,
    pub heading: Option<String>,
    /// How many records have told of it.
    pub edits: u32,
    pub progress: Body,
    pub outcome: Option<Outcome>,
    pub started: Option<Millis>,
    pub ended: Option<Millis>,
    /// Its thread, and its block there or that of the script that made it.
    pub thread: usize,
    pub block: usize,
    /// The calls that it made as a script.
    pub nested: Vec<usize>,
    /// Names for the sub-agent or task that it started.
    pub handles: Vec<String>,
    /// A hash of the prompt that it gave a sub-agent.
    pub prompt: Option<u64>,
    pub todo: Option<Box<TodoEdit>>,
    /// What it does to a web page or reads of one, if that is all that it does.
    pub page: Option<Box<BrowserCall>>,
    /// Its result may tell of the page.
    pub(super) tells_of_page: bool,
    shell: shell::Traits,
    verdict: Option<Ending>,
}

/// A change to one item of a to-do list. Unset fields stay as they were.
pub struct TodoEdit {
    pub id: Option<String>,
    pub text: Option<String>,
    pub status: Option<String>,
}

impl Call {
    pub fn new(start: &CallStart<'_>, started: Option<Millis>) -> Self {
        Self {
            id: start.id.to_owned(),
            name: start.name.to_owned(),
            full_name: Some(start.tool.and_then(Tool::search_name).unwrap_or(start.full_name))
                .filter(|full_name| *full_name != start.name)
                .map(str::to_owned),
            tool: Tool::Other,
            acts: Vec::new(),
            input: Body::Empty,
            streaming: true,
            is_implied: start.is_implied,
            is_asking: false,
            approval: None,
            heading: None,
            edits: 0,
            progress: Body::Empty,
            outcome: None,
            started,
            ended: None,
            thread: 0,
            block: 0,
            nested: Vec::new(),
            handles: Vec::new(),
            prompt: None,
            todo: None,
            page: None,
            tells_of_page: false,
            shell: shell::Traits::default(),
            verdict: None,
        }
    }

    pub fn full_name(&self) -> &str {
        self.full_name.as_deref().unwrap_or(&self.name)
    }

    pub fn set_input(&mut self, input: Json<'_>, classified: Classified) {
        Classified { tool: self.tool, acts: self.acts, shell: self.shell } = classified;
        if self.tool == Tool::Agent {
            self.prompt =
                input.first_filled(&["prompt", "message"]).map(|text| body::hash(text.trim()));
        }
        if matches!(self.tool, Tool::TodoAdd | Tool::TodoUpdate) {
            self.todo = Some(Box::new(TodoEdit {
                id: Some(input.get("taskId")).filter(|id| id.exists()).map(body::plain),
                text: input.get("subject").filled(),
                status: input.get("status").filled(),
            }));
        }
    }

    pub fn amend(&mut self, amendment: Amendment, cwd: &str) {
        match amendment {
            Amendment::Changes(changes) => self.replace_changes(changes, cwd),
            Amendment::Wrote(op) => {
                if let [Act::Change(change @ Change { basis: Basis::WholeFile(_), .. })] =
                    &mut *self.acts
                {
                    change.op = op;
                }
            }
            Amendment::ParsedCommand(acts) if self.shell.open_to_reading && !acts.is_empty() => {
                self.acts = acts
            }
            Amendment::ParsedCommand(_) => {}
            Amendment::Ended(ending) => self.verdict = Some(ending),
            Amendment::Asking(is_asking) => self.is_asking = is_asking,
            Amendment::Approval(id) => (self.is_asking, self.approval) = (true, Some(id)),
            Amendment::Heading(text) => self.heading = Some(text),
            Amendment::Element { name, area } => {
                if let Some(step) = self.page.as_mut().and_then(|page| page.steps.first_mut()) {
                    (step.name, step.area) = (name.or(step.name.take()), area.or(step.area));
                    step.detect_password();
                }
            }
            Amendment::Progress(output) => self.progress = output,
            Amendment::Handle(handle) if !self.handles.contains(&handle) => {
                self.handles.push(handle)
            }
            Amendment::Handle(_) => {}
            Amendment::Nickname(name) => {
                if let [Act::Use(Bucket::Agent, target @ None)] = &mut *self.acts {
                    *target = Some(name);
                }
            }
        }
    }

    fn replace_changes(&mut self, changes: Vec<Change>, cwd: &str) {
        if changes.is_empty() {
            return;
        }
        let order: Vec<String> = self.changes().filter_map(|change| change.path.clone()).collect();
        let locate = |change: Change| {
            let path =
                change.path.map(|path| paths::join(cwd, &path)).or_else(|| order.first().cloned());
            Change { path, ..change }
        };
        let mut changes: Vec<Change> = changes.into_iter().map(locate).collect();
        // A result may list files in any order. Keeping the input's keeps the summary still.
        let place =
            |change: &Change| order.iter().position(|path| change.path.as_ref() == Some(path));
        changes.sort_by(|a, b| (place(a), &a.path).cmp(&(place(b), &b.path)));
        self.acts.retain(|act| act.change().is_none() && act.bucket() != Bucket::Edit);
        self.acts.extend(changes.into_iter().map(Act::Change));
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.acts.iter().filter_map(Act::change)
    }

    /// What its first act is aimed at.
    pub fn target(&self) -> Option<&str> {
        self.acts.first().and_then(Act::target)
    }

    /// Its result's text, or until there is a result, what it has printed so far.
    pub fn output(&self) -> &Body {
        self.outcome.as_ref().map_or(&self.progress, |outcome| &outcome.output)
    }

    /// Whether its result says that the work goes on in the background.
    pub fn in_background(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.background)
    }

    pub fn ending(&self) -> Option<Ending> {
        let outcome = self.outcome.as_ref()?;
        let found_nothing = match self.shell.exit_one {
            ExitOne::Failure => false,
            ExitOne::NoMatch => true,
            ExitOne::NoMatchIfSilent => outcome.silent,
        };
        Some(match (outcome.ending, outcome.exit, self.verdict) {
            (Ending::Cancelled | Ending::Interrupted, ..) => outcome.ending,
            (.., Some(verdict)) => verdict,
            (_, Some(1), None) if found_nothing => Ending::Success,
            (_, None | Some(0), None) => outcome.ending,
            (_, Some(_), None) => Ending::Error,
        })
    }
}
