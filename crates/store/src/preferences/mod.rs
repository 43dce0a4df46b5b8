//! What each person has chosen in the sidebar, and how far they have read.

mod file;
mod memory;
mod store;

pub use file::PreferenceFile;
pub use memory::MemoryPreferences;
pub use store::PreferenceStore;
