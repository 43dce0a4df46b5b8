//! How far the far side's clock is ahead of this one.

use std::time::Duration;

use tooltrail_runtime::clock::Millis;

/// A smaller difference may be only the time that a message took, and nobody would see it.
const SMALLEST_DIFFERENCE: Millis = 2000;
/// A reading that took longer says too little about when it was made.
const LONGEST_ROUND_TRIP: Duration = Duration::from_secs(2);
/// A century. It keeps sums of times from overflowing.
const LARGEST_OFFSET: Millis = 100 * 365 * 24 * 60 * 60 * 1000;

/// It changes only when a clock is set, so the times that are shown stay still.
#[derive(Clone, Copy, Default)]
pub struct ClockOffset(Millis);

impl ClockOffset {
    /// `far_now` was read at some moment during `round_trip`, which ended at `near_now`.
    pub fn update(&mut self, far_now: Millis, near_now: Millis, round_trip: Duration) {
        if round_trip > LONGEST_ROUND_TRIP {
            return;
        }
        let near_then = near_now - round_trip.as_millis() as Millis / 2;
        let measured = far_now.saturating_sub(near_then).clamp(-LARGEST_OFFSET, LARGEST_OFFSET);
        if (measured - self.0).abs() >= SMALLEST_DIFFERENCE {
            self.0 = if measured.abs() < SMALLEST_DIFFERENCE { 0 } else { measured };
        }
    }

    pub fn millis(self) -> Millis {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_clock_that_is_set_and_not_the_delays_of_messages() {
        let mut offset = ClockOffset::default();
        let quick = Duration::from_millis(100);
        offset.update(1_000_900, 1_000_000, quick);
        assert_eq!(offset.millis(), 0);
        offset.update(1_599_950, 1_000_000, quick);
        assert_eq!(offset.millis(), 600_000);
        offset.update(1_600_700, 1_000_000, quick);
        offset.update(1_500_000, 1_000_000, Duration::from_secs(100));
        assert_eq!(offset.millis(), 600_000);
        offset.update(1_000_000, 1_000_000, quick);
        assert_eq!(offset.millis(), 0);
    }
}
