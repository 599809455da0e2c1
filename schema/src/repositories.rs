//! Connected repositories, and when each of their lists is read next.

use diesel::prelude::*;
use domain::{
    Refusal, Timestamp,
    event::{Event, Topic},
    id::{ProjectId, RepositoryId, UserId},
    repository::{
        ConnectedRepository, RecordKind, Repository,
        sync::{SyncProgress, SyncStatus},
    },
};

use crate::{
    Chore, Db, Result, Tx,
    column::{At, Json, Str},
    tables::{repositories, repository_syncs as syncs},
};

/// What it takes to read a repository.
pub struct Source {
    pub user: UserId,
    pub api_url: String,
    pub sealed_token: Vec<u8>,
    /// The same for all repositories that share a rate limit.
    pub quota: String,
}

/// One of a repository's lists.
pub struct List {
    pub repository: Repository,
    pub source: Source,
    pub kind: RecordKind,
    pub due: Timestamp,
    pub progress: SyncProgress,
}

pub fn of_project(db: &mut Db, project: ProjectId) -> Result<Vec<ConnectedRepository>> {
    let own = repositories::table.filter(repositories::project_id.eq(Str(project)));
    let rows = own.order(repositories::key).select(repositories::repository).load(db.conn)?;
    rows.into_iter().map(|Json(repository)| with_status(db, repository)).collect()
}

pub fn get(db: &mut Db, project: ProjectId, id: RepositoryId) -> Result<Repository> {
    let own = repositories::table.find(Str(id)).filter(repositories::project_id.eq(Str(project)));
    let row = own.select(repositories::repository).first(db.conn).optional()?;
    let Json(repository) = row.ok_or(Refusal::NotFound("repository"))?;
    Ok(repository)
}

/// Connects a repository, or gives a connected one a new source. Either way it is read afresh.
pub fn put(tx: &mut Tx, repository: Repository, source: Source) -> Result<ConnectedRepository> {
    let id = Str(repository.id);
    let changing = (
        repositories::repository.eq(Json(&repository)),
        repositories::user_id.eq(Str(source.user)),
        repositories::api_url.eq(&source.api_url),
        repositories::sealed_token.eq(&source.sealed_token),
        repositories::quota.eq(&source.quota),
        repositories::paused_until.eq(None::<i64>),
    );
    diesel::insert_into(repositories::table)
        .values((
            repositories::id.eq(id),
            repositories::project_id.eq(Str(repository.project_id)),
            repositories::key.eq(repository.key()),
            changing.clone(),
        ))
        .on_conflict(repositories::id)
        .do_update()
        .set(changing)
        .execute(tx.conn)?;
    diesel::delete(syncs::table.filter(syncs::repository_id.eq(id))).execute(tx.conn)?;
    for kind in RecordKind::ALL {
        diesel::insert_into(syncs::table)
            .values((
                syncs::repository_id.eq(id),
                syncs::kind.eq(Str(kind)),
                syncs::due_at.eq(At(tx.now)),
                syncs::progress.eq(Json(SyncProgress::default())),
            ))
            .execute(tx.conn)?;
    }
    tx.set_alarm(Chore::Repositories, tx.now);
    announce(tx, repository.project_id)?;
    with_status(tx, repository)
}

/// Its records go with it.
pub fn delete(tx: &mut Tx, repository: &Repository) -> Result<()> {
    diesel::delete(repositories::table.find(Str(repository.id))).execute(tx.conn)?;
    announce(tx, repository.project_id)
}

/// Makes both lists due as soon as the rate limit allows. If not at once, says when.
pub fn hurry(tx: &mut Tx, id: RepositoryId) -> Result<Option<Timestamp>> {
    let paused: Option<At> =
        repositories::table.find(Str(id)).select(repositories::paused_until).first(tx.conn)?;
    let paused = paused.map(|until| until.0).filter(|until| *until > tx.now);
    let due = paused.unwrap_or(tx.now);
    let later =
        syncs::table.filter(syncs::repository_id.eq(Str(id)).and(syncs::due_at.gt(At(due))));
    diesel::update(later).set(syncs::due_at.eq(At(due))).execute(tx.conn)?;
    tx.set_alarm(Chore::Repositories, due);
    Ok(paused)
}

/// Holds back every repository that shares a rate limit.
pub fn pause(tx: &mut Tx, quota: &str, until: Timestamp) -> Result<()> {
    let sharing = repositories::table.filter(repositories::quota.eq(quota));
    diesel::update(sharing).set(repositories::paused_until.eq(At(until))).execute(tx.conn)?;
    let sooner = syncs::table
        .filter(syncs::repository_id.eq_any(sharing.select(repositories::id)))
        .filter(syncs::due_at.lt(At(until)));
    diesel::update(sooner).set(syncs::due_at.eq(At(until))).execute(tx.conn)?;
    Ok(())
}

/// The list that is due first.
pub fn next(db: &mut Db) -> Result<Option<List>> {
    let first: Option<(String, _, _, _)> = syncs::table
        .order((syncs::due_at, syncs::kind))
        .select((syncs::repository_id, syncs::kind, syncs::due_at, syncs::progress))
        .first(db.conn)
        .optional()?;
    let Some((id, Str(kind), At(due), Json(progress))) = first else { return Ok(None) };
    let (Json(repository), Str(user), api_url, sealed_token, quota) = repositories::table
        .find(id)
        .select((
            repositories::repository,
            repositories::user_id,
            repositories::api_url,
            repositories::sealed_token,
            repositories::quota,
        ))
        .first(db.conn)?;
    let source = Source { user, api_url, sealed_token, quota };
    Ok(Some(List { repository, source, kind, due, progress }))
}

/// Stores the list's progress. False if it was disconnected or rescheduled since it was read.
pub fn reschedule(tx: &mut Tx, list: &List, due: Timestamp) -> Result<bool> {
    let row = syncs::table.find((Str(list.repository.id), Str(list.kind)));
    let changed = diesel::update(row.filter(syncs::due_at.eq(At(list.due))))
        .set((syncs::due_at.eq(At(due)), syncs::progress.eq(Json(&list.progress))))
        .execute(tx.conn)?;
    Ok(changed > 0)
}

pub fn announce(tx: &mut Tx, project: ProjectId) -> Result<()> {
    tx.emit(Topic::Repositories(project), Event::RecordsChanged { sync_only: false })
}

pub fn announce_unchanged(tx: &mut Tx, project: ProjectId) -> Result<()> {
    tx.emit(Topic::Repositories(project), Event::RecordsChanged { sync_only: true })
}

fn with_status(db: &mut Db, repository: Repository) -> Result<ConnectedRepository> {
    let mut status = |kind: RecordKind| -> Result<SyncStatus> {
        let row = syncs::table.find((Str(repository.id), Str(kind)));
        Ok(row.select(syncs::progress).first::<Json<SyncProgress>>(db.conn)?.0.status)
    };
    let (issues, pull_requests) = (status(RecordKind::Issue)?, status(RecordKind::PullRequest)?);
    Ok(ConnectedRepository { repository, issues, pull_requests })
}
