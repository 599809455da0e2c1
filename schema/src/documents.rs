//! The catalogue: which documents there are, and where.

use std::collections::BTreeSet;

use diesel::{
    dsl::{exists, sql},
    expression::{SqlLiteral, UncheckedBind},
    prelude::*,
    sql_types::{Bool, Text},
};
use domain::{
    Refusal, Timestamp,
    agent::folder,
    document::{Entry, Version},
    event::{Event, Topic},
    id::{AgentId, DocumentId, UserId},
    page::{Page, Window},
    path::{DocPath, Scope, fold, key_prefixes},
};

use crate::{
    Db, Result, Tx,
    column::{At, Json, Str, all, some},
    tables::{documents, vacated_paths},
    watchers,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = documents, treat_none_as_null = true)]
pub(crate) struct Row {
    id: Str<DocumentId>,
    scope: Str<Scope>,
    name: String,
    key: String,
    agent_id: Option<Str<AgentId>>,
    in_folder_of: Option<Str<AgentId>>,
    agents_must_ask: bool,
    version: Str<Version>,
    created_by: Str<UserId>,
    updated_at: At,
    deleted_at: Option<At>,
}

impl From<&Entry> for Row {
    fn from(entry: &Entry) -> Self {
        Self {
            id: Str(entry.id),
            scope: Str(entry.path.scope()),
            name: entry.path.name().into(),
            key: entry.path.key(),
            agent_id: entry.agent_id.map(Str),
            in_folder_of: owner(entry).map(Str),
            agents_must_ask: entry.agents_must_ask,
            version: Str(entry.version.clone()),
            created_by: Str(entry.created_by),
            updated_at: At(entry.updated_at),
            deleted_at: entry.deleted_at.map(At),
        }
    }
}

