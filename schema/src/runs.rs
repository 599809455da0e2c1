use diesel::prelude::*;
use domain::{
    Refusal,
    event::{Event, Topic},
    id::{AgentId, ProjectId, RunId, ThreadId, UserId},
    page::{Page, Window},
    run::{Run, RunState, Visibility},
};

use crate::{
    Db, Result, Tx,
    column::{At, Str, some},
    tables::runs,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = runs, treat_none_as_null = true)]
struct Row {
    id: Str<RunId>,
    project_id: Str<ProjectId>,
    root_thread: Str<ThreadId>,
    title: String,
    state: Str<RunState>,
    started: bool,
    needs_input_count: i32,
    visibility: Str<Visibility>,
    agent_id: Option<Str<AgentId>>,
    agent_name: Option<String>,
    created_by: Str<UserId>,
    created_at: At,
    updated_at: At,
}

impl From<Run> for Row {
    fn from(run: Run) -> Self {
        Self {
            id: Str(run.id),
            project_id: Str(run.project_id),
            root_thread: Str(run.root_thread),
            title: run.title,
            state: Str(run.state),
            started: run.started,
            needs_input_count: run.needs_input_count,
            visibility: Str(run.visibility),
            agent_id: run.agent_id.map(Str),
            agent_name: run.agent_name,
            created_by: Str(run.created_by),
            created_at: At(run.created_at),
            updated_at: At(run.updated_at),
        }
    }
}

impl From<Row> for Run {
    fn from(row: Row) -> Self {
        Self {
            id: row.id.0,
            project_id: row.project_id.0,
            root_thread: row.root_thread.0,
            title: row.title,
            state: row.state.0,
            started: row.started,
            needs_input_count: row.needs_input_count,
            visibility: row.visibility.0,
            agent_id: some(row.agent_id),
            agent_name: row.agent_name,
            created_by: row.created_by.0,
            created_at: row.created_at.0,
            updated_at: row.updated_at.0,
        }
    }
}

/// [`Run::audience`], as a filter.
#[diesel::dsl::auto_type(no_type_alias)]
pub(crate) fn visible_to(reader: Str<UserId>) -> _ {
    let shared: Str<Visibility> = Str(Visibility::Project);
    runs::created_by.eq(reader).or(runs::visibility.eq(shared))
}

pub fn get(db: &mut Db, id: RunId) -> Result<Run> {
    let row = runs::table.find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.ok_or(Refusal::NotFound("run"))?.into())
}

/// The project's runs that `reader` may see, newest first.
pub fn list(
    db: &mut Db,
    project: ProjectId,
    reader: UserId,
    state: Option<RunState>,
    window: &Window<RunId>,
) -> Result<Page<Run>> {
    let mut query = runs::table
        .filter(runs::project_id.eq(Str(project)))
        .filter(visible_to(Str(reader)))
        .into_boxed();
    if let Some(state) = state {
        query = query.filter(runs::state.eq(Str(state)));
    }
    if let Some(after) = window.after {
        query = query.filter(runs::id.lt(Str(after)));
    }
    let query = query.order(runs::id.desc()).limit(window.limit()).select(Row::as_select());
    Ok(window.page(query.load(db.conn)?, |row| row.id.0).map(Run::from))
}

pub fn save(tx: &mut Tx, run: &Run) -> Result<()> {
    let row = Row::from(run.clone());
    diesel::insert_into(runs::table)
        .values(&row)
        .on_conflict(runs::id)
        .do_update()
        .set(&row)
        .execute(tx.conn)?;
    crate::agents::tell_of_run(tx, run)?;
    tx.emit_to(Topic::Flow(run.project_id), run.audience(), Event::RunChanged(run.clone()))
}
