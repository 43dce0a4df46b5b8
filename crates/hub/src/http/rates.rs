//! Limits how much one token may push to this node.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tooltrail_runtime::lock;

use crate::error::Error;

const PUSHES_PER_SECOND: u32 = 100;
const MEGABYTES_PER_SECOND: u32 = 10;
/// A token may be this far ahead of its rate.
const BURST: Duration = Duration::from_secs(5);

/// For each token, the moment until which its pushes have used its rate up.
#[derive(Default)]
pub struct Rates(Mutex<HashMap<i64, Instant>>);

impl Rates {
    pub fn check(&self, token: i64, now: Instant) -> Result<(), Error> {
        if lock(&self.0).get(&token).is_some_and(|&used_until| used_until > now + BURST) {
            return Err(Error::TooFast(format!(
                "A token may send {PUSHES_PER_SECOND} pushes or {MEGABYTES_PER_SECOND} MB a second"
            )));
        }
        Ok(())
    }

    pub fn count(&self, token: i64, bytes: usize, now: Instant) {
        let of_bytes = Duration::from_micros(bytes as u64) / MEGABYTES_PER_SECOND;
        let mut all = lock(&self.0);
        all.retain(|_, used_until| *used_until > now);
        *all.entry(token).or_insert(now) +=
            of_bytes.max(Duration::from_secs(1) / PUSHES_PER_SECOND);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_slowed_by_its_bytes_or_its_pushes_and_slows_no_other() {
        let (rates, now) = (Rates::default(), Instant::now());
        let taken = |token: i64, bytes: usize| {
            (0..)
                .take_while(|_| rates.check(token, now).is_ok())
                .inspect(|_| rates.count(token, bytes, now))
                .count()
        };
        assert_eq!([taken(1, 10_000_000), taken(2, 0)], [6, 501]);
        assert!(rates.check(1, now + Duration::from_secs(1)).is_ok());
    }
}
