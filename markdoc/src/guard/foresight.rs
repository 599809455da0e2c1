//! What later updates do to the blocks of earlier ones, for when all of them are at hand.
//!
//! To cut a block, yrs copies it and shifts all its client's later blocks, and it shifts them again
//! to merge deleted ones. Blocks that reach it already cut, and already deleted, cost neither.

use std::collections::BTreeMap;

use foldhash::HashSet;
use yrs::{ClientID, ID};

use super::block::{Block, Content};
use super::deletions::Deletions;
use super::scan::Scan;

#[derive(Default)]
pub(crate) struct Foresight {
    pub deletions: Deletions,
    /// The clocks, in order, that some block goes directly before.
    cuts: BTreeMap<ClientID, Vec<u32>>,
    /// The nodes met so far that are deleted, or lie in one that is.
    gone: HashSet<ID>,
}

impl Foresight {
    pub fn of(scans: &[Scan<'_>]) -> Self {
        let deletions = scans.iter().flat_map(|scan| scan.deletions.ranges()).cloned().collect();
        Self { deletions, cuts: cuts(scans), gone: HashSet::default() }
    }

    /// Whether nothing will be left of a block with that parent. Parents must be asked about first.
    pub(super) fn collects(&mut self, block: &Block<'_>, parent: Option<ID>) -> bool {
        let is_collected = parent.is_some_and(|parent| self.gone.contains(&parent));
        if block.content == Content::Node && (is_collected || self.deletions.contains(block.id)) {
            self.gone.insert(block.id);
        }
        is_collected
    }

    pub(super) fn is_cut(&self, id: ID) -> bool {
        self.cuts.get(&id.client).is_some_and(|cuts| cuts.binary_search(&id.clock).is_ok())
    }

    /// The first clock after `id` at which a block goes in, or a deletion starts or ends.
    pub(super) fn next_cut(&self, id: ID) -> u32 {
        let cuts = self.cuts.get(&id.client).map_or(&[][..], Vec::as_slice);
        let cut = cuts.get(cuts.partition_point(|cut| *cut <= id.clock)).copied();
        let deletion = self.deletions.next_from(id).map(|range| match range.start {
            start if start > id.clock => start,
            _ => range.end,
        });
        cut.into_iter().chain(deletion).min().unwrap_or(u32::MAX)
    }
}

pub(super) fn cuts(scans: &[Scan<'_>]) -> BTreeMap<ClientID, Vec<u32>> {
    let mut cuts = BTreeMap::<_, Vec<_>>::new();
    for block in scans.iter().flat_map(Scan::blocks) {
        let after_left = block.origin.map(|left| ID::new(left.client, left.clock + 1));
        for id in after_left.filter(|id| *id != block.id).into_iter().chain(block.right_origin) {
            cuts.entry(id.client).or_default().push(id.clock);
        }
    }
    for clocks in cuts.values_mut() {
        clocks.sort_unstable();
        clocks.dedup();
    }
    cuts
}
