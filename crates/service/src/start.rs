//! The session that a surface opens on.

use tooltrail_protocol::SessionKey;

use crate::backend::Backend;

#[derive(Clone)]
pub enum Start {
    /// The newest session that was started in this folder, or else the newest of all.
    NewestIn(String),
    Session(SessionKey),
}

impl Start {
    /// Returns `None` until enough sessions are listed to say which one it is.
    pub fn resolve(&self, backend: &dyn Backend) -> Option<SessionKey> {
        match self {
            Self::NewestIn(folder) => {
                Some(SessionKey::parse(&backend.sessions().newest(folder)?.id))
            }
            Self::Session(key) => Some(key.clone()),
        }
    }
}
