//! Single sign-on: the provider that an admin sets up, and members' links to it.

pub mod attempts;

use domain::{
    Refusal, Result,
    access::Caller,
    id::UserId,
    sso::{Joining, Provider},
};
use outbound::oidc::Registration;
use schema::{
    identities::{self, Saved},
    users,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::App;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewProvider {
    name: String,
    issuer: String,
    client_id: String,
    /// If absent, the saved one stays for as long as the issuer and the client id do.
    client_secret: Option<String>,
    joining: Option<Joining>,
    domains: Option<Vec<String>>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignOnSettings {
    provider: Option<Provider>,
    has_secret: bool,
    /// To register at the provider.
    redirect_uri: String,
}

/// How a member signs in.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignInMethods {
    has_password: bool,
    /// Their account at the provider.
    identity: Option<String>,
}

pub async fn provider_name(app: &App) -> Result<Option<String>> {
    Ok(app.store.read(identities::provider).await?.map(|saved| saved.provider.name))
}

/// `origin` is where people reach this server.
pub async fn settings(app: &App, caller: &Caller, origin: &str) -> Result<SignOnSettings> {
    caller.admin()?;
    let saved = app.store.read(identities::provider).await?;
    Ok(SignOnSettings {
        has_secret: saved.as_ref().is_some_and(|it| it.sealed_secret.is_some()),
        provider: saved.map(|it| it.provider),
        redirect_uri: redirect_uri(origin),
    })
}

/// Saves the provider, once it has answered as that issuer.
pub async fn set_up(
    app: &App,
    caller: &Caller,
    origin: &str,
    NewProvider { name, issuer, client_id, client_secret, joining, domains }: NewProvider,
) -> Result<SignOnSettings> {
    caller.admin()?;
    let (joining, domains) = (joining.unwrap_or_default(), domains.unwrap_or_default());
    let provider = Provider { name, issuer, client_id, joining, domains }.checked()?;
    let sealed_secret = match client_secret.as_deref().map(str::trim) {
        Some("") => None,
        Some(secret) => Some(app.vault.seal(secret)?),
        None => {
            let client = |it: &Provider| (it.issuer.clone(), it.client_id.clone());
            let before = app.store.read(identities::provider).await?;
            before
                .filter(|it| client(&it.provider) == client(&provider))
                .and_then(|it| it.sealed_secret)
        }
    };
    let saved = Saved { provider, sealed_secret };
    app.oidc_client.discover(registration(app, &saved, origin)?).await.map_err(Refusal::invalid)?;
    app.store.write(move |tx| identities::set_provider(tx, Some(&saved))).await?;
    settings(app, caller, origin).await
}

pub async fn turn_off(app: &App, caller: &Caller) -> Result<()> {
    caller.admin()?;
    let user = caller.id();
    let removed = app.store.write(move |tx| {
        keep_a_way_in(tx, user)?;
        identities::set_provider(tx, None)
    });
    removed.await
}

pub async fn methods(app: &App, caller: &Caller) -> Result<SignInMethods> {
    let user = caller.id();
    let read = app.store.read(move |db| {
        let identity = identities::linked(db)?.into_iter().find(|(id, _)| *id == user);
        let identity = identity.map(|(_, label)| label);
        Ok(SignInMethods { has_password: users::has_password(db, user)?, identity })
    });
    read.await
}

/// Ends a member's own link to the provider or, for an admin, anyone's.
pub async fn unlink(app: &App, caller: &Caller, user: UserId) -> Result<()> {
    let is_own = user == caller.id();
    if !is_own {
        caller.admin()?;
    }
    let unlinked = app.store.write(move |tx| {
        users::get(tx, user)?;
        match is_own {
            true => keep_a_way_in(tx, user)?,
            false => schema::tokens::end_logins(tx, user, None)?,
        }
        identities::unlink(tx, user)
    });
    unlinked.await
}

fn keep_a_way_in(db: &mut schema::Db, user: UserId) -> schema::Result<()> {
    let is_linked = identities::linked(db)?.iter().any(|(id, _)| *id == user);
    match is_linked && !users::has_password(db, user)? {
        true => Err(Refusal::Forbidden(
            "You have no password, so you could not sign in again. An admin can make you a link \
             that sets one.",
        )
        .into()),
        false => Ok(()),
    }
}

fn registration(app: &App, saved: &Saved, origin: &str) -> Result<Registration> {
    let lost = || Refusal::invalid("The server's key has changed. Enter the client secret again.");
    let unseal = |sealed| app.vault.unseal(sealed).ok_or_else(lost);
    Ok(Registration {
        issuer: saved.provider.issuer.clone(),
        client_id: saved.provider.client_id.clone(),
        client_secret: saved.sealed_secret.as_deref().map(unseal).transpose()?,
        redirect_uri: redirect_uri(origin),
    })
}

/// A page of the web app, which hands the provider's answer to [`attempts::finish`].
fn redirect_uri(origin: &str) -> String {
    format!("{origin}/sso/callback")
}
