//! When each run must next be looked at. A run with nothing ahead of it has no row.

use diesel::{dsl::min, prelude::*};
use domain::{Timestamp, id::RunId, run::Progress};

use crate::{
    Chore, Db, Result, Tx,
    column::{At, Str, all},
    tables::deadlines,
    upsert,
};

const BATCH: i64 = 256;

pub fn set(tx: &mut Tx, progress: &Progress) -> Result<()> {
    let run = Str(progress.run.id);
    let Some(due) = progress.due_at() else {
        diesel::delete(deadlines::table.find(run)).execute(tx.conn)?;
        return Ok(());
    };
    upsert!(deadlines {
        run_id: run,
        due_at: At(due),
        lease_ends_at: progress.lease_ends_at.map(At)
    })
    .execute(tx.conn)?;
    tx.set_alarm(Chore::Deadlines, due);
    Ok(())
}

pub fn lease_end(db: &mut Db, run: RunId) -> Result<Option<Timestamp>> {
    let own = deadlines::table.find(Str(run)).select(deadlines::lease_ends_at);
    Ok(own.first::<Option<At>>(db.conn).optional()?.flatten().map(|at| at.0))
}

/// The external runs that have not ended.
pub fn leased(db: &mut Db) -> Result<Vec<RunId>> {
    let leased = deadlines::table.filter(deadlines::lease_ends_at.is_not_null());
    Ok(all(leased.select(deadlines::run_id).load(db.conn)?))
}

/// Some of the runs that are due, the most overdue first.
pub fn due(db: &mut Db, now: Timestamp) -> Result<Vec<RunId>> {
    let due = deadlines::table.filter(deadlines::due_at.le(At(now))).order(deadlines::due_at);
    Ok(all(due.limit(BATCH).select(deadlines::run_id).load(db.conn)?))
}

pub fn next(db: &mut Db) -> Result<Option<Timestamp>> {
    let first: Option<At> = deadlines::table.select(min(deadlines::due_at)).first(db.conn)?;
    Ok(first.map(|at| at.0))
}
