//! Notes which elements of a document change, so that the others need not be read again.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;
use yrs::{BranchID, TransactionMut, Uuid};

/// A document has one watch. A second one replaces the first, which then knows that it is blind.
const OBSERVER: &str = "markdoc";

#[derive(Debug, Default)]
pub struct Watch {
    /// Not the `Doc` itself, which would stay in memory after its replica had made another.
    guid: Option<Uuid>,
    changed: Arc<Mutex<HashSet<BranchID>>>,
}

impl Watch {
    /// Every element with a change in or below it since the last call, or None if that is unknown.
    pub fn take(&mut self, txn: &mut TransactionMut) -> Option<HashSet<BranchID>> {
        let guid = Some(txn.doc().guid());
        let is_watching = self.guid == guid && Arc::weak_count(&self.changed) > 0;
        if is_watching {
            let mut changed = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
            return Some(std::mem::take(&mut changed));
        }
        *self = Self { guid, changed: Arc::default() };
        let changed = Arc::downgrade(&self.changed);
        txn.observe_after_transaction(OBSERVER, move |txn| {
            if let Some(changed) = changed.upgrade() {
                let ids = txn.changed_parent_types().iter().map(|branch| branch.id());
                changed.lock().unwrap_or_else(PoisonError::into_inner).extend(ids);
            }
        });
        None
    }
}
