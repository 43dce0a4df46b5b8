//! Makes one request.
//!
//! Invariant: the token is in every address, and in no [`ApiError`]. So an error is safe to show and
//! to log.

use std::time::Duration;

use serde_json::Value;

use crate::error::Error;

/// A request may take this long, beyond the time for which it lets the server hold it.
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Api {
    agent: ureq::Agent,
    server: String,
    token: String,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{description}")]
pub struct ApiError {
    /// The API's error code, which is an HTTP status. It is `None` if the API did not answer.
    pub code: Option<u16>,
    pub description: String,
    /// How long Telegram wants the bot to wait, if it has sent too much.
    pub retry_after: Option<Duration>,
    /// The chat's new id, if it was a group that has become a supergroup.
    pub migrate_to_chat_id: Option<i64>,
}

impl ApiError {
    /// True if Telegram refused the request as bad, with these lower-case words in its reason.
    pub fn is_bad_request_about(&self, words: &str) -> bool {
        self.code == Some(400) && self.description.to_lowercase().contains(words)
    }

    /// True if Telegram has refused this one request, and may well take others.
    pub fn is_about_the_request(&self) -> bool {
        const ABOUT_THE_CHAT: [&str; 4] =
            ["chat not found", "rights to send", "chat_write_forbidden", "chat_restricted"];
        matches!(self.code, Some(400 | 413))
            && !ABOUT_THE_CHAT.iter().any(|words| self.is_bad_request_about(words))
    }

    /// The error to stop with, if no request can succeed any more.
    pub fn fatal(&self) -> Option<Error> {
        match self.code? {
            // Telegram answers 404 to a token of the wrong form.
            401 | 404 => Some(Error::Token(self.description.clone())),
            403 => Some(Error::Blocked(self.description.clone())),
            _ => None,
        }
    }
}

impl Api {
    pub fn new(server: &str, token: &str) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
        Self {
            agent: config.build().into(),
            server: server.trim_end_matches('/').to_owned(),
            token: token.to_owned(),
        }
    }

    /// Returns the `result` of the answer.
    pub fn call(&self, method: &str, request: &Value) -> Result<Value, ApiError> {
        let held_for = Duration::from_secs(request["timeout"].as_u64().unwrap_or(0));
        let post = self.agent.post(format!("{}/bot{}/{method}", self.server, self.token));
        let post = post.config().timeout_global(Some(TIMEOUT + held_for)).build();
        let mut response =
            post.send_json(request).map_err(|cause| self.error(&cause.to_string()))?;

        let status = response.status();
        // A body that is not JSON comes from some proxy, and says nothing about the request.
        let Ok(mut body) = response.body_mut().read_json::<Value>() else {
            return Err(self.error(&format!("{status}, and no answer from the Bot API")));
        };
        if body["ok"] == true {
            return Ok(body["result"].take());
        }
        let code = body["error_code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Err(ApiError {
            code: Some(code.unwrap_or(status.as_u16())),
            retry_after: body["parameters"]["retry_after"].as_u64().map(Duration::from_secs),
            migrate_to_chat_id: body["parameters"]["migrate_to_chat_id"].as_i64(),
            ..self.error(body["description"].as_str().unwrap_or_default())
        })
    }

    /// An error with no code. The token's secret part is taken out of its description.
    fn error(&self, description: &str) -> ApiError {
        let secret = self.token.rsplit(':').next().unwrap_or_default();
        ApiError {
            code: None,
            description: description.replace(secret, "[token]"),
            retry_after: None,
            migrate_to_chat_id: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::net::TcpListener;

    #[test]
    fn an_https_server_is_greeted_in_tls() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = super::Api::new(&format!("https://{}", listener.local_addr().unwrap()), "1:xyz");
        let call = std::thread::spawn(move || api.call("getMe", &serde_json::json!({})));
        let mut first_bytes = [0; 2];
        listener.accept().unwrap().0.read_exact(&mut first_bytes).unwrap();
        assert_eq!(first_bytes, [0x16, 3], "a handshake record");
        assert_eq!(call.join().unwrap().unwrap_err().code, None);
    }
}
