//! How much one player's link may ask of the server, so that no player can stall the table.

use std::time::{Duration, Instant};

use http::StatusCode;

use crate::web::live::Refused;

/// The most bytes in the body of a player's request.
pub(super) const MOST_BODY: usize = 16 * 1024;

/// The most bytes to which a player can make a character's file grow.
pub(super) const MOST_FILE: usize = 64 * 1024;

/// How many of a link's requests may wait for its character at a time.
pub(super) const MOST_WAITING: usize = 8;

/// What is left to a link.
pub(super) struct Allowance {
    /// Requests that the character has to answer.
    requests: Bucket,
    /// Requests that are answered from what is known already.
    glances: Bucket,
    /// Seconds of computing.
    work: Bucket,
}

/// An amount that fills up again at a steady rate.
struct Bucket {
    left: f64,
    most: f64,
    per_second: f64,
    counted_at: Instant,
}

impl Allowance {
    /// The allowance of a link that has not been used.
    pub fn new(now: Instant) -> Self {
        let full = |most, per_second| Bucket { left: most, most, per_second, counted_at: now };
        Self { requests: full(100.0, 20.0), glances: full(1000.0, 300.0), work: full(5.0, 0.5) }
    }

    /// Counts a request that the character has to answer.
    pub fn request(&mut self, now: Instant) -> Result<(), Refused> {
        self.requests.take_one(now)
    }

    /// Counts any request.
    pub fn glance(&mut self, now: Instant) -> Result<(), Refused> {
        self.glances.take_one(now)
    }

    /// Refuses while the link has had more than its share of computing.
    pub fn demand_work_left(&mut self, now: Instant) -> Result<(), Refused> {
        if *self.work.at(now) > 0.0 { Ok(()) } else { Err(too_much()) }
    }

    /// Counts computing that has been done.
    pub fn worked(&mut self, time: Duration) {
        self.work.left -= time.as_secs_f64();
    }
}

impl Bucket {
    fn at(&mut self, now: Instant) -> &mut f64 {
        self.left = self.most.min(self.left + now.duration_since(self.counted_at).as_secs_f64() * self.per_second);
        self.counted_at = self.counted_at.max(now);
        &mut self.left
    }

    fn take_one(&mut self, now: Instant) -> Result<(), Refused> {
        let left = self.at(now);
        (*left >= 1.0).then(|| *left -= 1.0).ok_or_else(too_much)
    }
}

/// The refusal of a request that may be sent again in a moment.
pub(super) fn too_much() -> Refused {
    Refused::new(StatusCode::TOO_MANY_REQUESTS, "This link has asked for too much at once. Try again in a moment.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_come_back_at_their_rate_and_do_not_pile_up() {
        let start = Instant::now();
        let mut allowance = Allowance::new(start);
        let mut granted_after =
            |seconds| (0..1000).filter(|_| allowance.request(start + Duration::from_secs(seconds)).is_ok()).count();
        assert_eq!([0, 1, 3, 3600].map(&mut granted_after), [100, 20, 40, 100]);
    }

    #[test]
    fn work_past_the_share_is_paid_for_by_waiting() {
        let start = Instant::now();
        let mut allowance = Allowance::new(start);
        allowance.worked(Duration::from_secs(8));
        let is_allowed = |seconds| allowance.demand_work_left(start + Duration::from_secs(seconds)).is_ok();
        assert_eq!([0, 5, 7].map(is_allowed), [false, false, true]);
    }
}
