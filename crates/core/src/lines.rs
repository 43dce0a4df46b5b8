//! Cuts a growing stream of bytes into lines.
//!
//! Invariant: where the stream was split makes no difference. An agent can be
//! partway through a record when its file is read, so the end is held back
//! until its newline arrives.

/// A longer line is skipped, so that memory stays bounded.
const MAX_LINE: usize = 256 << 20;

pub enum Line<'a> {
    Whole { bytes: &'a [u8], offset: u64 },
    TooLong,
}

pub struct Lines {
    limit: usize,
    held: Vec<u8>,
    /// Where the current line starts.
    start: u64,
    /// The bytes seen of the current line, of which `held` has all or, past the limit, none.
    seen: usize,
}

impl Default for Lines {
    fn default() -> Self {
        Self { limit: MAX_LINE, held: Vec::new(), start: 0, seen: 0 }
    }
}

impl Lines {
    pub fn feed(&mut self, mut bytes: &[u8], mut each: impl FnMut(Line<'_>)) {
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            let (rest, offset) = (&bytes[..end], self.start);
            if self.seen == 0 && end <= self.limit {
                self.seen = end;
                each(Line::Whole { bytes: rest, offset });
            } else {
                self.hold(rest);
                let whole = Line::Whole { bytes: &self.held, offset };
                each(if self.seen > self.limit { Line::TooLong } else { whole });
            }
            self.advance(1);
            bytes = &bytes[end + 1..];
        }
        self.hold(bytes);
    }

    /// Offers the last line, which has no newline yet. It is dropped if `take` returns true.
    pub fn offer_rest(&mut self, take: impl FnOnce(&[u8], u64) -> bool) {
        if !self.held.is_empty() && take(&self.held, self.start) {
            self.advance(0);
        }
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.seen = self.seen.saturating_add(bytes.len());
        if self.seen > self.limit {
            self.held = Vec::new();
        } else {
            self.held.extend_from_slice(bytes);
        }
    }

    fn advance(&mut self, newline: u64) {
        self.start += self.seen as u64 + newline;
        self.seen = 0;
        self.held = Vec::new();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_over_the_limit_is_skipped_without_being_kept() {
        let input = b"one\n0123456789abcdef\ntwo\n";
        for size in 1..=input.len() {
            let mut lines = Lines { limit: 8, ..Lines::default() };
            let mut seen = Vec::new();
            for chunk in input.chunks(size) {
                lines.feed(chunk, |line| {
                    seen.push(match line {
                        Line::Whole { bytes, offset } => Some((bytes.to_vec(), offset)),
                        Line::TooLong => None,
                    });
                });
                assert!(lines.held.len() <= 8);
            }
            assert_eq!(seen, [Some((b"one".to_vec(), 0)), None, Some((b"two".to_vec(), 21))]);
        }
    }
}
