//! The one clock. Transactions, credentials and timers all take their time from it.
//!
//! Work for later is a row with a due time. A transaction that writes one also sets its chore's
//! alarm, so the task that does the chore sleeps until it is needed, and never polls.

use std::{future::pending, sync::Arc};

use domain::Timestamp;
use jiff::SignedDuration;
use tokio::sync::watch;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Chore {
    Calendars,
    Deadlines,
    Deliveries,
    Repositories,
    Schedules,
    Firings,
    Indexing,
}

#[derive(Clone, Default)]
pub struct Clock(Arc<Works>);

#[derive(Default)]
struct Works {
    /// Always zero in a release build.
    ahead: watch::Sender<SignedDuration>,
    /// By chore.
    alarms: [watch::Sender<Option<Timestamp>>; 7],
}

impl Clock {
    /// In whole milliseconds, as times are stored.
    pub fn now(&self) -> Timestamp {
        let now = Timestamp::now() + *self.0.ahead.borrow();
        Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
    }

    #[cfg(debug_assertions)]
    pub fn advance(&self, by: SignedDuration) {
        self.0.ahead.send_modify(|ahead| *ahead += by);
    }

    /// Resolves at `time`, and never if there is none.
    pub async fn until(&self, time: Option<Timestamp>) {
        let Some(time) = time else { return pending().await };
        let mut moved = self.0.ahead.subscribe();
        while let left = time.duration_since(self.now())
            && left.is_positive()
        {
            // Boxed, so that the many who wait for no time at all hold no room for a timer.
            let _ = Box::pin(tokio::time::timeout(left.unsigned_abs(), moved.changed())).await;
        }
    }

    /// Makes the chore's alarm ring at `time`, unless it is set for sooner.
    pub fn set_alarm(&self, chore: Chore, time: Timestamp) {
        self.0.alarms[chore as usize].send_if_modified(|set| {
            let sooner = set.is_none_or(|set| time < set);
            *set = if sooner { Some(time) } else { *set };
            sooner
        });
    }

    /// Resolves when the chore's alarm rings, and clears it. Rows read after this miss nothing.
    pub async fn alarm(&self, chore: Chore) {
        let alarm = &self.0.alarms[chore as usize];
        let mut set = alarm.subscribe();
        loop {
            let time = *set.borrow_and_update();
            tokio::select! {
                () = self.until(time) => break,
                _ = set.changed() => {}
            }
        }
        alarm.send_replace(None);
    }
}
