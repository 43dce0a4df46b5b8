//! Requests to approve calls, and their responses. A server repeats no response that it is sent:
//! it only gives the call's result, or says that the call was denied.

use crate::event::{Amendment, Emit, Event, Label};
use crate::formats::common::stream::{StreamState, emit_labelled};
use crate::json::Json;

/// The requests that have no response.
#[derive(Default)]
pub struct Approvals(Vec<Request>);

struct Request {
    id: String,
    call: String,
    reason: Option<String>,
    /// It was made before the last run started, so that run may have been sent its answer.
    is_from_earlier_run: bool,
}

impl Approvals {
    pub fn read_request(
        &mut self,
        record: Json<'_>,
        stream: &mut StreamState,
        emit: &mut Emit<'_>,
    ) {
        let request = Request {
            id: record.get("approvalId").text().into_owned(),
            call: record.get("toolCallId").text().into_owned(),
            reason: record.get("reason").non_blank(),
            is_from_earlier_run: false,
        };
        // A call has one request at a time, so this takes the place of any other.
        self.0.retain(|other| other.call != request.call);
        emit(Event::CallAmended(&request.call, Amendment::Asking(false)));
        if !record.get("isAutomatic").is_true() {
            stream.request_approval(&request.call, &request.id, request.reason.clone(), emit);
        }
        emit_labelled(Label::ApprovalRequested, record.get("reason"), emit);
        self.0.push(request);
    }

    pub fn read_response(
        &mut self,
        record: Json<'_>,
        stream: &mut StreamState,
        emit: &mut Emit<'_>,
    ) {
        let is_approved = record.get("approved").is_true();
        let id = record.get("approvalId").text();
        if let Some(index) = self.0.iter().position(|request| request.id == id) {
            let request = self.0.remove(index);
            if is_approved {
                stream.approve(&request.call, emit);
            } else {
                stream.reject(&request.call, emit);
            }
        }
        let label = if is_approved { Label::Approved } else { Label::Rejected };
        emit_labelled(label, record.get("reason"), emit);
    }

    /// Forgets the requests whose calls have ended.
    pub fn start_run(&mut self, stream: &StreamState) {
        self.0.retain(|request| !stream.has_ended(&request.call));
        for request in &mut self.0 {
            request.is_from_earlier_run = true;
        }
    }

    /// Asks again for each approval that an earlier run asked for, and that still waits. Returns
    /// true if there is one.
    pub fn ask_again(&self, stream: &mut StreamState, emit: &mut Emit<'_>) -> bool {
        let mut has_asked = false;
        for request in &self.0 {
            if request.is_from_earlier_run && stream.is_asking(&request.call) {
                stream.request_approval(&request.call, &request.id, request.reason.clone(), emit);
                has_asked = true;
            }
        }
        has_asked
    }
}
