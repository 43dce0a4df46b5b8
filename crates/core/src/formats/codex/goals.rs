//! A thread's goal. It is what the user asked for, although Codex starts its turns without a prompt.

use crate::formats::common::markup;
use crate::json::Json;

#[derive(Default)]
pub struct Goals {
    latest: Option<String>,
    /// The model has been told that the user changed the goal, and the event has not come yet.
    is_set_by_user: bool,
}

impl Goals {
    /// Reads the `goal` of a `thread_goal_updated`, which is written again as the goal uses tokens.
    /// Returns the objective if the user has just set it. Within a turn, the model can set one too.
    pub fn read_event(&mut self, goal: Json<'_>, is_in_turn: bool) -> Option<String> {
        let objective = goal.get("objective").non_blank()?.trim().to_owned();
        let is_users = std::mem::take(&mut self.is_set_by_user) || !is_in_turn;
        let is_new = self.latest.replace(objective.clone()).as_ref() != Some(&objective);
        (is_users && is_new).then_some(objective)
    }

    /// Reads what the model is told about the goal. Returns the objective if no event has given one.
    pub fn read_context(&mut self, context: &str) -> Option<String> {
        self.is_set_by_user = markup::attribute(context, "source") == Some("user_goal");
        if self.latest.is_some() {
            return None;
        }
        self.latest = Some(markup::unescape(markup::inside(context, "objective")?.trim()));
        self.latest.clone()
    }
}
