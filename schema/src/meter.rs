//! How the writer is doing, for metrics and for readiness. It is touched once a commit.

use std::time::{Duration, Instant};

use prometheus_client::metrics::{
    counter::Counter,
    gauge::Gauge,
    histogram::{Histogram, exponential_buckets},
};
use tokio::sync::watch;

use crate::Result;

#[derive(Clone)]
pub struct Meter {
    pub commit_seconds: Histogram,
    pub failures: Counter,
    /// Changes that are queued or being committed.
    pub queued: Gauge,
    times: watch::Sender<Times>,
}

#[derive(Default)]
struct Times {
    committing_since: Option<Instant>,
    last_failure: Option<Instant>,
}

impl Meter {
    pub(crate) fn new() -> Self {
        Self {
            commit_seconds: Histogram::new(exponential_buckets(0.000_25, 2.0, 16)),
            failures: Counter::default(),
            queued: Gauge::default(),
            times: watch::Sender::default(),
        }
    }

    pub(crate) fn measure<T>(
        &self,
        changes: usize,
        commit: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let start = Instant::now();
        self.times.send_modify(|times| times.committing_since = Some(start));
        let outcome = commit();
        self.times.send_modify(|times| {
            times.committing_since = None;
            times.last_failure = outcome.is_err().then(Instant::now).or(times.last_failure);
        });
        self.commit_seconds.observe(start.elapsed().as_secs_f64());
        self.failures.inc_by(outcome.is_err().into());
        self.queued.dec_by(changes as i64);
        outcome
    }

    /// How long the commit in progress has taken so far.
    pub fn stalled_for(&self) -> Duration {
        self.times.borrow().committing_since.map_or(Duration::ZERO, |start| start.elapsed())
    }

    pub fn failed_within(&self, period: Duration) -> bool {
        self.times.borrow().last_failure.is_some_and(|time| time.elapsed() < period)
    }
}
