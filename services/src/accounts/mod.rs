//! Members, and how they prove who they are.

pub mod links;
pub mod members;
mod password;
pub mod sso;
pub mod tokens;
mod watch;

use domain::{
    Refusal, Result,
    access::Caller,
    account::{Me, Member, TokenKind},
    id::UserId,
    limits::label,
    page::{Page, Paging},
    path::fold,
};
use schema::{Tx, membership, users};
use tokens::NewToken;
pub use watch::Watch;

use crate::App;

/// A signed-in member, with the secret that their cookie should carry.
pub struct Login {
    pub me: Me,
    pub secret: String,
}

/// Who holds this login or token.
pub async fn authenticate(app: &App, secret: &str) -> Result<Caller> {
    let (secret, now) = (secret.to_owned(), app.store.clock.now());
    app.store
        .read(move |db| {
            let credential = schema::tokens::find(db, &secret, now)?;
            let mut caller = users::caller(db, credential.user)?;
            caller.only_run = credential.run;
            caller.login = (credential.kind == TokenKind::Login).then_some(credential.id);
            Ok(caller)
        })
        .await
}

pub async fn sign_in(app: &App, name: String, password: String) -> Result<Login> {
    let proof = Proof::of(app, name, password).await?.ok_or(Refusal::WrongPassword)?;
    app.store.write(move |tx| proof.member(tx).and_then(|user| tokens::log_in(tx, user))).await
}

/// Ends the member's other logins, and any link that would set another password.
pub async fn change_password(
    app: &App,
    caller: &Caller,
    current: String,
    new: String,
) -> Result<()> {
    let wrong = Refusal::Forbidden(
        "The current password is wrong. An admin can make you a link that sets a new one.",
    );
    let proof = Proof::of(app, caller.me.name.clone(), current).await?.ok_or(wrong)?;
    let (hash, login) = (password::hash(new).await?, caller.login);
    let changed = app.store.write(move |tx| {
        let user = proof.member(tx)?;
        users::set_password(tx, user, &hash)?;
        schema::links::revoke_for(tx, user)?;
        schema::tokens::end_logins(tx, user, login)
    });
    changed.await
}

/// That someone knew a member's password. Checking takes a while, in which it may have changed.
struct Proof {
    name: String,
    hash: Option<String>,
}

impl Proof {
    async fn of(app: &App, name: String, password: String) -> Result<Option<Self>> {
        let wanted = name.clone();
        let found = app.store.read(move |db| users::named(db, &wanted)).await?;
        let hash = found.and_then(|(_, hash)| hash);
        Ok(password::verify(password, hash.clone()).await?.then_some(Self { name, hash }))
    }

    fn member(&self, tx: &mut Tx) -> schema::Result<UserId> {
        let unchanged = users::named(tx, &self.name)?.filter(|(_, hash)| *hash == self.hash);
        Ok(unchanged.ok_or(Refusal::WrongPassword)?.0)
    }
}

pub async fn sign_out(app: &App, secret: String) -> Result<()> {
    let ended = app.store.write(move |tx| {
        let now = tx.now;
        let login = schema::tokens::find(tx, &secret, now)?;
        if login.kind == TokenKind::Login {
            schema::tokens::revoke(tx, login.user, login.id)?;
        }
        Ok(())
    });
    ended.await
}

/// Adds a member with an API token. For whoever runs the server, who needs no permission.
pub async fn add(app: &App, name: &str, admin: bool) -> Result<(Me, NewToken)> {
    let name = label("A name", name)?;
    app.store
        .write(move |tx| {
            let id = membership::add_user(tx, &name, admin)?;
            Ok((
                users::get(tx, id)?,
                tokens::issue(tx, id, TokenKind::Api, None, "First token".into())?,
            ))
        })
        .await
}

pub async fn list(app: &App, _: &Caller, paging: Paging) -> Result<Page<Member>> {
    paging.slice(app.store.read(users::list).await?, |member| fold(&member.name))
}

pub async fn needs_setup(app: &App) -> Result<bool> {
    Ok(!app.store.read(users::any_admin).await?)
}

fn new_secret() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}
