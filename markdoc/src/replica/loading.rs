//! Makes a replica's document afresh, in time proportional to the updates that it is made of.

use std::iter;
use std::time::Duration;

use yrs::{ID, ReadTxn, StateVector, Transact};

use super::applied::Change;
use super::{Replica, commit, decode};
use crate::guard::{self, Deletions, Feed, Foresight, Rejected, Scan, Source};

impl Replica {
    /// The document that a snapshot and its log make. This is quicker than restoring each in turn.
    pub fn load<'a>(updates: impl IntoIterator<Item = &'a [u8]>) -> Result<Self, Rejected> {
        let mut replica = Self::new();
        replica.fill(updates, None)?;
        Ok(replica)
    }

    /// Gives an empty replica all its updates. Any refusal is fatal.
    pub(super) fn fill<'a>(
        &mut self,
        updates: impl IntoIterator<Item = &'a [u8]>,
        patience: Option<Duration>,
    ) -> Result<(), Rejected> {
        self.poisoned.set(true);
        let scans = updates.into_iter().map(Scan::new).collect::<Result<Vec<_>, _>>()?;
        let mut feed = Feed::with(Foresight::of(&scans));
        for scan in scans {
            self.lineage.admit(&scan, Source::Trusted, Some(&mut feed))?;
        }
        let slices = feed.finish_foreseen().into_iter().map(decode);
        commit(self.doc.transact_mut(), slices, patience, |_| ())?;
        self.poisoned.set(false);
        Ok(())
    }

    /// Applies the slices of an admitted update by loading the document again with them.
    pub(super) fn reload_with(
        &mut self,
        slices: &[Vec<u8>],
        patience: Option<Duration>,
    ) -> Result<Reload<'_>, Rejected> {
        let (state, before) = (self.state(), self.doc.transact().snapshot());
        let patience = patience.map(|for_update| for_update + guard::patience(&state));
        // A state says less than the log does of what was deleted, and the log must still load.
        let (lineage, reloads_for) = (std::mem::take(&mut self.lineage), self.reloads_for);
        *self = Self { reloads_for, ..Self::with_client(self.doc.client_id()) };
        self.fill(iter::once(&state).chain(slices).map(Vec::as_slice), patience)
            .map_err(|cause| if cause.is_fatal() { cause } else { Rejected::Poisoned })?;
        self.lineage = lineage;
        let after = self.doc.transact().snapshot();
        Ok(Reload {
            replica: self,
            has_grown: after.state_map != before.state_map,
            deleted: Deletions::of(&after.delete_set).without(&Deletions::of(&before.delete_set)),
            before: before.state_map,
        })
    }
}

pub(super) struct Reload<'a> {
    replica: &'a Replica,
    before: StateVector,
    has_grown: bool,
    deleted: Deletions,
}

impl Change for Reload<'_> {
    fn is_empty(&self) -> bool {
        !self.has_grown && self.deleted.ranges().is_empty()
    }

    fn deleted_ranges(&self) -> usize {
        self.deleted.ranges().len()
    }

    fn arrived_dead(&self, id: ID) -> bool {
        id.clock >= self.before.get(&id.client) && self.deleted.contains(id)
    }

    fn encode(&self) -> Vec<u8> {
        self.replica.doc.transact().encode_diff_v1(&self.before)
    }
}
