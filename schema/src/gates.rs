use diesel::prelude::*;
use domain::{
    Refusal,
    event::{Event, Topic},
    gate::{Ask, Gate, GateState, Remember},
    id::{GateId, NotificationId, ProjectId, RunId, ThreadId, UserId},
    run::Run,
};

use crate::{
    Db, Keep, Result, Tx,
    column::{At, Json, Str, some},
    runs::visible_to,
    tables::{gates, runs},
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = gates, treat_none_as_null = true)]
struct Row {
    id: Str<GateId>,
    project_id: Str<ProjectId>,
    run_id: Str<RunId>,
    thread_id: Str<ThreadId>,
    ask: Json<Ask>,
    state: Str<GateState>,
    state_version: i32,
    answer: Option<String>,
    answered_by: Option<String>,
    remember: Str<Remember>,
    created_at: At,
    expires_at: Option<At>,
}

impl From<Gate> for Row {
    fn from(gate: Gate) -> Self {
        Self {
            id: Str(gate.id),
            project_id: Str(gate.project_id),
            run_id: Str(gate.run_id),
            thread_id: Str(gate.thread_id),
            ask: Json(gate.ask),
            state: Str(gate.state),
            state_version: gate.state_version,
            answer: gate.answer,
            answered_by: gate.answered_by,
            remember: Str(gate.remember),
            created_at: At(gate.created_at),
            expires_at: gate.expires_at.map(At),
        }
    }
}

impl From<Row> for Gate {
    fn from(row: Row) -> Self {
        Self {
            id: row.id.0,
            project_id: row.project_id.0,
            run_id: row.run_id.0,
            thread_id: row.thread_id.0,
            ask: row.ask.0,
            state: row.state.0,
            state_version: row.state_version,
            answer: row.answer,
            answered_by: row.answered_by,
            remember: row.remember.0,
            created_at: row.created_at.0,
            expires_at: row.expires_at.map(|at| at.0),
        }
    }
}

pub fn get(db: &mut Db, run: RunId, id: GateId) -> Result<Gate> {
    let found = gates::table.find(Str(id)).filter(gates::run_id.eq(Str(run)));
    let row = found.select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.ok_or(Refusal::NotFound("gate"))?.into())
}

/// Oldest first.
pub fn of_run(db: &mut Db, run: RunId) -> Result<Vec<Gate>> {
    let own = gates::table.filter(gates::run_id.eq(Str(run))).order(gates::id);
    Ok(own.select(Row::as_select()).load(db.conn)?.into_iter().map(Gate::from).collect())
}

/// The pending gates in `projects` that `reader` may see, newest first, with their runs' titles.
pub fn pending(db: &mut Db, projects: &[ProjectId], reader: UserId) -> Result<Vec<(Gate, String)>> {
    let rows: Vec<(Row, String)> = gates::table
        .inner_join(runs::table)
        .filter(gates::state.eq(Str(GateState::Pending)))
        .filter(gates::project_id.eq_any(projects.iter().map(Str)))
        .filter(visible_to(Str(reader)))
        .order(gates::id.desc())
        .select((Row::as_select(), runs::title))
        .load(db.conn)?;
    Ok(rows.into_iter().map(|(row, title)| (row.into(), title)).collect())
}

/// The project of the gate behind a bell's item, if it is pending and `reader` may see it.
pub(crate) fn pending_in(
    db: &mut Db,
    id: NotificationId,
    reader: UserId,
) -> Result<Option<ProjectId>> {
    let project = gates::table
        .inner_join(runs::table)
        .filter(gates::id.eq(Str(id)))
        .filter(gates::state.eq(Str(GateState::Pending)))
        .filter(visible_to(Str(reader)))
        .select(gates::project_id);
    Ok(some(project.first(db.conn).optional()?))
}

/// Stores a gate that has just opened or closed.
pub fn save(tx: &mut Tx, run: &Run, gate: &Gate) -> Result<()> {
    let row = Row::from(gate.clone());
    diesel::insert_into(gates::table)
        .values(&row)
        .on_conflict(gates::id)
        .do_update()
        .set(&row)
        .kept()
        .execute(tx.conn)?;
    crate::approvals::keep(tx, run, gate)?;
    let event =
        if gate.state == GateState::Pending { Event::GateOpened } else { Event::GateClosed };
    tx.emit_to(Topic::Flow(run.project_id), run.audience(), event(gate.clone()))
}
