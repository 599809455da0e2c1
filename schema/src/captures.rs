//! Captures and their files. A turn's capture is filled as it writes, and shown when it ends.

use diesel::{dsl::sql, prelude::*, sql_types::BigInt};
use domain::{
    Refusal,
    capture::{Capture, CapturedFile, Content, Manifest},
    event::{Event, Topic},
    id::{CaptureId, DocumentId, ProjectId, RunId, ThreadId},
    page::{Page, Window},
    path::Scope,
    run::Run,
};

use crate::{
    Db, Result, Tx,
    column::{At, Json, Str, some},
    documents, runs,
    tables::{capture_files as files, captures},
    threads,
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = captures)]
struct Row {
    id: Str<CaptureId>,
    project_id: Str<ProjectId>,
    run_id: Str<RunId>,
    thread_id: Str<ThreadId>,
    branch: Option<String>,
    file_count: i32,
    saved_at: Option<At>,
}

impl Row {
    fn saved(self) -> Option<Capture> {
        Some(Capture {
            id: self.id.0,
            project_id: self.project_id.0,
            run_id: self.run_id.0,
            session_id: self.thread_id.0,
            branch: self.branch,
            file_count: self.file_count,
            saved_at: self.saved_at?.0,
        })
    }
}

pub fn get(db: &mut Db, run: RunId, id: CaptureId) -> Result<Capture> {
    let own = captures::table.find(Str(id)).filter(captures::run_id.eq(Str(run)));
    let row = own.select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.and_then(Row::saved).ok_or(Refusal::NotFound("capture"))?)
}

/// Newest first.
pub fn list(
    db: &mut Db,
    run: RunId,
    thread: Option<ThreadId>,
    window: &Window<CaptureId>,
) -> Result<Page<Capture>> {
    let mut query = captures::table
        .filter(captures::run_id.eq(Str(run)).and(captures::saved_at.is_not_null()))
        .order(captures::id.desc())
        .limit(window.limit())
        .select(Row::as_select())
        .into_boxed();
    if let Some(thread) = thread {
        query = query.filter(captures::thread_id.eq(Str(thread)));
    }
    if let Some(after) = window.after {
        query = query.filter(captures::id.lt(Str(after)));
    }
    let saved = query.load(db.conn)?.into_iter().filter_map(Row::saved);
    Ok(window.page(saved.collect(), |it| it.id))
}

pub fn manifest(db: &mut Db, run: RunId, id: CaptureId) -> Result<Manifest> {
    let capture = get(db, run, id)?;
    let own = files::table.filter(files::capture_id.eq(Str(id))).order(files::path);
    let rows: Vec<Json<CapturedFile>> = own.select(files::file).load(db.conn)?;
    Ok(Manifest { capture, files: rows.into_iter().map(|it| it.0).collect() })
}

/// A file's bytes and, if it is a document's, where that was.
pub fn file(db: &mut Db, id: CaptureId, path: &str) -> Result<(Vec<u8>, Option<Scope>)> {
    let row = files::table.find((Str(id), path)).select((files::bytes, files::scope));
    let (bytes, scope) = row.first(db.conn).optional()?.ok_or(Refusal::NotFound("file"))?;
    Ok((bytes, some(scope)))
}

/// The bytes in each of a run's captures. Neither database reads a file to tell its length.
pub fn sizes(db: &mut Db, run: RunId) -> Result<Vec<usize>> {
    let size = sql::<BigInt>(
        "(SELECT coalesce(sum(length(bytes)), 0) FROM capture_files WHERE capture_id = captures.id)",
    );
    let own = captures::table.filter(captures::run_id.eq(Str(run)));
    let sizes: Vec<i64> = own.select(size).load(db.conn)?;
    Ok(sizes.into_iter().map(|size| size as usize).collect())
}

pub fn upload(
    tx: &mut Tx,
    run: &Run,
    branch: Option<&str>,
    contents: &[Content],
) -> Result<Capture> {
    let thread = threads::get(tx, run.root_thread)?.id;
    let id = begin(tx, run, thread, branch)?;
    contents.iter().try_for_each(|content| put(tx, id, content, None))?;
    save(tx, run, id)
}

/// Keeps a document as a turn has just written it. Reading it when the turn ends would take in
/// whatever others had done since, perhaps after moving it where the run's audience cannot read.
pub(crate) fn keep_write(
    tx: &mut Tx,
    thread: ThreadId,
    document: DocumentId,
    markdown: String,
) -> Result<()> {
    let path = documents::get(tx, document)?.path;
    let id = match unsaved(tx, thread)? {
        Some((id, _)) => id,
        None => {
            let run = threads::get(tx, thread)?.run_id.ok_or(Refusal::NotFound("run"))?;
            let run = runs::get(tx, run)?;
            begin(tx, &run, thread, None)?
        }
    };
    put(tx, id, &Content::of_document(&path, markdown), Some(path.scope()))
}

/// Saves what the thread's turn wrote, if anything, however it ended.
pub(crate) fn end_turn(tx: &mut Tx, thread: ThreadId) -> Result<()> {
    let Some((id, run)) = unsaved(tx, thread)? else { return Ok(()) };
    let run = runs::get(tx, run)?;
    save(tx, &run, id).map(drop)
}

pub(crate) fn forget(tx: &mut Tx, thread: ThreadId) -> Result<()> {
    diesel::delete(captures::table.filter(captures::thread_id.eq(Str(thread)))).execute(tx.conn)?;
    Ok(())
}

fn unsaved(db: &mut Db, thread: ThreadId) -> Result<Option<(CaptureId, RunId)>> {
    let row = captures::table
        .filter(captures::thread_id.eq(Str(thread)).and(captures::saved_at.is_null()))
        .select((captures::id, captures::run_id))
        .first(db.conn)
        .optional()?;
    Ok(row.map(|(Str(id), Str(run))| (id, run)))
}

fn begin(tx: &mut Tx, run: &Run, thread: ThreadId, branch: Option<&str>) -> Result<CaptureId> {
    let id = CaptureId::generate();
    diesel::insert_into(captures::table)
        .values((
            captures::id.eq(Str(id)),
            captures::project_id.eq(Str(run.project_id)),
            captures::run_id.eq(Str(run.id)),
            captures::thread_id.eq(Str(thread)),
            captures::branch.eq(branch),
            captures::file_count.eq(0),
        ))
        .execute(tx.conn)?;
    Ok(id)
}

fn put(tx: &mut Tx, id: CaptureId, content: &Content, scope: Option<Scope>) -> Result<()> {
    let Content { file, bytes } = content;
    diesel::delete(files::table.find((Str(id), &file.path))).execute(tx.conn)?;
    diesel::insert_into(files::table)
        .values((
            files::capture_id.eq(Str(id)),
            files::path.eq(&file.path),
            files::file.eq(Json(file)),
            files::scope.eq(scope.map(Str)),
            files::bytes.eq(bytes),
        ))
        .execute(tx.conn)?;
    Ok(())
}

fn save(tx: &mut Tx, run: &Run, id: CaptureId) -> Result<Capture> {
    let own = files::table.filter(files::capture_id.eq(Str(id)));
    let count: i64 = own.count().get_result(tx.conn)?;
    diesel::update(captures::table.find(Str(id)))
        .set((captures::file_count.eq(count as i32), captures::saved_at.eq(At(tx.now))))
        .execute(tx.conn)?;
    let capture = get(tx, run.id, id)?;
    tx.emit_to(Topic::Flow(run.project_id), run.audience(), Event::CaptureSaved(capture.clone()))?;
    Ok(capture)
}
