//! A request from an agent that waits for a person: a permission, a plan or some questions.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::answer::{Answer, Reply, Surface};
use crate::field::FieldRules;

#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
pub struct Ask {
    /// An id is never used twice, so an answer cannot reach another ask.
    pub id: String,
    pub content: AskContent,
    /// The agent's id for the call that the ask is about.
    pub call: Option<String>,
    /// True if that call's own card would not show exactly what is asked, so the ask needs a card
    /// of its own.
    pub stands_alone: bool,
    /// The agent's reason for asking.
    pub note: Option<String>,
    /// The agent's own labels for rejecting and for approving, in that order.
    pub labels: Option<[String; 2]>,
    /// Further ways to approve, such as "always allow".
    pub options: Vec<ApprovalOption>,
    /// True if the agent has no way to approve just this request, so only `options` approve it.
    #[serde(default)]
    pub lacks_plain_approval: bool,
    /// The labels of further ways to reject, such as one that also covers later requests.
    #[serde(default)]
    pub rejection_options: Vec<String>,
    /// True if the questions are the fields of a form. A form can be rejected as a whole, and one
    /// that has no fields is approved like a call.
    #[serde(default)]
    pub is_form: bool,
    /// True if the agent's own prompt can decline it without leaving a trace. Approving it then
    /// sends the agent a new prompt.
    #[serde(default)]
    pub may_be_declined: bool,
    /// When the ask was published.
    #[serde(default)]
    pub since: Option<Millis>,
    pub stage: AskStage,
}

/// What the person is asked to decide.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AskContent {
    /// Permission to call one of the agent's own tools. `input` is JSON.
    Call {
        tool: String,
        input: String,
    },
    /// Approval of a plan. `text` is Markdown, and `file` is where the agent has saved it.
    Plan {
        text: String,
        file: Option<String>,
    },
    Questions(Vec<Question>),
}

/// Which kind of [`AskContent`] an ask has.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AskKind {
    Permission,
    Question,
    Plan,
}

#[derive(Clone, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
pub struct Question {
    pub text: String,
    pub options: Vec<QuestionOption>,
    /// The fewest options that a reply chooses, unless it is typed or the question is skipped.
    pub min_choices: usize,
    pub max_choices: usize,
    /// True if the person may type a reply.
    pub allows_text: bool,
    /// What a form's schema demands of the reply. Any other question has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<FieldRules>,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
pub struct QuestionOption {
    pub label: String,
    pub description: Option<String>,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AskStage {
    Open,
    /// It waits, but only the agent's own prompt can answer it.
    Observed,
    Answered(Answer, Surface),
    /// It was answered in the agent's own prompt, or the agent has gone.
    Withdrawn,
}

/// A way to approve that also covers later requests.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalOption {
    /// An option that the agent has described in its own words.
    Named(String),
    /// Allows this rule, or commands that start this way, from now on.
    Always(String),
    /// Allows this rule until the session ends.
    ForSession(String),
    /// Allows the same request until the session ends.
    Again,
    /// Allows access to these folders until the session ends.
    Folders(String),
    /// Allows all edits until the session ends.
    Edits,
}

impl Ask {
    /// An open ask. Its publisher gives it an id.
    pub fn new(content: AskContent) -> Self {
        Self {
            id: String::new(),
            content,
            call: None,
            stands_alone: false,
            note: None,
            labels: None,
            options: Vec::new(),
            lacks_plain_approval: false,
            rejection_options: Vec::new(),
            is_form: false,
            may_be_declined: false,
            since: None,
            stage: AskStage::Open,
        }
    }

    pub fn kind(&self) -> AskKind {
        match &self.content {
            AskContent::Call { .. } => AskKind::Permission,
            AskContent::Questions(fields) if self.is_form && fields.is_empty() => {
                AskKind::Permission
            }
            AskContent::Plan { .. } => AskKind::Plan,
            AskContent::Questions(_) => AskKind::Question,
        }
    }

    /// Its questions. A permission or a plan has none.
    pub fn questions(&self) -> &[Question] {
        match &self.content {
            AskContent::Questions(questions) => questions,
            AskContent::Call { .. } | AskContent::Plan { .. } => &[],
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, AskStage::Open | AskStage::Observed)
    }

    /// Returns true if the ask is open and `answer` is one of those that it offers.
    pub fn accepts(&self, answer: &Answer) -> bool {
        if self.stage != AskStage::Open {
            return false;
        }
        let is_question = self.kind() == AskKind::Question;
        match answer {
            Answer::Approve { option: None } => !is_question && !self.lacks_plain_approval,
            Answer::Approve { option: Some(index) } => !is_question && *index < self.options.len(),
            Answer::Reject { option, .. } => {
                (!is_question || self.is_form)
                    && option.is_none_or(|index| index < self.rejection_options.len())
            }
            Answer::Replies { replies } => {
                let questions = self.questions();
                is_question
                    && replies.len() == questions.len()
                    && questions
                        .iter()
                        .zip(replies)
                        .all(|(question, reply)| question.accepts(reply))
            }
        }
    }

    /// Moves the ask to its last stage. An input or a plan can be large, and nothing is left to
    /// approve, so they are dropped.
    pub fn close(&mut self, stage: AskStage) {
        self.stage = stage;
        match &mut self.content {
            AskContent::Call { input: text, .. } | AskContent::Plan { text, .. } => {
                *text = String::new();
            }
            AskContent::Questions(_) => {}
        }
    }
}

impl Question {
    fn accepts(&self, reply: &Reply) -> bool {
        reply.choices.len() <= self.max_choices
            && reply.choices.iter().all(|&index| index < self.options.len())
    }

    /// The labels of the options that `reply` chooses.
    pub fn chosen_labels(&self, reply: &Reply) -> Vec<String> {
        let chosen = reply.choices.iter().filter_map(|&index| self.options.get(index));
        chosen.map(|option| option.label.clone()).collect()
    }

    /// The reply as `Red, Blue (typed text)`. Returns `None` if the question was skipped.
    pub fn reply_text(&self, reply: &Reply) -> Option<String> {
        reply.to_text(&self.chosen_labels(reply))
    }
}
