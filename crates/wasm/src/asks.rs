//! The asks that one embedded element shows.
//!
//! The app that embeds the element runs the agent itself. So no other process can answer an ask
//! first, and the asks are simply made from the calls that wait.
//!
//! Invariant: an answer is shown only once the app has taken it, and one that the app could not send
//! is taken back. Nothing is said of an ask that the app had answered in some other way.

use serde::Serialize;
use tooltrail_core::ask::{self, Answer, Ask, AskKind, AskStage, Refusal, Surface};
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::formats::GivenAnswer;
use tooltrail_core::model::call::{ApprovalRequest, Call};
use tooltrail_core::session::CallId;
use tooltrail_core::state::CallState;
use tooltrail_core::view::Viewer;
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, Transcript};

/// With more asks than this, the oldest closed ones are forgotten.
const MAX_REMEMBERED_ASKS: usize = 100;

#[derive(Default)]
pub struct ElementAsks {
    asks: Vec<ElementAsk>,
    /// How many asks there have been. An app may use its ids again, so each ask's own is a number.
    count: u64,
}

struct ElementAsk {
    ask: Ask,
    call: CallId,
    /// The id by which the app knows it.
    app_id: String,
    /// The revision of its request. It is `None` if the call is itself a question or a plan.
    request: Option<u32>,
    sent: Option<SentAnswer>,
}

/// An answer that the app has been given.
struct SentAnswer {
    answer: Answer,
    given: GivenAnswer,
    /// True if a stream holds it until its next run. A transcript of plain calls has no runs.
    awaits_run: bool,
}

/// The `detail` of the event by which the element tells its app of an answer.
#[derive(Serialize)]
pub struct AnswerDetail {
    id: String,
    call: String,
    approved: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    reason: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<Option<String>>,
}

/// The asks that are open again, and what their cards say of it.
#[derive(Serialize)]
pub struct TakenBack {
    asks: Vec<String>,
    message: String,
}

/// # Following the transcript
impl ElementAsks {
    pub fn refresh(&mut self, transcript: &mut Transcript) {
        for each in &mut self.asks {
            each.follow(transcript);
        }
        let viewer = transcript.viewer(Lang::default());
        self.asks.retain(|each| each.sent.is_some() || each.still_waits(&viewer));
        for &index in &viewer.session().log(0).open_calls {
            let id = CallId { file: 0, index };
            let call = viewer.session().call(id);
            if !viewer.call(id).is_some_and(|view| view.state.is_open()) || call.streaming {
                continue;
            }
            for request in &call.approval_requests {
                self.add(id, call, Some(request), transcript);
            }
            if call.approval.is_none() && (call.is_asking || asks_by_itself(call)) {
                self.add(id, call, None, transcript);
            }
        }
        while self.asks.len() > MAX_REMEMBERED_ASKS
            && let Some(oldest_closed) = self.asks.iter().position(|each| !each.ask.is_waiting())
        {
            self.asks.remove(oldest_closed);
        }
    }

    /// Does nothing if the request has its ask already.
    fn add(
        &mut self,
        id: CallId,
        call: &Call,
        request: Option<&ApprovalRequest>,
        transcript: &Transcript,
    ) {
        let revision = request.map(|request| request.revision);
        if self.asks.iter().any(|each| each.call == id && each.request == revision) {
            return;
        }
        let app_id = request.map_or(&call.id, |request| &request.id).clone();
        // The answer that the same request had before says nothing of the call's result.
        self.asks.retain(|each| each.call != id || each.app_id != app_id);

        let input = call.input.text(transcript.store()).unwrap_or_default();
        // For a question that needs an approval, what is asked is the permission to ask it.
        let needs_approval = call.tool == Tool::Ask && request.is_some() && !call.is_implied;
        let tool = if needs_approval { Tool::Other } else { call.tool };
        let mut ask = Ask::new(ask::content_of_call(tool, &call.name, &input));
        self.count += 1;
        ask.id = self.count.to_string();
        ask.call = Some(call.id.clone());
        ask.note = request.and_then(|request| request.note.clone());
        self.asks.push(ElementAsk { ask, call: id, app_id, request: revision, sent: None });
    }

    /// If a call was cut off, nothing shows that its agent had the answer, so its ask is left out.
    pub fn to_show(&self, transcript: &Transcript) -> Vec<Ask> {
        let viewer = transcript.viewer(Lang::default());
        let mut asks = Vec::new();
        for each in &self.asks {
            let is_cut_off =
                viewer.call(each.call).is_none_or(|view| view.state == CallState::Interrupted);
            if each.ask.is_waiting() || !is_cut_off {
                asks.push(each.ask.clone());
            }
        }
        asks
    }
}

