//! One call, merged from all the records that carry its id.

use crate::body::{self, Body};
use crate::browser::{Area, BrowserCall};
use crate::classify::change::{Change, CountsSource};
use crate::classify::shell::{self, ExitOne};
use crate::classify::tools::Tool;
use crate::classify::{Act, ActKind, Classified};
use crate::event::{Amendment, CallStart, Millis, Outcome};
use crate::json::Json;
use crate::paths;
use crate::review::Findings;
use crate::secrets::Secrets;
use crate::state::Ending;

pub struct Call {
    pub id: String,
    pub name: String,
    /// What [`full_name`](Self::full_name) returns, if that differs from `name`.
    full_name: Option<String>,
    pub tool: Tool,
    /// The tool's kind, if the format stated it.
    pub(super) stated_tool: Option<Tool>,
    pub acts: Vec<Act>,
    /// JSON, or the text that a free-form tool was given.
    pub input: Body,
    /// More of its input is to come.
    pub streaming: bool,
    /// The agent made no such call. It only reported what one would set, such as its to-do list.
    pub is_implied: bool,
    /// Its file says that it waits for a permission.
    pub is_asking: bool,
    /// The user or a rule refused it.
    pub is_rejected: bool,
    /// That refusal is known to have come from the agent's own prompt.
    pub is_rejected_in_agent: bool,
    /// The id by which the app knows the request for that permission.
    pub approval: Option<String>,
    /// The requests for its approval that nothing has answered, oldest first.
    pub approval_requests: Vec<ApprovalRequest>,
    /// A host's own line for the call's group.
    pub heading: Option<String>,
    /// A counter that grows whenever the call changes.
    pub revision: u32,
    /// Its output so far, while it has no result.
    pub progress: Body,
    pub outcome: Option<Outcome>,
    pub started: Option<Millis>,
    pub ended: Option<Millis>,
    /// An index into its file's threads.
    pub thread: usize,
    /// Its block in that thread, or the block of the script that made it.
    pub block: usize,
    /// The calls that it made as a script.
    pub nested: Vec<usize>,
    /// Names for the sub-agent or task that it started.
    pub agent_keys: Vec<String>,
    /// A hash of the prompt that it gave a sub-agent.
    pub(crate) prompt_hash: Option<u64>,
    pub todo: Option<Box<TodoEdit>>,
    /// What it does or reads in a browser, if that is all that it does.
    pub browser: Option<Box<BrowserCall>>,
    /// What it shows about whether the work holds up. Read it through [`findings`](Self::findings).
    pub(crate) findings: Option<Box<Findings>>,
    /// It runs a check whose end has not been recorded. The check's outcome is what to say if that
    /// never comes.
    pub has_open_check: bool,
    /// Its output may hold a snapshot or the address of a browser's page.
    pub(super) may_describe_page: bool,
    shell: shell::Traits,
    /// How a record other than its result says that it ended.
    reported_ending: Option<Ending>,
}

pub struct ApprovalRequest {
    /// The id by which the app knows it. An app may use the same one again.
    pub id: String,
    /// The reason for asking.
    pub note: Option<String>,
    /// The call's revision when it was made, which no other request of the call has.
    pub revision: u32,
}

/// A change to one item of a to-do list. Unset fields stay as they were.
pub struct TodoEdit {
    pub id: Option<String>,
    pub text: Option<String>,
    pub status: Option<String>,
}

impl Call {
    pub fn new(start: &CallStart<'_>, started: Option<Millis>) -> Self {
        let full_name = start.tool.and_then(Tool::search_name).unwrap_or(start.full_name);
        Self {
            id: start.id.to_owned(),
            name: start.name.to_owned(),
            full_name: if full_name == start.name { None } else { Some(full_name.to_owned()) },
            tool: Tool::Other,
            stated_tool: start.tool,
            acts: Vec::new(),
            input: Body::Empty,
            streaming: true,
            is_implied: start.is_implied,
            is_asking: false,
            is_rejected: false,
            is_rejected_in_agent: false,
            approval: None,
            approval_requests: Vec::new(),
            heading: None,
            revision: 0,
            progress: Body::Empty,
            outcome: None,
            started,
            ended: None,
            thread: 0,
            block: 0,
            nested: Vec::new(),
            agent_keys: Vec::new(),
            prompt_hash: None,
            todo: None,
            browser: None,
            findings: None,
            has_open_check: false,
            may_describe_page: false,
            shell: shell::Traits::default(),
            reported_ending: None,
        }
    }

