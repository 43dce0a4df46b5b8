//! One call as a card.
//!
//! Invariant: a card depends only on its call's state, input and output. A
//! missing or mistyped field leaves that part empty, and never hides the call.

mod agent;
mod arguments;
mod asks;
mod edits;
mod footer;
mod generic;
mod gist;
mod mcp;
pub mod menu;
mod runs;
mod search;
mod todo;

use serde::Serialize;

use super::{CallView, ImageView, Viewer};
use crate::ask::{Answer, AskContent, AskStage};
use crate::body::{Body, BodyStore, Stale};
use crate::classify::tools::Tool;
use crate::diff::Counts;
use crate::json::{Document, Json};
use crate::model::call::Call;
use crate::state::CallState;
use crate::words::Words;
pub use asks::{Choice, Plan, Question};
pub use edits::FileDiff;
pub use footer::{Controls, Footer};
pub use gist::gist;
pub use runs::Cell;
pub use search::Hit;
pub use todo::{Todo, TodoState};

#[derive(Clone, Debug)]
pub struct Card {
    pub state: CallState,
    pub head: Head,
    /// The one-line form, which a sub-agent's list uses.
    pub row: Head,
    /// `Canceled`, `Waiting for you` or `exit 2`.
    pub status: Option<String>,
    pub counts: Option<Counts>,
    pub duration: Option<String>,
    /// Why it failed or was rejected, if the body does not say.
    pub reason: Option<String>,
    /// Diffs, failures and running calls start open.
    pub starts_open: bool,
    pub images: Vec<ImageView>,
    pub body: CardBody,
    pub footer: Option<Footer>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Head {
    pub title: String,
    pub subtitle: Option<String>,
}

#[derive(Clone, Debug)]
pub enum CardBody {
    Command {
        command: String,
        /// What the agent says that the command is for.
        description: Option<String>,
        output: String,
    },
    Cell(Cell),
    /// A code-mode script. Its calls are [`Viewer::nested`].
    Script {
        code: String,
        output: String,
    },
    Diff(Vec<FileDiff>),
    Search {
        heading: String,
        hits: Vec<Hit>,
    },
    Thinking(String),
    Todo(Vec<Todo>),
    Plan(Plan),
    Question {
        questions: Vec<Question>,
        answers: Option<String>,
    },
    Mcp {
        output: String,
        is_json: bool,
    },
    /// A sub-agent. Its work is [`Viewer::nested`].
    Agent {
        name: Option<String>,
        result: String,
    },
    Generic {
        output: String,
    },
}

/// What the cards are made from.
struct CardSource<'a> {
    viewer: &'a Viewer<'a>,
    words: &'a Words,
    store: &'a dyn BodyStore,
    view: CallView,
    call: &'a Call,
    input: Json<'a>,
    /// The input as it was given, which need not be JSON.
    input_text: &'a str,
    output: String,
    detail: Json<'a>,
}

impl Head {
    fn new(title: String, subtitle: Option<String>) -> Self {
        Self { title, subtitle: subtitle.filter(|text| !text.is_empty()) }
    }
}

impl Card {
    pub fn controls(&self) -> Option<&Controls> {
        self.footer.as_ref()?.controls.as_ref()
    }

    fn new(state: CallState, head: Head, body: CardBody) -> Self {
        let starts_open =
            state.is_open() || state == CallState::Error || matches!(body, CardBody::Diff(_));
        let row = head.clone();
        Self {
            state,
            head,
            row,
            status: None,
            counts: None,
            duration: None,
            reason: None,
            starts_open,
            images: Vec::new(),
            body,
            footer: None,
        }
    }
}

