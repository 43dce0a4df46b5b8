//! The questions that Codex asks without stopping. No request is open for them, and the answers go
//! back in a prompt.
//!
//! A question is open until it is answered or its turn ends. If Codex did no more work after asking,
//! the question outlasts the turn, and is open until the next prompt.

use serde::Deserialize;
use serde_json::json;
use tooltrail_protocol::{Ask, AskContent, Question, QuestionOption, Reply};
use tooltrail_runtime::Logged as _;

use super::messages::items::{AsyncQuestion, Item};

const TOOL: &str = "request_user_input_async";
const REPLY_START: &str = "<send_user_message_question_reply>";
const REPLY_END: &str = "</send_user_message_question_reply>";
/// Past this many calls that ask, the oldest is forgotten.
const MAX_CALLS: usize = 64;

/// The questions of one thread.
#[derive(Default)]
pub struct AsyncQuestions {
    calls: Vec<AskingCall>,
}

struct AskingCall {
    open: OpenQuestions,
    is_followed_by_work: bool,
    has_turn_ended: bool,
}

/// The questions of one call that have no answer yet.
#[derive(Clone, PartialEq, Eq)]
pub struct OpenQuestions {
    call: String,
    /// Each has its index among all the call's questions.
    questions: Vec<(usize, AsyncQuestion)>,
}

/// The prompt that answers some questions.
pub struct ReplyPrompt {
    /// What Codex is sent.
    pub text: String,
    /// The answers alone, which are what a person is shown.
    pub answers: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenReply {
    /// JSON in a string: the tool's name, the call's id and the question's index.
    question_item_id: String,
}

impl AsyncQuestions {
    /// Reads the thread's next item. A run of items may be read again.
    pub fn read(&mut self, item: &Item) {
        match item {
            Item::AgentMessage { id, questions: Some(questions) } => self.add(id, questions),
            Item::UserMessage(message) => self.read_prompt(&message.text()),
            Item::AgentMessage { .. } | Item::Reasoning | Item::Sleep => {}
            _ => {
                for call in &mut self.calls {
                    call.is_followed_by_work = true;
                }
            }
        }
    }

    fn add(&mut self, id: &str, questions: &[AsyncQuestion]) {
        if let Some(known) = self.calls.iter_mut().find(|call| call.open.call == id) {
            known.is_followed_by_work = false;
            return;
        }
        if self.calls.len() >= MAX_CALLS {
            self.calls.remove(0);
        }
        let questions = questions.iter().cloned().enumerate().collect();
        let open = OpenQuestions { call: id.to_owned(), questions };
        self.calls.push(AskingCall { open, is_followed_by_work: false, has_turn_ended: false });
    }

    fn read_prompt(&mut self, text: &str) {
        let Some(after_start) = text.trim_start().strip_prefix(REPLY_START) else {
            self.calls.retain(|call| !call.has_turn_ended);
            return;
        };
        let list = after_start.rsplit_once(REPLY_END).map_or(after_start, |(list, _)| list);
        let replies = serde_json::from_str::<Vec<WrittenReply>>(list);
        for reply in replies.or_debug("read the answers to Codex's questions").unwrap_or_default() {
            let id = serde_json::from_str::<(String, String, usize)>(&reply.question_item_id);
            let Some((_, call_id, index)) = id.or_debug("read a question's id") else { continue };
            for call in self.calls.iter_mut().filter(|call| call.open.call == call_id) {
                call.open.questions.retain(|(open_index, _)| *open_index != index);
            }
        }
    }

    pub fn end_turn(&mut self, was_interrupted: bool) {
        self.calls.retain(|call| !was_interrupted && !call.is_followed_by_work);
        for call in &mut self.calls {
            call.has_turn_ended = true;
        }
    }

    /// Notes that these questions have been answered or skipped in tooltrail.
    pub fn close(&mut self, closed: &OpenQuestions) {
        for call in self.calls.iter_mut().filter(|call| call.open.call == closed.call) {
            call.open.questions.clear();
        }
    }

    pub fn open(&self) -> impl Iterator<Item = &OpenQuestions> {
        self.calls.iter().map(|call| &call.open).filter(|open| !open.questions.is_empty())
    }

    pub fn has_open(&self) -> bool {
        self.open().next().is_some()
    }
}

impl OpenQuestions {
    /// The ask names no call, because the call that asked has its result at once.
    pub fn ask(&self) -> Ask {
        let questions = self.questions.iter().map(|(_, asked)| to_question(asked));
        Ask::new(AskContent::Questions(questions.collect()))
    }

    /// Returns `None` if every question was skipped, of which Codex's own terminal says nothing either.
    pub fn reply(&self, replies: &[Reply]) -> Option<ReplyPrompt> {
        let mut written = Vec::new();
        let mut answers = Vec::new();
        for ((index, asked), reply) in self.questions.iter().zip(replies) {
            let Some(answer) = to_question(asked).reply_text(reply) else { continue };
            let id = json!([TOOL, self.call, index]).to_string();
            written.push(json!({"answer": answer, "question": asked.title, "questionItemId": id}));
            answers.push(answer);
        }
        if answers.is_empty() {
            return None;
        }
        // An answer that quotes the closing tag must not end the list.
        let list = json!(written).to_string().replace("</", "<\\/");
        let text = format!("{REPLY_START}\n{list}\n{REPLY_END}");
        Some(ReplyPrompt { text, answers: answers.join("\n") })
    }
}

fn to_question(asked: &AsyncQuestion) -> Question {
    let labels = asked.options.iter().flatten();
    let options = labels.map(|label| QuestionOption { label: label.clone(), description: None });
    Question {
        text: asked.title.clone(),
        options: options.collect(),
        min_choices: 1,
        max_choices: 1,
        allows_text: true,
        rules: None,
    }
}
