//! Reads bodies back from a transcript when they are wanted in about the order of the transcript.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_runtime::Logged as _;

const WINDOW_SIZE: u64 = 96 << 10;
/// A window starts this far before what is wanted. Parallel calls have their inputs together,
/// before all their outputs, so reading goes back a little.
const LOOK_BEHIND: u64 = WINDOW_SIZE / 8;

pub struct Window<R>(RefCell<State<R>>);

struct State<R> {
    content: R,
    /// The offset of `bytes` in the content.
    start: u64,
    bytes: Vec<u8>,
}

impl<R: Read + Seek> Window<R> {
    pub fn new(content: R) -> Self {
        Self(RefCell::new(State { content, start: 0, bytes: Vec::new() }))
    }
}

impl<R: Read + Seek> State<R> {
    fn move_to(&mut self, range: &Range<u64>) -> io::Result<()> {
        self.start = range.start.saturating_sub(LOOK_BEHIND);
        self.bytes.resize((range.end - self.start).max(WINDOW_SIZE) as usize, 0);
        self.content.seek(SeekFrom::Start(self.start))?;
        let mut filled = 0;
        while self.start + (filled as u64) < range.end {
            match self.content.read(&mut self.bytes[filled..])? {
                0 => break,
                count => filled += count,
            }
        }
        self.bytes.truncate(filled);
        Ok(())
    }
}

impl<R: Read + Seek> BodyStore for Window<R> {
    fn read(&self, _file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        let state = &mut *self.0.borrow_mut();
        if range.start < state.start || range.end > state.start + state.bytes.len() as u64 {
            state.move_to(&range).or_debug("read a transcript again").ok_or(Stale)?;
        }
        let within = (range.start - state.start) as usize..(range.end - state.start) as usize;
        Ok(Cow::Owned(state.bytes.get(within).ok_or(Stale)?.to_vec()))
    }
}
