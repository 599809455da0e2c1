//! One-time links. Only the hash of a secret is stored.

use diesel::prelude::*;
use domain::{
    Refusal, Timestamp,
    account::{Link, LinkKind, PendingInvitation},
    digest,
    id::UserId,
};

use crate::{
    Db, Result, Tx,
    column::{At, Str, some},
    tables::links,
    users,
};

pub fn add(tx: &mut Tx, link: &Link, secret: &str) -> Result<()> {
    diesel::delete(links::table.filter(links::expires_at.lt(At(tx.now)))).execute(tx.conn)?;
    diesel::insert_into(links::table)
        .values((
            links::secret_hash.eq(digest(secret)),
            links::kind.eq(Str(link.kind)),
            links::user_id.eq(link.user.map(Str)),
            links::admin.eq(link.admin),
            links::expires_at.eq(At(link.expires_at)),
            links::created_by.eq(link.created_by.map(Str)),
            links::note.eq(&link.note),
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// The link, if it still works. A setup link stops working once there is an admin.
pub fn find(db: &mut Db, secret: &str, now: Timestamp) -> Result<Link> {
    let found = links::table
        .find(digest(secret))
        .filter(links::expires_at.gt(At(now)))
        .select((
            links::kind,
            links::user_id,
            links::admin,
            links::expires_at,
            links::created_by,
            links::note,
        ))
        .first(db.conn)
        .optional()?;
    match found {
        Some((Str(kind), user, admin, At(expires_at), by, note))
            if kind != LinkKind::Setup || !users::any_admin(db)? =>
        {
            Ok(Link { kind, user: some(user), admin, expires_at, created_by: some(by), note })
        }
        _ => Err(Refusal::NotFound("link").into()),
    }
}

/// Uses the link up.
pub fn take(tx: &mut Tx, secret: &str) -> Result<Link> {
    let now = tx.now;
    let link = find(tx, secret, now)?;
    diesel::delete(links::table.find(digest(secret))).execute(tx.conn)?;
    Ok(link)
}

/// Each is known by the hash of its secret, which gives nothing away.
pub fn invitations(db: &mut Db, now: Timestamp) -> Result<Vec<PendingInvitation>> {
    let rows = links::table
        .filter(links::kind.eq(Str(LinkKind::Invitation)))
        .filter(links::expires_at.gt(At(now)))
        .select((
            links::secret_hash,
            links::admin,
            links::note,
            links::created_by,
            links::expires_at,
        ))
        .load(db.conn)?;
    let pending = |(id, admin, note, by, At(expires_at))| PendingInvitation {
        id,
        admin,
        note,
        created_by: some(by),
        expires_at,
    };
    Ok(rows.into_iter().map(pending).collect())
}

pub fn revoke_invitation(tx: &mut Tx, id: &str) -> Result<()> {
    let now = tx.now;
    if !invitations(tx, now)?.iter().any(|it| it.id == id) {
        return Err(Refusal::NotFound("invitation").into());
    }
    diesel::delete(links::table.find(id)).execute(tx.conn)?;
    Ok(())
}

/// Revokes the links that set this member's password.
pub fn revoke_for(tx: &mut Tx, user: UserId) -> Result<()> {
    diesel::delete(links::table.filter(links::user_id.eq(Str(user)))).execute(tx.conn)?;
    Ok(())
}

pub fn revoke_made_by(tx: &mut Tx, user: UserId) -> Result<()> {
    diesel::delete(links::table.filter(links::created_by.eq(Str(user)))).execute(tx.conn)?;
    Ok(())
}
