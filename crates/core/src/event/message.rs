//! Messages that have ids, by which later records lengthen or replace them.

use super::image::Image;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageKind<'a> {
    Prompt,
    Reply,
    Thinking,
    /// A message from the agent with this name.
    FromAgent(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageEdit {
    /// More of a message that has no end marker. After a call, it goes on in a new block.
    Append,
    /// More of a message that stays in one block until [`MessageEnded`](super::Event::MessageEnded).
    AppendUntilEnded,
    /// The whole message. An empty one withdraws what was there.
    Replace,
}

pub struct MessageUpdate<'a> {
    /// A hash that sets the message apart from all others in its file.
    pub id: u64,
    pub kind: MessageKind<'a>,
    pub edit: MessageEdit,
    pub text: &'a str,
    /// Only a prompt keeps these.
    pub images: Vec<Image>,
}

impl<'a> MessageUpdate<'a> {
    pub fn new(id: u64, kind: MessageKind<'a>, edit: MessageEdit, text: &'a str) -> Self {
        Self { id, kind, edit, text, images: Vec::new() }
    }
}
