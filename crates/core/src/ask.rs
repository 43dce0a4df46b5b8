//! Reads the content of an ask from a tool's input, and words a rejection for a model.
//!
//! The types of asks are defined in `tooltrail-protocol`.

pub use tooltrail_protocol::{
    Answer, ApprovalOption, Ask, AskContent, AskKind, AskStage, Capabilities, FieldRules, Question,
    QuestionOption, Refusal, Reply, Surface, TextFormat,
};

use crate::classify::tools::Tool;
use crate::json::{Document, Json};
use crate::words::Words;

/// What a model is told of a rejection, before any reason. pi has no mark of its own for one.
pub const REJECTED: &str = "The user rejected this call.";

/// What is asked when an agent waits on a call of the tool `name`, which is of the kind `tool`.
pub fn content_of_call(tool: Tool, name: &str, input: &str) -> AskContent {
    let document = Document::parse(input);
    let given = document.root();
    match tool {
        Tool::Ask => AskContent::Questions(questions_in(given)),
        Tool::Plan => AskContent::Plan {
            text: plan_in(given).unwrap_or_default(),
            file: given.get("planFilePath").non_blank(),
        },
        _ => AskContent::Call { tool: name.to_owned(), input: input.to_owned() },
    }
}

/// The Markdown in the input of a tool that presents a plan.
pub fn plan_in(input: Json<'_>) -> Option<String> {
    let plan = input.get("plan");
    plan.non_blank().or_else(|| plan.get("summary").non_blank())
}

/// The questions in the input of a tool that asks the user.
pub fn questions_in(input: Json<'_>) -> Vec<Question> {
    given_questions(input).map(question).collect()
}

/// The input has a list of questions, or is one itself.
pub fn given_questions(input: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let single = if input.get("question").is_string() { Some(input) } else { None };
    input.get("questions").items().chain(single)
}

pub fn question_text(given: Json<'_>) -> String {
    given.first_non_blank(&["question", "title"]).unwrap_or_default()
}

fn question(given: Json<'_>) -> Question {
    let option = |option: Json<'_>| QuestionOption {
        label: option.get("label").or(option).text().into_owned(),
        description: option.get("description").non_blank(),
    };
    let given_options = given.first_of(&["options", "choices"]);
    let options: Vec<QuestionOption> = given_options.items().map(option).collect();
    let max_choices = if given.first_of(&["multiSelect", "multiple"]).is_true() {
        given.get("maxSelections").number().unwrap_or(options.len())
    } else {
        1
    };
    let forbids_text =
        given.first_of(&["isOther", "allowCustom", "allow_freeform", "custom"]).is_false();
    Question {
        text: question_text(given),
        min_choices: given.get("minSelections").number().unwrap_or(1),
        max_choices,
        allows_text: !forbids_text || !given_options.is_array(),
        options,
        rules: None,
    }
}

/// What the user is told when a command was refused.
pub fn refusal_text(refusal: Refusal, words: &Words) -> String {
    words.say(match refusal {
        Refusal::AskClosed => "approval.closed",
        Refusal::NotAccepted => "approval.not-taken",
        Refusal::NotStopped => "approval.not-stopped",
        Refusal::Unreachable => "approval.unreachable",
        Refusal::Unconfirmed => "approval.unconfirmed",
        Refusal::NotOwner => "team.not-owner",
    })
}

/// What a model is told of a rejection.
pub fn rejection(reason: &str) -> String {
    format!("{REJECTED} {}", reason.trim()).trim_end().to_owned()
}
