//! The single sign-on provider, and who members are there.

use diesel::prelude::*;
use domain::{
    id::UserId,
    sso::{Person, Provider},
};
use serde::{Deserialize, Serialize};

use crate::{
    Db, Result, Tx,
    column::{Json, Str, some},
    tables::{identities, settings},
};

const PROVIDER: &str = "sso_provider";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub provider: Provider,
    pub sealed_secret: Option<Vec<u8>>,
}

pub fn provider(db: &mut Db) -> Result<Option<Saved>> {
    let saved = settings::table.find(PROVIDER).select(settings::value).first(db.conn);
    Ok(saved.optional()?.map(|Json(saved)| saved))
}

/// Identities outlast their provider, so that setting it up again locks nobody out.
pub fn set_provider(tx: &mut Tx, saved: Option<&Saved>) -> Result<()> {
    diesel::delete(settings::table.find(PROVIDER)).execute(tx.conn)?;
    if let Some(saved) = saved {
        let row = (settings::name.eq(PROVIDER), settings::value.eq(Json(saved)));
        diesel::insert_into(settings::table).values(row).execute(tx.conn)?;
    }
    Ok(())
}

pub fn member(db: &mut Db, person: &Person) -> Result<Option<UserId>> {
    let identity = identities::table.find((&person.issuer, &person.subject));
    Ok(some(identity.select(identities::user_id).first(db.conn).optional()?))
}

/// The members who are linked to the present provider, with what it calls each.
pub fn linked(db: &mut Db) -> Result<Vec<(UserId, String)>> {
    let Some(Saved { provider, .. }) = provider(db)? else { return Ok(Vec::new()) };
    let theirs = identities::table.filter(identities::issuer.eq(provider.issuer));
    let rows = theirs.select((identities::user_id, identities::label)).load(db.conn)?;
    Ok(rows.into_iter().map(|(Str(user), label)| (user, label)).collect())
}

/// Replaces any identity that the member had.
pub fn link(tx: &mut Tx, user: UserId, person: &Person) -> Result<()> {
    unlink(tx, user)?;
    diesel::insert_into(identities::table)
        .values((
            identities::issuer.eq(&person.issuer),
            identities::subject.eq(&person.subject),
            identities::user_id.eq(Str(user)),
            identities::label.eq(person.label()),
        ))
        .execute(tx.conn)?;
    Ok(())
}

pub fn unlink(tx: &mut Tx, user: UserId) -> Result<()> {
    diesel::delete(identities::table.filter(identities::user_id.eq(Str(user)))).execute(tx.conn)?;
    Ok(())
}
