//! A Y.Doc that only ever sees checked bytes.
//!
//! An update is applied whole or not at all, and yrs is never left holding one for later, so the
//! document is always exactly the updates that were accepted. Replaying them gives it back.

use std::cell::{Cell, RefCell};
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{
    BranchID, Doc, OffsetKind, Options, ReadTxn, StateVector, Transact, TransactionMut, Update,
};

use crate::guard::{
    Feed, Keystroke, Lineage, Malformed, Rejected, Scan, Source, Streaks, Transcript, patience,
    scan_state_vector, share_out,
};

pub struct Replica {
    doc: Doc,
    lineage: Lineage,
    /// Text that `doc` is given before anything reads or changes it.
    streaks: RefCell<Streaks>,
    poisoned: Cell<bool>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Applied {
    Nothing,
    Changed {
        /// What to store and relay in place of the client's bytes, when those repeat what was
        /// already here or had to be mended.
        trimmed: Option<Vec<u8>>,
        /// Text that the update put into a node that someone else had deleted.
        lost_text: Option<String>,
    },
}

pub(crate) const AS_SENT: Applied = Applied::Changed { trimmed: None, lost_text: None };

impl Default for Replica {
    fn default() -> Self {
        Self::new()
    }
}

impl Replica {
    pub fn new() -> Self {
        let options = Options {
            offset_kind: OffsetKind::Utf16,
            // Tidying formats would be an edit that is neither stored nor relayed.
            cleanup_formatting: false,
            ..Options::default()
        };
        let (lineage, streaks, poisoned) = Default::default();
        Self { doc: Doc::with_options(options), lineage, streaks, poisoned }
    }

    /// The document that a snapshot and its log make. This is quicker than restoring each in turn,
    /// since small updates share a transaction, with runs of typing joined and deletions last.
    pub fn load<'a>(updates: impl IntoIterator<Item = &'a [u8]>) -> Result<Self, Rejected> {
        // A large update may have been cheap only because what it went into was already deleted.
        const LARGE: usize = 1024;
        let (mut replica, mut updates) = (Self::new(), updates.into_iter().peekable());
        while let Some(first) = updates.next() {
            let small = iter::from_fn(|| updates.next_if(|update| update.len() < LARGE));
            let (mut feed, mut deleted) = (Feed::default(), Vec::new());
            for update in iter::once(first).chain(small) {
                let scan = Scan::new(update)?;
                replica.lineage.admit(&scan, Source::Trusted, Some(&mut feed))?;
                deleted.extend_from_slice(scan.deletions.ranges());
            }
            let slices = feed.finish(&deleted.into_iter().collect());
            commit(replica.doc.transact_mut(), slices.into_iter().map(decode), None, |_| ())?;
        }
        Ok(replica)
    }

    /// Applies bytes that we wrote ourselves: a snapshot, a log entry, a diff or a server edit.
    pub fn restore(&mut self, update: &[u8]) -> Result<(), Rejected> {
        self.integrate(update, None, (), |_, _, _| ())
    }

    /// Like [`Self::restore`], and tells what came of it. What one replica has accepted, another must
    /// not refuse because it happens to be slower.
    pub fn replay(&mut self, update: &[u8]) -> Result<Applied, Rejected> {
        self.integrate(update, None, AS_SENT, describe)
    }

    /// Applies a client's version 1 update or sync step 2.
    pub fn apply(&mut self, update: &[u8]) -> Result<Applied, Rejected> {
        self.apply_within(update, patience(update))
    }

    pub(crate) fn apply_within(
        &mut self,
        update: &[u8],
        time: Duration,
    ) -> Result<Applied, Rejected> {
        self.integrate(update, Some(time), AS_SENT, describe)
    }

    /// Whether applying the update would leave the document as it is.
    pub fn adds_nothing(&self, update: &[u8]) -> Result<bool, Rejected> {
        let txn = self.checked_doc()?.transact();
        let scan = Scan::new(update)?;
        Ok(scan.is_within(&txn.state_vector())
            && (scan.deletions.ranges().is_empty()
                || scan.deletions.is_within(&txn.snapshot().delete_set)))
    }

