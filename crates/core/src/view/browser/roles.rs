//! Decides which calls make up a browser session.

use crate::model::thread::Block;
use crate::view::Viewer;

/// What a block is to a browser session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::view) enum BrowserRole {
    /// A call that acts in the browser. It starts a session, or joins the open one.
    Action,
    /// Thinking, or a call that only reads from the browser. It joins a session but starts none.
    Passive,
    /// Anything else. It ends a session.
    Unrelated,
}

impl Viewer<'_> {
    pub(in crate::view) fn browser_role(&self, file: usize, block: &Block) -> BrowserRole {
        match block {
            Block::Call(index) if self.groups_browser_calls => self.role_of_call(file, *index),
            Block::Thinking(_) => BrowserRole::Passive,
            Block::Call(_) | Block::Prompt(_) | Block::Reply { .. } | Block::Notice(_) => {
                BrowserRole::Unrelated
            }
        }
    }

    /// A script belongs to a session only if all the calls that it made do.
    fn role_of_call(&self, file: usize, index: usize) -> BrowserRole {
        let calls = &self.session.log(file).calls;
        let inner_calls = calls[index].nested.as_slice();
        let deciding_calls = if inner_calls.is_empty() { &[index] } else { inner_calls };
        let mut role = BrowserRole::Passive;
        for &index in deciding_calls {
            let Some(browser_call) = &calls[index].browser else { return BrowserRole::Unrelated };
            if !browser_call.steps.is_empty() {
                role = BrowserRole::Action;
            }
        }
        role
    }
}
