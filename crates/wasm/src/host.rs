//! Holds the transcripts that JavaScript has made, and carries out its requests.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tooltrail_core::ask::Answer;
use tooltrail_core::view::Location;
use tooltrail_core::{Ending, Lang, Op, ToolRow, Transcript};
use tooltrail_page::{Page, assets};

use crate::element::ElementState;

/// Most of these are the method of [`Transcript`] that has the same name. JavaScript always sends the
/// arguments as a list, so a single argument is an array of one, and none is `()`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Method {
    MapTool(String, String),
    DescribeTool(String, ToolRow),
    AddPageTool(String, Option<String>),
    Prompt([String; 1]),
    Reply([String; 1]),
    Think([String; 1]),
    Call(String, String, String),
    Ask(String, String),
    Result(String, Ending, String),
    EndTurn([Ending; 1]),
    Heading(String, String),
    Capture(String, String, Option<[f32; 4]>),
    Ledger(String, Op, u64, u64),
    Card([String; 1]),
    Load([Vec<String>; 1]),
    LocateCall([String; 1]),
    Answer(String, Answer),
    ConfirmAnswer([String; 1]),
    TakeBackAnswers([String; 1]),
    IsRejected([String; 1]),
    GroupPageSessions(),
    Feed(),
    Finish(),
    Check(),
    Session(),
    Entries(),
    Changes(),
    Redraw(),
    Update(),
    Words(),
    Free(),
}

/// The number that JavaScript has given a transcript, a locale, and what to do.
#[derive(Deserialize)]
struct Request(u32, String, Method);

#[derive(Default)]
pub struct Host {
    instances: HashMap<u32, Instance>,
}

#[derive(Default)]
struct Instance {
    transcript: Transcript,
    element: ElementState,
}

/// The JSON that a request returns, or the message of its error.
type Reply = Result<String, String>;

fn json(value: impl Serialize) -> Reply {
    serde_json::to_string(&value).map_err(|error| error.to_string())
}

impl Host {
    /// Carries out a request, which is JSON. `bytes` are what to feed, if that is the request.
    /// Returns `{"ok": …}` or `{"error": …}`.
    pub fn run(&mut self, request: &[u8], bytes: &[u8]) -> String {
        match self.dispatch(request, bytes) {
            Ok(value) => format!(r#"{{"ok":{value}}}"#),
            Err(message) => serde_json::json!({"error": message}).to_string(),
        }
    }

    fn dispatch(&mut self, request: &[u8], bytes: &[u8]) -> Reply {
        let Request(number, locale, method) =
            serde_json::from_slice(request).map_err(|error| error.to_string())?;
        let lang = Lang::from_locale(&locale);
        let Instance { transcript, element } = self.instances.entry(number).or_default();
        match method {
            Method::MapTool(name, like) => transcript.map_tool(&name, &like),
            Method::DescribeTool(name, row) => transcript.describe_tool(&name, row),
            Method::AddPageTool(name, verb) => transcript.add_page_tool(&name, verb.as_deref()),
            Method::GroupPageSessions() => transcript.group_page_sessions(),
            Method::Feed() => transcript.feed(bytes),
            Method::Finish() => transcript.finish(),
            Method::Prompt([text]) => transcript.prompt(&text),
            Method::Reply([text]) => transcript.reply(&text),
            Method::Think([text]) => transcript.think(&text),
            Method::Call(id, name, input) => transcript.call(&id, &name, &input),
            Method::Ask(id, approval) => transcript.ask(&id, &approval),
            Method::Result(id, ending, output) => transcript.result(&id, ending, &output),
            Method::EndTurn([ending]) => transcript.end_turn(ending),
            Method::Heading(id, text) => transcript.heading(&id, &text),
            Method::Capture(id, name, area) => transcript.capture(&id, &name, area),
            Method::Ledger(path, op, added, removed) => {
                transcript.ledger(&path, op, added, removed)
            }
            Method::Check() => transcript.check().map_err(|why| format!("the input {why}"))?,
            Method::Session() => return json(transcript.session(lang)),
            Method::Entries() => return json(transcript.entries(lang)),
            Method::Changes() => return json(transcript.changes(lang)),
            Method::Card([id]) => return json(transcript.card(&id, lang)),
            Method::Redraw() => element.start_over(),
            Method::Update() => return json(element.update(transcript, lang)),
            Method::Load([keys]) => {
                let parts = Page::embedded(transcript, lang).load(&keys);
                return json(parts.map_err(|stale| stale.to_string())?);
            }
            Method::LocateCall([id]) => {
                return json(Page::embedded(transcript, lang).locate(&Location::Call(id)));
            }
            Method::Answer(ask, answer) => {
                return json(element.asks.answer(transcript, &ask, answer, lang)?);
            }
            Method::ConfirmAnswer([ask]) => element.asks.confirm(&ask),
            Method::TakeBackAnswers([cause]) => {
                return json(element.asks.take_back(transcript, &cause, lang));
            }
            Method::IsRejected([call]) => return json(element.asks.is_rejected(&call)),
            Method::Words() => return json(assets::vocabulary(lang)),
            Method::Free() => {
                self.instances.remove(&number);
            }
        }
        json(())
    }
}
