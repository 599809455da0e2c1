//! A project's records of issues and pull requests.
//!
//! A reader sees one row of each. What a private run reports is its member's alone, until a shared
//! run or a sync tells the project. A run overwrites nothing but its own report.

use diesel::{dsl::min, prelude::*};
use domain::{
    Refusal, Timestamp,
    event::{Event, Topic},
    id::{ProjectId, RepositoryId, RunId, UserId},
    page::{Page, Window},
    path::fold,
    priority::Target,
    repository::{Record, RecordKind, RecordPlace, RecordState, Repository, record_key},
    run::Run,
};

use crate::{
    Db, Keep, Result, Tx,
    column::{At, Json, Str, some},
    tables::{priority_links, records},
};

/// By one run.
const MOST_REPORTED: usize = 100;

/// The records of one kind that a member may see in a project.
#[derive(Clone, Copy)]
pub struct Shelf {
    pub project: ProjectId,
    pub kind: RecordKind,
    pub reader: UserId,
}

#[diesel::dsl::auto_type(no_type_alias)]
fn of_kind(project: Str<ProjectId>, kind: Str<RecordKind>) -> _ {
    records::table.filter(records::project_id.eq(project).and(records::kind.eq(kind)))
}

#[diesel::dsl::auto_type(no_type_alias)]
fn on(shelf: Shelf) -> _ {
    let (project, kind): (Str<ProjectId>, Str<RecordKind>) = (Str(shelf.project), Str(shelf.kind));
    let audiences: [String; 2] = [shelf.project.to_string(), shelf.reader.to_string()];
    records::table
        .filter(records::project_id.eq(project).and(records::kind.eq(kind)))
        .filter(records::audience.eq_any(audiences))
}

pub fn get(db: &mut Db, shelf: Shelf, key: &str) -> Result<Record> {
    let row = on(shelf).filter(records::key.eq(key)).select(records::record).first(db.conn);
    let Json(record) = row.optional()?.ok_or(Refusal::NotFound(shelf.kind.noun()))?;
    Ok(record)
}

/// The most recently updated first. Each has `search` in its title or in `owner/name#number`.
pub fn list(
    db: &mut Db,
    shelf: Shelf,
    state: Option<RecordState>,
    search: &str,
    window: &Window<RecordPlace>,
) -> Result<Page<Record>> {
    let RecordPlace(time, key) = window.after.clone().unwrap_or(RecordPlace(i64::MAX, "".into()));
    let literal = fold(search).replace('!', "!!").replace('%', "!%").replace('_', "!_");
    let mut query = on(shelf)
        .filter(records::updated_at.le(time))
        .filter(records::updated_at.lt(time).or(records::key.lt(key)))
        .filter(records::words.like(format!("%{literal}%")).escape('!'))
        .order((records::updated_at.desc(), records::key.desc()))
        .limit(window.limit())
        .select(records::record)
        .into_boxed();
    if let Some(state) = state {
        query = query.filter(records::state.eq(Str(state)));
    }
    let found = query.load::<Json<Record>>(db.conn)?.into_iter().map(|it| it.0).collect();
    Ok(window.page(found, |it| RecordPlace(it.updated_at.as_millisecond(), it.key())))
}

/// When a run first reported one that no sync knows of.
pub fn first_reported(db: &mut Db, shelf: Shelf) -> Result<Option<Timestamp>> {
    let reported = on(shelf).filter(records::repository_id.is_null());
    Ok(reported.select(min(records::seen_at)).first::<Option<At>>(db.conn)?.map(|at| at.0))
}

pub fn keep_synced(
    tx: &mut Tx,
    from: &Repository,
    kind: RecordKind,
    record: &Record,
) -> Result<()> {
    let same = of_kind(Str(from.project_id), Str(kind)).filter(records::key.eq(record.key()));
    diesel::delete(same).execute(tx.conn)?;
    let origin =
        Origin { project: from.project_id, member: None, repository: Some(from.id), run: None };
    insert(tx, origin, kind, record, tx.now)
}

