//! The agent's requests that wait for a person, each of which is published as an ask.

use std::io;

use agent_client_protocol_schema::v1::{RequestId, Response};
use serde_json::Value;
use tooltrail_core::formats::acp::HostRemark;
use tooltrail_core::words::Words;
use tooltrail_protocol::{Answer, Ask};

use super::calls::{CallKey, Calls};
use super::connection::Connection;
use super::requests::{self, Handling, UserRequest};
use crate::asks::PendingAsks;

/// Further requests are cancelled while this many wait for an answer.
const MAX_OPEN_REQUESTS: usize = 1024;

pub struct OpenRequests {
    asks: PendingAsks,
    /// The session's id in tooltrail.
    session: String,
    /// The session's id at the agent. A request that names another is a sub-agent's.
    agents_session: String,
    words: &'static Words,
    calls: Calls,
    open: Vec<OpenRequest>,
}

struct OpenRequest {
    id: RequestId,
    request: UserRequest,
    /// The ask as it was before it was published.
    ask: Ask,
    ask_id: String,
    /// For a form that belongs to no call, the id of the call that will stand for it.
    forms_call: Option<String>,
}

impl OpenRequests {
    pub fn new(
        asks: PendingAsks,
        session: String,
        agents_session: String,
        words: &'static Words,
    ) -> Self {
        Self { asks, session, agents_session, words, calls: Calls::default(), open: Vec::new() }
    }

    /// Publishes a request, or responds at once if it is not for a person.
    pub fn add(
        &mut self,
        id: RequestId,
        method: &str,
        params: &Value,
        connection: &mut Connection,
    ) -> io::Result<()> {
        let request = match requests::handling_of(method, params) {
            Handling::AskUser(request) => request,
            Handling::Respond(result) => return connection.send(Response::new(id, result)),
        };
        if self.open.len() >= MAX_OPEN_REQUESTS {
            tracing::warn!("cancelled a hosted agent's request, since too many are open");
            return connection.respond(id, request.cancellation());
        }
        if let Some(call) = request.call() {
            self.calls.find(call).update(&params["toolCall"]);
        }
        self.offer(id, request, connection);
        Ok(())
    }

    /// Takes the `params` of a `session/update`. If that changes what a waiting call would do, a new
    /// ask replaces the old one, so that nobody approves the change unseen.
    pub fn update_call(&mut self, params: &Value, connection: &Connection) {
        let update = &params["update"];
        let Some(key) = CallKey::of(params, update) else { return };
        let call = self.calls.find(&key);
        if matches!(update["status"].as_str(), Some("completed" | "failed" | "cancelled")) {
            call.end();
            return;
        }
        call.update(update);

        let Some(position) = self.open.iter().position(|open| open.request.call() == Some(&key))
        else {
            return;
        };
        let open = self.open.remove(position);
        let has_changed = self.ask_for(&open.request, connection) != open.ask;
        if has_changed && self.asks.withdraw(&open.ask_id) {
            self.offer(open.id, open.request, connection);
        } else {
            self.open.insert(position, open);
        }
    }

    pub fn answer(
        &mut self,
        ask_id: &str,
        answer: &Answer,
        connection: &mut Connection,
    ) -> io::Result<()> {
        let Some(position) = self.open.iter().position(|open| open.ask_id == ask_id) else {
            return Ok(());
        };
        let open = self.open.remove(position);
        let rejected = matches!(answer, Answer::Reject { .. });
        if rejected {
            self.end_call_of(&open.request);
        }
        let remark = HostRemark { rejected, call: open.forms_call };
        connection.respond_with_remark(open.id, open.request.result(answer), &remark)
    }

    /// Cancels the requests for whose ids `is_meant` is true. One that has just been answered stays open, since
    /// the person has been told that their answer was taken.
    pub fn cancel(
        &mut self,
        is_meant: impl Fn(&RequestId) -> bool,
        connection: &mut Connection,
    ) -> io::Result<()> {
        for open in std::mem::take(&mut self.open) {
            if is_meant(&open.id) && self.asks.withdraw(&open.ask_id) {
                self.end_call_of(&open.request);
                let remark = HostRemark { rejected: false, call: open.forms_call };
                connection.respond_with_remark(open.id, open.request.cancellation(), &remark)?;
            } else {
                self.open.push(open);
            }
        }
        Ok(())
    }

    fn offer(&mut self, id: RequestId, request: UserRequest, connection: &Connection) {
        let mut ask = self.ask_for(&request, connection);
        let mut forms_call = None;
        if ask.is_form && ask.call.is_none() {
            forms_call = Some(format!("form#{}", tooltrail_runtime::random_id()));
            ask.call.clone_from(&forms_call);
        }
        let ask_id = self.asks.offer(&self.session, ask.clone());
        self.open.push(OpenRequest { id, request, ask, ask_id, forms_call });
    }

    /// `request` must not be among the open ones.
    fn ask_for(&mut self, request: &UserRequest, connection: &Connection) -> Ask {
        let permission = match request {
            UserRequest::Permission(permission) => permission,
            UserRequest::Form(form) => return form.ask(),
        };
        let key = &permission.call;
        let is_card_taken =
            self.open.iter().any(|open| open.request.call() == Some(key) && !open.ask.stands_alone);
        // The call's card is drawn from the file, which may not have all of the call yet.
        let can_use_calls_card =
            key.session == self.agents_session && !is_card_taken && !connection.journal.is_behind();
        permission.ask(self.calls.find(key), can_use_calls_card, self.words)
    }

    /// The card of a call that was refused has a result, whether or not the agent reports one.
    fn end_call_of(&mut self, request: &UserRequest) {
        if let Some(call) = request.call() {
            self.calls.find(call).end();
        }
    }
}
