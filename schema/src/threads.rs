use diesel::{
    dsl::{not, sql},
    prelude::*,
    sql_types::{Bool, Text},
};
use domain::{
    Refusal,
    context::ContextItem,
    event::{Event, Topic},
    id::{AgentId, DealId, DocumentId, ProjectId, RunId, ThreadId, UserId},
    page::{Page, Window},
    thread::{Thread, ThreadSummary},
};

use crate::{
    Db, Keep, Result, Tx,
    column::{At, Json, Str, some},
    search,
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
    deal_id: Option<Str<DealId>>,
    project_id: Option<Str<ProjectId>>,
    run_id: Option<Str<RunId>>,
    context: Json<Vec<ContextItem>>,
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
            deal_id: thread.deal_id.map(Str),
            project_id: thread.project_id.map(Str),
            run_id: thread.run_id.map(Str),
            context: Json(thread.context),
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
            deal_id: some(row.deal_id),
            project_id: some(row.project_id),
            run_id: some(row.run_id),
            context: row.context.0,
            ..Self::new(row.id.0, row.owner_id.0)
        }
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn live() -> _ {
    threads::table.filter(threads::deleted.eq(false))
}

pub fn find(db: &mut Db, id: ThreadId) -> Result<Option<Thread>> {
    let row = live().find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.map(Thread::from))
}

pub fn get(db: &mut Db, id: ThreadId) -> Result<Thread> {
    Ok(find(db, id)?.ok_or(Refusal::NotFound("thread"))?)
}

/// Oldest first, so the root leads.
pub fn of_run(db: &mut Db, run: RunId) -> Result<Vec<Thread>> {
    let own = threads::table.filter(threads::run_id.eq(Str(run))).order(threads::number);
    Ok(own.select(Row::as_select()).load(db.conn)?.into_iter().map(Thread::from).collect())
}

/// The member's latest chat beside a document.
pub fn beside(db: &mut Db, owner: UserId, document: DocumentId) -> Result<Option<Thread>> {
    let row = live()
        .filter(threads::owner_id.eq(Str(owner)))
        .filter(threads::document_id.eq(Str(document)))
        .order(threads::number.desc())
        .select(Row::as_select())
        .first(db.conn)
        .optional()?;
    Ok(row.map(Thread::from))
}

/// The member's latest chat about a deal. What agents did there by themselves does not count.
pub fn about(db: &mut Db, owner: UserId, deal: DealId) -> Result<Option<Thread>> {
    let row = live()
        .filter(threads::owner_id.eq(Str(owner)))
        .filter(threads::deal_id.eq(Str(deal)))
        .filter(sql::<Bool>(
            "(run_id IS NULL OR EXISTS (SELECT 1 FROM runs r
               WHERE r.id = run_id AND r.root_thread = threads.id AND NOT r.unattended))",
        ))
        .order(threads::number.desc())
        .select(Row::as_select())
        .first(db.conn)
        .optional()?;
    Ok(row.map(Thread::from))
}

pub fn add(tx: &mut Tx, thread: &Thread) -> Result<()> {
    let row = Row::from(thread.clone());
    // The id of a deleted thread stays taken.
    if diesel::insert_into(threads::table).values(row).on_conflict_do_nothing().execute(tx.conn)?
        == 0
    {
        return Err(Refusal::NotFound("thread").into());
    }
    tx.emit(Topic::Inbox(thread.owner_id), Event::ThreadOpened(thread.clone()))
}

pub fn update(tx: &mut Tx, thread: &Thread) -> Result<()> {
    diesel::update(threads::table.find(Str(thread.id)))
        .set(Row::from(thread.clone()))
        .kept()
        .execute(tx.conn)?;
    tx.emit(Topic::Thread(thread.id), Event::ThreadChanged(thread.clone()))
}

/// Changes a thread as it is stored, and tells its owner's tabs too.
pub fn amend(
    tx: &mut Tx,
    id: ThreadId,
    change: impl FnOnce(Thread) -> domain::Result<Thread>,
) -> Result<Thread> {
    let thread = change(get(tx, id)?)?;
    update(tx, &thread)?;
    tx.emit(Topic::Inbox(thread.owner_id), Event::ThreadChanged(thread.clone()))?;
    Ok(thread)
}

/// Moves a thread to the top of its owner's list.
pub fn mark_used(tx: &mut Tx, id: ThreadId) -> Result<()> {
    diesel::update(threads::table.find(Str(id)))
        .set(threads::used_at.eq(At(tx.now)))
        .kept()
        .execute(tx.conn)?;
    let thread = get(tx, id)?;
    tx.emit(Topic::Inbox(thread.owner_id), Event::ThreadChanged(thread))
}

/// The member's chats that have messages, last used first. With `words`, those whose titles match
/// come before the others, so a common word's messages are seldom read. The cursor is an offset.
pub fn list(
    db: &mut Db,
    owner: UserId,
    projects: &[ProjectId],
    agent: Option<AgentId>,
    words: &str,
    window: &Window<u32>,
) -> Result<Page<ThreadSummary>> {
    let chats = || {
        let own = live()
            .filter(threads::owner_id.eq(Str(owner)))
            .filter(threads::project_id.eq_any(projects.iter().map(Str)))
            .filter(threads::used_at.is_not_null())
            .order((threads::used_at.desc(), threads::id.desc()))
            .select((Row::as_select(), threads::used_at.assume_not_null()))
            .into_boxed();
        agent.into_iter().fold(own, |own, agent| own.filter(threads::agent_id.eq(Str(agent))))
    };
    let (terms, offset) = (search::terms(words), window.after.unwrap_or(0));
    let rows: Vec<(Row, At)> = if terms.is_empty() {
        chats().offset(offset.into()).limit(window.limit()).load(db.conn)?
    } else {
        let word = owner.to_string().replace('-', "");
        // The plus keeps SQLite on the index that has the order, where it can stop at a full page.
        let is_in = |matches: &str, column: &str| {
            sql::<Bool>(&format!("+threads.number IN (SELECT {matches}("))
                .bind::<Text, _>(format!("owner : \"{word}\" AND {column} : ({terms})"))
                .sql("))")
        };
        let by_title = || is_in("rowid FROM title_search", "title");
        let wanted = i64::from(offset) + window.limit();
        let mut rows = chats().filter(by_title()).limit(wanted).load(db.conn)?;
        if let missing @ 1.. = wanted - rows.len() as i64 {
            let others = chats().filter(is_in("thread FROM message_search", "text"));
            rows.extend(others.filter(not(by_title())).limit(missing).load(db.conn)?);
        }
        rows.into_iter().skip(offset as usize).collect()
    };
    let page = window.page(rows.into_iter().zip(1..).collect(), |(_, n)| offset.saturating_add(*n));
    Ok(page.map(|((row, At(updated_at)), _)| ThreadSummary { thread: row.into(), updated_at }))
}
