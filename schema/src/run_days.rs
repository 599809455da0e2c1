//! What the charts of runs are drawn from.

use diesel::prelude::*;
use domain::{
    id::{AgentId, ProjectId, RunId, UserId},
    run::{RunDays, RunState},
};

use crate::{
    Db, Keep, Result, Tx,
    column::{At, Str},
    runs::visible_to,
    tables::runs,
};

pub(crate) fn charge(tx: &mut Tx, run: Option<RunId>, tokens: i64) -> Result<()> {
    let Some(run) = run else { return Ok(()) };
    diesel::update(runs::table.find(Str(run)))
        .set(runs::tokens.eq(runs::tokens + tokens))
        .kept()
        .execute(tx.conn)?;
    Ok(())
}

/// Counts the runs in `projects` that `reader` may see: all of them, or only those of `agent`.
pub fn count(
    db: &mut Db,
    reader: UserId,
    projects: &[ProjectId],
    agent: Option<AgentId>,
    mut days: RunDays,
) -> Result<RunDays> {
    let mut query = runs::table
        .filter(runs::project_id.eq_any(projects.iter().map(Str)))
        .filter(runs::created_at.ge(At(days.since())))
        .filter(visible_to(Str(reader)))
        .into_boxed();
    if let Some(agent) = agent {
        query = query.filter(runs::agent_id.eq(Str(agent)));
    }
    let rows: Vec<(At, Str<RunState>, i64)> =
        query.select((runs::created_at, runs::state, runs::tokens)).load(db.conn)?;
    for (At(created_at), Str(state), tokens) in rows {
        days.count(created_at, state, tokens);
    }
    Ok(days)
}