    /// The name with its namespace. If the format stated the tool's kind, it is that kind's
    /// [`search_name`](Tool::search_name).
    pub fn full_name(&self) -> &str {
        self.full_name.as_deref().unwrap_or(&self.name)
    }

    /// Takes what the call was found to do, and the parts of its `input` that its kind needs.
    pub(super) fn set_classification(&mut self, classified: Classified, input: Json<'_>) {
        self.tool = classified.tool;
        self.acts = classified.acts;
        self.shell = classified.shell;
        if self.tool == Tool::Agent {
            let prompt = input.first_non_blank(&["prompt", "message"]);
            self.prompt_hash = prompt.map(|text| body::hash(text.trim()));
        }
        if matches!(self.tool, Tool::TodoAdd | Tool::TodoUpdate) {
            let id = input.get("taskId");
            self.todo = Some(Box::new(TodoEdit {
                id: if id.exists() { Some(body::plain(id)) } else { None },
                text: input.get("subject").non_blank(),
                status: input.get("status").non_blank(),
            }));
        }
    }

    pub(super) fn amend(&mut self, amendment: Amendment, cwd: &str) {
        match amendment {
            Amendment::Changes(changes) => self.replace_changes(changes, cwd),
            Amendment::Wrote(op) => {
                if let [Act::Change(change)] = self.acts.as_mut_slice()
                    && matches!(change.counts_source, CountsSource::WholeFile(_))
                {
                    change.op = op;
                }
            }
            Amendment::ParsedCommand(acts) => {
                if self.shell.accepts_agents_parse && !acts.is_empty() {
                    self.acts = acts;
                }
            }
            Amendment::Ended(ending) => self.reported_ending = Some(ending),
            Amendment::Rejected | Amendment::RejectedInAgent => {
                self.is_rejected_in_agent |= matches!(amendment, Amendment::RejectedInAgent);
                self.is_rejected = true;
                self.reported_ending = Some(Ending::Cancelled);
            }
            Amendment::Asking(is_asking) => {
                self.is_asking = is_asking;
                self.approval_requests.clear();
            }
            Amendment::Approval { id, note } => {
                self.is_asking = true;
                self.approval = Some(id.clone());
                self.approval_requests.retain(|request| request.id != id);
                self.approval_requests.push(ApprovalRequest { id, note, revision: self.revision });
            }
            Amendment::Reopened => {
                if let Some(outcome) = self.outcome.take() {
                    self.progress = outcome.output;
                    self.ended = None;
                    self.is_rejected = false;
                    self.is_rejected_in_agent = false;
                    self.reported_ending = None;
                    self.approval_requests.clear();
                }
            }
            Amendment::Heading(text) => self.heading = Some(text),
            Amendment::Element { name, area } => self.set_element(name, area),
            Amendment::Detail(detail) => {
                if let Some(outcome) = &mut self.outcome {
                    outcome.detail = detail;
                }
            }
            Amendment::Progress(output) => self.progress = output,
            Amendment::AgentKey(agent_key) => {
                if !self.agent_keys.contains(&agent_key) {
                    self.agent_keys.push(agent_key);
                }
            }
            Amendment::Nickname(nickname) => {
                if let [Act::Use(ActKind::Agent, name)] = self.acts.as_mut_slice() {
                    name.get_or_insert(nickname);
                }
            }
        }
    }

    /// Describes the element of a browser call's first step.
    fn set_element(&mut self, name: Option<String>, area: Option<Area>) {
        let Some(step) = self.browser.as_mut().and_then(|call| call.steps.first_mut()) else {
            return;
        };
        if name.is_some() {
            step.name = name;
        }
        if area.is_some() {
            step.area = area;
        }
        step.detect_password();
    }