/// Counts the records that Priorities link to as seen.
pub fn keep_linked(tx: &mut Tx, from: &Repository, kind: RecordKind) -> Result<()> {
    let links = priority_links::table.filter(priority_links::project_id.eq(Str(from.project_id)));
    for Json(target) in links.select(priority_links::target).load(tx.conn)? {
        if let Target::Issue(item) | Target::PullRequest(item) = target {
            let key = record_key(&item.repository_owner, &item.repository_name, item.number);
            let same = of_kind(Str(from.project_id), Str(kind)).filter(records::key.eq(key));
            diesel::update(same.filter(records::repository_id.eq(Str(from.id))))
                .set(records::seen_at.eq(At(tx.now)))
                .kept()
                .execute(tx.conn)?;
        }
    }
    Ok(())
}

pub fn forget_unseen(
    tx: &mut Tx,
    from: &Repository,
    kind: RecordKind,
    since: Timestamp,
) -> Result<()> {
    let own = of_kind(Str(from.project_id), Str(kind)).filter(records::seen_at.lt(At(since)));
    diesel::delete(own.filter(records::repository_id.eq(Str(from.id)))).execute(tx.conn)?;
    Ok(())
}

pub fn keep_reported(tx: &mut Tx, run: &Run, record: &Record) -> Result<()> {
    let (project, kind, member) = (run.project_id, RecordKind::PullRequest, run.audience());
    let shelf = Shelf { project, kind, reader: run.created_by };
    let known: Option<(String, Option<Str<RunId>>, At)> = on(shelf)
        .filter(records::key.eq(record.key()))
        .select((records::audience, records::run_id, records::seen_at))
        .first(tx.conn)
        .optional()?;
    let is_own = known.as_ref().is_some_and(|(_, by, _)| some(*by) == Some(run.id));
    let makes_public = |audience: &str| member.is_none() && audience != project.to_string();
    if !is_own && known.as_ref().is_some_and(|(audience, ..)| !makes_public(audience)) {
        return Ok(());
    }
    let reported: i64 = reported_by(Str(run.id)).count().get_result(tx.conn)?;
    if !is_own && reported as usize >= MOST_REPORTED {
        let (what, limit) = ("The run's pull requests", MOST_REPORTED);
        return Err(Refusal::LimitReached { what, limit }.into());
    }
    let same = of_kind(Str(project), Str(kind)).filter(records::key.eq(record.key()));
    match member {
        Some(member) => {
            diesel::delete(same.filter(records::audience.eq(Str(member)))).execute(tx.conn)?
        }
        None => diesel::delete(same).execute(tx.conn)?,
    };
    let first_seen = known.map_or(tx.now, |(.., At(time))| time);
    let origin = Origin { project, member, repository: None, run: Some(run.id) };
    insert(tx, origin, kind, record, first_seen)?;
    tx.emit_to(Topic::Repositories(project), member, Event::RecordsChanged { sync_only: false })
}

/// Drops what a run has reported, as its chat is deleted.
pub(crate) fn forget(tx: &mut Tx, run: &Run) -> Result<()> {
    if diesel::delete(reported_by(Str(run.id))).execute(tx.conn)? == 0 {
        return Ok(());
    }
    let changed = Event::RecordsChanged { sync_only: false };
    tx.emit_to(Topic::Repositories(run.project_id), run.audience(), changed)
}

#[diesel::dsl::auto_type(no_type_alias)]
fn reported_by(run: Str<RunId>) -> _ {
    records::table.filter(records::run_id.eq(run))
}

struct Origin {
    project: ProjectId,
    /// The one member who may see it.
    member: Option<UserId>,
    repository: Option<RepositoryId>,
    run: Option<RunId>,
}

fn insert(
    tx: &mut Tx,
    Origin { project, member, repository, run }: Origin,
    kind: RecordKind,
    record: &Record,
    seen: Timestamp,
) -> Result<()> {
    diesel::insert_into(records::table)
        .values((
            records::project_id.eq(Str(project)),
            records::kind.eq(Str(kind)),
            records::key.eq(record.key()),
            records::audience.eq(member.map_or(project.to_string(), |it| it.to_string())),
            records::repository_id.eq(repository.map(Str)),
            records::run_id.eq(run.map(Str)),
            records::state.eq(Str(record.state)),
            records::updated_at.eq(At(record.updated_at)),
            records::seen_at.eq(At(seen)),
            records::words.eq(fold(&format!("{} {}", record.key(), record.title))),
            records::record.eq(Json(record)),
        ))
        .execute(tx.conn)?;
    Ok(())
}
