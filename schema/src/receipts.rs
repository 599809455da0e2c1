//! The first result of each request that must take effect once.

use diesel::prelude::*;
use domain::{Refusal, Timestamp, id::UserId, once::Once, run::Run};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Db, Result, Tx,
    column::{At, Json, Str},
    tables::receipts,
};

/// Makes `change`, unless this request has been made before: then returns that result.
pub fn once<T: Serialize + DeserializeOwned>(
    tx: &mut Tx,
    request: &Once,
    change: impl FnOnce(&mut Tx) -> Result<T>,
) -> Result<T> {
    if let Some(first) = find(tx, request)? {
        return Ok(first);
    }
    let result = change(tx)?;
    keep(tx, request, &result)?;
    Ok(result)
}

pub fn find<T: DeserializeOwned>(db: &mut Db, request: &Once) -> Result<Option<T>> {
    let first: Option<(String, Json<serde_json::Value>)> = receipts::table
        .find((Str(request.user), &request.key))
        .select((receipts::fingerprint, receipts::result))
        .first(db.conn)
        .optional()?;
    let Some((fingerprint, Json(result))) = first else { return Ok(None) };
    let same = serde_json::from_value(result).ok().filter(|_| fingerprint == request.fingerprint);
    Ok(Some(same.ok_or(Refusal::IdempotencyConflict)?))
}

/// The result of the member's request with this key, whatever its body was, if it is a `T`.
pub fn result<T: DeserializeOwned>(db: &mut Db, user: UserId, key: &str) -> Result<Option<T>> {
    let kept = receipts::table.find((Str(user), key)).select(receipts::result);
    let kept: Option<String> = kept.first(db.conn).optional()?;
    Ok(kept.and_then(|json| serde_json::from_str(&json).ok()))
}

pub fn keep(tx: &mut Tx, request: &Once, result: &impl Serialize) -> Result<()> {
    let inserted = diesel::insert_into(receipts::table)
        .values((
            receipts::user_id.eq(Str(request.user)),
            receipts::key.eq(&request.key),
            receipts::fingerprint.eq(&request.fingerprint),
            receipts::result.eq(Json(serde_json::json!(result))),
            receipts::created_at.eq(At(tx.now)),
        ))
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    if inserted == 0 { Err(Refusal::IdempotencyConflict.into()) } else { Ok(()) }
}

/// Puts the run as it is now into its member's receipts that hold it.
pub(crate) fn update_run(tx: &mut Tx, run: &Run) -> Result<()> {
    let own = receipts::table.filter(receipts::user_id.eq(Str(run.created_by)));
    let naming: Vec<(String, String)> = own
        .filter(receipts::result.like(format!("%{}%", run.id)))
        .select((receipts::key, receipts::result))
        .load(tx.conn)?;
    for (key, result) in naming {
        if serde_json::from_str::<Run>(&result).is_ok_and(|held| held.id == run.id) {
            diesel::update(own.filter(receipts::key.eq(key)))
                .set(receipts::result.eq(Json(run)))
                .execute(tx.conn)?;
        }
    }
    Ok(())
}

pub fn forget_before(tx: &mut Tx, time: Timestamp) -> Result<()> {
    diesel::delete(receipts::table.filter(receipts::created_at.lt(At(time)))).execute(tx.conn)?;
    Ok(())
}
