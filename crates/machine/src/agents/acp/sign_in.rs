//! Chooses how to sign in to an agent that asks for that.

use agent_client_protocol_schema::v1::ErrorCode;
use serde::Deserialize;
use serde_json::Value;
use tooltrail_core::words::Words;
use tooltrail_runtime::Logged as _;

#[derive(Default)]
pub struct SignIn {
    /// The methods that may be passed to `authenticate`.
    methods: Vec<Method>,
    /// The id of the method that the user has named.
    named: Option<String>,
}

/// The schema's own type would read a method of an unknown type as one that the agent handles.
#[derive(Clone, Deserialize)]
pub struct Method {
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

/// True if `error` is the one with which an agent asks its client to sign in.
pub fn is_required(error: &Value) -> bool {
    error["code"] == i32::from(ErrorCode::AuthRequired)
}

impl SignIn {
    /// `about` is the result of `initialize`.
    pub fn new(about: &Value, named: Option<String>) -> Self {
        let mut methods = Vec::new();
        for listed in about["authMethods"].as_array().into_iter().flatten() {
            let method = Method::deserialize(listed).or_debug("read a way to sign in");
            // A method of the type `terminal` is a program to run, and must never be sent. One of
            // the type `env_var` reads a key from the environment, which the agent has from us.
            methods.extend(method.filter(|method| {
                matches!(method.kind.as_deref(), None | Some("agent" | "env_var"))
            }));
        }
        Self { methods, named }
    }

    /// The method that the user has named, or else the only one. Of several, none is guessed, since
    /// it could open a browser or change the account that the agent uses.
    pub fn method(&self) -> Option<Method> {
        match (&self.named, self.methods.as_slice()) {
            (Some(id), methods) => methods.iter().find(|method| method.id == *id).cloned(),
            (None, [only]) => Some(only.clone()),
            (None, _) => None,
        }
    }

    /// What the user can do, if the agent is not signed in.
    pub fn advice(&self, words: &Words) -> String {
        let has_no_other = self.methods.len() == usize::from(self.method().is_some());
        if has_no_other {
            return words.say("hosted.sign-in-first");
        }
        let listed: Vec<String> =
            self.methods.iter().map(|method| format!("{} ({})", method.id, method.name)).collect();
        format!("{} {}", words.say("hosted.choose-sign-in"), listed.join(", "))
    }
}
