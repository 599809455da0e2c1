//! Webhooks that fire triggers. Only the digest of a URL's secret is stored.

use domain::{Refusal, Result, access::Caller, digest, id::TriggerId, playbook::Trigger};
use outbound::webhook::{self, Call};
use schema::{
    documents, firings,
    triggers::{self, Cause},
};

use super::editable;
use crate::App;

/// In seconds, either way.
const SIGNATURE_WINDOW: u64 = 5 * 60;
const LONGEST_QUEUE: usize = 1000;

pub struct Secrets {
    /// The last part of the URL.
    pub token: String,
    pub signing: Option<String>,
}

/// One call, with its Standard Webhooks headers.
pub struct Delivery {
    pub id: Option<String>,
    pub timestamp: Option<i64>,
    pub signature: Option<String>,
    pub body: String,
}

/// Gives the trigger new secrets, and so ends any that it had.
pub async fn issue(app: &App, caller: &Caller, id: TriggerId, signed: bool) -> Result<Secrets> {
    let (armed, playbook) = editable(app, caller, id).await?;
    if !matches!(armed.block.trigger, Trigger::Webhook { .. }) {
        return Err(Refusal::invalid("Only a webhook trigger has a URL."));
    }
    let token = digest(rand::random::<[u8; 32]>());
    let signing = signed.then(|| webhook::secret(rand::random()));
    let sealed = signing.as_deref().map(|secret| app.vault.seal(secret)).transpose()?;
    let kept = digest(&token);
    let by = caller.id();
    let stored = app.store.write(move |tx| {
        actors::playbook::may_steer(tx, armed.seat, &[&armed.block], by)?;
        triggers::set_hook(tx, id, Some(kept), sealed)?;
        documents::get(tx, playbook.id).and_then(|entry| documents::announce(tx, &entry))
    });
    stored.await.map(|()| Secrets { token, signing })
}

/// Whether the delivery was new. Either way its firing is on disk.
pub async fn receive(app: &App, token: &str, delivery: Delivery) -> Result<bool> {
    let kept = digest(token);
    let armed = app.store.read(move |db| triggers::of_hook(db, kept)).await?;
    if let Some(sealed) = &armed.sealed_secret {
        verify(app, sealed, &delivery)?;
    }
    let received = app.store.write(move |tx| {
        let armed = triggers::get(tx, armed.id)?;
        if let Some(id) = delivery.id
            && !triggers::is_new_occasion(tx, armed.id, &digest(id))?
        {
            return Ok(false);
        }
        if firings::queue_length(tx, armed.id)? >= LONGEST_QUEUE {
            let what = "This webhook's queued runs";
            return Err(Refusal::LimitReached { what, limit: LONGEST_QUEUE }.into());
        }
        let data = format!("The webhook was called with:\n\n{}", delivery.body);
        armed.fire(tx, Cause::new(data, tx.now)).map(|()| true)
    });
    received.await
}

fn verify(app: &App, sealed: &[u8], delivery: &Delivery) -> Result<()> {
    let Delivery { id: Some(id), timestamp: Some(timestamp), signature: Some(signature), body } =
        delivery
    else {
        return Err(Refusal::Forbidden(
            "This webhook needs the headers webhook-id, webhook-timestamp and webhook-signature.",
        ));
    };
    if timestamp.abs_diff(app.store.clock.now().as_second()) > SIGNATURE_WINDOW {
        return Err(Refusal::Forbidden("webhook-timestamp is not within 5 minutes of now."));
    }
    let is_signed = app.vault.unseal(sealed).is_some_and(|secret| {
        let call =
            Call { id: id.clone(), timestamp: *timestamp, body: body.clone(), secret: &secret };
        // Digests are compared, so how long that takes says nothing of the signature.
        let expected = digest(call.signature());
        signature.split(' ').any(|given| digest(given) == expected)
    });
    is_signed.then_some(()).ok_or(Refusal::Forbidden("webhook-signature is wrong."))
}
