//! Builds the part of a card.

use tooltrail_core::ToolRow;
use tooltrail_core::body::{self, Stale};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::markdown::LinkKind;
use tooltrail_core::model::call::Call;
use tooltrail_core::state::CallState;
use tooltrail_core::text;
use tooltrail_core::view::CallView;
use tooltrail_core::view::cards::{self, CardBody, FileDiff, Hit};

use crate::call_parts::CallText;
use crate::images::picture;
use crate::tree::TreeItem;
use crate::wire::{Body, Card, CheckFailure, Code, Icon, Loaded, Part, Ref, Step};
use crate::{Key, Page, markdown, output_ends};

/// A card shows this much of an MCP tool's JSON.
const MAX_JSON_CHARS: usize = 3000;
/// A card holds this much of a text in its own part.
const MAX_INLINE_CHARS: usize = 20_000;
const MAX_HITS: usize = 500;
const MAX_HIT_TITLE_CHARS: usize = 300;

impl<'s> Page<'s> {
    pub(crate) fn thinking_part(&self, text: &body::Body, is_live: bool) -> Result<Part, Stale> {
        let card = self.viewer.thinking_card(text, is_live, self.store)?;
        let text = if let CardBody::Thinking(text) = &card.body { text.as_str() } else { "" };
        let body = thinking_body(text);
        Ok(Part::Card(Box::new(card_without_call(card, Icon::Thought, body))))
    }

    /// The card's own part, and after it the leaves that the card shows if it starts open.
    pub(crate) fn card_parts(&self, view: CallView, reference: Ref) -> Result<Vec<Loaded>, Stale> {
        let card = self.viewer.card(view, self.store)?;
        let leaves = self.leaves_shown_at_first(view, &card, reference.rev)?;
        let running_title = self.viewer.running_step_title(view, self.store)?;
        let card = Card { running_title, ..self.call_card(view, card, reference.rev) };
        let part = Part::Card(Box::new(card));
        let mut parts = vec![reference.with_part(part)];
        parts.extend(leaves);
        Ok(parts)
    }

    fn leaves_shown_at_first(
        &self,
        view: CallView,
        card: &cards::Card,
        rev: u32,
    ) -> Result<Vec<Loaded>, Stale> {
        let mut leaves = Vec::new();
        if !card.starts_open {
            return Ok(leaves);
        }
        if let CardBody::Diff(files) = &card.body {
            for index in 0..files.len() {
                if let Some(part) = self.diff_part(view, index)? {
                    leaves.push(Key::Diff { call: view.id, index }.at(rev).with_part(part));
                }
            }
        }
        let has_output = self.viewer.session().call(view.id).output().has_text();
        let has_excerpt =
            card.check_failure.as_ref().is_some_and(|failure| !failure.excerpt.is_empty());
        if has_output && !has_excerpt && matches!(card.body, CardBody::Command { .. }) {
            let part = self.text_part(view, CallText::Output, 0)?;
            leaves.push(CallText::Output.key(view.id, 0).at(rev).with_part(part));
        }
        Ok(leaves)
    }

    fn call_card(&self, view: CallView, card: cards::Card, rev: u32) -> Card {
        let call = self.viewer.session().call(view.id);
        let host_row = self.host_description(call);
        let can_open = !host_row.is_some_and(|row| row.plain);
        let text_reference = |which: CallText, text: &body::Body| {
            (can_open && text.has_text()).then(|| which.key(view.id, 0).at(rev))
        };
        let mut images = Vec::new();
        for (index, image) in card.images.iter().enumerate() {
            images.push(picture(image, Key::Image { call: view.id, index }.at(rev)));
        }
        let since = match self.viewer.wait_of(view) {
            Some(wait) => self.start_of(Some(wait)),
            None if view.state == CallState::Running && self.shows_elapsed_time => {
                call.started.map(|millis| self.viewer.by_readers_clock(millis) as f64)
            }
            None => None,
        };
        let icon = host_row.and_then(host_icon).unwrap_or(tool_icon(call.tool));
        let body = self.body(view, &card.body, rev);
        let long_code = card.body.code().filter(|code| code.len() > MAX_INLINE_CHARS);
        Card {
            call: Some(call.id.clone()),
            tool: call.tool.is_generic().then(|| call.name.clone()),
            file: self.viewer.only_file_of(view).map(str::to_owned),
            since,
            images,
            input: text_reference(CallText::Input, &call.input),
            whole_code: long_code.map(str::to_owned),
            output: text_reference(CallText::Output, call.output()),
            output_ends: output_ends::of(&card, self.viewer.words),
            ..card_without_call(card, icon, body)
        }
    }

