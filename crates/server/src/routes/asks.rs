//! The routes by which the user sends commands to an agent, and installs its hooks.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_core::ask::refusal_text;
use tooltrail_core::words::Words;
use tooltrail_page::wire::Offer;
use tooltrail_protocol::{Answer, Command, Refusal, Surface};
use tooltrail_runtime::Logged as _;

use super::request::{SessionRequest, blocking, failure_with};
use crate::app::App;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/sessions/{id}/answer", post(answer))
        .route("/sessions/{id}/tell", post(prompt_or_stop))
        .route("/hooks", get(hook_offer).post(install_hooks))
}

#[derive(Deserialize)]
struct AnswerBody {
    ask: String,
    answer: Answer,
}

async fn answer(request: SessionRequest, Json(body): Json<AnswerBody>) -> Response {
    let checked = blocking(move || (misfit_in(&body, &request), body, request)).await;
    match checked {
        Ok((None, AnswerBody { ask, answer }, request)) => {
            send(request, Command::Answer { ask, answer, from: Surface::Page })
                .await
                .into_response()
        }
        Ok((Some(misfit), ..)) => (StatusCode::UNPROCESSABLE_ENTITY, misfit).into_response(),
        Err(status) => status.into_response(),
    }
}

/// Why a reply does not fit its field, if the answer is to a form that waits. If the session's
/// machine cannot be asked, sending the answer fails too, and says so.
fn misfit_in(body: &AnswerBody, request: &SessionRequest) -> Option<String> {
    let Answer::Replies { replies } = &body.answer else { return None };
    request.views.misfit(&body.ask, replies).or_debug("check a form's replies").flatten()
}

/// A text is a follow-up prompt, and `null` stops the turn.
async fn prompt_or_stop(
    request: SessionRequest,
    Json(prompt): Json<Option<String>>,
) -> impl IntoResponse {
    send(request, prompt.map_or(Command::Stop, |text| Command::Prompt { text })).await
}

async fn send(request: SessionRequest, command: Command) -> impl IntoResponse {
    blocking(move || {
        let sent = request.app.send(&request.key, command);
        sent.map_err(|refusal| {
            let is_forbidden = refusal == Refusal::NotOwner;
            let status = if is_forbidden { StatusCode::FORBIDDEN } else { StatusCode::CONFLICT };
            (status, refusal_text(refusal, Words::of(request.lang)))
        })
    })
    .await
}

/// Nothing is offered if the agent's settings cannot be read. `hooks install` explains why.
async fn hook_offer(State(app): State<Arc<App>>) -> impl IntoResponse {
    blocking(move || {
        let offer = app.backend.hook_offer().or_debug("offer hooks").flatten();
        Json(offer.map(|offer| Offer { path: offer.path, diff: offer.diff }))
    })
    .await
}

async fn install_hooks(
    State(app): State<Arc<App>>,
    Json(shown_diff): Json<String>,
) -> impl IntoResponse {
    blocking(move || {
        app.backend
            .install_hooks(&shown_diff)
            .map_err(|error| failure_with(StatusCode::CONFLICT, &error))
    })
    .await
}
