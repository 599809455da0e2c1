//! One-time links: the first admin's, invitations, and links that set a password.
//!
//! The secret is the URL's fragment, which browsers send to no server and no log.

use domain::{
    Refusal, Result, Timestamp,
    access::Caller,
    account::{Link, LinkKind},
    id::UserId,
    limits::label,
};
use jiff::SignedDuration;
use schema::{links, settings, users};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Login, needs_setup, new_secret, password, tokens::log_in};
use crate::App;

const LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
const DEFAULT_URL: &str = "http://127.0.0.1:7420";

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invitation {
    pub url: String,
    pub expires_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub struct LinkInfo {
    pub kind: LinkKind,
    /// Whose password the link sets.
    pub name: Option<String>,
}

/// Records where the server is reached, for every link made from now on.
pub async fn set_public_url(app: &App, url: String) -> Result<()> {
    app.store.write(move |tx| settings::set(tx, settings::PUBLIC_URL, &url)).await
}

/// The link that creates the first admin, unless there is one.
pub async fn for_setup(app: &App) -> Result<Option<Invitation>> {
    match needs_setup(app).await? {
        true => make(app, LinkKind::Setup, None, true).await.map(Some),
        false => Ok(None),
    }
}

pub async fn invite(app: &App, caller: &Caller, admin: bool) -> Result<Invitation> {
    caller.admin()?;
    make(app, LinkKind::Invitation, None, admin).await
}

/// For whoever runs the server, who needs no permission.
pub async fn for_password(app: &App, name: String) -> Result<Invitation> {
    let found = app.store.read(move |db| users::named(db, &name)).await?;
    let (user, _) = found.ok_or_else(|| Refusal::invalid("No member has that name."))?;
    make(app, LinkKind::Password, Some(user), false).await
}

pub async fn inspect(app: &App, secret: String) -> Result<LinkInfo> {
    let now = app.store.clock.now();
    app.store
        .read(move |db| {
            let Link { kind, user, .. } = links::find(db, &secret, now)?;
            let member = user.map(|user| users::get(db, user)).transpose()?;
            Ok(LinkInfo { kind, name: member.map(|member| member.name) })
        })
        .await
}

/// Uses the link, and signs the member in. A new password ends their other logins.
pub async fn redeem(
    app: &App,
    secret: String,
    name: Option<String>,
    password: String,
) -> Result<Login> {
    inspect(app, secret.clone()).await?;
    let hash = password::hash(password).await?;
    let redeemed = app.store.write(move |tx| {
        let link = links::take(tx, &secret)?;
        let user = match link.user {
            Some(user) => user,
            None => users::add(tx, &label("A name", &name.unwrap_or_default())?, link.admin)?,
        };
        users::set_password(tx, user, &hash)?;
        schema::tokens::end_logins(tx, user)?;
        log_in(tx, user)
    });
    let login = redeemed.await?;
    app.watchers.access_changed(login.me.id);
    Ok(login)
}

async fn make(app: &App, kind: LinkKind, user: Option<UserId>, admin: bool) -> Result<Invitation> {
    app.store
        .write(move |tx| {
            let (secret, expires_at) = (new_secret(), tx.now + LIFETIME);
            links::add(tx, &Link { kind, user, admin, expires_at }, &secret)?;
            let base = settings::get(tx, settings::PUBLIC_URL)?.unwrap_or(DEFAULT_URL.into());
            Ok(Invitation { url: format!("{base}/join#{secret}"), expires_at })
        })
        .await
}