impl Row {
    fn entry(self) -> Result<Entry> {
        Ok(Entry {
            id: self.id.0,
            path: DocPath::new(self.scope.0, &self.name)?,
            version: self.version.0,
            agent_id: some(self.agent_id),
            agents_must_ask: self.agents_must_ask,
            created_by: self.created_by.0,
            updated_at: self.updated_at.0,
            deleted_at: self.deleted_at.map(|at| at.0),
        })
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn live() -> _ {
    documents::table.filter(documents::deleted_at.is_null())
}

type Prefixes = diesel::dsl::AsExprOf<Json<Vec<String>>, Text>;

/// Whether a document is in one of `scopes`, or in a deal of one of them.
pub(crate) fn is_in(
    scopes: &[Scope],
) -> SqlLiteral<Bool, UncheckedBind<SqlLiteral<Bool>, Prefixes>> {
    let prefixes = key_prefixes(scopes, "");
    let [before, after] = is_under(&prefixes);
    sql::<Bool>(&before).bind::<Text, _>(Json(prefixes)).sql(&after)
}

/// The SQL before and after a parameter that holds `prefixes`, for whether a document's key starts
/// with one. It makes one lookup for each length that they have, however many they are.
pub(crate) fn is_under(prefixes: &[String]) -> [String; 2] {
    let lengths: BTreeSet<_> = prefixes.iter().map(|it| it.chars().count()).collect();
    let rows: Vec<_> = lengths.iter().map(usize::to_string).collect();
    let rows = if rows.is_empty() { "0".into() } else { rows.join("), (") };
    let before = format!(
        "EXISTS (SELECT 1 FROM (VALUES ({rows})) AS lengths
         WHERE substr(documents.key, 1, column1) IN (SELECT value FROM json_each("
    );
    [before, ")))".into()]
}

/// The document, even if it is in the trash.
pub fn get_any(db: &mut Db, id: DocumentId) -> Result<Entry> {
    let row = documents::table.find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    row.ok_or(Refusal::NotFound("document"))?.entry()
}

pub fn find(db: &mut Db, id: DocumentId) -> Result<Option<Entry>> {
    let found = live().find(Str(id)).select(Row::as_select());
    found.first(db.conn).optional()?.map(Row::entry).transpose()
}

pub fn get(db: &mut Db, id: DocumentId) -> Result<Entry> {
    Ok(find(db, id)?.ok_or(Refusal::NotFound("document"))?)
}

pub fn at(db: &mut Db, path: &DocPath) -> Result<Option<Entry>> {
    let found = live().filter(documents::key.eq(path.key()));
    found.select(Row::as_select()).first(db.conn).optional()?.map(Row::entry).transpose()
}

pub fn of_agent(db: &mut Db, agent: AgentId) -> Result<Entry> {
    let found = live().filter(documents::agent_id.eq(Str(agent)));
    let row = found.select(Row::as_select()).first(db.conn).optional()?;
    row.ok_or(Refusal::NotFound("agent"))?.entry()
}

pub fn edited_since(db: &mut Db, time: Timestamp) -> Result<Vec<DocumentId>> {
    let edited = documents::table.filter(documents::updated_at.gt(At(time)));
    Ok(all(edited.select(documents::id).load(db.conn)?))
}

pub fn was_vacated(db: &mut Db, path: &DocPath) -> Result<bool> {
    Ok(diesel::select(exists(vacated_paths::table.find(path.key()))).get_result(db.conn)?)
}

/// The agents' documents in `scopes`.
pub fn agents_in(db: &mut Db, scopes: &[Scope]) -> Result<Vec<Entry>> {
    agents_like(db, scopes, "%")
}

/// Those of them whose file has the same name as `path`'s, and perhaps a few more.
pub fn namesakes(db: &mut Db, scopes: &[Scope], path: &DocPath) -> Result<Vec<Entry>> {
    let stem = fold(path.stem()).replace(|c: char| !c.is_alphanumeric(), "_");
    agents_like(db, scopes, &format!("%/{stem}%"))
}

fn agents_like(db: &mut Db, scopes: &[Scope], pattern: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for scope in scopes.iter().filter(|scope| !matches!(scope, Scope::Project(_))) {
        entries.extend(matching(db, &format!("{scope}/playbooks/"), pattern)?);
    }
    entries.retain(|entry| entry.agent_id.is_some());
    Ok(entries)
}

/// The documents whose keys start with one of `prefixes`, which must be in order.
pub fn list(db: &mut Db, prefixes: &[String], window: &Window<String>) -> Result<Page<Entry>> {
    let (mut entries, after) = (Vec::new(), window.after.as_deref().unwrap_or_default());
    for prefix in prefixes {
        let wanted = window.limit() - entries.len() as i64;
        if wanted == 0 {
            break;
        }
        // SQLite seeks to only one lower bound, so the cursor must be in that one.
        let (first, last) = (after.max(prefix.as_str()), format!("{prefix}{}", char::MAX));
        let query =
            live().filter(documents::key.between(first, last)).filter(documents::key.ne(after));
        for row in
            query.order(documents::key).limit(wanted).select(Row::as_select()).load(db.conn)?
        {
            entries.push(row.entry()?);
        }
    }
    Ok(window.page(entries, |entry| entry.path.key()))
}

/// Every document whose key starts with `prefix`.
pub fn under(db: &mut Db, prefix: &str) -> Result<Vec<Entry>> {
    matching(db, prefix, "%")
}

/// Those of them whose key is `LIKE` the pattern. Only the index is read of the others.
fn matching(db: &mut Db, prefix: &str, pattern: &str) -> Result<Vec<Entry>> {
    let rows = live()
        .filter(documents::key.between(prefix, format!("{prefix}{}", char::MAX)))
        .filter(documents::key.like(pattern))
        .order(documents::key)
        .select(Row::as_select())
        .load(db.conn)?;
    rows.into_iter().map(Row::entry).collect()
}

/// The agent's files in all deals.
pub fn in_deals(db: &mut Db, agent: AgentId) -> Result<Vec<Entry>> {
    let own = live().filter(documents::in_folder_of.eq(Str(agent)));
    let in_deals = own.filter(documents::key.between("deal/", "deal0"));
    in_deals.select(Row::as_select()).load(db.conn)?.into_iter().map(Row::entry).collect()
}

/// Newest document first.
pub fn trash(db: &mut Db, scopes: &[Scope], window: &Window<DocumentId>) -> Result<Page<Entry>> {
    let mut query = documents::table
        .filter(documents::deleted_at.is_not_null())
        .filter(is_in(scopes))
        .into_boxed();
    if let Some(after) = window.after {
        query = query.filter(documents::id.lt(Str(after)));
    }
    let query = query.order(documents::id.desc()).limit(window.limit()).select(Row::as_select());
    let entries = query.load(db.conn)?.into_iter().map(Row::entry).collect::<Result<_>>()?;
    Ok(window.page(entries, |entry: &Entry| entry.id))
}

/// The agent whose folder holds the document.
pub(crate) fn owner(entry: &Entry) -> Option<AgentId> {
    folder::owner(&entry.path).map(|(agent, _)| agent)
}

/// Deletes a document for good, with its log, history and images.
pub fn purge(tx: &mut Tx, entry: &Entry) -> Result<()> {
    diesel::delete(documents::table.find(Str(entry.id))).execute(tx.conn)?;
    announce(tx, entry)
}

/// Records that `version` is the document's Markdown as of the log row `settled`.
pub fn settle(tx: &mut Tx, id: DocumentId, version: &Version, settled: i64) -> Result<()> {
    let row = documents::table.find(Str(id));
    diesel::update(row).set(documents::settled.eq(settled)).execute(tx.conn)?;
    let changed = diesel::update(row.filter(documents::version.ne(Str(version))))
        .set((
            documents::version.eq(Str(version)),
            documents::indexed.eq(false),
            documents::updated_at.eq(At(tx.now)),
        ))
        .execute(tx.conn)?;
    if changed > 0 {
        let entry = get_any(tx, id)?;
        announce(tx, &entry)?;
    }
    Ok(())
}

pub fn settled(db: &mut Db, id: DocumentId) -> Result<i64> {
    Ok(documents::table.find(Str(id)).select(documents::settled).first(db.conn)?)
}

/// Tells file trees, History panels and the agent actor to look at the document again.
pub fn announce(tx: &mut Tx, entry: &Entry) -> Result<()> {
    if let Some(agent) = entry.agent_id {
        tx.emit(Topic::Agent(agent), Event::AgentChanged {})?;
    }
    let (document, removed) = (entry.shown_to(None), entry.deleted_at.is_some());
    if let Some(agent) = owner(entry) {
        watchers::tell_of_file(tx, agent, entry, removed)?;
    }
    tx.emit(Topic::Files(entry.path.scope()), Event::FileChanged { document, removed })
}
