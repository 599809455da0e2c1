//! API tokens, and the logins and runs' tokens that are stored like them.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    account::{Token, TokenKind},
    id::{RunId, TokenId, UserId},
    limits::label,
    page::{Page, Paging},
};
use jiff::SignedDuration;
use schema::{
    Tx,
    tokens::{self, Credential},
    users,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Login, new_secret};
use crate::{
    App,
    runs::{self, RunRef},
};

/// Of a run's token too.
pub const LOGIN_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Serialize, ToSchema)]
pub struct NewToken {
    pub id: TokenId,
    pub name: String,
    /// Shown this once.
    pub token: String,
}

pub async fn create(app: &App, caller: &Caller, name: &str) -> Result<NewToken> {
    let (user, name) = (caller.id(), label("A token's name", name)?);
    app.store.write(move |tx| issue(tx, user, TokenKind::Api, None, name)).await
}

/// A token that acts as the caller, in this run and nowhere else.
pub async fn for_run(app: &App, caller: &Caller, at: RunRef) -> Result<NewToken> {
    let (user, run) = (caller.id(), runs::get(app, caller, at, Permission::Write).await?);
    app.store.write(move |tx| issue(tx, user, TokenKind::Run, Some(run.id), run.title)).await
}

pub async fn list(app: &App, caller: &Caller, paging: Paging) -> Result<Page<Token>> {
    let (user, now) = (caller.id(), app.store.clock.now());
    let all = app.store.read(move |db| tokens::of_member(db, user, now)).await?;
    paging.slice(all, |it| it.id.to_string())
}

pub async fn revoke(app: &App, caller: &Caller, id: TokenId) -> Result<()> {
    let user = caller.id();
    app.store.write(move |tx| tokens::revoke(tx, user, id)).await
}

pub(super) fn issue(
    tx: &mut Tx,
    user: UserId,
    kind: TokenKind,
    run: Option<RunId>,
    name: String,
) -> schema::Result<NewToken> {
    if !users::is_active(tx, user)? {
        return Err(Refusal::Deactivated.into());
    }
    let (id, token) = (TokenId::generate(), format!("crw_{}", new_secret()));
    let expires_at = (kind != TokenKind::Api).then(|| tx.now + LOGIN_LIFETIME);
    tokens::add(tx, Credential { id, user, kind, run, expires_at }, &name, &token)?;
    Ok(NewToken { id, name, token })
}

pub(super) fn log_in(tx: &mut Tx, user: UserId) -> schema::Result<Login> {
    let secret = issue(tx, user, TokenKind::Login, None, String::new())?.token;
    Ok(Login { me: users::get(tx, user)?, secret })
}
