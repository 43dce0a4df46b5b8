//! Signs a person in through an OpenID Connect provider, by the code flow with PKCE.
//!
//! The ID token comes straight from the provider's token endpoint, over TLS or from this machine. So
//! its issuer, audience, expiry and nonce are checked, and its signature need not be (OpenID Connect
//! Core 1.0, section 3.1.3.7).

use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest as _, Sha256};
use tooltrail_runtime::clock;
use tooltrail_sharing::HubAddress;
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;
use url::form_urlencoded::byte_serialize;

use crate::database::accounts::Identity;
use crate::error::Error;

const TIMEOUT: Duration = Duration::from_secs(15);
const CLOCK_TOLERANCE_SECONDS: f64 = 60.0;

#[derive(Clone)]
pub struct OidcConfig {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    /// Anyone with an address in one of these may sign in without an invitation.
    pub domains: Vec<String>,
}

pub struct Provider {
    config: OidcConfig,
    pub redirect_uri: String,
    agent: ureq::Agent,
}

/// The secrets of one attempt, which the browser keeps in a cookie meanwhile.
pub struct Attempt {
    pub state: String,
    pub nonce: String,
    pub verifier: String,
}

#[derive(Deserialize)]
struct Endpoints {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    userinfo_endpoint: Option<String>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: String,
    access_token: Option<String>,
}

impl Provider {
    pub fn new(config: OidcConfig, hub: &HubAddress) -> Result<Self, Error> {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let mut agent = ureq::Agent::config_builder()
            .tls_config(tls)
            .timeout_global(Some(TIMEOUT))
            .max_redirects(0);
        if safe_origin(&config.issuer)?.is_loopback() {
            agent = agent.proxy(None);
        }
        Ok(Self {
            config,
            redirect_uri: format!("{hub}/auth/callback"),
            agent: agent.build().into(),
        })
    }

    pub fn may_join(&self, email: &str) -> bool {
        let domain = email.rsplit_once('@').map(|(_, domain)| domain);
        self.config
            .domains
            .iter()
            .any(|allowed| domain.is_some_and(|it| it.eq_ignore_ascii_case(allowed)))
    }

    /// Where the browser is sent.
    pub fn address_of_sign_in(&self, attempt: &Attempt) -> Result<String, Error> {
        let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(&attempt.verifier));
        let parameters = [
            ("response_type", "code"),
            ("scope", "openid email"),
            ("client_id", &self.config.client_id),
            ("redirect_uri", &self.redirect_uri),
            ("state", &attempt.state),
            ("nonce", &attempt.nonce),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
        ];
        Ok(Url::parse_with_params(&self.endpoints()?.authorization_endpoint, parameters)
            .map_err(failed)?
            .into())
    }

    /// Who the provider says has come back with `code`.
    pub fn identity(&self, code: &str, attempt: &Attempt) -> Result<Identity, Error> {
        let endpoints = self.endpoints()?;
        let tokens = self.exchange(code, attempt, &endpoints)?;
        let mut claims = checked_claims(
            &tokens.id_token,
            &endpoints.issuer,
            &self.config.client_id,
            &attempt.nonce,
        )?;
        let subject =
            claims["sub"].as_str().ok_or_else(|| failed("its ID token names nobody"))?.to_owned();
        if let (Value::Null, Some(address), Some(token)) =
            (&claims["email"], &endpoints.userinfo_endpoint, &tokens.access_token)
        {
            safe_origin(address)?;
            claims = json_of(
                self.agent.get(address).header("authorization", format!("Bearer {token}")).call(),
            )?;
            if claims["sub"] != *subject {
                return Err(failed("it has described another person"));
            }
        }
        // Some providers leave this claim out, and some give it as a text.
        let is_unverified =
            claims["email_verified"] == false || claims["email_verified"] == "false";
        let email = claims["email"].as_str().filter(|_| !is_unverified).map(str::to_owned);
        Ok(Identity { issuer: endpoints.issuer, subject, email })
    }

    fn endpoints(&self) -> Result<Endpoints, Error> {
        let issuer = self.config.issuer.trim_end_matches('/');
        let endpoints: Endpoints =
            json_of(self.agent.get(format!("{issuer}/.well-known/openid-configuration")).call())?;
        if endpoints.issuer.trim_end_matches('/') != issuer {
            return Err(failed(format!(
                "it calls itself {}, so give that as --oidc-issuer",
                endpoints.issuer
            )));
        }
        Ok(endpoints)
    }

    fn exchange(
        &self,
        code: &str,
        attempt: &Attempt,
        endpoints: &Endpoints,
    ) -> Result<Tokens, Error> {
        safe_origin(&endpoints.token_endpoint)?;
        let mut request = self.agent.post(&endpoints.token_endpoint);
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &self.redirect_uri),
            ("code_verifier", &attempt.verifier),
        ];
        match &self.config.client_secret {
            Some(secret) => {
                let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
                let credentials = STANDARD.encode(format!(
                    "{}:{}",
                    encoded(&self.config.client_id),
                    encoded(secret)
                ));
                request = request.header("authorization", format!("Basic {credentials}"));
            }
            None => form.push(("client_id", &self.config.client_id)),
        }
        json_of(request.send_form(form))
    }
}

fn checked_claims(
    id_token: &str,
    issuer: &str,
    client_id: &str,
    nonce: &str,
) -> Result<Value, Error> {
    let payload =
        URL_SAFE_NO_PAD.decode(id_token.split('.').nth(1).unwrap_or_default()).map_err(failed)?;
    let claims: Value = serde_json::from_slice(&payload).map_err(failed)?;
    let is_for_hub = match &claims["aud"] {
        Value::Array(all) => {
            all.contains(&client_id.into()) && (all.len() == 1 || claims["azp"] == client_id)
        }
        only => only == client_id,
    };
    let now = clock::now() as f64 / 1000.0;
    let is_current =
        claims["exp"].as_f64().is_some_and(|expiry| expiry + CLOCK_TOLERANCE_SECONDS > now);
    if claims["iss"] != issuer || claims["nonce"] != nonce || !is_for_hub || !is_current {
        return Err(failed("its ID token has expired, or is not for this sign-in"));
    }
    Ok(claims)
}

/// Fails unless the address is https, or is on this machine.
fn safe_origin(address: &str) -> Result<HubAddress, Error> {
    let origin = Url::parse(address).map_err(failed)?.origin().ascii_serialization();
    HubAddress::parse(&origin, false)
        .map_err(|_unsafe| failed(format!("{address} must be an https address")))
}

fn json_of<T: DeserializeOwned>(
    response: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
) -> Result<T, Error> {
    response.map_err(failed)?.body_mut().read_json().map_err(failed)
}

fn failed(cause: impl ToString) -> Error {
    Error::Provider(cause.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_id_token_counts_only_if_it_is_for_this_sign_in() {
        let is_taken = |key: &str, value: Value| {
            let mut claims = json!({"iss": "https://id", "aud": "hub", "nonce": "n", "exp": 9e9});
            claims[key] = value;
            let token = format!("a.{}.c", URL_SAFE_NO_PAD.encode(claims.to_string()));
            checked_claims(&token, "https://id", "hub", "n").is_ok()
        };
        assert!(is_taken("aud", json!(["hub"])));
        for (key, value) in [
            ("iss", json!("https://other")),
            ("aud", json!("other")),
            ("aud", json!(["hub", "other"])),
            ("nonce", Value::Null),
            ("exp", json!(1)),
        ] {
            assert!(!is_taken(key, value), "{key}");
        }
    }
}
