//! Publishes the threads' asks, and passes their answers on.

use tooltrail_protocol::{Answer, Ask};

use super::super::follow_ups::{FollowUp, Stage};
use super::super::messages::requests::{Request, RequestId, Subject};
use super::super::questions::OpenQuestions;
use super::super::requests;
use super::super::rpc::Error;
use super::{OpenAsk, Origin, Threads};

/// What goes past this limit can still be answered in Codex's own terminal.
const MAX_OPEN_ASKS: usize = 1024;

impl Threads {
    pub(super) fn offer_request(&mut self, id: RequestId, request: Request) {
        // The daemon sends an open request again each time that its thread is resumed.
        if self.open_asks.values().any(|open| open.is_for_request(&id)) {
            return;
        }
        let thread_id = request.context.thread_id.clone();
        let Some(thread) = self.loaded.get(&thread_id) else { return };
        // A command goes on if it is only refused a host, or one of the programs that it starts.
        let is_about_a_part = matches!(&request.subject, Subject::Command(approval)
            if approval.approval_id.is_some() || approval.input.network_approval_context.is_some());
        let (ask, key) = requests::to_ask(request, &thread.turn);
        let deciding_item =
            ask.call.clone().filter(|item| !is_about_a_part && thread.turn.has_call(item));
        self.offer(&thread_id, ask, Origin::Request { id, key, deciding_item });
    }

    /// Brings a thread's asks into line with the questions that it has open.
    pub(super) fn offer_questions(&mut self, thread_id: &str) {
        let Some(thread) = self.loaded.get(thread_id) else { return };
        let mut unoffered: Vec<OpenQuestions> = thread.questions.open().cloned().collect();
        self.open_asks.retain(|ask_id, open| {
            let Origin::Questions(offered) = &open.origin else { return true };
            if open.thread_id != thread_id {
                return true;
            }
            if let Some(position) = unoffered.iter().position(|questions| questions == offered) {
                unoffered.remove(position);
                return true;
            }
            // An answer that is on its way is still sent, since Codex takes one at any time.
            !self.asks.withdraw(ask_id)
        });
        for questions in unoffered {
            self.offer(thread_id, questions.ask(), Origin::Questions(questions));
        }
    }

    pub(super) fn offer(&mut self, thread_id: &str, ask: Ask, origin: Origin) {
        let Some(thread) = self.loaded.get(thread_id) else { return };
        if self.open_asks.len() >= MAX_OPEN_ASKS {
            tracing::warn!("an ask of Codex is not shown, since {MAX_OPEN_ASKS} are open already");
            return;
        }
        let ask_id = self.asks.offer(&thread.session, ask);
        self.open_asks.insert(ask_id, OpenAsk { thread_id: thread_id.to_owned(), origin });
    }

    pub(super) fn withdraw_asks(&mut self, should_withdraw: impl Fn(&OpenAsk) -> bool) {
        for (ask_id, _) in self.open_asks.extract_if(|_, open| should_withdraw(open)) {
            self.asks.withdraw(&ask_id);
        }
    }

    pub(super) fn answer(&mut self, ask: &Ask, answer: &Answer) -> Result<(), Error> {
        let Some(OpenAsk { thread_id, origin }) = self.open_asks.remove(&ask.id) else {
            return Ok(());
        };
        let Some(thread) = self.loaded.get_mut(&thread_id) else { return Ok(()) };
        let session = thread.session.clone();
        // Codex takes no reason with a rejection, so the reason is sent as a prompt.
        let reason = match answer {
            Answer::Reject { reason, .. } if !reason.trim().is_empty() => {
                Some(FollowUp::new(&session, &thread_id, reason.clone()))
            }
            Answer::Reject { .. } | Answer::Approve { .. } | Answer::Replies { .. } => None,
        };
        match origin {
            Origin::Request { id, key, deciding_item } => {
                self.daemon.respond(&id, &key.result(ask, answer))?;
                let stage = deciding_item.map_or(Stage::AwaitsRequest(id), Stage::AwaitsItem);
                if let Some(reason) = reason {
                    self.queue(FollowUp { stage, ..reason });
                }
            }
            Origin::Plan { text, .. } => {
                if let Some(reason) = reason {
                    self.queue(reason);
                } else if matches!(answer, Answer::Approve { .. }) {
                    self.execute_plan(&thread_id, text)?;
                }
            }
            Origin::Questions(questions) => {
                thread.questions.close(&questions);
                if let Answer::Replies { replies } = answer
                    && let Some(reply) = questions.reply(replies)
                {
                    let follow_up = FollowUp::new(&session, &thread_id, reply.text);
                    self.queue(FollowUp { shown: reply.answers, ..follow_up });
                }
                self.offer_questions(&thread_id);
            }
        }
        Ok(())
    }
}
