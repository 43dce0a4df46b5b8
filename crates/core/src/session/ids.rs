//! How calls and threads are named within a session. Its own file is number 0.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId {
    pub file: usize,
    /// An index into the file's calls.
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadId {
    pub file: usize,
    /// An index into the file's threads. That of the file's own agent is 0.
    pub index: usize,
}

impl ThreadId {
    /// The thread of the session's own agent.
    pub const MAIN: Self = Self { file: 0, index: 0 };

    /// True if it is a sub-agent's thread inside another agent's file.
    pub(crate) fn is_inline(self) -> bool {
        self.index > 0
    }
}
