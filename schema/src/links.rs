//! One-time links. Only the hash of a secret is stored.

use diesel::prelude::*;
use domain::{
    Refusal, Timestamp,
    account::{Link, LinkKind},
    digest,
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
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// The link, if it still works. A setup link stops working once there is an admin.
pub fn find(db: &mut Db, secret: &str, now: Timestamp) -> Result<Link> {
    let found = links::table
        .find(digest(secret))
        .filter(links::expires_at.gt(At(now)))
        .select((links::kind, links::user_id, links::admin, links::expires_at))
        .first(db.conn)
        .optional()?;
    match found {
        Some((Str(kind), user, admin, At(expires_at)))
            if kind != LinkKind::Setup || !users::any_admin(db)? =>
        {
            Ok(Link { kind, user: some(user), admin, expires_at })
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
