//! The core's menu for an ask, as Telegram's buttons.

use tooltrail_core::view::cards::Card;
use tooltrail_core::view::cards::menu::{Form, MenuItem, Pick};
use tooltrail_core::words::Words;

use crate::masking::masked;
use crate::messages::one_line;
use crate::outbound::message::Button;

const MAX_LABEL_CHARS: usize = 60;
/// A phone has room for about this much of a label.
pub const READABLE_LABEL_CHARS: usize = 32;
/// Buttons whose labels are no longer than this stand side by side.
const SHORT_LABEL_CHARS: usize = 12;
const MAX_BUTTONS_IN_ROW: usize = 3;
const MAX_BUTTONS: usize = 90;

/// A button's label, and what a tap on it does.
pub struct Choice {
    label: String,
    pub pick: Pick,
}

pub fn choices(form: &Form, card: &Card, is_shown_whole: bool, words: &Words) -> Vec<Choice> {
    let mut choices = Vec::new();
    for item in form.chat_menu(card, words) {
        if is_shown_whole || item.pick.only_declines() {
            choices.push(Choice { label: label(&item), pick: item.pick });
        }
    }
    // A question's last options give way to the buttons that go on. They can still be typed.
    while choices.len() > MAX_BUTTONS {
        let last_option = choices.iter().rposition(|choice| matches!(choice.pick, Pick::Toggle(_)));
        choices.remove(last_option.unwrap_or(choices.len() - 1));
    }
    choices
}

fn label(item: &MenuItem) -> String {
    let checkbox = match item.chosen {
        Some(true) => "☑ ",
        Some(false) => "☐ ",
        None => "",
    };
    let label = one_line(&format!("{checkbox}{}", masked(&item.label)), MAX_LABEL_CHARS);
    // Telegram refuses a button without a label.
    if label.is_empty() { "…".to_owned() } else { label }
}

/// Each button's data is `KEY:INDEX`: the key of its message, and its index in `choices`.
pub fn rows(choices: &[Choice], message_key: &str) -> Vec<Vec<Button>> {
    let is_short = |button: &Button| button.label.chars().count() <= SHORT_LABEL_CHARS;
    let mut rows: Vec<Vec<Button>> = Vec::new();
    for (index, choice) in choices.iter().enumerate() {
        let button = Button { label: choice.label.clone(), data: format!("{message_key}:{index}") };
        match rows.last_mut() {
            Some(row)
                if row.len() < MAX_BUTTONS_IN_ROW && is_short(&row[0]) && is_short(&button) =>
            {
                row.push(button);
            }
            Some(_) | None => rows.push(vec![button]),
        }
    }
    rows
}

/// The message's key and the button's index, from the data of a button that [`rows`] made.
pub fn parse_button_data(data: &str) -> Option<(&str, usize)> {
    let (message_key, index) = data.split_once(':')?;
    Some((message_key, index.parse().ok()?))
}