/// # Answering
impl ElementAsks {
    /// The ask stays open, but takes no other answer, until this one is confirmed or taken back.
    pub fn answer(
        &mut self,
        transcript: &mut Transcript,
        id: &str,
        answer: Answer,
        lang: Lang,
    ) -> Result<AnswerDetail, String> {
        // The transcript may have changed since it was last drawn.
        self.refresh(transcript);
        let each = self
            .asks
            .iter_mut()
            .find(|each| each.ask.id == id && each.sent.is_none() && each.ask.accepts(&answer))
            .ok_or_else(|| ask::refusal_text(Refusal::AskClosed, Words::of(lang)))?;
        let given = each.given_answer(&answer);
        let detail = AnswerDetail {
            id: given.id.clone(),
            call: given.call.clone(),
            approved: given.is_approved,
            reason: given.reason.clone(),
            answers: given.replies.iter().map(|(_, reply)| reply.clone()).collect(),
        };
        let awaits_run = transcript.hold_answer(&given);
        each.sent = Some(SentAnswer { answer, given, awaits_run });
        Ok(detail)
    }

    /// Says that the app has taken the answer to an ask.
    pub fn confirm(&mut self, id: &str) {
        if let Some(each) = self.asks.iter_mut().find(|each| each.ask.id == id) {
            each.show_answer();
        }
    }

    /// True if the last ask about a call was rejected here.
    pub fn is_rejected(&self, call: &str) -> bool {
        let last = self.asks.iter().rfind(|each| each.ask.call.as_deref() == Some(call));
        last.and_then(|each| each.sent.as_ref()).is_some_and(|sent| !sent.given.is_approved)
    }

    /// Opens again each ask whose answer the agent has not acted on. An app may keep answers until it
    /// has them all, so one failure is the failure of all those.
    pub fn take_back(&mut self, transcript: &mut Transcript, cause: &str, lang: Lang) -> TakenBack {
        let mut asks = Vec::new();
        for each in &mut self.asks {
            if each.is_undelivered(transcript)
                && let Some(sent) = each.sent.take()
            {
                transcript.drop_answer(&sent.given);
                each.ask.stage = AskStage::Open;
                asks.push(each.ask.id.clone());
            }
        }
        TakenBack { asks, message: Words::of(lang).named("approval.undelivered", cause) }
    }
}

impl ElementAsk {
    /// Shows an answer as soon as the agent has gone on, since the app may take a whole run to confirm it.
    fn follow(&mut self, transcript: &mut Transcript) {
        if self.sent.is_none() || self.is_undelivered(transcript) {
            return;
        }
        self.show_answer();
        if let Some(sent) = &self.sent {
            transcript.add_answer_to_result(&sent.given);
        }
        // This drops the copy of the input, which only an ask that could open again needs.
        self.ask.close(self.ask.stage.clone());
    }

    fn show_answer(&mut self) {
        if let Some(sent) = &self.sent {
            self.ask.stage = AskStage::Answered(sent.answer.clone(), Surface::Page);
        }
    }

    /// True if it has an answer, and nothing in the transcript shows that the agent was sent it.
    fn is_undelivered(&self, transcript: &mut Transcript) -> bool {
        let Some(sent) = &self.sent else { return false };
        let has_run_started = sent.awaits_run && !transcript.holds_answer(&sent.given);
        !has_run_started && self.still_waits(&transcript.viewer(Lang::default()))
    }

    fn still_waits(&self, viewer: &Viewer<'_>) -> bool {
        let session = viewer.session();
        let call = session.call(self.call);
        let is_withdrawn = session.find_call(&call.id) != Some(self.call);
        let has_turn_ended =
            call.block < session.thread(session.thread_of(self.call)).settled_blocks;
        let is_asked = match self.request {
            Some(revision) => call.approval_requests.iter().any(|each| each.revision == revision),
            None => call.approval.is_none() && (call.is_asking || asks_by_itself(call)),
        };
        is_asked && call.outcome.is_none() && !is_withdrawn && !has_turn_ended
    }

    fn given_answer(&self, answer: &Answer) -> GivenAnswer {
        let mut given = GivenAnswer {
            id: self.app_id.clone(),
            call: self.ask.call.clone().unwrap_or_default(),
            kind: self.ask.kind(),
            is_approved: true,
            reason: String::new(),
            replies: Vec::new(),
        };
        // A plan that needs an approval has a result of its own.
        if self.request.is_some() && given.kind == AskKind::Plan {
            given.kind = AskKind::Permission;
        }
        match answer {
            Answer::Approve { .. } => {}
            Answer::Reject { reason, .. } => {
                given.is_approved = false;
                given.reason.clone_from(reason);
            }
            Answer::Replies { replies } => {
                for (question, reply) in self.ask.questions().iter().zip(replies) {
                    given.replies.push((question.text.clone(), question.reply_text(reply)));
                }
            }
        }
        given
    }
}

/// True for a question or a plan, whose result is the user's answer.
fn asks_by_itself(call: &Call) -> bool {
    matches!(call.tool, Tool::Ask | Tool::Plan)
}
