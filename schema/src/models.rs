use diesel::prelude::*;
use domain::{Refusal, id::ModelId, model::ModelApi};

use crate::{
    Db, Result, Tx,
    column::Str,
    tables::{model_aliases, models},
    upsert,
};

#[derive(Clone)]
pub struct Saved {
    pub id: ModelId,
    pub name: String,
    pub api: ModelApi,
    pub url: String,
    pub sealed_key: Option<Vec<u8>>,
    pub context_tokens: Option<u32>,
}

pub fn add(tx: &mut Tx, model: &Saved) -> Result<()> {
    diesel::insert_into(models::table)
        .values((
            models::id.eq(Str(model.id)),
            models::name.eq(&model.name),
            models::api.eq(Str(model.api)),
            models::url.eq(&model.url),
            models::sealed_key.eq(&model.sealed_key),
            models::context_tokens.eq(model.context_tokens.map(i64::from)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// Oldest first.
pub fn list(db: &mut Db) -> Result<Vec<Saved>> {
    let rows = models::table.order(models::id).load(db.conn)?;
    let saved =
        |(Str(id), name, Str(api), url, sealed_key, window): (_, _, _, _, _, Option<i64>)| Saved {
            id,
            name,
            api,
            url,
            sealed_key,
            context_tokens: window.and_then(|it| it.try_into().ok()),
        };
    Ok(rows.into_iter().map(saved).collect())
}

pub fn remove(tx: &mut Tx, id: ModelId) -> Result<()> {
    diesel::delete(model_aliases::table.filter(model_aliases::model_id.eq(Str(id))))
        .execute(tx.conn)?;
    match diesel::delete(models::table.find(Str(id))).execute(tx.conn)? {
        0 => Err(Refusal::NotFound("saved model").into()),
        _ => Ok(()),
    }
}

pub fn aliases(db: &mut Db) -> Result<Vec<(String, ModelId)>> {
    let rows = model_aliases::table.order(model_aliases::alias).load(db.conn)?;
    Ok(rows.into_iter().map(|(alias, Str(model))| (alias, model)).collect())
}

pub fn set_alias(tx: &mut Tx, alias: &str, model: ModelId) -> Result<()> {
    upsert!(model_aliases { alias: alias, model_id: Str(model) }).execute(tx.conn)?;
    Ok(())
}

pub fn remove_alias(tx: &mut Tx, alias: &str) -> Result<()> {
    match diesel::delete(model_aliases::table.find(alias)).execute(tx.conn)? {
        0 => Err(Refusal::NotFound("alias").into()),
        _ => Ok(()),
    }
}
