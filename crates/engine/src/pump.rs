//! Moves bytes from an open file into a feed.

use std::io::{self, BufRead};
use std::sync::mpsc;
use std::thread;

use tooltrail_core::batch::Batch;
use tooltrail_core::feed::Feed;

/// A second thread pays for itself only after this many bytes.
const THREAD_AFTER: usize = 1 << 20;
/// The chunks that it may parse ahead.
const AHEAD: usize = 8;

/// Reads until `is_enough`, which is given the number of bytes so far. Each chunk is shown to
/// `note`. Returns whether there may be more.
pub fn until(
    mut input: impl BufRead,
    feed: &mut Feed,
    mut note: impl FnMut(&[u8]),
    is_enough: impl Fn(&Feed, usize) -> bool,
) -> io::Result<bool> {
    let mut total = 0;
    while !is_enough(feed, total) {
        let bytes = input.fill_buf()?;
        let count = bytes.len();
        if count == 0 || feed.is_hopeless() {
            feed.flush();
            return Ok(false);
        }
        note(bytes);
        feed.feed(bytes);
        input.consume(count);
        total += count;
    }
    Ok(true)
}

/// Reads to the end. In a long file, one thread reads and parses while this one builds the session.
pub fn all(
    mut input: impl BufRead + Send,
    feed: &mut Feed,
    mut note: impl FnMut(&[u8]) + Send,
) -> io::Result<()> {
    if !until(&mut input, feed, &mut note, |feed, total| {
        total >= THREAD_AFTER && feed.agent().is_ok()
    })? {
        return Ok(());
    }
    let mut lines = std::mem::take(&mut feed.lines);
    let (sender, batches) = mpsc::sync_channel::<io::Result<Vec<Batch>>>(AHEAD);
    let result = thread::scope(|scope| {
        let lines = &mut lines;
        scope.spawn(move || {
            loop {
                let bytes = match input.fill_buf() {
                    Ok([]) => return,
                    Ok(bytes) => bytes,
                    Err(error) => return drop(sender.send(Err(error))),
                };
                note(bytes);
                _ = sender.send(Ok(lines.feed(bytes).into_iter().flat_map(Batch::parse).collect()));
                let count = bytes.len();
                input.consume(count);
            }
        });
        batches.into_iter().try_for_each(|batch| {
            batch.map(|parsed| parsed.into_iter().for_each(|batch| feed.read(batch)))
        })
    });
    feed.lines = lines;
    feed.flush();
    result
}
