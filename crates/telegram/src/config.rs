//! What the program that runs the bridge gives it.

use std::sync::Arc;

use tooltrail_core::Lang;

use crate::storage::Storage;

/// It is told what has gone wrong, or with `None`, that all is well again.
pub type Reporter = Arc<dyn Fn(Option<String>) + Send + Sync>;

#[derive(Clone)]
pub struct Config {
    pub storage: Arc<dyn Storage>,
    /// The address of a Bot API server to use in place of the pairing's, or of Telegram's own.
    pub api_server: Option<String>,
    pub lang: Lang,
    pub report: Reporter,
}

impl Config {
    pub(crate) fn report_trouble(&self, trouble: String) {
        (self.report)(Some(trouble));
    }

    pub(crate) fn report_recovery(&self) {
        (self.report)(None);
    }
}
