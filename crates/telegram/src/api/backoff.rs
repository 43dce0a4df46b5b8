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
    /// Returns `None` if making the same request again would not help.
    pub fn delay_after(&mut self, error: &ApiError) -> Option<Duration> {
        match (error.code, error.retry_after) {
            (Some(429), Some(delay)) => Some(delay.saturating_add(MARGIN)),
            (Some(400..=404 | 413), _) => None,
            _ => {
                let delay = self.next_delay;
                self.next_delay = (delay * 2).min(LONGEST_DELAY);
                Some(delay)
            }
        }
    }
}
