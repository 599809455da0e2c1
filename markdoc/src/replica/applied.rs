//! What came of an update.

use yrs::{ID, TransactionMut};

use crate::guard::{Scan, Transcript};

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

/// How an update has changed a document.
pub(super) trait Change {
    fn is_empty(&self) -> bool;
    fn deleted_ranges(&self) -> usize;
    /// Whether it both added and deleted that clock.
    fn arrived_dead(&self, id: ID) -> bool;
    fn encode(&self) -> Vec<u8>;
}

impl Change for TransactionMut<'_> {
    fn is_empty(&self) -> bool {
        !self.has_changes()
    }

    fn deleted_ranges(&self) -> usize {
        self.delete_set().iter().map(|(_, ranges)| ranges.len()).sum()
    }

    fn arrived_dead(&self, id: ID) -> bool {
        self.insert_set().contains(&id) && self.delete_set().contains(&id)
    }

    fn encode(&self) -> Vec<u8> {
        self.encode_update_v1()
    }
}

pub(super) fn describe(change: &dyn Change, scan: &Scan<'_>, unfit: bool) -> Applied {
    if change.is_empty() {
        return Applied::Nothing;
    }
    // A sync step 2 lists every deletion that the document has ever had.
    let newly_deleted = change.deleted_ranges();
    let bulky = scan.deletions.ranges().len() > 2 * newly_deleted;

    let mut lost = Transcript::default();
    if newly_deleted > 0 {
        lost.add(scan, |id| change.arrived_dead(id) && !scan.deletions.contains(id));
    }
    Applied::Changed {
        trimmed: (unfit || bulky).then(|| change.encode()),
        lost_text: Some(lost.text).filter(|text| !text.is_empty()),
    }
}
