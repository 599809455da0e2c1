//! One trip to the provider and back.
//!
//! The browser carries the attempt, sealed, in a cookie. So any node can finish it, only the
//! browser that began it can, and strangers who begin one cost no storage.

use domain::{
    Refusal, Result, Timestamp,
    access::Caller,
    account::LinkKind,
    id::UserId,
    sso::{Person, Provider, return_path},
};
use jiff::SignedDuration;
use outbound::oidc::{self, Challenge, Claims};
use schema::{Tx, identities, links, membership, users};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registration;
use crate::{
    App,
    accounts::{Login, tokens::log_in},
};

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(15);

const UNKNOWN: Refusal = Refusal::Forbidden(
    "This sign-in was begun in another browser, at another address, or too long ago. Try again.",
);

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewAttempt {
    /// The path to come back to. One that leaves this site becomes `/`.
    return_to: Option<String>,
    /// The secret of an invitation to join with.
    invitation: Option<String>,
    /// Links the account at the provider to the caller, who needs a login and not a token.
    link: Option<bool>,
}

pub struct Begun {
    pub url: String,
    pub state: String,
    pub sealed: String,
}

pub struct Finished {
    /// A member who only linked their account keeps the login that they have.
    pub login: Option<Login>,
    pub return_to: String,
}

#[derive(Serialize, Deserialize)]
struct Attempt {
    issuer: String,
    challenge: Challenge,
    purpose: Purpose,
    return_to: String,
    expires_at: Timestamp,
}

#[derive(Serialize, Deserialize)]
enum Purpose {
    SignIn { invitation: Option<String> },
    Link(UserId),
}

pub async fn begin(
    app: &App,
    caller: Option<&Caller>,
    origin: &str,
    NewAttempt { return_to, invitation, link }: NewAttempt,
) -> Result<Begun> {
    let now = app.store.clock.now();
    if let Some(secret) = invitation.clone()
        && app.store.read(move |db| links::find(db, &secret, now)).await?.kind
            != LinkKind::Invitation
    {
        return Err(Refusal::invalid("Only an invitation can be used with single sign-on."));
    }
    let purpose = match link {
        Some(true) => Purpose::Link(caller.ok_or(Refusal::Unauthenticated)?.link_identity()?),
        _ => Purpose::SignIn { invitation },
    };
    let (provider, client) = discover(app, origin).await?;
    let (url, challenge) = client.begin();
    let state = challenge.state.clone();
    let attempt = Attempt {
        issuer: provider.issuer,
        challenge,
        purpose,
        return_to: return_path(&return_to.unwrap_or_default()).into(),
        expires_at: now + LIFETIME,
    };
    let sealed = app.vault.seal(&serde_json::to_string(&attempt).map_err(Refusal::invalid)?)?;
    Ok(Begun { url, state, sealed: hex::encode(sealed) })
}

/// `state` and `code` are the provider's answer, and `sealed` is what the browser kept.
pub async fn finish(
    app: &App,
    caller: Option<&Caller>,
    origin: &str,
    sealed: Option<String>,
    state: &str,
    code: String,
) -> Result<Finished> {
    let Attempt { issuer, challenge, purpose, return_to, .. } = sealed
        .and_then(|it| app.vault.unseal(&hex::decode(it).ok()?))
        .and_then(|json| serde_json::from_str::<Attempt>(&json).ok())
        .filter(|it| it.challenge.state == state && app.store.clock.now() < it.expires_at)
        .ok_or(UNKNOWN)?;
    let (provider, client) = discover(app, origin).await?;
    let is_someone_elses =
        matches!(purpose, Purpose::Link(by) if caller.map(Caller::link_identity) != Some(Ok(by)));
    if provider.issuer != issuer || is_someone_elses {
        return Err(UNKNOWN);
    }
    let Claims { subject, name, email, email_verified } =
        client.finish(code, challenge).await.map_err(failed)?;
    let person = Person { issuer, subject, name, email, email_verified };

    let login = app.store.write(move |tx| match (purpose, identities::member(tx, &person)?) {
        (Purpose::Link(user), Some(other)) if other != user => Err(Refusal::Forbidden(
            "That account is linked to another member. They, or an admin, can unlink it.",
        )
        .into()),
        (Purpose::Link(user), _) => identities::link(tx, user, &person).map(|()| None),
        (Purpose::SignIn { .. }, Some(user)) => log_in(tx, user).map(Some),
        (Purpose::SignIn { invitation }, None) => {
            let user = join(tx, &provider, &person, invitation)?;
            log_in(tx, user).map(Some)
        }
    });
    Ok(Finished { login: login.await?, return_to })
}

fn join(
    tx: &mut Tx,
    provider: &Provider,
    person: &Person,
    invitation: Option<String>,
) -> schema::Result<UserId> {
    let admin = match invitation {
        Some(secret) => links::take(tx, &secret)?.admin,
        None => provider.admit(person).map(|()| false)?,
    };
    let mut taken = 0;
    while users::named(tx, &person.member_name(taken))?.is_some() {
        taken += 1;
    }
    let user = membership::add_user(tx, &person.member_name(taken), admin)?;
    identities::link(tx, user, person).map(|()| user)
}

async fn discover<'a>(app: &'a App, origin: &str) -> Result<(Provider, oidc::Provider<'a>)> {
    let saved = app.store.read(identities::provider).await?;
    let saved = saved.ok_or(Refusal::NotFound("single sign-on provider"))?;
    let client = app.oidc_client.discover(registration(app, &saved, origin)?).await;
    Ok((saved.provider, client.map_err(failed)?))
}

fn failed(cause: oidc::Error) -> Refusal {
    Refusal::ProviderFailed(cause.to_string())
}
