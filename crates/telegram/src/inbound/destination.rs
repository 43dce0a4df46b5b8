//! Which ask or session a typed message is meant for.
//!
//! Invariant: a message never answers an ask that came to the chat after it.

use std::time::Instant;

use super::context::MessageContext;
use crate::api::Message;
use crate::asks::{ChatAsk, SessionAsks};
use crate::sessions::SessionTracker;

pub enum Destination {
    /// It answers the ask whose message has this key.
    Ask { key: String },
    /// It is a prompt.
    Session { id: String },
}

/// Text is an answer if an ask is open where it was written, and otherwise a prompt. If it is neither,
/// the error is the key of the words that say why.
pub fn find(
    message: &Message,
    context: &MessageContext,
    sessions: &mut SessionTracker,
    now: Instant,
) -> Result<Destination, &'static str> {
    let may_be_for_a_closed_ask = sessions.has_ask_just_closed_elsewhere(now);
    let mut asks = sessions.open_asks();
    asks.retain(|(session, ask)| may_be_meant(session, ask, context));
    if let [(_, ask)] = asks.as_slice()
        && let Some(key) = ask.key()
    {
        let is_plainly_meant = was_shown_before(message, ask) && !may_be_for_a_closed_ask;
        if context.replied_to.is_some() || is_plainly_meant {
            return Ok(Destination::Ask { key: key.to_owned() });
        }
    }
    if !asks.is_empty() {
        return Err("chat.which-ask");
    }

    let session = context.session.as_ref().ok_or("chat.which-session")?;
    if !context.is_reply_to_an_ask {
        Ok(Destination::Session { id: session.clone() })
    } else if sessions.asks_of(session).is_some_and(SessionAsks::is_any_waiting) {
        Err("chat.which-ask")
    } else {
        Err("approval.closed")
    }
}

/// False if the user wrote to another session, or replied to another message than the ask's.
fn may_be_meant(session: &str, ask: &ChatAsk, context: &MessageContext) -> bool {
    let asks_message_id = ask.delivery().map(|message| message.id);
    context.session.as_deref().is_none_or(|meant| meant == session)
        && context.replied_to.is_none_or(|id| asks_message_id == Some(id))
}

/// Both dates are from Telegram's clock. Within one second, the ids give the order.
fn was_shown_before(message: &Message, ask: &ChatAsk) -> bool {
    ask.delivery().is_some_and(|shown| {
        shown.id < message.message_id && message.date.is_none_or(|date| shown.date <= date)
    })
}
