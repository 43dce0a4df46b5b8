//! What one element has been sent, and its asks. The host's app stands for the agent, so there is no owner to race.

use serde::Serialize;
use tooltrail_core::ask::{self, Answer, Ask, AskKind, AskStage, Capabilities, Surface};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::model::session::CallId;
use tooltrail_core::state::CallState;
use tooltrail_core::{Lang, Transcript};
use tooltrail_page::wire::Update;
use tooltrail_page::{Outline, Page};

/// So many asks are remembered once they are closed.
const KEPT: usize = 100;

#[derive(Default)]
pub struct Drawing {
    outline: Option<Outline>,
    asks: Vec<Ask>,
}

/// The `detail` of the element's event.
#[derive(Serialize)]
pub struct Answered {
    id: String,
    call: Option<String>,
    approved: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<Option<String>>,
}

impl Drawing {
    pub fn start_over(&mut self) {
        self.outline = None;
    }

    pub fn update(&mut self, transcript: &mut Transcript, lang: Lang) -> Update {
        self.find_asks(transcript, lang);
        transcript.session_mut().set_asks(self.asks.clone(), Capabilities::default());
        let touched = transcript.take_undrawn();
        self.outline
            .get_or_insert_with(Outline::without_turns)
            .update(&Page::embedded(transcript, lang), touched)
    }

    fn find_asks(&mut self, transcript: &Transcript, lang: Lang) {
        let viewer = transcript.viewer(lang);
        let (session, log) = (viewer.session(), viewer.session().log(0));
        for ask in self.asks.iter_mut().filter(|ask| ask.is_waiting()) {
            let call =
                ask.call.as_deref().and_then(|id| session.find_call(id)).map(|id| session.call(id));
            let is_over = call.is_none_or(|call| {
                call.outcome.is_some()
                    || call.block < log.threads[call.thread].settled
                    || (ask.kind() == AskKind::Permission && !call.is_asking)
            });
            is_over.then(|| ask.stage = AskStage::Withdrawn);
        }
        for &index in &log.unended {
            let call = &log.calls[index];
            let id = call.approval.as_ref().unwrap_or(&call.id);
            let waits = viewer
                .call(CallId { file: 0, index })
                .is_some_and(|view| view.state == CallState::Waiting);
            if waits && self.asks.iter().all(|ask| ask.id != *id) {
                let input = call.input.text(transcript.store()).unwrap_or_default();
                // A question that needs an approval is a permission to ask it.
                let needs_approval = call.tool == Tool::Ask && call.approval.is_some();
                let tool = if needs_approval { Tool::Other } else { call.tool };
                let content = ask::content_of_call(tool, &call.name, &input);
                self.asks.push(Ask {
                    id: id.clone(),
                    call: Some(call.id.clone()),
                    ..Ask::new(content)
                });
            }
        }
        let oldest = self.asks.iter().position(|ask| !ask.is_waiting());
        oldest.filter(|_| self.asks.len() > KEPT).map(|index| self.asks.remove(index));
    }

    /// `None` if the ask is closed, or does not offer that answer.
    pub fn answer(&mut self, id: &str, answer: Answer) -> Option<Answered> {
        let ask = self.asks.iter_mut().find(|ask| ask.id == id && ask.accepts(&answer))?;
        let (reason, answers) = match &answer {
            Answer::Approve { .. } => (None, Vec::new()),
            Answer::Reject { reason } => (Some(reason.clone()), Vec::new()),
            Answer::Replies { replies } => (
                None,
                ask.questions()
                    .iter()
                    .zip(replies)
                    .map(|(question, reply)| question.reply_text(reply))
                    .collect(),
            ),
        };
        ask.close(AskStage::Answered(answer, Surface::Page));
        Some(Answered {
            id: id.to_owned(),
            call: ask.call.clone(),
            approved: reason.is_none(),
            reason: reason.unwrap_or_default(),
            answers,
        })
    }
}
