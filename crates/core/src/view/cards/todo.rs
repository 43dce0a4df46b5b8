//! The to-do card: always the whole list, as it stood after the call.

use serde::Serialize;

use super::{Card, CardBody, CardSource, Head};
use crate::classify::tools::Tool;
use crate::json::Json;
use crate::model::call::Call;
use crate::state::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TodoState {
    Pending,
    InProgress,
    Completed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Todo {
    pub text: String,
    pub state: TodoState,
}

impl TodoState {
    fn named(status: &str) -> Self {
        match status {
            "in_progress" => Self::InProgress,
            "completed" => Self::Completed,
            _ => Self::Pending,
        }
    }
}

pub fn card(source: &CardSource<'_>) -> Card {
    let log = source.viewer.session.log(source.view.id.file);
    let so_far = source.viewer.todo_calls_up_to(source.view.id);
    let todos = match source.call.tool {
        Tool::Todo => source.input.any(&["todos", "plan"]).unwrapped(listed),
        _ => replayed(so_far.iter().map(|&index| &log.calls[index])),
    };
    let title = if so_far.len() == 1 && !source.succeeded() {
        source.words.say("todo-card.first")
    } else {
        source.tense("todo-card")
    };
    let head = Head::new(title, Some(source.words.counted("todo-card.items", todos.len())));
    source.card(head, CardBody::Todo(todos))
}

pub fn listed(list: Json<'_>) -> Vec<Todo> {
    let todo = |item: Json<'_>| Todo {
        text: item.first_filled(&["content", "step", "title", "description"]).unwrap_or_default(),
        state: TodoState::named(item.get("status").tag()),
    };
    list.items().map(todo).collect()
}

/// The list that calls which each change one item have built.
fn replayed<'a>(calls: impl Iterator<Item = &'a Call>) -> Vec<Todo> {
    let mut list: Vec<(String, Todo)> = Vec::new();
    for call in calls.filter(|call| matches!(call.ending(), None | Some(Ending::Success))) {
        let Some(edit) = &call.todo else { continue };
        let id = edit
            .id
            .as_ref()
            .or(call.handles.first())
            .cloned()
            .unwrap_or_else(|| (list.len() + 1).to_string());
        let index = list.iter().position(|(known, _)| *known == id).unwrap_or(list.len());
        if index == list.len() {
            list.push((id.clone(), Todo { text: format!("#{id}"), state: TodoState::Pending }));
        }
        if let Some(text) = &edit.text {
            list[index].1.text.clone_from(text);
        }
        match edit.status.as_deref() {
            Some("deleted") => _ = list.remove(index),
            Some(status) => list[index].1.state = TodoState::named(status),
            None => {}
        }
    }
    list.into_iter().map(|(_, todo)| todo).collect()
}
