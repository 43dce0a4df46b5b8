//! What one embedded element has been sent, and the asks that it shows.
//!
//! The app that embeds the element runs the agent itself. So no other process can answer an ask
//! first, and the asks are simply made from the calls that wait.

use serde::Serialize;
use tooltrail_core::ask::{self, Answer, Ask, AskKind, AskStage, Capabilities, Surface};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::model::call::Call;
use tooltrail_core::session::{CallId, Session};
use tooltrail_core::state::CallState;
use tooltrail_core::{Lang, Transcript};
use tooltrail_page::wire::Update;
use tooltrail_page::{Outline, Page};

/// With more asks than this, the oldest closed one is forgotten.
const MAX_REMEMBERED_ASKS: usize = 100;

#[derive(Default)]
pub struct ElementState {
    /// It is `None` until the first update.
    outline: Option<Outline>,
    asks: Vec<Ask>,
}

/// The `detail` of the event by which the element tells its app of an answer.
#[derive(Serialize)]
pub struct AnswerDetail {
    id: String,
    call: Option<String>,
    approved: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<Option<String>>,
}

impl ElementState {
    /// Makes the next update send the whole outline.
    pub fn start_over(&mut self) {
        self.outline = None;
    }

    pub fn update(&mut self, transcript: &mut Transcript, lang: Lang) -> Update {
        self.refresh_asks(transcript, lang);
        transcript.session_mut().set_asks(self.asks.clone(), Capabilities::default());
        let touched = transcript.take_undrawn();
        let outline = self.outline.get_or_insert_with(Outline::without_turns);
        outline.update(&Page::embedded(transcript, lang), touched)
    }

    fn refresh_asks(&mut self, transcript: &Transcript, lang: Lang) {
        let viewer = transcript.viewer(lang);
        let session = viewer.session();
        for ask in &mut self.asks {
            if ask.is_waiting() && !call_still_waits(ask, session) {
                ask.stage = AskStage::Withdrawn;
            }
        }
        for &index in &session.log(0).open_calls {
            let id = CallId { file: 0, index };
            let call = session.call(id);
            let waits = viewer.call(id).is_some_and(|view| view.state == CallState::Waiting);
            if waits && !self.asks.iter().any(|ask| ask.id == ask_id(call)) {
                self.asks.push(new_ask(call, transcript));
            }
        }
        if self.asks.len() > MAX_REMEMBERED_ASKS
            && let Some(oldest_closed) = self.asks.iter().position(|ask| !ask.is_waiting())
        {
            self.asks.remove(oldest_closed);
        }
    }

    /// Returns `None` if the ask is closed, or does not offer that answer.
    pub fn answer(&mut self, id: &str, answer: Answer) -> Option<AnswerDetail> {
        let ask = self.asks.iter_mut().find(|ask| ask.id == id && ask.accepts(&answer))?;
        let mut detail = AnswerDetail {
            id: id.to_owned(),
            call: ask.call.clone(),
            approved: true,
            reason: String::new(),
            answers: Vec::new(),
        };
        match &answer {
            Answer::Approve { .. } => {}
            Answer::Reject { reason, .. } => {
                detail.approved = false;
                detail.reason.clone_from(reason);
            }
            Answer::Replies { replies } => {
                for (question, reply) in ask.questions().iter().zip(replies) {
                    detail.answers.push(question.reply_text(reply));
                }
            }
        }
        ask.close(AskStage::Answered(answer, Surface::Page));
        Some(detail)
    }
}

fn call_still_waits(ask: &Ask, session: &Session) -> bool {
    let Some(id) = ask.call.as_deref().and_then(|id| session.find_call(id)) else { return false };
    let call = session.call(id);
    let has_turn_ended = call.block < session.thread(session.thread_of(id)).settled_blocks;
    let was_decided_elsewhere = ask.kind() == AskKind::Permission && !call.is_asking;
    call.outcome.is_none() && !has_turn_ended && !was_decided_elsewhere
}

/// The id of the call's approval, or where the format has none, of the call itself.
fn ask_id(call: &Call) -> &str {
    call.approval.as_ref().unwrap_or(&call.id)
}

fn new_ask(call: &Call, transcript: &Transcript) -> Ask {
    let input = call.input.text(transcript.store()).unwrap_or_default();
    // For a question that needs an approval, what is asked is the permission to ask it.
    let needs_approval = call.tool == Tool::Ask && call.approval.is_some();
    let tool = if needs_approval { Tool::Other } else { call.tool };
    let content = ask::content_of_call(tool, &call.name, &input);
    Ask { id: ask_id(call).to_owned(), call: Some(call.id.clone()), ..Ask::new(content) }
}
