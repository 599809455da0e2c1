//! How one of a repository's lists is kept up with, a request at a time.
//!
//! A *pass* reads the list, most recently updated first, until it reaches what the last pass saw.
//! Its first URL never changes, so a list in which nothing happened costs one conditional request.
//! An item that is updated during a pass jumps to the front, where the next pass finds it.
//!
//! No list tells of a deletion. So once a day a pass goes to the end, and a record is dropped when
//! two such passes have missed it. One is not enough, since items move while pages are turned.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Timestamp;

const INTERVAL: SignedDuration = SignedDuration::from_mins(5);
const FULL_INTERVAL: SignedDuration = SignedDuration::from_hours(24);
const SHORTEST_PAUSE: SignedDuration = SignedDuration::from_mins(1);
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    /// When the records were last known to be current.
    pub synced_at: Option<Timestamp>,
    /// Why the last request failed.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SyncProgress {
    pub status: SyncStatus,
    failures: u32,
    /// The front of the list, as the last finished pass found it.
    front: Front,
    /// When the last finished pass that went to the end began.
    last_full: Option<Timestamp>,
    pass: Option<Pass>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Front {
    etag: Option<String>,
    newest: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Pass {
    began: Timestamp,
    front: Front,
    items: usize,
    next: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    First { etag: Option<&'a str> },
    Next(&'a str),
}

pub struct Listed {
    pub etag: Option<String>,
    /// When each item was updated, including those that are not kept.
    pub times: Vec<Timestamp>,
    pub next: Option<String>,
}

pub struct Advance {
    pub due: Timestamp,
    /// Records that have not been seen since are gone.
    pub forget_before: Option<Timestamp>,
    /// The pass ended at its limit, so what it missed may only be old.
    pub is_cut_short: bool,
}

impl SyncProgress {
    pub fn request(&self, now: Timestamp) -> Request<'_> {
        match self.pass.as_ref().and_then(|pass| pass.next.as_deref()) {
            Some(url) => Request::Next(url),
            None => Request::First { etag: self.front.etag.as_deref().filter(|_| !self.full(now)) },
        }
    }

    pub fn is_mid_pass(&self) -> bool {
        self.pass.is_some()
    }

    /// Takes in the answer to a request that was made at `asked`. `None` says that nothing changed.
    /// A pass ends after `most` items.
    pub fn advance(&mut self, answer: Option<Listed>, asked: Timestamp, most: usize) -> Advance {
        (self.failures, self.status.problem) = (0, None);
        let (mut forget_before, mut is_cut_short) = (None, false);
        if let Some(Listed { etag, times, next }) = answer {
            let front = Front { etag, newest: times.iter().copied().max() };
            let pass =
                self.pass.take().unwrap_or(Pass { began: asked, front, items: 0, next: None });
            let (full, items) = (self.full(pass.began), pass.items + times.len());
            // Times are whole seconds, so an item as old as the newest known may still be new.
            let caught_up = !full && times.iter().any(|time| Some(*time) < self.front.newest);
            let goes_on = next.is_some() && !caught_up && !times.is_empty();
            if goes_on && items < most {
                self.pass = Some(Pass { items, next, ..pass });
                // Behind every other list that is due.
                return Advance {
                    due: asked + SignedDuration::from_millis(1),
                    forget_before,
                    is_cut_short,
                };
            }
            if full {
                forget_before = self.last_full.replace(pass.began);
            }
            (self.front, is_cut_short) = (pass.front, goes_on);
        }
        self.status.synced_at = Some(asked);
        Advance { due: asked + INTERVAL, forget_before, is_cut_short }
    }

    /// Says when to try again. A pass is resumed, unless its link to the next page may be at fault.
    pub fn fail(&mut self, problem: String, now: Timestamp) -> Timestamp {
        let pause = (SHORTEST_PAUSE * (1 << self.failures.min(6))).min(LONGEST_BACKOFF);
        (self.failures, self.status.problem) = (self.failures + 1, Some(problem));
        self.pass.take_if(|_| pause == LONGEST_BACKOFF);
        now + pause
    }

    fn full(&self, began: Timestamp) -> bool {
        self.last_full.is_none_or(|last| began >= last + FULL_INTERVAL)
    }
}

/// When to ask again, after a host has said to wait until `time`. Its clock may be wrong.
pub fn end_of_pause(time: Timestamp, now: Timestamp) -> Timestamp {
    time.clamp(now + SHORTEST_PAUSE, now + FULL_INTERVAL)
}
