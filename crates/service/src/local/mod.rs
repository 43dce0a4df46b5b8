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

pub use arranged_list::ArrangedList;
pub use arranged_list::arranged;
pub use backend::LocalBackend;
pub use calls::visit_all as visit_calls;
pub use filtering::sessions_matching;
pub use open_sessions::OpenSessions;
pub use parts::Parts;
pub use snapshot::{Snapshot, Transcripts};
pub use troubles::Troubles;
pub use usage::tally as tally_usage;
pub use views::{LoadedViews, Reader};
pub use work_counts::count_work;
