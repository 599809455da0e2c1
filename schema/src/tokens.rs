//! Logins, API tokens and runs' tokens. Only the hash of a secret is stored.

use diesel::prelude::*;
use domain::{
    Refusal, Timestamp,
    account::{Token, TokenKind},
    digest,
    id::{RunId, TokenId, UserId},
};

use crate::{
    Db, Result, Tx,
    column::{At, Str, some},
    tables::tokens,
};

#[derive(Clone, Copy, Debug)]
pub struct Credential {
    pub id: TokenId,
    pub user: UserId,
    pub kind: TokenKind,
    pub run: Option<RunId>,
    pub expires_at: Option<Timestamp>,
}

pub fn add(tx: &mut Tx, credential: Credential, name: &str, secret: &str) -> Result<()> {
    diesel::insert_into(tokens::table)
        .values((
            tokens::id.eq(Str(credential.id)),
            tokens::secret_hash.eq(digest(secret)),
            tokens::user_id.eq(Str(credential.user)),
            tokens::kind.eq(Str(credential.kind)),
            tokens::run_id.eq(credential.run.map(Str)),
            tokens::name.eq(name),
            tokens::created_at.eq(At(tx.now)),
            tokens::expires_at.eq(credential.expires_at.map(At)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

#[diesel::dsl::auto_type(no_type_alias)]
fn unexpired(now: At) -> _ {
    tokens::expires_at.is_null().or(tokens::expires_at.gt(now))
}

pub fn find(db: &mut Db, secret: &str, now: Timestamp) -> Result<Credential> {
    let (Str(id), Str(user), Str(kind), run, expires_at): (_, _, _, _, Option<At>) = tokens::table
        .filter(tokens::secret_hash.eq(digest(secret)))
        .filter(unexpired(At(now)))
        .select((tokens::id, tokens::user_id, tokens::kind, tokens::run_id, tokens::expires_at))
        .first(db.conn)
        .optional()?
        .ok_or(Refusal::Unauthenticated)?;
    Ok(Credential { id, user, kind, run: some(run), expires_at: expires_at.map(|at| at.0) })
}

/// All that still work, except logins.
pub fn of_member(db: &mut Db, user: UserId, now: Timestamp) -> Result<Vec<Token>> {
    let rows = tokens::table
        .filter(tokens::user_id.eq(Str(user)))
        .filter(tokens::kind.ne(Str(TokenKind::Login)))
        .filter(unexpired(At(now)))
        .order(tokens::id)
        .select((tokens::id, tokens::name, tokens::run_id, tokens::created_at))
        .load(db.conn)?;
    Ok(rows
        .into_iter()
        .map(|(Str(id), name, run, At(created_at))| Token {
            id,
            name,
            run_id: some(run),
            created_at,
        })
        .collect())
}

pub fn revoke(tx: &mut Tx, user: UserId, id: TokenId) -> Result<()> {
    tx.access_changed(user);
    let token = tokens::table.find(Str(id)).filter(tokens::user_id.eq(Str(user)));
    match diesel::delete(token).execute(tx.conn)? {
        0 => Err(Refusal::NotFound("token").into()),
        _ => Ok(()),
    }
}

pub fn end_logins(tx: &mut Tx, user: UserId, except: Option<TokenId>) -> Result<()> {
    tx.access_changed(user);
    let own = tokens::table.filter(tokens::user_id.eq(Str(user)));
    let logins = own.filter(tokens::kind.eq(Str(TokenKind::Login)));
    let kept = except.map(|id| id.to_string()).unwrap_or_default();
    diesel::delete(logins.filter(tokens::id.ne(kept))).execute(tx.conn)?;
    Ok(())
}

pub fn end_all(tx: &mut Tx, user: UserId) -> Result<()> {
    tx.access_changed(user);
    diesel::delete(tokens::table.filter(tokens::user_id.eq(Str(user)))).execute(tx.conn)?;
    Ok(())
}

pub fn forget_expired(tx: &mut Tx) -> Result<()> {
    diesel::delete(tokens::table.filter(tokens::expires_at.lt(At(tx.now)))).execute(tx.conn)?;
    Ok(())
}
