//! Tells which of an agent's requests wait for a person, and gives the results that answer them.

use agent_client_protocol_schema::v1::{CLIENT_METHOD_NAMES, Error};
use serde_json::{Value, json};
use tooltrail_protocol::Answer;

use super::calls::CallKey;
use super::permission::PermissionRequest;
use crate::integration::Form;

/// What the host does with a request from its agent.
pub enum Handling {
    AskUser(UserRequest),
    /// The request gets this response at once.
    Respond(Result<Value, Error>),
}

/// A request that waits for a person.
pub enum UserRequest {
    Permission(Box<PermissionRequest>),
    Form(Form),
}

pub fn handling_of(method: &str, params: &Value) -> Handling {
    if method == CLIENT_METHOD_NAMES.session_request_permission {
        return match PermissionRequest::parse(params) {
            Some(request) => Handling::AskUser(UserRequest::Permission(Box::new(request))),
            // Nobody could answer it here.
            None => Handling::Respond(Ok(json!(PermissionRequest::cancellation()))),
        };
    }
    if method == CLIENT_METHOD_NAMES.elicitation_create
        && let Some(form) = Form::parse(params.clone())
    {
        return Handling::AskUser(UserRequest::Form(form));
    }
    Handling::Respond(Err(Error::method_not_found()))
}

impl UserRequest {
    /// The call that it asks permission for.
    pub fn call(&self) -> Option<&CallKey> {
        match self {
            Self::Permission(request) => Some(&request.call),
            Self::Form(_) => None,
        }
    }

    pub fn result(&self, answer: &Answer) -> Value {
        match self {
            Self::Permission(request) => json!(request.response(answer)),
            Self::Form(form) => form.result(answer),
        }
    }

    /// The result that says that no answer will come.
    pub fn cancellation(&self) -> Value {
        match self {
            Self::Permission(_) => json!(PermissionRequest::cancellation()),
            Self::Form(_) => Form::cancellation(),
        }
    }
}
