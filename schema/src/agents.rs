//! What is stored of an agent beside its text: the grants in force, its edits and its runs.

use diesel::{
    dsl::{max, sql},
    prelude::*,
    sql_types::{Bool, Text},
};
use domain::{
    Timestamp,
    access::Caller,
    agent::folder,
    document::Entry,
    event::{Event, Topic},
    grant::{GrantKind, Grants},
    id::{AgentId, DocumentId, RunId},
    page::{Page, Window},
    path::Scope,
    run::Run,
};

use crate::{
    Backend, Db, Keep, Result, Tx,
    column::{At, Json, Str, all},
    runs::visible_to,
    tables::{agent_edits, documents, runs},
    watchers::tell_of_file,
};

pub fn grants(db: &mut Db, document: DocumentId) -> Result<Grants> {
    let (Json(files), Json(boards), Json(mcp_servers)) = documents::table
        .find(Str(document))
        .select((documents::file_grants, documents::board_grants, documents::mcp_grants))
        .first(db.conn)?;
    Ok(Grants { files, boards, mcp_servers })
}

pub fn set_grants(tx: &mut Tx, document: DocumentId, grants: &Grants) -> Result<()> {
    diesel::update(documents::table.find(Str(document)))
        .set((
            documents::file_grants.eq(Json(&grants.files)),
            documents::board_grants.eq(Json(&grants.boards)),
            documents::mcp_grants.eq(Json(&grants.mcp_servers)),
        ))
        .kept()
        .execute(tx.conn)?;
    announce(tx, document)
}

/// Brings the grants in force into line with a header that now declares `declared`.
pub fn follow_header(
    tx: &mut Tx,
    document: DocumentId,
    declared: &Grants,
    consented: &[GrantKind],
) -> Result<()> {
    let before = grants(tx, document)?;
    let after = before.following(declared, consented);
    if after == before { Ok(()) } else { set_grants(tx, document, &after) }
}

/// Says that something stored beside the document has changed, if it is an agent's.
pub(crate) fn announce(tx: &mut Tx, document: DocumentId) -> Result<()> {
    let agent = crate::documents::get_any(tx, document)?.agent_id;
    agent.map_or(Ok(()), |agent| tx.emit(Topic::Agent(agent), Event::AgentChanged {}))
}

pub(crate) fn note_edit(tx: &mut Tx, agent: AgentId, document: DocumentId) -> Result<()> {
    let entry = crate::documents::get_any(tx, document)?;
    if folder::owner(&entry.path).is_some_and(|(owner, _)| owner == agent) {
        return Ok(());
    }
    diesel::insert_into(agent_edits::table)
        .values((agent_edits::agent_id.eq(Str(agent)), agent_edits::document_id.eq(Str(document))))
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    tell_of_file(tx, agent, &entry, false)
}

/// The documents in `scopes` that the agent wrote while they were outside its folders, by path.
pub fn edited(db: &mut Db, agent: AgentId, scopes: &[Scope]) -> Result<Vec<Entry>> {
    let ids = agent_edits::table
        .inner_join(documents::table)
        .filter(agent_edits::agent_id.eq(Str(agent)))
        .filter(documents::deleted_at.is_null())
        .filter(crate::documents::is_in(scopes))
        .order(documents::key)
        .select(documents::id)
        .load(db.conn)?;
    all(ids).into_iter().map(|id| crate::documents::get(db, id)).collect()
}

/// The projects are one parameter, so that the text is the same for every reader.
fn visible_runs(agent: AgentId, reader: &Caller) -> runs::BoxedQuery<'static, Backend> {
    let is_in_projects = sql::<Bool>("runs.project_id IN (SELECT value FROM json_each(")
        .bind::<Text, _>(Json(reader.projects().collect::<Vec<_>>()))
        .sql("))");
    runs::table
        .filter(runs::agent_id.eq(Str(agent)))
        .filter(is_in_projects)
        .filter(visible_to(Str(reader.id())))
        .into_boxed()
}

/// The agent's runs that `reader` may see, newest first.
pub fn runs(
    db: &mut Db,
    agent: AgentId,
    reader: &Caller,
    window: &Window<RunId>,
) -> Result<Page<Run>> {
    let mut query = visible_runs(agent, reader);
    if let Some(after) = window.after {
        query = query.filter(runs::id.lt(Str(after)));
    }
    let ids = query.order(runs::id.desc()).limit(window.limit()).select(runs::id).load(db.conn)?;
    let found = all(ids).into_iter().map(|id| crate::runs::get(db, id)).collect::<Result<_>>()?;
    Ok(window.page(found, |run: &Run| run.id))
}

pub fn runs_since(db: &mut Db, agent: AgentId, reader: &Caller, since: Timestamp) -> Result<i64> {
    Ok(visible_runs(agent, reader)
        .filter(runs::created_at.ge(At(since)))
        .count()
        .kept()
        .get_result(db.conn)?)
}

pub fn last_run_at(db: &mut Db, agent: AgentId, reader: &Caller) -> Result<Option<Timestamp>> {
    let last: Option<At> =
        visible_runs(agent, reader).select(max(runs::created_at)).kept().get_result(db.conn)?;
    Ok(last.map(|at| at.0))
}
