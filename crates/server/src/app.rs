//! What every request handler shares.

use std::sync::{Arc, OnceLock};

use tooltrail_core::Lang;
use tooltrail_protocol::{Command, Refusal, SessionKey};
use tooltrail_service::{Backend, Start};

use crate::samples::{DEMO, Demo, GALLERY, Gallery};
use crate::streams::Streams;

pub struct App {
    pub backend: Arc<dyn Backend>,
    /// The language of a request that names none.
    pub lang: Lang,
    pub start: Start,
    pub streams: Streams,
    /// Each sample is made when it is first asked for.
    pub demo: OnceLock<Demo>,
    pub gallery: OnceLock<Gallery>,
}

impl App {
    pub fn new(backend: Arc<dyn Backend>, lang: Lang, start: Start) -> Self {
        let (demo, gallery) = (OnceLock::new(), OnceLock::new());
        Self { backend, lang, start, streams: Streams::default(), demo, gallery }
    }

    /// The samples have backends of their own.
    pub fn backend_of(&self, key: &SessionKey) -> &dyn Backend {
        match key.to_string().as_str() {
            DEMO => self.demo.get_or_init(Demo::play).backend(),
            GALLERY => self.gallery.get_or_init(Gallery::default).backend(),
            _ => &*self.backend,
        }
    }

    pub fn send(&self, key: &SessionKey, command: Command) -> Result<(), Refusal> {
        match key.to_string().as_str() {
            DEMO => Err(command.refusal()),
            GALLERY => self.gallery.get_or_init(Gallery::default).send(command),
            _ => self.backend.send(key, command),
        }
    }

    pub fn lang_of(&self, requested: Option<&str>) -> Lang {
        requested.map_or(self.lang, Lang::from_locale)
    }
}
