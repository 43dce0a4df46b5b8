//! What is shown of a browser session.

use super::replay::Replay;
use super::steps::StepView;
use crate::view::CallView;

pub struct BrowserView {
    pub title: String,
    /// `7 actions`.
    pub count: String,
    pub duration: Option<String>,
    /// `acting`, or `edits page`.
    pub badge: Option<String>,
    /// The host and path of the address that the browser ended at.
    pub address: Option<String>,
    pub steps: Vec<StepView>,
    /// The calls that gave no step, such as snapshots.
    pub reads: Vec<CallView>,
    /// The heading for those calls.
    pub reads_label: String,
    pub(super) failed_last_call: Option<CallView>,
    pub replay: Replay,
}

impl BrowserView {
    /// `Edited the page · 7 actions · 12s`.
    pub fn line(&self) -> String {
        let mut parts = vec![self.title.as_str(), self.count.as_str()];
        parts.extend(self.duration.as_deref());
        parts.join(" · ")
    }

    /// `Edited the page · 7 actions · 12s · localhost:3000/form`.
    pub fn line_with_address(&self) -> String {
        match &self.address {
            Some(address) => format!("{} · {address}", self.line()),
            None => self.line(),
        }
    }
}
