//! How long to wait before a request that failed is made again.

use std::time::Duration;

use super::client::ApiError;

const FIRST_DELAY: Duration = Duration::from_secs(3);
const LONGEST_DELAY: Duration = Duration::from_secs(30);
/// It is added to the delay that Telegram asks for, so that the retry is never early.
const MARGIN: Duration = Duration::from_millis(200);

/// The delays between the tries at one request. Each is twice as long as the last.
pub struct Backoff {
    next_delay: Duration,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { next_delay: FIRST_DELAY }
    }
}

impl Backoff {
    pub fn next_delay(&mut self) -> Duration {
        let delay = self.next_delay;
        self.next_delay = (delay * 2).min(LONGEST_DELAY);
        delay
    }

    /// The delay that Telegram has asked for, or else the next one.
    pub fn delay_after(&mut self, error: &ApiError) -> Duration {
        match error.retry_after {
            Some(delay) => delay.saturating_add(MARGIN),
            None => self.next_delay(),
        }
    }
}
