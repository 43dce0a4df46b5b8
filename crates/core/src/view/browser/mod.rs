//! A browser session: one entry for a run of actions in a browser or on a desktop.

mod activity;
mod replay;
mod roles;
mod session;
mod steps;
mod title;
mod view;

pub use replay::{Frame, Replay, ReplayStep};
pub(super) use roles::BrowserRole;
pub use steps::{StepState, StepView, StepWords};
pub use view::BrowserView;
