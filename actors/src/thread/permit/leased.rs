//! The permit among several nodes. A node that finds the lease taken marks it as wanted, in the
//! database, so its holder looks for work once more and no message needs to arrive.

use std::{sync::Arc, time::Duration};

use actix::{Context, Handler, Message};
use domain::Result;

use super::{Permit, ThreadActor};
use crate::runtime::{
    Handle,
    cluster::{Cluster, Lease},
};

const STORAGE_RETRY: Duration = Duration::from_secs(1);

pub(super) struct Turf {
    cluster: Arc<Cluster>,
    object: String,
    lease: Option<Lease>,
}

pub(super) async fn permit(thread: Handle<ThreadActor>, _held: Arc<()>) -> Result<Option<Permit>> {
    let mut permit = Permit { turf: thread.ask(WhichTurf).await?, thread, _held };
    while !permit.take_lease().await? {
        if !permit.is_wanted_here().await {
            return Ok(None);
        }
    }
    Ok(Some(permit))
}

impl Permit {
    async fn take_lease(&mut self) -> Result<bool> {
        let Some(turf) = &mut self.turf else { return Ok(true) };
        turf.lease = turf.cluster.lease(turf.object.clone()).await?;
        Ok(turf.lease.is_some())
    }

    pub(super) async fn release_with_lease(mut self) -> Option<Self> {
        let turf = self.turf.as_mut()?;
        turf.lease = turf.lease.take()?.keep_if_wanted().await;
        let mut is_leased = turf.lease.is_some();
        while !is_leased && self.is_wanted_here().await {
            is_leased = loop {
                match self.take_lease().await {
                    Ok(taken) => break taken,
                    Err(_) => tokio::time::sleep(STORAGE_RETRY).await,
                }
            };
        }
        is_leased.then_some(self)
    }
}

#[derive(Message)]
#[rtype("Result<Option<Turf>>")]
struct WhichTurf;

impl Handler<WhichTurf> for ThreadActor {
    type Result = Result<Option<Turf>>;

    fn handle(&mut self, _: WhichTurf, _: &mut Context<Self>) -> Self::Result {
        let object = format!("thread:{}", self.view.thread.id);
        Ok(self.elsewhere.cluster.clone().map(|cluster| Turf { cluster, object, lease: None }))
    }
}
