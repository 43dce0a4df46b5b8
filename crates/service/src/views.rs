//! The views of one session that the page and the digest show. They are made on the machine that
//! has the session, so only what is shown is sent to another.

use tooltrail_core::blame::BlameView;
use tooltrail_core::digest::Asked;
use tooltrail_core::view::Location;
use tooltrail_core::view::usage::SessionUsageView;
use tooltrail_page::wire::{CommitFile, Found, Loaded, Ref, Update};
use tooltrail_protocol::Reply;
use tooltrail_runtime::Waker;

use crate::error::Error;
use crate::feed::Feed;

/// Hides the secrets in the input of a call, before a part is taken from it. With `None`, nothing is
/// hidden.
pub type MaskInput<'a> = Option<&'a (dyn Fn(&str) -> String + Sync)>;

/// It keeps its session open. The methods that return a feed never wait.
pub trait SessionViews: Send + Sync {
    /// The first update has the whole outline, and so may any later one.
    fn follow_outline(&self, on_change: Waker) -> Box<dyn Feed<Update>>;

    /// The newest prompt, reply or group of calls.
    fn follow_newest(&self, on_change: Waker) -> Box<dyn Feed<Option<Ref>>>;

    fn follow_asked(&self, on_change: Waker) -> Box<dyn Feed<Vec<Asked>>>;

    /// The first few things that the session waits for.
    fn asked(&self, mask_input: MaskInput<'_>) -> Result<Vec<Asked>, Error>;

    fn parts(&self, keys: &[String]) -> Result<Vec<Loaded>, Error>;

    fn find(&self, text: &str) -> Result<Found, Error>;

    /// The keys from a row down to a call or a message.
    fn locate(&self, location: &Location) -> Result<Option<Vec<String>>, Error>;

    /// For each location, the index of the entry of `show --json` that holds it.
    fn entry_numbers(&self, locations: &[Option<Location>]) -> Result<Vec<Option<usize>>, Error>;

    /// The key of the first row after `seen` blocks, if there is one.
    fn first_unseen(&self, seen: usize) -> Result<Option<String>, Error>;

    /// How many blocks there are for a read mark to count. A stream has no mark.
    fn markable_blocks(&self) -> Result<Option<usize>, Error>;

    /// Times are in the zone with this name, or in this computer's if it is empty.
    fn usage(&self, zone: &str) -> Result<SessionUsageView, Error>;

    /// Returns `None` if the session made no such commit, or if git cannot show it.
    fn commit_files(&self, id: &str) -> Result<Option<Vec<CommitFile>>, Error>;

    /// The history of a file. Returns `None` unless a call of the session names that whole path, so
    /// a caller learns nothing of any other. No file's text is read.
    fn file_history(&self, path: &str) -> Result<Option<BlameView>, Error>;

    /// Why one of the replies does not fit its field, if `ask` is a form that waits.
    fn misfit(&self, ask: &str, replies: &[Reply]) -> Result<Option<String>, Error>;
}
