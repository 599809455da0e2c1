//! An epoch is a stretch of history with no restore in it. A restored database knows nothing of
//! what happened after its backup, so a new epoch gives up whatever may have happened since.

use std::collections::BTreeSet;

use diesel::prelude::*;
use domain::{
    id::RunId,
    playbook::FiringState,
    run::{Executor, RunState},
};

use crate::{
    Db, Result, Tx, backup,
    column::{Str, all},
    settings,
    tables::{firings, links, runs, tokens},
    threads, triggers, turns,
};

const EPOCH: &str = "epoch";
const NEVER_RESTORED: &str = "0";

pub fn current(db: &mut Db) -> Result<String> {
    Ok(settings::get(db, EPOCH)?.unwrap_or(NEVER_RESTORED.into()))
}

/// The runs with work in hand. A chat that only waits for its next message has none.
pub fn unfinished_runs(db: &mut Db) -> Result<BTreeSet<RunId>> {
    let elsewhere = runs::executor.eq(Str(Executor::External));
    let going = runs::state
        .eq_any([RunState::Active, RunState::Blocked].map(Str))
        .or(runs::state.eq(Str(RunState::Idle)).and(elsewhere));
    let going: Vec<RunId> = all(runs::table.filter(going).select(runs::id).load(db.conn)?);
    let mut unfinished = BTreeSet::from_iter(going);
    for thread in turns::threads_with_open_turns(db)? {
        unfinished.extend(threads::get(db, thread)?.run_id);
    }
    Ok(unfinished)
}

/// Call it after ending the unfinished runs, since a fired run that ends queues its successor.
pub fn begin(tx: &mut Tx, epoch: &str) -> Result<()> {
    diesel::delete(tokens::table).execute(tx.conn)?;
    diesel::delete(links::table).execute(tx.conn)?;
    diesel::update(firings::table.filter(firings::state.eq(Str(FiringState::Queued))))
        .set((
            firings::state.eq(Str(FiringState::Skipped)),
            firings::topic.eq(None::<String>),
            firings::skipped.eq("The server was restored from a backup. This may have run since."),
        ))
        .execute(tx.conn)?;
    triggers::resume_from_now(tx)?;
    backup::remove_label(tx)?;
    settings::set(tx, EPOCH, epoch)
}
