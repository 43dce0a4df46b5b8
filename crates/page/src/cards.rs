//! Builds a card's part, and the parts that hang from it: its input, output, diffs and images.

use tooltrail_core::body::{self, Stale};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::markdown::LinkKind;
use tooltrail_core::passage;
use tooltrail_core::state::CallState;
use tooltrail_core::text;
use tooltrail_core::view::CallView;
use tooltrail_core::view::cards::{self, CardBody, Cell, FileDiff, Hit};

use crate::parts::{Parts, pictures};
use crate::tree::Branch;
use crate::wire::{Body, Card, Code, Icon, Part, Step};
use crate::{Key, Page, code, markdown};

/// An input or output is sent in stretches of about this many bytes.
const STRETCH: usize = 100_000;
/// The characters shown of an MCP tool's JSON, and of what a card holds in itself.
const MAX_JSON: usize = 3000;
const MAX_INLINE: usize = 20_000;
const MAX_HITS: usize = 500;

/// Cuts a text at line ends where it can.
pub fn stretches(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let limit = text.floor_char_boundary(STRETCH);
        let end =
            text[..limit].rfind('\n').filter(|_| limit < text.len()).map_or(limit, |at| at + 1);
        let (stretch, rest) = text.split_at(end);
        text = rest;
        (!stretch.is_empty()).then_some(stretch)
    })
}

