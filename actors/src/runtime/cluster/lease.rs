use std::sync::Arc;

use domain::Result;
use schema::cluster::{
    NodeId,
    leases::{self, Hold},
};

use super::{Cluster, RETRY};

/// This node's sole right to an object. Dropping it gives that up, after all writes queued so far.
pub struct Lease {
    cluster: Arc<Cluster>,
    hold: Option<Hold>,
}

impl Cluster {
    /// `None` if another node has it. That one then finds the object wanted.
    pub async fn lease(self: &Arc<Self>, object: String) -> Result<Option<Lease>> {
        let hold = Hold { object, node: self.member.id, number: self.next_number().cast_signed() };
        // The lease comes first, so that it is released even if nobody waits for this write.
        let mut lease = Lease { cluster: self.clone(), hold: Some(hold.clone()) };
        if self.store.write(move |tx| leases::take(tx, &hold)).await? {
            return Ok(Some(lease));
        }
        lease.hold = None;
        Ok(None)
    }

    /// Waits for as long as another node has the object, which it keeps until it goes.
    pub async fn succeed_to(self: &Arc<Self>, object: &str) -> Lease {
        let mut departures = self.departures();
        loop {
            match self.lease(object.into()).await {
                Ok(Some(lease)) => return lease,
                Ok(None) => departures.next().await,
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    }

    /// The node that has the object, unless that is this one.
    pub(crate) async fn other_holder(&self, object: String) -> Result<Option<NodeId>> {
        let holder = self.store.read(move |db| leases::holder(db, &object)).await?;
        Ok(holder.filter(|node| *node != self.member.id))
    }
}

impl Lease {
    /// Gives the lease up, unless another node has asked for it meanwhile: then it comes back.
    pub(crate) async fn keep_if_wanted(mut self) -> Option<Self> {
        loop {
            let hold = self.hold.clone()?;
            match self.cluster.store.write(|tx| leases::keep_if_wanted(tx, hold)).await {
                Ok(true) => return Some(self),
                Ok(false) => self.hold = None,
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(hold) = self.hold.take().filter(|_| !self.cluster.is_leaving()) else { return };
        let store = self.cluster.store.clone();
        self.cluster.thread.spawn(async move {
            loop {
                let hold = hold.clone();
                match store.write(|tx| leases::release(tx, hold)).await {
                    Ok(()) => return,
                    Err(_) => tokio::time::sleep(RETRY).await,
                }
            }
        });
    }
}
