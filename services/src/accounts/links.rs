//! One-time links: the first admin's, invitations, and links that set a password.
//!
//! The secret is the URL's fragment, which browsers send to no server and no log.

use domain::{
    Refusal, Result, Timestamp,
    access::Caller,
    account::{Link, LinkKind, PendingInvitation},
    id::UserId,
    limits::label,
    page::{Page, Paging},
};
use jiff::SignedDuration;
use schema::{links, membership, settings, users};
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
        true => {
            make(app, Link { admin: true, ..draft(app, LinkKind::Setup, None) }).await.map(Some)
        }
        false => Ok(None),
    }
}

pub async fn invite(
    app: &App,
    caller: &Caller,
    admin: bool,
    note: Option<String>,
) -> Result<Invitation> {
    caller.admin()?;
    let note =
        note.filter(|it| !it.trim().is_empty()).map(|it| label("A note", &it)).transpose()?;
    make(app, Link { admin, note, ..draft(app, LinkKind::Invitation, Some(caller)) }).await
}

pub async fn invitations(
    app: &App,
    caller: &Caller,
    paging: Paging,
) -> Result<Page<PendingInvitation>> {
    caller.admin()?;
    let now = app.store.clock.now();
    let all = app.store.read(move |db| links::invitations(db, now)).await?;
    paging.slice(all, |it| format!("{} {}", it.expires_at.as_millisecond(), it.id))
}

pub async fn revoke_invitation(app: &App, caller: &Caller, id: String) -> Result<()> {
    caller.admin()?;
    app.store.write(move |tx| links::revoke_invitation(tx, &id)).await
}

pub async fn reset_password(app: &App, caller: &Caller, user: UserId) -> Result<Invitation> {
    caller.admin()?;
    make(app, Link { user: Some(user), ..draft(app, LinkKind::Password, Some(caller)) }).await
}

/// For whoever runs the server, who needs no permission.
pub async fn for_password(app: &App, name: String) -> Result<Invitation> {
    let found = app.store.read(move |db| users::named(db, &name)).await?;
    let (user, _) = found.ok_or_else(|| Refusal::invalid("No member has that name."))?;
    make(app, Link { user: Some(user), ..draft(app, LinkKind::Password, None) }).await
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
            None => {
                membership::add_user(tx, &label("A name", &name.unwrap_or_default())?, link.admin)?
            }
        };
        users::set_password(tx, user, &hash)?;
        schema::tokens::end_logins(tx, user, None)?;
        log_in(tx, user)
    });
    redeemed.await
}

fn draft(app: &App, kind: LinkKind, by: Option<&Caller>) -> Link {
    let (expires_at, created_by) = (app.store.clock.now() + LIFETIME, by.map(Caller::id));
    Link { kind, user: None, admin: false, expires_at, created_by, note: None }
}

async fn make(app: &App, link: Link) -> Result<Invitation> {
    app.store
        .write(move |tx| {
            // Asked again here, or a link made just as its admin was removed would outlast them.
            if let Some(admin) = link.created_by {
                users::caller(tx, admin)?.admin()?;
            }
            if let Some(user) = link.user {
                users::member(tx, user)?.active.then_some(()).ok_or(Refusal::Deactivated)?;
                links::revoke_for(tx, user)?;
            }
            let (secret, expires_at) = (new_secret(), link.expires_at);
            links::add(tx, &link, &secret)?;
            let base = settings::get(tx, settings::PUBLIC_URL)?.unwrap_or(DEFAULT_URL.into());
            Ok(Invitation { url: format!("{base}/join#{secret}"), expires_at })
        })
        .await
}
