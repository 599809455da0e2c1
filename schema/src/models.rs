use diesel::prelude::*;
use domain::{Refusal, id::ModelId, model::ModelApi};

use crate::{Db, Result, Tx, column::Str, tables::models};

#[derive(Clone)]
pub struct Saved {
    pub id: ModelId,
    pub name: String,
    pub api: ModelApi,
    pub url: String,
    pub sealed_key: Option<Vec<u8>>,
}

pub fn add(tx: &mut Tx, model: &Saved) -> Result<()> {
    diesel::insert_into(models::table)
        .values((
            models::id.eq(Str(model.id)),
            models::name.eq(&model.name),
            models::api.eq(Str(model.api)),
            models::url.eq(&model.url),
            models::sealed_key.eq(&model.sealed_key),
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// Oldest first.
pub fn list(db: &mut Db) -> Result<Vec<Saved>> {
    let rows = models::table.order(models::id).load(db.conn)?;
    let saved =
        |(Str(id), name, Str(api), url, sealed_key)| Saved { id, name, api, url, sealed_key };
    Ok(rows.into_iter().map(saved).collect())
}

pub fn remove(tx: &mut Tx, id: ModelId) -> Result<()> {
    match diesel::delete(models::table.find(Str(id))).execute(tx.conn)? {
        0 => Err(Refusal::NotFound("saved model").into()),
        _ => Ok(()),
    }
}