    /// Puts the changes that a result reports in the place of those guessed from the input.
    fn replace_changes(&mut self, mut changes: Vec<Change>, cwd: &str) {
        if changes.is_empty() {
            return;
        }
        let input_paths: Vec<String> =
            self.changes().filter_map(|change| change.path.clone()).collect();
        for change in &mut changes {
            change.path = match &change.path {
                Some(path) => Some(paths::join(cwd, path)),
                None => input_paths.first().cloned(),
            };
            change.moved_from = change.moved_from.take().map(|path| paths::join(cwd, &path));
        }
        // A result may list files in any order. With the input's order, the summary does not change
        // when the result comes.
        let position = |change: &Change| {
            input_paths.iter().position(|path| change.path.as_ref() == Some(path))
        };
        changes.sort_by(|a, b| position(a).cmp(&position(b)).then_with(|| a.path.cmp(&b.path)));
        self.acts.retain(|act| act.change().is_none() && act.kind() != ActKind::Edit);
        self.acts.extend(changes.into_iter().map(Act::Change));
    }

    /// Hides passwords in its names, which an agent may have made from its input.
    pub(super) fn conceal_names(&mut self, secrets: &Secrets) {
        secrets.hide(&mut self.name);
        for text in self.full_name.iter_mut().chain(&mut self.heading) {
            secrets.hide(text);
        }
    }

    /// Takes note that the files at `paths` are there before the call has run.
    pub fn note_that_files_exist(&mut self, paths: &[String]) {
        for act in &mut self.acts {
            if let Act::Change(change) = act
                && change.path.as_ref().is_some_and(|path| paths.contains(path))
            {
                change.note_that_file_exists();
            }
        }
        self.revision += 1;
    }

    /// The files that it read or changed, with those that a command plainly wrote, moved or deleted.
    pub fn paths(&self) -> Vec<&str> {
        let mut named = Vec::new();
        for act in &self.acts {
            match act {
                Act::Use(ActKind::Read | ActKind::ImageView, path) => named.push(path.as_ref()),
                Act::Use(..) => {}
                Act::Change(change) => {
                    named.extend([change.moved_from.as_ref(), change.path.as_ref()])
                }
            }
        }
        for write in self.findings().iter().flat_map(|findings| &findings.writes) {
            named.extend([write.moved_from.as_ref(), Some(&write.path)]);
        }
        let mut paths = Vec::new();
        for path in named.into_iter().flatten().map(String::as_str) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// What it shows about whether the work holds up. A tool's call shows nothing unless it has
    /// succeeded, while a command may have done much before it failed.
    pub fn findings(&self) -> Option<&Findings> {
        // A patch that was given to the shell is a command only in name.
        let is_command = self.acts.iter().any(|act| act.kind() == ActKind::Command)
            && matches!(self.tool, Tool::Command | Tool::Cell);
        let has_effect = is_command || self.has_taken_effect();
        self.findings.as_deref().filter(|_| has_effect && !self.is_rejected)
    }

    pub fn is_unrecorded(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.is_unrecorded) && !self.is_rejected
    }

    /// True if its changes count as made: it succeeded, or its agent records no results.
    pub fn has_taken_effect(&self) -> bool {
        self.ending() == Some(Ending::Success) || self.is_unrecorded()
    }

    /// True if it ended in an error, or a check in it failed.
    pub fn has_failed(&self) -> bool {
        self.ending() == Some(Ending::Error)
            || self.findings().is_some_and(Findings::has_failed_check)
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

    /// How it ended, taking its exit code into account. Returns `None` until it has a result.
    pub fn ending(&self) -> Option<Ending> {
        let outcome = self.outcome.as_ref()?;
        if matches!(outcome.ending, Ending::Cancelled | Ending::Interrupted) {
            return Some(outcome.ending);
        }
        if self.reported_ending.is_some() {
            return self.reported_ending;
        }
        let one_means_no_match = match self.shell.exit_one {
            ExitOne::Failure => false,
            ExitOne::NoMatch => true,
            ExitOne::NoMatchIfSilent => outcome.silent,
        };
        Some(match outcome.exit {
            None | Some(0) => outcome.ending,
            Some(1) if one_means_no_match => Ending::Success,
            Some(_) => Ending::Error,
        })
    }
}
