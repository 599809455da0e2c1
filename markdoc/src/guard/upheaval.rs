//! Updates that cut or delete in so many places that the document is better made afresh.
//!
//! yrs moves memory for each place, as [`Foresight`](super::Foresight) describes, and cannot be
//! stopped while it tidies after deletions. Loading takes time in proportion to the document alone.

use std::slice;

use yrs::{ClientID, ReadTxn, TransactionMut};

use super::deletions::Deletions;
use super::foresight::cuts;
use super::scan::Scan;
use super::{Lineage, Rejected};

/// An update with no more blocks and ranges, and no more deleted clocks, is not looked into.
const FEW_PLACES: usize = 32;
const FEW_CLOCKS: usize = 1024;
/// Half of an entry in a client's array, since on average half of the entries lie after a place.
const BYTES_SHIFTED_A_BLOCK: usize = 8;
/// Moving this many bytes takes longer than loading a block.
const BYTES_A_LOADED_BLOCK: usize = 64 << 10;
/// Moving this many takes a few milliseconds.
const BYTES_ALLOWED: usize = 64 << 20;
/// Twice as many as fit in a state of the default limit's weight.
const MOST_DELETED_RANGES: usize = 1 << 21;

/// `lineage` has admitted the update, and the document has yet to get it.
pub(crate) fn is_upheaval(scan: &Scan<'_>, lineage: &Lineage, txn: &TransactionMut<'_>) -> bool {
    let ranges = scan.deletions.ranges();
    let clocks: usize = ranges.iter().map(|(_, range)| range.len()).sum();
    if scan.block_count() + ranges.len() <= FEW_PLACES && clocks <= FEW_CLOCKS {
        return false;
    }
    let known = Deletions::of(&txn.snapshot().delete_set);
    let fresh = scan.deletions.without(&known);
    let shift = |client: ClientID| {
        let ranges = known.count_of(client) + fresh.count_of(client);
        BYTES_SHIFTED_A_BLOCK * (lineage.span_count_of(client) + 2 * ranges)
    };

    let mut moved = 0_usize;
    for (client, range) in fresh.ranges() {
        let shift = shift(*client);
        for (span, _) in lineage.spans_in(*client, range.clone()).filter(|(_, is_live)| *is_live) {
            let is_cut = span.start < range.start || range.end < span.end;
            moved = moved.saturating_add(shift + usize::from(is_cut) * span.len());
        }
    }
    for (client, cuts) in cuts(slice::from_ref(scan)) {
        let shift = shift(client);
        for cut in cuts {
            let span = lineage.spans_in(client, cut..cut + 1).find(|(span, _)| span.start < cut);
            let cost = span.map(|(span, is_live)| shift + usize::from(is_live) * span.len());
            moved = moved.saturating_add(cost.unwrap_or(0));
        }
    }
    let blocks = lineage.span_count() + 2 * known.ranges().len();
    moved > blocks.saturating_mul(BYTES_A_LOADED_BLOCK).saturating_add(BYTES_ALLOWED)
}

/// An update that only deletes is let past the limit on a state's weight, so that a full document
/// can shrink. But each range that it adds makes two more blocks.
pub(crate) fn check_shreds(scan: &Scan<'_>, txn: &TransactionMut<'_>) -> Result<(), Rejected> {
    if !scan.sections.is_empty() || scan.deletions.ranges().len() <= FEW_PLACES {
        return Ok(());
    }
    let known = Deletions::of(&txn.snapshot().delete_set);
    let all: Deletions = known.ranges().iter().chain(scan.deletions.ranges()).cloned().collect();
    let most = MOST_DELETED_RANGES.max(known.ranges().len());
    if all.ranges().len() > most { Err(Rejected::TooShredded) } else { Ok(()) }
}