    pub fn state_vector(&self) -> Vec<u8> {
        self.doc().transact().state_vector().encode_v1()
    }

    /// What a client with that state vector lacks.
    pub fn diff(&self, state_vector: &[u8]) -> Result<Vec<u8>, Rejected> {
        scan_state_vector(state_vector)?;
        let theirs = StateVector::decode_v1(state_vector)
            .map_err(|_| Malformed("the state vector cannot be decoded"))?;
        Ok(self.checked_doc()?.transact().encode_diff_v1(&theirs))
    }

    /// The whole document, as one update.
    pub fn state(&self) -> Vec<u8> {
        self.doc().transact().encode_diff_v1(&StateVector::default())
    }

    /// The state to store for a document that was made here and that nobody else has. It has other
    /// ids than the replica, under which a large document is cheaper to edit.
    pub fn into_seed(self) -> Vec<u8> {
        let state = self.state();
        share_out(&state).unwrap_or(state)
    }

    /// For reading, and for local edits. Updates must come through `apply` or `restore`.
    ///
    /// # Panics
    /// After a refusal that [is fatal](Rejected::is_fatal), as do `state` and `state_vector`.
    pub fn doc(&self) -> &Doc {
        assert!(self.checked_doc().is_ok(), "a poisoned replica was read");
        self.streaks.borrow_mut().end_all();
        &self.doc
    }

    fn checked_doc(&self) -> Result<&Doc, Rejected> {
        if self.poisoned.get() {
            return Err(Rejected::Poisoned);
        }
        for typed in self.streaks.borrow_mut().release() {
            commit(self.doc.transact_mut(), [decode(typed)], None, |_| ())
                .inspect_err(|_| self.poisoned.set(true))?;
        }
        Ok(&self.doc)
    }

    /// `inspect` sees the transaction before its commit collects what was deleted, and whether the
    /// update's own bytes are unfit to pass on: they were mended, or repeat blocks, which go unchecked.
    /// A keystroke that joins a streak has no transaction, and gives `held`. Only a client's update
    /// has a `patience`, and one without is trusted.
    fn integrate<T>(
        &mut self,
        update: &[u8],
        patience: Option<Duration>,
        held: T,
        inspect: impl FnOnce(&TransactionMut<'_>, &Scan<'_>, bool) -> T,
    ) -> Result<T, Rejected> {
        let scan = Scan::new(update)?;
        let keystroke = Keystroke::of(&scan);
        if keystroke.is_some_and(|keystroke| self.hold(keystroke, &scan)) {
            return Ok(held);
        }
        self.checked_doc()?;
        let txn = self.doc.transact_mut();
        record_local_edits(&mut self.lineage, &txn)?;

        let is_gone = |id| BranchID::get_nested(&txn, &id).is_none_or(|node| node.is_deleted());
        let source = patience.map_or(Source::Trusted, |_| Source::Client { is_gone: &is_gone });
        let mut feed = Feed::default();
        let admission = self.lineage.admit(&scan, source, Some(&mut feed))?;
        let unfit = feed.mended || admission.repeats;
        let slices = decodable(feed.finish(&scan.deletions), patience.is_none())
            .inspect_err(|_| self.lineage.revoke(&admission))?;

        let look =
            |txn: &TransactionMut<'_>| (inspect(txn, &scan, unfit), txn.delete_set().is_empty());
        let (seen, deleted_nothing) =
            commit(txn, slices, patience, look).inspect_err(|_| self.poisoned.set(true))?;
        if !deleted_nothing {
            self.streaks.get_mut().end_all();
        } else if let Some(first) = keystroke.filter(|it| !unfit && self.lineage.is_child(it.id)) {
            self.streaks.get_mut().begin(first);
        }
        Ok(seen)
    }