    /// How the app that embeds the transcript has described a tool of its own.
    fn host_description(&self, call: &Call) -> Option<&'s ToolRow> {
        if !call.tool.is_generic() {
            return None;
        }
        self.viewer.session().log(0).known_tools.row_of(&call.name)
    }

    fn body(&self, view: CallView, body: &CardBody, rev: u32) -> Body {
        let diff_references = |files: &[FileDiff]| {
            (0..files.len()).map(|index| Key::Diff { call: view.id, index }.at(rev)).collect()
        };
        match body {
            CardBody::Command { command, .. } => Body::Command {
                command: (!command.is_empty()).then(|| self.source_code(view, command, "")),
            },
            CardBody::Cell(cell) => Body::Cell {
                label: format!("In [{}]:", cell.number),
                language: cell.language.to_owned(),
                code: self.source_code(view, &cell.code, cell.grammar()),
                output: inline_output(&cell.output),
                error: cell.error.as_deref().and_then(inline_output),
                placeholder: cell.placeholder.clone(),
                diffs: diff_references(&cell.diffs),
                steps: self.work_steps(&self.inner_work(view)),
            },
            CardBody::Script { code, output } => Body::Script {
                code: self.source_code(view, code, "js"),
                has_output: !output.is_empty(),
            },
            CardBody::Diff(files) => Body::Diff { diffs: diff_references(files) },
            CardBody::Search { heading, hits } => Body::Search {
                heading: heading.clone(),
                hits: hits.iter().take(MAX_HITS).map(safe_hit).collect(),
            },
            CardBody::Thinking(text) => thinking_body(text),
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
                json: is_json.then(|| {
                    Code::source(&text::cut_to(output, MAX_JSON_CHARS), self.highlighted_as("json"))
                }),
                clipped: output.chars().nth(MAX_JSON_CHARS).is_some(),
            },
            CardBody::Agent { name, result } => self.agent_body(view, name.clone(), result),
            // While a call waits for approval, the footer has its input.
            CardBody::Generic { .. } => Body::Generic {
                shows_input: view.state != CallState::Waiting
                    && self.viewer.session().call(view.id).tool.is_generic(),
            },
        }
    }

    fn agent_body(&self, view: CallView, name: Option<String>, result: &str) -> Body {
        let work = self.inner_work(view);
        let so_far = if view.state == CallState::Running {
            self.viewer.work_so_far(work.iter().filter_map(TreeItem::first_call))
        } else {
            Vec::new()
        };
        let result = markdown::nodes(result, self.highlight);
        Body::Agent { name, so_far, steps: self.work_steps(&work), result }
    }

    fn work_steps(&self, work: &[TreeItem<'s>]) -> Vec<Step> {
        let step = |item: &TreeItem<'s>| Step {
            part: self.reference(item),
            is_call: item.call().is_some(),
            is_work: item.first_call().is_some(),
        };
        work.iter().map(step).collect()
    }

    /// Code that is being approved is shown whole, and any other is cut.
    fn source_code(&self, view: CallView, code: &str, language: &str) -> Code {
        let language = self.highlighted_as(language);
        if view.state == CallState::Waiting {
            return Code::source(code, language);
        }
        Code::source(&text::first(code.trim_end(), MAX_INLINE_CHARS), language)
    }
}

/// The start of an output, to be held in a card's own part. Returns `None` if the output is blank.
pub fn inline_output(output: &str) -> Option<Code> {
    let output = output.trim_end();
    (!output.is_empty()).then(|| Code::output(&text::first(output, MAX_INLINE_CHARS)))
}

fn thinking_body(text: &str) -> Body {
    Body::Thinking { markdown: markdown::nodes(text, false) }
}

/// The hit with a title of bounded length, and with no address that is unsafe to link to.
fn safe_hit(hit: &Hit) -> Hit {
    Hit {
        title: text::first(&hit.title, MAX_HIT_TITLE_CHARS),
        note: hit.note.clone(),
        url: hit.url.clone().filter(|url| LinkKind::of(url) != LinkKind::Unsafe),
    }
}

/// A card with the fields that only a call has left empty.
fn card_without_call(card: cards::Card, icon: Icon, body: Body) -> Card {
    Card {
        call: None,
        tool: None,
        file: None,
        icon,
        state: card.state,
        head: card.head,
        row: card.row,
        running_title: None,
        status: card.status,
        counts: card.counts,
        duration: card.duration,
        since: None,
        reason: card.reason.as_deref().and_then(inline_output),
        starts_open: card.starts_open,
        images: Vec::new(),
        input: None,
        whole_code: None,
        output: None,
        output_ends: None,
        body,
        footer: card.footer,
        has_failed_check: card.has_failed_check,
        check_failure: card.check_failure.map(check_failure),
    }
}

fn check_failure(failure: cards::CheckFailure) -> CheckFailure {
    CheckFailure {
        tests: failure.tests,
        more_tests: failure.more_tests,
        excerpt: inline_output(&failure.excerpt),
        is_whole_output: failure.is_whole_output && failure.excerpt.len() <= MAX_INLINE_CHARS,
    }
}

/// Returns `None` unless the host names one of our icons.
fn host_icon(row: &ToolRow) -> Option<Icon> {
    let name = serde_json::Value::String(row.icon.clone()?);
    serde_json::from_value(name).ok()
}

fn tool_icon(tool: Tool) -> Icon {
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
        Tool::Rare | Tool::Other => Icon::Plug,
        Tool::Thinking => Icon::Thought,
        Tool::Computer | Tool::Wait | Tool::Worded(_) => Icon::Tool,
    }
}
