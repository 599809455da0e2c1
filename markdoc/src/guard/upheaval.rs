//! Updates that cut or delete in so many places that the document is better made afresh.
//!
//! yrs moves memory for each place, as [`Foresight`](super::Foresight) describes, and cannot be
//! stopped while it tidies after deletions. Loading takes time in proportion to the document alone.

use std::ops::Range;
use std::slice;

use yrs::{ClientID, ReadTxn, TransactionMut};

use super::deletions::Deletions;
use super::foresight::cuts;
use super::lineage::Kind;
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
    if scan.block_count() + scan.deletions.ranges().len() <= FEW_PLACES
        && scan.deletions.clocks() <= FEW_CLOCKS
        && !takes_much_along(&scan.deletions, &Deletions::default(), lineage)
    {
        return false;
    }
    let known = Deletions::of(&txn.snapshot().delete_set);
    let fresh = scan.deletions.without(&known);
    if takes_much_along(&fresh, &known, lineage) {
        return true;
    }
    let shift = |client: ClientID| {
        let ranges = known.count_of(client) + fresh.count_of(client);
        BYTES_SHIFTED_A_BLOCK * (lineage.span_count_of(client) + 2 * ranges)
    };

    let mut moved = 0_usize;
    for (client, range) in fresh.ranges() {
        let shift = shift(*client);
        for (span, _) in
            lineage.spans_in(*client, range.clone()).filter(|(_, kind)| *kind != Kind::Deleted)
        {
            let is_cut = span.start < range.start || range.end < span.end;
            moved = moved.saturating_add(shift + usize::from(is_cut) * span.len());
        }
    }
    for (client, cuts) in cuts(slice::from_ref(scan)) {
        let shift = shift(client);
        for cut in cuts {
            let span = lineage.spans_in(client, cut..cut + 1).find(|(span, _)| span.start < cut);
            let cost =
                span.map(|(span, kind)| shift + usize::from(kind == Kind::Leaf) * span.len());
            moved = moved.saturating_add(cost.unwrap_or(0));
        }
    }
    let blocks = lineage.span_count() + 2 * known.ranges().len();
    moved > blocks.saturating_mul(BYTES_A_LOADED_BLOCK).saturating_add(BYTES_ALLOWED)
}

/// Deleting a node deletes all that is in it. An editor lists that too, apart from what it has yet
/// to hear of, so a long or a deep remainder is rare enough to be assumed costly.
fn takes_much_along(listed: &Deletions, known: &Deletions, lineage: &Lineage) -> bool {
    let has_node = |deletions: &Deletions| {
        let spans = |(client, range): &(_, Range<_>)| lineage.spans_in(*client, range.clone());
        deletions.ranges().iter().flat_map(spans).any(|(_, kind)| kind == Kind::Node)
    };
    has_node(listed) && {
        let unlisted = lineage.children_of(listed).without(listed).without(known);
        unlisted.clocks() > FEW_CLOCKS || has_node(&unlisted)
    }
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