impl<'s> Page<'s> {
    fn language<'a>(&self, name: &'a str) -> Option<&'a str> {
        self.highlight.then_some(name)
    }

    pub(crate) fn thinking(&self, text: &body::Body, live: bool) -> Result<Part, Stale> {
        let card = self.viewer.thinking_card(text, live, self.store)?;
        let text = if let CardBody::Thinking(text) = &card.body { text.as_str() } else { "" };
        let body = Body::Thinking { markdown: markdown::nodes(text, false) };
        Ok(Part::Card(Box::new(frame(card, Icon::Thought, body))))
    }

    /// The card, and if it starts open, what it shows.
    pub(crate) fn card(&self, view: CallView, reference: crate::wire::Ref) -> Parts {
        let (call, rev) = (self.viewer.session().call(view.id), reference.rev);
        let card = self.viewer.card(view, self.store)?;
        let body = self.body(view, &card, rev);
        let mut parts = Vec::new();
        let has_output = self.output_body(view).has_text();
        if card.starts_open {
            let wanted = match &card.body {
                CardBody::Diff(files) => {
                    (0..files.len()).map(|index| Key::Diff(view.id, index)).collect()
                }
                body if has_output && matches!(body, CardBody::Command { .. }) => {
                    vec![Key::Output(view.id, 0)]
                }
                _ => Vec::new(),
            };
            for key in wanted {
                parts.extend(self.call_leaf(view, key)?.map(|part| key.at(rev).holding(part)));
            }
        }
        let row = self
            .viewer
            .session()
            .log(0)
            .aliases
            .row_of(&call.name)
            .filter(|_| call.tool == Tool::Other);
        let own_icon = row.and_then(|row| serde_json::from_value(row.icon.clone()?.into()).ok());
        let opens = !row.is_some_and(|row| row.plain);
        let wire = Card {
            tool: (call.tool == Tool::Other).then(|| call.name.clone()),
            call: Some(call.id.clone()),
            since: call
                .started
                .filter(|_| view.state == CallState::Running && self.ticks)
                .map(|millis| millis as f64),
            images: pictures(&card.images, |index| Key::Image(view.id, index).at(rev)),
            input: (opens && call.input.has_text()).then(|| Key::Input(view.id, 0).at(rev)),
            output: (opens && has_output).then(|| Key::Output(view.id, 0).at(rev)),
            ..frame(card, own_icon.unwrap_or(icon(call.tool)), body)
        };
        parts.insert(0, reference.holding(Part::Card(Box::new(wire))));
        Ok(parts)
    }

    fn body(&self, view: CallView, card: &cards::Card, rev: u32) -> Body {
        let diffs = |files: &[FileDiff]| {
            (0..files.len()).map(|index| Key::Diff(view.id, index).at(rev)).collect()
        };
        let source = |code: &str, language: &str| match view.state {
            CallState::Waiting => Code::source(code, self.language(language)),
            _ => Code::source(&text::first(code.trim_end(), MAX_INLINE), self.language(language)),
        };
        match &card.body {
            CardBody::Command { command, .. } => {
                Body::Command { command: (!command.is_empty()).then(|| source(command, "")) }
            }
            CardBody::Cell(
                cell @ Cell {
                    number, language, code, output, error, placeholder, diffs: files, ..
                },
            ) => Body::Cell {
                label: format!("In [{number}]:"),
                language: (*language).to_owned(),
                code: source(code, cell.grammar()),
                output: inline(output),
                error: error.as_deref().and_then(inline),
                placeholder: placeholder.clone(),
                diffs: diffs(files),
                steps: self.step_list(&self.steps(view)),
            },
            CardBody::Script { code, output } => {
                Body::Script { code: source(code, "js"), has_output: !output.is_empty() }
            }
            CardBody::Diff(files) => Body::Diff { diffs: diffs(files) },
            CardBody::Search { heading, hits } => {
                let safe = |hit: &Hit| Hit {
                    title: text::first(&hit.title, 300),
                    url: hit.url.clone().filter(|url| LinkKind::of(url) != LinkKind::Unsafe),
                    note: hit.note.clone(),
                };
                Body::Search {
                    heading: heading.clone(),
                    hits: hits.iter().take(MAX_HITS).map(safe).collect(),
                }
            }
            CardBody::Thinking(text) => Body::Thinking { markdown: markdown::nodes(text, false) },
            CardBody::Todo(todos) => Body::Todo { todos: todos.clone() },
            CardBody::Plan(plan) => Body::Plan {
                title: plan.title.clone(),
                progress: plan.progress.clone(),
                markdown: markdown::nodes(&plan.summary, self.highlight),
            },
            CardBody::Question { questions, answers } => {
                Body::Question { questions: questions.clone(), answers: answers.clone() }
            }
            CardBody::Mcp { output, is_json } => Body::Mcp {
                json: is_json
                    .then(|| Code::source(&text::cut_to(output, MAX_JSON), self.language("json"))),
                clipped: output.chars().nth(MAX_JSON).is_some(),
            },
            CardBody::Agent { name, result } => {
                let steps = self.steps(view);
                let result = markdown::nodes(result, self.highlight);
                let calls = steps
                    .iter()
                    .filter(|_| view.state == CallState::Running)
                    .filter_map(Branch::work);
                Body::Agent {
                    name: name.clone(),
                    so_far: self.viewer.work_so_far(calls),
                    steps: self.step_list(&steps),
                    result,
                }
            }
            CardBody::Generic { .. } => Body::Generic {
                shows_input: view.state != CallState::Waiting
                    && self.viewer.session().call(view.id).tool == Tool::Other,
            },
        }
    }

    fn step_list(&self, steps: &[Branch<'s>]) -> Vec<Step> {
        steps
            .iter()
            .map(|step| Step {
                part: self.reference(step),
                is_call: step.call().is_some(),
                is_work: step.work().is_some(),
            })
            .collect()
    }

    pub(crate) fn output_body(&self, view: CallView) -> &'s body::Body {
        self.viewer.session().call(view.id).output()
    }

    /// Every stretch of a call's input, or of its output, as `key` says.
    pub(crate) fn texts(
        &self,
        view: CallView,
        key: Key,
        only: Option<usize>,
    ) -> Result<Vec<(Key, Part)>, Stale> {
        let is_input = matches!(key, Key::Input(..));
        let whole = if is_input {
            passage::indented_input(self.viewer.session().call(view.id), self.store)?
        } else {
            self.output_body(view).text(self.store)?
        };
        let key = |index: usize| {
            if is_input { Key::Input(view.id, index) } else { Key::Output(view.id, index) }
        };
        let all: Vec<&str> = stretches(&whole).collect();
        let part = |index: usize| {
            let more = (index + 1 < all.len()).then(|| key(index + 1).at(self.call_revision(view)));
            (key(index), Part::Text { code: Code::output(all.get(index).unwrap_or(&"")), more })
        };
        Ok(only
            .map_or(0..all.len().max(1), |index| index..index.saturating_add(1))
            .map(part)
            .collect())
    }

    pub(crate) fn call_leaf(&self, view: CallView, key: Key) -> Result<Option<Part>, Stale> {
        let call = self.viewer.session().call(view.id);
        match key {
            Key::Input(_, index) | Key::Output(_, index) => {
                Ok(self.texts(view, key, Some(index))?.pop().map(|(_, part)| part))
            }
            Key::Image(_, index) => call
                .outcome
                .as_ref()
                .and_then(|outcome| outcome.images.get(index))
                .map(|image| self.image(image))
                .transpose(),
            Key::Diff(_, index) => {
                let Some(change) = call.changes().nth(index) else { return Ok(None) };
                let mut file = self.viewer.file_diff(change, self.store)?;
                if view.state == CallState::Waiting {
                    file.reveal_hidden_characters();
                }
                Ok(Some(Part::Diff {
                    hunks: code::hunks(&file.hunks, self.language(&file.path)),
                    counts: file.counts,
                    path: file.path,
                }))
            }
            Key::Entry(_)
            | Key::Footnote(_)
            | Key::Thinking(..)
            | Key::Attachment(..)
            | Key::Card(_)
            | Key::Changes => Ok(None),
        }
    }
}

