//! Cuts a growing stream of bytes into lines.
//!
//! Invariant: where the stream was split makes no difference. An agent can be
//! partway through a record when its file is read, so the end is held back
//! until its newline arrives.

/// A longer line is skipped, so that memory stays bounded.
const MAX_LINE: usize = 256 << 20;

#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    Whole { bytes: Vec<u8>, offset: u64 },
    TooLong,
}

pub struct Lines {
    limit: usize,
    held: Vec<u8>,
    /// Where the current line starts.
    start: u64,
    /// The bytes seen of the current line, of which `held` has all or, past the limit, none.
    seen: u64,
}

impl Default for Lines {
    fn default() -> Self {
        Self { limit: MAX_LINE, held: Vec::new(), start: 0, seen: 0 }
    }
}

impl Lines {
    /// The lines that `bytes` complete.
    pub fn feed(&mut self, mut bytes: &[u8]) -> Vec<Line> {
        let mut lines = Vec::new();
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            self.hold(&bytes[..end]);
            lines.push(self.take());
            self.start += 1;
            bytes = &bytes[end + 1..];
        }
        self.hold(bytes);
        lines
    }

    /// The last line, which has no newline yet.
    pub fn held(&self) -> &[u8] {
        &self.held
    }

    /// Ends the current line here.
    pub fn take(&mut self) -> Line {
        let (bytes, offset) = (std::mem::take(&mut self.held), self.start);
        let seen = std::mem::take(&mut self.seen);
        self.start += seen;
        if seen > self.limit as u64 { Line::TooLong } else { Line::Whole { bytes, offset } }
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.seen += bytes.len() as u64;
        if self.seen > self.limit as u64 {
            self.held = Vec::new();
        } else {
            self.held.extend_from_slice(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_over_the_limit_is_skipped_without_being_kept() {
        let input = b"one\n0123456789abcdef\ntwo\n";
        let whole = |bytes: &[u8], offset| Line::Whole { bytes: bytes.to_vec(), offset };
        for size in 1..=input.len() {
            let mut lines = Lines { limit: 8, ..Lines::default() };
            let mut seen = Vec::new();
            for chunk in input.chunks(size) {
                seen.extend(lines.feed(chunk));
                assert!(lines.held.len() <= 8);
            }
            assert_eq!(seen, [whole(b"one", 0), Line::TooLong, whole(b"two", 21)]);
        }
    }
}
