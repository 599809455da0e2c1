//! A Y.Doc that only ever sees checked bytes.
//!
//! An update is applied whole or not at all, and yrs is never left holding one for later, so the
//! document is always exactly the updates that were accepted. Replaying them gives it back.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{
    BranchID, Doc, OffsetKind, Options, ReadTxn, StateVector, Transact, TransactionMut, Update,
};

use crate::guard::{
    Admission, Keystroke, Lineage, Malformed, Rejected, Scan, Source, Streaks, Transcript, mend,
    scan_state_vector,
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

    /// Applies bytes that we wrote ourselves: a snapshot, a log entry, a diff or a server edit.
    pub fn restore(&mut self, update: &[u8]) -> Result<(), Rejected> {
        self.integrate(update, true, (), |_, _, _| ())
    }

    /// Applies a client's version 1 update or sync step 2.
    pub fn apply(&mut self, update: &[u8]) -> Result<Applied, Rejected> {
        self.integrate(update, false, Applied::Changed { trimmed: None, lost_text: None }, describe)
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

    /// For reading, and for local edits. Updates must come through `apply` or `restore`.
    ///
    /// # Panics
    /// After [`Rejected::Poisoned`], as do `state` and `state_vector`.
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
            let typed = Update::decode_v1(&typed).map_err(|_| self.poison())?;
            commit(self.doc.transact_mut(), typed, |_| ()).ok_or_else(|| self.poison())?;
        }
        Ok(&self.doc)
    }

    fn poison(&self) -> Rejected {
        self.poisoned.set(true);
        Rejected::Poisoned
    }

    /// `inspect` sees the transaction before its commit collects what was deleted, and whether the
    /// update's own bytes are unfit to pass on: they were mended, or repeat blocks, which go unchecked.
    /// A keystroke that joins a streak has no transaction, and gives `held`.
    fn integrate<T>(
        &mut self,
        update: &[u8],
        trusted: bool,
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
        let source = if trusted { Source::Trusted } else { Source::Client { is_gone: &is_gone } };
        let admission = self.lineage.admit(&scan, source)?;
        let (decoded, mended) =
            decode(update, &scan, &admission).inspect_err(|_| self.lineage.revoke(&admission))?;

        let unfit = mended || admission.repeats;
        let look =
            |txn: &TransactionMut<'_>| (inspect(txn, &scan, unfit), txn.delete_set().is_empty());
        let (seen, deleted_nothing) = commit(txn, decoded, look).ok_or_else(|| self.poison())?;
        if !deleted_nothing {
            self.streaks.get_mut().end_all();
        } else if let Some(first) = keystroke.filter(|it| !unfit && self.lineage.is_child(it.id)) {
            self.streaks.get_mut().begin(first);
        }
        Ok(seen)
    }

    /// Adds a keystroke to its streak, unless the guard has the least doubt about it.
    fn hold(&mut self, keystroke: Keystroke<'_>, scan: &Scan<'_>) -> bool {
        let admitted = || match self.lineage.admit(scan, Source::Client { is_gone: &|_| false }) {
            Ok(admission) if admission.repeats || !admission.misplaced.is_empty() => {
                self.lineage.revoke(&admission);
                false
            }
            admission => admission.is_ok(),
        };
        !self.poisoned.get() && self.streaks.get_mut().hold(keystroke, admitted)
    }
}

/// Applies the whole update and lets `inspect` see the result. `None` if yrs failed halfway.
fn commit<T>(
    mut txn: TransactionMut<'_>,
    update: Update,
    inspect: impl FnOnce(&TransactionMut<'_>) -> T,
) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        txn.apply_update(update).ok().filter(|()| !txn.has_missing_updates())?;
        let seen = inspect(&txn);
        txn.commit();
        Some(seen)
    }));
    let seen = outcome.ok().flatten();
    if seen.is_none() {
        // Dropping the transaction would commit it, following pointers that may now dangle.
        std::mem::forget(txn);
    }
    seen
}

/// Edits made through [`Replica::doc`] have not passed the guard, but clients build on them.
fn record_local_edits(lineage: &mut Lineage, txn: &TransactionMut<'_>) -> Result<(), Rejected> {
    let own = txn.doc().client_id();
    let recorded = lineage.clock(own);
    if txn.store().get_local_state() > recorded {
        let mut known = txn.state_vector();
        known.set_min(own, recorded);
        lineage.admit(&Scan::new(&txn.encode_diff_v1(&known))?, Source::Trusted)?;
    }
    Ok(())
}

/// Also tells whether the update had to be mended first.
fn decode(
    update: &[u8],
    scan: &Scan<'_>,
    admission: &Admission<'_>,
) -> Result<(Update, bool), Malformed> {
    if admission.misplaced.is_empty()
        && let Ok(decoded) = Update::decode_v1(update)
    {
        return Ok((decoded, false));
    }
    let decoded = Update::decode_v1(&mend(update, scan, admission)?)
        .map_err(|_| Malformed("an embed or a format is not JSON"))?;
    Ok((decoded, true))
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