    /// Adds a keystroke to its streak, unless the guard has the least doubt about it.
    fn hold(&mut self, keystroke: Keystroke<'_>, scan: &Scan<'_>) -> bool {
        let admitted =
            || match self.lineage.admit(scan, Source::Client { is_gone: &|_| false }, None) {
                Ok(admission) if admission.repeats || admission.misplaces => {
                    self.lineage.revoke(&admission);
                    false
                }
                admission => admission.is_ok(),
            };
        !self.poisoned.get() && self.streaks.get_mut().hold(keystroke, admitted)
    }
}

/// Applies all the slices and lets `inspect` see the result. Any refusal is fatal.
fn commit<T>(
    mut txn: TransactionMut<'_>,
    slices: impl IntoIterator<Item = Option<Update>>,
    patience: Option<Duration>,
    inspect: impl FnOnce(&TransactionMut<'_>) -> T,
) -> Result<T, Rejected> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let deadline = patience.map(|patience| Instant::now() + patience);
        let mut slices = slices.into_iter().peekable();
        while let Some(slice) = slices.next() {
            txn.apply_update(slice?).ok().filter(|()| !txn.has_missing_updates())?;
            if slices.peek().is_some() && deadline.is_some_and(|end| Instant::now() >= end) {
                txn.commit();
                return Some(Err(Rejected::TooSlow));
            }
        }
        let seen = inspect(&txn);
        txn.commit();
        Some(Ok(seen))
    }));
    outcome.ok().flatten().unwrap_or_else(|| {
        // Dropping the transaction would commit it, following pointers that may now dangle.
        std::mem::forget(txn);
        Err(Rejected::Poisoned)
    })
}

/// Edits made through [`Replica::doc`] have not passed the guard, but clients build on them.
fn record_local_edits(lineage: &mut Lineage, txn: &TransactionMut<'_>) -> Result<(), Rejected> {
    let own = txn.doc().client_id();
    let recorded = lineage.clock(own);
    if txn.store().get_local_state() > recorded {
        let mut known = txn.state_vector();
        known.set_min(own, recorded);
        lineage.admit(&Scan::new(&txn.encode_diff_v1(&known))?, Source::Trusted, None)?;
    }
    Ok(())
}

fn decode(slice: impl AsRef<[u8]>) -> Option<Update> {
    Update::decode_v1(slice.as_ref()).ok()
}

/// Checks that yrs can decode a client's every slice before it is given the first. The others are
/// decoded again in their turn, since a great many small ones would take much memory together.
fn decodable(
    slices: Vec<Vec<u8>>,
    trusted: bool,
) -> Result<impl Iterator<Item = Option<Update>>, Malformed> {
    let mut rest = slices.into_iter();
    let first = rest.next().map(decode);
    if matches!(first, Some(None))
        || !trusted && rest.as_slice().iter().any(|it| decode(it).is_none())
    {
        return Err(Malformed("an embed or a format is not JSON"));
    }
    Ok(first.into_iter().chain(rest.map(decode)))
}

fn describe(txn: &TransactionMut<'_>, scan: &Scan<'_>, unfit: bool) -> Applied {
    if !txn.has_changes() {
        return Applied::Nothing;
    }
    let deleted = txn.delete_set();

    // A sync step 2 lists every deletion that the document has ever had.
    let newly_deleted: usize = deleted.iter().map(|(_, ranges)| ranges.len()).sum();
    let bulky = scan.deletions.ranges().len() > 2 * newly_deleted;

    let mut lost = Transcript::default();
    if !deleted.is_empty() {
        let arrived_dead = |id| txn.insert_set().contains(&id) && deleted.contains(&id);
        lost.add(scan, |id| arrived_dead(id) && !scan.deletions.contains(id));
    }
    Applied::Changed {
        trimmed: (unfit || bulky).then(|| txn.encode_update_v1()),
        lost_text: Some(lost.text).filter(|text| !text.is_empty()),
    }
}
