//! A Y.Doc that only ever sees checked bytes.
//!
//! An update is applied whole or not at all, and yrs is never left holding one for later, so the
//! document is always exactly the updates that were accepted. Replaying them gives it back.

mod applied;
mod loading;
mod sharing;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use yrs::updates::decoder::Decode;
use yrs::updates::encoder::Encode;
use yrs::{
    BranchID, ClientID, Doc, OffsetKind, Options, ReadTxn, StateVector, Transact, TransactionMut,
    Update,
};

pub(crate) use self::applied::AS_SENT;
pub use self::applied::Applied;
use self::applied::{Change, describe};
use crate::guard::{
    Feed, Keystroke, Lineage, Malformed, Rejected, Scan, Source, Streaks, check_shreds,
    is_upheaval, patience, scan_state_vector,
};

pub struct Replica {
    doc: Doc,
    lineage: Lineage,
    /// Text that `doc` is given before anything reads or changes it.
    streaks: RefCell<Streaks>,
    poisoned: Cell<bool>,
    /// Picks the updates that are applied by loading the document again with them.
    pub(crate) reloads_for: fn(&Scan<'_>, &Lineage, &TransactionMut<'_>) -> bool,
}

impl Default for Replica {
    fn default() -> Self {
        Self::new()
    }
}

impl Replica {
    pub fn new() -> Self {
        Self::with_client(ClientID::random())
    }

    fn with_client(client_id: ClientID) -> Self {
        let options = Options {
            client_id,
            offset_kind: OffsetKind::Utf16,
            // Tidying formats would be an edit that is neither stored nor relayed.
            cleanup_formatting: false,
            ..Options::default()
        };
        let (lineage, streaks, poisoned) = Default::default();
        let doc = Doc::with_options(options);
        Self { doc, lineage, streaks, poisoned, reloads_for: is_upheaval }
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

    /// For reading, and for local edits. Updates must come through `apply` or `restore`, after
    /// which this may be another `Doc`.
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

    /// `inspect` sees how the document has changed, and whether the
    /// update's own bytes are unfit to pass on: they were mended, or repeat blocks, which go unchecked.
    /// A keystroke that joins a streak has no transaction, and gives `held`. Only a client's update
    /// has a `patience`, and one without is trusted.
    fn integrate<T>(
        &mut self,
        update: &[u8],
        patience: Option<Duration>,
        held: T,
        inspect: impl FnOnce(&dyn Change, &Scan<'_>, bool) -> T,
    ) -> Result<T, Rejected> {
        let scan = Scan::new(update)?;
        let keystroke = Keystroke::of(&scan);
        if keystroke.is_some_and(|keystroke| self.hold(keystroke, &scan)) {
            return Ok(held);
        }
        self.checked_doc()?;
        let txn = self.doc.transact_mut();
        record_local_edits(&mut self.lineage, &txn)?;
        patience.map_or(Ok(()), |_| check_shreds(&scan, &txn))?;

        let is_gone = |id| BranchID::get_nested(&txn, &id).is_none_or(|node| node.is_deleted());
        let source = patience.map_or(Source::Trusted, |_| Source::Client { is_gone: &is_gone });
        let mut feed = Feed::default();
        let admission = self.lineage.admit(&scan, source, Some(&mut feed))?;
        let unfit = feed.mended || admission.repeats;
        let slices = feed.finish(&scan.deletions);
        let first = decodable(&slices, patience.is_none())
            .inspect_err(|_| self.lineage.revoke(&admission))?;
        if (self.reloads_for)(&scan, &self.lineage, &txn) {
            drop(txn);
            return Ok(inspect(&self.reload_with(&slices, patience)?, &scan, unfit));
        }

        let slices = first.map(Some).into_iter().chain(slices.into_iter().skip(1).map(decode));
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

/// Checks that yrs can decode a client's every slice, and returns the first. The others are decoded
/// again in their turn, since a great many small ones would take much memory together.
fn decodable(slices: &[Vec<u8>], trusted: bool) -> Result<Option<Update>, Malformed> {
    let checked = |slice| decode(slice).ok_or(Malformed("an embed or a format is not JSON"));
    if !trusted {
        slices.iter().skip(1).try_for_each(|slice| checked(slice).map(drop))?;
    }
    slices.first().map(checked).transpose()
}
