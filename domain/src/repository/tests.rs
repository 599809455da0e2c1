use std::collections::BTreeMap;

use jiff::SignedDuration;
use proptest::prelude::*;

use super::sync::{Listed, Request, SyncProgress};
use crate::Timestamp;

const PAGE: usize = 3;

/// A list that is paged by offset, and the copy that a sync keeps of it.
#[derive(Default)]
struct World {
    now: Timestamp,
    /// By number, when it was updated and how often.
    listed: BTreeMap<u8, (Timestamp, u32)>,
    /// By number, that count and when it was seen.
    stored: BTreeMap<u8, (u32, Timestamp)>,
    progress: SyncProgress,
}

impl World {
    fn request(&mut self) {
        let mut items = Vec::from_iter(self.listed.iter());
        items.sort_by_key(|(_, (time, _))| std::cmp::Reverse(*time));
        let (from, known) = match self.progress.request(self.now) {
            Request::First { etag } => (0, etag),
            Request::Next(offset) => (offset.parse().unwrap(), None),
        };
        let page: Vec<_> = items.iter().skip(from).take(PAGE).collect();
        let etag = Some(format!("{page:?}"));
        let answer = (known != etag.as_deref()).then(|| {
            self.stored.extend(page.iter().map(|(number, it)| (**number, (it.1, self.now))));
            let next = (from + PAGE < items.len()).then(|| (from + PAGE).to_string());
            Listed { etag, times: page.iter().map(|(_, it)| it.0).collect(), next }
        });
        let before = self.progress.advance(answer, self.now, usize::MAX).forget_before;
        self.stored.retain(|_, (_, seen)| Some(*seen) >= before);
    }

    fn finish_pass(&mut self) {
        self.request();
        while self.progress.is_mid_pass() {
            self.request();
        }
    }

    fn is_current(&self) -> bool {
        let stored = self.stored.iter().map(|(number, it)| (number, it.0));
        stored.eq(self.listed.iter().map(|(number, it)| (number, it.1)))
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn records_catch_up_whatever_changes_between_pages(
        steps in prop::collection::vec((0..8u8, 0..12u8), 0..80),
        deletes: bool,
    ) {
        let mut world = World::default();
        for (step, number) in steps {
            world.now += SignedDuration::from_secs(1);
            match step {
                0..3 => world.request(),
                3 => _ = world.progress.fail("Down".into(), world.now),
                4 if deletes => _ = world.listed.remove(&number),
                _ => _ = world.listed.insert(number, (world.now, world.now.as_second() as u32)),
            }
        }
        for _ in 0..3 {
            world.finish_pass();
            world.now += SignedDuration::from_hours(if deletes { 24 } else { 0 });
        }
        prop_assert!(world.is_current());
    }
}

#[test]
fn the_pause_after_failures_doubles_from_a_minute_to_an_hour() {
    let (mut progress, now) = (SyncProgress::default(), Timestamp::UNIX_EPOCH);
    let pauses = [(); 8].map(|()| progress.fail("Down".into(), now).as_second() / 60);
    assert_eq!(pauses, [1, 2, 4, 8, 16, 32, 60, 60]);
}
