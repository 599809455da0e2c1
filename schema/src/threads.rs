use diesel::prelude::*;
use domain::{
    event::{Event, Topic},
    id::{AgentId, DocumentId, ProjectId, RunId, ThreadId, UserId},
    thread::Thread,
};

use crate::{
    Db, Result, Tx,
    column::{Str, some},
    tables::threads,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = threads, treat_none_as_null = true)]
struct Row {
    id: Str<ThreadId>,
    owner_id: Str<UserId>,
    title: Option<String>,
    agent_id: Option<Str<AgentId>>,
    agent_name: Option<String>,
    document_id: Option<Str<DocumentId>>,
    project_id: Option<Str<ProjectId>>,
    run_id: Option<Str<RunId>>,
}

impl From<Thread> for Row {
    fn from(thread: Thread) -> Self {
        Self {
            id: Str(thread.id),
            owner_id: Str(thread.owner_id),
            title: thread.title,
            agent_id: thread.agent_id.map(Str),
            agent_name: thread.agent_name,
            document_id: thread.document_id.map(Str),
            project_id: thread.project_id.map(Str),
            run_id: thread.run_id.map(Str),
        }
    }
}

impl From<Row> for Thread {
    fn from(row: Row) -> Self {
        Self {
            title: row.title,
            agent_id: some(row.agent_id),
            agent_name: row.agent_name,
            document_id: some(row.document_id),
            project_id: some(row.project_id),
            run_id: some(row.run_id),
            ..Self::new(row.id.0, row.owner_id.0)
        }
    }
}

pub fn find(db: &mut Db, id: ThreadId) -> Result<Option<Thread>> {
    let row = threads::table.find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.map(Thread::from))
}

pub fn get(db: &mut Db, id: ThreadId) -> Result<Thread> {
    Ok(find(db, id)?.ok_or(domain::Refusal::NotFound("thread"))?)
}

/// The member's latest chat beside a document.
pub fn beside(db: &mut Db, owner: UserId, document: DocumentId) -> Result<Option<Thread>> {
    let row = threads::table
        .filter(threads::owner_id.eq(Str(owner)))
        .filter(threads::document_id.eq(Str(document)))
        .order(threads::number.desc())
        .select(Row::as_select())
        .first(db.conn)
        .optional()?;
    Ok(row.map(Thread::from))
}

pub fn add(tx: &mut Tx, thread: &Thread) -> Result<()> {
    diesel::insert_into(threads::table).values(Row::from(thread.clone())).execute(tx.conn)?;
    tx.emit(Topic::Inbox(thread.owner_id), Event::ThreadOpened(thread.clone()))
}

pub fn update(tx: &mut Tx, thread: &Thread) -> Result<()> {
    diesel::update(threads::table.find(Str(thread.id)))
        .set(Row::from(thread.clone()))
        .execute(tx.conn)?;
    tx.emit(Topic::Thread(thread.id), Event::ThreadChanged(thread.clone()))
}