pub fn inline(output: &str) -> Option<Code> {
    Some(output.trim_end())
        .filter(|output| !output.is_empty())
        .map(|output| Code::output(&text::first(output, MAX_INLINE)))
}

fn frame(card: cards::Card, icon: Icon, body: Body) -> Card {
    let cards::Card {
        state, head, row, status, counts, duration, reason, starts_open, footer, ..
    } = card;
    let reason = reason.as_deref().and_then(inline);
    let (call, since, images, input, output) = (None, None, Vec::new(), None, None);
    Card {
        call,
        tool: None,
        icon,
        state,
        head,
        row,
        status,
        counts,
        duration,
        since,
        reason,
        starts_open,
        images,
        input,
        output,
        body,
        footer,
    }
}

fn icon(tool: Tool) -> Icon {
    match tool {
        Tool::Command | Tool::ShellOutput | Tool::ShellInput | Tool::ShellKill => Icon::Terminal,
        Tool::Cell | Tool::Script => Icon::Code,
        Tool::Read | Tool::Publish | Tool::Memory => Icon::File,
        Tool::Write | Tool::Edit | Tool::Patch => Icon::Edit,
        Tool::List => Icon::Folder,
        Tool::Grep | Tool::Glob | Tool::ToolSearch => Icon::Search,
        Tool::WebSearch | Tool::Fetch | Tool::Browser => Icon::Globe,
        Tool::Agent | Tool::AgentWait | Tool::AgentMessage | Tool::AgentClose => Icon::Agent,
        Tool::Todo | Tool::TodoAdd | Tool::TodoUpdate | Tool::TodoCheck => Icon::List,
        Tool::Plan | Tool::PlanMode => Icon::Plan,
        Tool::Ask => Icon::Question,
        Tool::Skill => Icon::Spark,
        Tool::ImageMake | Tool::ImageView => Icon::Image,
        Tool::Other => Icon::Plug,
        Tool::Thinking => Icon::Thought,
        Tool::Computer | Tool::Wait => Icon::Tool,
    }
}
