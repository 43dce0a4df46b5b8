//! The backend for the sessions in a store, whose agents run on one machine.

mod arranged_list;
mod backend;
mod blame;
mod calls;
mod filtering;
mod list_updater;
mod live_summary;
mod open_sessions;
mod parts;
mod snapshot;
mod troubles;
mod usage;
mod views;
mod work_counts;

pub(crate) use arranged_list::ArrangedList;
pub use backend::LocalBackend;
pub(crate) use open_sessions::OpenSessions;
pub use parts::Parts;
pub(crate) use troubles::Troubles;
pub(crate) use views::{LoadedViews, Reader};
pub use work_counts::count_work;
