use diesel::prelude::*;
use domain::{
    Refusal,
    event::{Event, Topic},
    id::{AgentId, ProjectId, RunId, TaskId, ThreadId, UserId},
    page::{Page, Window},
    repository::Record,
    run::{Executor, Recency, Run, RunState, Visibility},
    turn::Failure,
};

use crate::{
    Db, Keep, Result, Tx,
    column::{At, Json, Str, some},
    tables::runs,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = runs, treat_none_as_null = true)]
struct Row {
    id: Str<RunId>,
    project_id: Str<ProjectId>,
    root_thread: Str<ThreadId>,
    title: String,
    chat_deleted: bool,
    state: Str<RunState>,
    started: bool,
    needs_input_count: i32,
    failure: Option<Json<Failure>>,
    visibility: Str<Visibility>,
    audience: String,
    executor: Str<Executor>,
    lease_seconds: Option<i32>,
    unattended: bool,
    task_id: Option<Str<TaskId>>,
    pull_request: Option<Json<Box<Record>>>,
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
            audience: run.audience().map_or(run.project_id.to_string(), |it| it.to_string()),
            project_id: Str(run.project_id),
            root_thread: Str(run.root_thread),
            title: run.title,
            chat_deleted: run.chat_deleted,
            state: Str(run.state),
            started: run.started,
            needs_input_count: run.needs_input_count,
            failure: run.failure.map(Json),
            visibility: Str(run.visibility),
            executor: Str(run.executor),
            lease_seconds: run.lease_seconds.map(u32::cast_signed),
            unattended: run.unattended,
            task_id: run.task_id.map(Str),
            pull_request: run.pull_request.map(Json),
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
            chat_deleted: row.chat_deleted,
            state: row.state.0,
            started: row.started,
            needs_input_count: row.needs_input_count,
            failure: row.failure.map(|it| it.0),
            visibility: row.visibility.0,
            executor: row.executor.0,
            lease_seconds: row.lease_seconds.map(i32::cast_unsigned),
            unattended: row.unattended,
            task_id: some(row.task_id),
            pull_request: row.pull_request.map(|it| it.0),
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

/// The project's runs in `states` that `reader` may see, the most recently changed first.
///
/// Each state of each audience is one range of the index, and the ranges are merged here. So a
/// page costs the same however many runs there are, other members' private ones included.
pub fn list(
    db: &mut Db,
    project: ProjectId,
    reader: UserId,
    states: &[RunState],
    window: &Window<Recency>,
) -> Result<Page<Run>> {
    let (time, id) = match window.after {
        Some(after) => (after.updated_at.as_millisecond(), after.id.to_string()),
        None => (i64::MAX, String::new()),
    };
    let mut places = Vec::new();
    for audience in [project.to_string(), reader.to_string()] {
        for state in states {
            let range = runs::table
                .filter(runs::project_id.eq(Str(project)))
                .filter(runs::audience.eq(&audience))
                .filter(runs::state.eq(Str(state)))
                .filter(runs::updated_at.le(time))
                .filter(runs::updated_at.lt(time).or(runs::id.lt(&id)))
                .order((runs::updated_at.desc(), runs::id.desc()))
                .limit(window.limit())
                .select((runs::updated_at, runs::id))
                .load(db.conn)?;
            let place = |(At(updated_at), Str(id))| Recency { updated_at, id };
            places.extend(range.into_iter().map(place));
        }
    }
    places.sort_by(|a, b| b.cmp(a));
    let Page { items, next_cursor } = window.page(places, |place| *place);
    let items = items.into_iter().map(|place| get(db, place.id)).collect::<Result<_>>()?;
    Ok(Page { items, next_cursor })
}

pub fn save(tx: &mut Tx, run: &Run) -> Result<()> {
    let row = Row::from(run.clone());
    diesel::insert_into(runs::table)
        .values(&row)
        .on_conflict(runs::id)
        .do_update()
        .set(&row)
        .kept()
        .execute(tx.conn)?;
    crate::watchers::tell_of_run(tx, run)?;
    crate::conversations::follow_run(tx, run)?;
    crate::priorities::links::follow_run(tx, run.id)?;
    tx.emit_to(Topic::Flow(run.project_id), run.audience(), Event::RunChanged(run.clone()))
}