impl CardSource<'_> {
    /// The answer that it was given from here.
    fn answer(&self) -> Option<&Answer> {
        let AskStage::Answered(answer, _) = &self.viewer.session.asks.of(self.view.id)?.ask.stage
        else {
            return None;
        };
        Some(answer)
    }

    /// The ask's content, if this card was made from an ask and not from a call in the transcript.
    fn ask_content(&self) -> Option<&AskContent> {
        let placed = self.viewer.session.asks.of(self.view.id)?;
        (placed.call != Some(self.view.id)).then_some(&placed.ask.content)
    }

    fn succeeded(&self) -> bool {
        self.view.state == CallState::Success
    }

    /// `done` of the message once the call has succeeded, and until then `now`.
    fn tense(&self, message: &str) -> String {
        self.words.say(&format!("{message}.{}", if self.succeeded() { "done" } else { "now" }))
    }

    /// The output of a call that succeeded. Any other's is the reason why it did not.
    fn result(&self) -> &str {
        if self.succeeded() { &self.output } else { "" }
    }

    fn card(&self, head: Head, body: CardBody) -> Card {
        let failed = matches!(self.view.state, CallState::Error | CallState::Cancelled);
        let reason = Some(self.output.trim()).filter(|text| failed && !text.is_empty());
        Card { reason: reason.map(str::to_owned), ..Card::new(self.view.state, head, body) }
    }

    fn build(&self) -> Result<Card, Stale> {
        Ok(match self.call.tool {
            // A command that only writes files is told by its diff, but is approved as it is.
            Tool::Command
                if self.view.state != CallState::Waiting
                    && self.call.acts.iter().all(|act| act.change().is_some()) =>
            {
                edits::card(self)?
            }
            Tool::Command => runs::command(self),
            Tool::ShellOutput | Tool::ShellInput | Tool::ShellKill => runs::shell_control(self),
            Tool::Cell => runs::cell(self)?,
            Tool::Script => runs::script(self),
            Tool::Write | Tool::Edit | Tool::Patch => edits::card(self)?,
            Tool::Grep | Tool::Glob => search::code(self),
            Tool::WebSearch => search::web(self),
            Tool::Todo | Tool::TodoAdd | Tool::TodoUpdate => todo::card(self),
            Tool::Plan => asks::plan(self),
            Tool::Ask => asks::question(self),
            Tool::Agent => agent::card(self),
            Tool::Thinking => {
                let text = self
                    .input
                    .first_filled(&["thought", "text"])
                    .unwrap_or_else(|| self.output.clone());
                self.card(Head::new(self.tense("thinking-card"), None), CardBody::Thinking(text))
            }
            Tool::Read => generic::with_path(self, "read-card"),
            Tool::List => generic::with_path(self, "list-card"),
            Tool::Fetch => generic::fetch(self),
            Tool::Skill => generic::skill(self),
            Tool::Browser | Tool::Computer | Tool::Other => generic::described(self)
                .or_else(|| mcp::card(self))
                .unwrap_or_else(|| generic::fallback(self)),
            Tool::AgentWait
            | Tool::AgentMessage
            | Tool::AgentClose
            | Tool::TodoCheck
            | Tool::PlanMode
            | Tool::Memory
            | Tool::ImageMake
            | Tool::ImageView
            | Tool::Publish
            | Tool::ToolSearch
            | Tool::Wait => generic::phrased(self),
        })
    }
}

impl Viewer<'_> {
    pub fn card(&self, view: CallView, store: &dyn BodyStore) -> Result<Card, Stale> {
        let call = self.session.call(view.id);
        let outcome = call.outcome.as_ref();
        let input_text = call.input.text(store)?;
        let detail_text = outcome.map_or(&Body::Empty, |outcome| &outcome.detail).text(store)?;
        let (input, detail) = (Document::parse(&input_text), Document::parse(&detail_text));
        let mut source = CardSource {
            viewer: self,
            words: self.words,
            store,
            view,
            call,
            input: input.root(),
            input_text: &input_text,
            output: call.output().text(store)?,
            detail: detail.root(),
        };
        // The agent's account of a rejection only repeats the reason.
        if let (Some(Answer::Reject { reason }), CallState::Cancelled) =
            (source.answer(), view.state)
        {
            source.output = reason.clone();
        }
        let mut card = source.build()?;
        card.footer = footer::of(&source, &card);
        card.images = outcome.map(|outcome| self.images(&outcome.images)).unwrap_or_default();
        card.duration = self.duration(view).and_then(|millis| self.words.duration(millis));
        match view.state {
            CallState::Waiting => {
                card.status = Some(self.words.say("status.blocked"));
                footer::reveal(&mut card.body);
            }
            CallState::Cancelled => card.status = Some(self.words.say("card.cancelled")),
            CallState::Error => {
                card.status = self.exit_note(outcome.and_then(|outcome| outcome.exit))
            }
            CallState::Interrupted if call.tool != Tool::Agent => {
                card.head.title = self.words.named("card.interrupted", &call.name);
                card.row.title.clone_from(&card.head.title);
            }
            CallState::Streaming
            | CallState::Running
            | CallState::Success
            | CallState::Interrupted => {}
        }
        Ok(card)
    }

    pub fn thinking_card(
        &self,
        text: &Body,
        live: bool,
        store: &dyn BodyStore,
    ) -> Result<Card, Stale> {
        let (state, key) = if live {
            (CallState::Running, "thinking-card.now")
        } else {
            (CallState::Success, "thinking-card.done")
        };
        let (head, text) = (Head::new(self.words.say(key), None), text.text(store)?);
        let gist =
            crate::text::cut_to(crate::text::first_line(&text).trim_matches(['*', '#', ' ']), 200);
        let row = Head::new(head.title.clone(), Some(gist));
        Ok(Card { starts_open: false, row, ..Card::new(state, head, CardBody::Thinking(text)) })
    }

    /// The reported time, or for work that takes time, that between the call and its result.
    fn duration(&self, view: CallView) -> Option<u64> {
        let call = self.session.call(view.id);
        let outcome = call.outcome.as_ref()?;
        if call.tool == Tool::Agent && outcome.background {
            return self.session.agent_end(view.id)?.duration;
        }
        let is_timed = matches!(call.tool, Tool::Command | Tool::Cell | Tool::Agent)
            && view.state != CallState::Cancelled;
        outcome
            .duration
            .or_else(|| u64::try_from(call.ended? - call.started?).ok().filter(|_| is_timed))
    }
}
