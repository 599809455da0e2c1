//! Members' webhooks, and the hosts that an admin lets them call.

pub(crate) mod delivery;

use domain::{
    Refusal, Result,
    access::Caller,
    id::{DeliveryId, WebhookId},
    limits::within,
    page::{Page, Paging},
    webhook::{self, MOST_PER_MEMBER, Webhook},
};
use outbound::hosts::{self, Allowed, Host};
use schema::{
    Db, settings,
    webhooks::{self, Saved},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::App;

const LONGEST_URL: usize = 2048;
const LONGEST_HOST_LIST: usize = 16 * 1024;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct AllowedHosts {
    /// Each is `name` or `name:port`.
    pub hosts: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct NewWebhook {
    #[serde(flatten)]
    pub webhook: Webhook,
    /// Signs its calls. Shown this once.
    pub secret: String,
}

pub async fn allowed_hosts(app: &App, _: &Caller) -> Result<AllowedHosts> {
    let hosts = app.store.read(stored_hosts).await?;
    Ok(AllowedHosts { hosts: hosts.iter().map(Host::to_string).collect() })
}

pub async fn allow_hosts(app: &App, caller: &Caller, list: AllowedHosts) -> Result<AllowedHosts> {
    caller.admin()?;
    let hosts = list.hosts.iter().map(|entry| entry.parse().map(|host: Host| host.to_string()));
    let mut hosts = hosts.collect::<Result<Vec<_>, _>>().map_err(Refusal::invalid)?;
    hosts.sort();
    hosts.dedup();
    let lines = hosts.join("\n");
    within("The list of hosts", lines.len(), LONGEST_HOST_LIST)?;
    app.store.write(move |tx| settings::set(tx, settings::ALLOWED_HOSTS, &lines)).await?;
    Ok(AllowedHosts { hosts })
}

pub async fn list(app: &App, caller: &Caller, paging: Paging) -> Result<Page<Webhook>> {
    let user = caller.id();
    let own = app.store.read(move |db| webhooks::of_member(db, user)).await?;
    paging.slice(own, |it| it.id.to_string())
}

pub async fn create(app: &App, caller: &Caller, url: &str) -> Result<NewWebhook> {
    let allowed = allow(app, url).await?;
    let (user, secret) = (caller.id(), outbound::webhook::secret(rand::random()));
    let webhook = Webhook {
        id: WebhookId::generate(),
        origin: allowed.url().origin().ascii_serialization(),
        created_at: app.store.clock.now(),
        last_call: None,
    };
    let (sealed_url, sealed_secret) = (app.vault.seal(url)?, app.vault.seal(&secret)?);
    let saved = Saved { webhook: webhook.clone(), user, sealed_url, sealed_secret };
    let added = app.store.write(move |tx| {
        let limit = MOST_PER_MEMBER;
        if webhooks::of_member(tx, user)?.len() >= limit {
            return Err(Refusal::LimitReached { what: "Your webhooks", limit }.into());
        }
        webhooks::add(tx, saved)
    });
    added.await.map(|()| NewWebhook { webhook, secret })
}

pub async fn delete(app: &App, caller: &Caller, id: WebhookId) -> Result<()> {
    own(app, caller, id).await?;
    app.store.write(move |tx| webhooks::delete(tx, id)).await
}

/// Calls the webhook now, once. Its `last_call` says how that went.
pub async fn test(app: &App, caller: &Caller, id: WebhookId) -> Result<Webhook> {
    let saved = own(app, caller, id).await?;
    delivery::call(app, &saved, DeliveryId::generate(), &webhook::test_body()).await
}

async fn own(app: &App, caller: &Caller, id: WebhookId) -> Result<Saved> {
    let saved = app.store.read(move |db| webhooks::get(db, id)).await?;
    Some(saved).filter(|it| it.user == caller.id()).ok_or(Refusal::NotFound("webhook"))
}

pub(crate) async fn allow(app: &App, url: &str) -> Result<Allowed> {
    within("The URL", url.len(), LONGEST_URL)?;
    Allowed::check(url, &app.store.read(stored_hosts).await?).map_err(|error| match error {
        hosts::Error::NotAllowed(host) => Refusal::HostNotAllowed(host.to_string()),
        other => Refusal::invalid(other),
    })
}

fn stored_hosts(db: &mut Db) -> schema::Result<Vec<Host>> {
    let lines = settings::get(db, settings::ALLOWED_HOSTS)?.unwrap_or_default();
    Ok(lines.lines().filter_map(|line| line.parse().ok()).collect())
}
