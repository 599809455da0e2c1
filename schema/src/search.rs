//! Full-text search, written for SQLite's FTS5. PostgreSQL's migrations give its own index the
//! same shape: a function of the terms that returns each match's `rowid`.

use std::collections::HashSet;

use diesel::{
    dsl::sql,
    expression::SqlLiteral,
    prelude::*,
    sql_query,
    sql_types::{BigInt, Bool, Text},
};
use domain::{
    Timestamp,
    id::{DocumentId, ProjectId, RunId, UserId},
    page::{Page, Window},
    path::Scope,
    run::Run,
};
use jiff::SignedDuration;

use crate::{
    Chore, Db, Result, Tx,
    column::{Json, Str, all},
    tables::documents,
};

/// How many of a search's newest matches are ranked. Ranking all would take as long as they are many.
const RANKED: usize = 500;
const GATHERING: SignedDuration = SignedDuration::from_secs(5);
/// Other changes wait for these.
const AT_ONCE: i64 = 64;

pub fn is_indexed(db: &mut Db, id: DocumentId) -> Result<bool> {
    Ok(documents::table.find(Str(id)).select(documents::indexed).first(db.conn)?)
}

/// Written out, because SQLite uses the partial index only for a literal.
pub(crate) fn is_unindexed() -> SqlLiteral<Bool> {
    sql("indexed = FALSE")
}

/// The documents in `scopes` whose current Markdown is not indexed yet.
pub fn unindexed(db: &mut Db, scopes: &[Scope]) -> Result<Vec<DocumentId>> {
    let behind = documents::table.filter(is_unindexed());
    Ok(all(behind.filter(crate::documents::is_in(scopes)).select(documents::id).load(db.conn)?))
}

/// For new documents. Indexed together, they cost far less than each would alone.
pub fn index_soon(tx: &mut Tx) {
    tx.set_alarm(Chore::Indexing, tx.now + GATHERING);
}

/// Indexes some of the documents that are behind, and says when to go on.
pub fn index_some(tx: &mut Tx) -> Result<Option<Timestamp>> {
    let behind = documents::table.filter(is_unindexed()).limit(AT_ONCE).select(documents::id);
    let behind: Vec<DocumentId> = all(behind.load(tx.conn)?);
    index(tx, &behind)?;
    Ok((behind.len() == AT_ONCE as usize).then_some(tx.now))
}

/// Indexes these documents' current Markdown.
pub fn index(tx: &mut Tx, ids: &[DocumentId]) -> Result<()> {
    // One statement for all, since FTS5 writes a segment for each.
    for statement in [
        "DELETE FROM document_search
         WHERE rowid IN (SELECT number FROM documents WHERE id IN (SELECT value FROM json_each($1)))",
        "INSERT INTO document_search (rowid, name, markdown)
         SELECT d.number, d.name, t.markdown FROM documents d
         JOIN document_texts t ON t.document_id = d.id AND t.version = d.version
         WHERE d.id IN (SELECT value FROM json_each($1)) ORDER BY d.number",
        "UPDATE documents SET indexed = TRUE WHERE id IN (SELECT value FROM json_each($1))",
    ] {
        sql_query(statement).bind::<Text, _>(Json(ids)).execute(tx.conn)?;
    }
    Ok(())
}

#[derive(QueryableByName)]
struct Hit {
    #[diesel(sql_type = Text)]
    id: Str<DocumentId>,
}

/// What matches every word of `query`. Quoted, each is text to FTS5 and never an operator.
pub(crate) fn terms(query: &str) -> String {
    quoted(query, "*")
}

fn quoted(query: &str, suffix: &str) -> String {
    let words = query.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.filter(|word| word.contains(char::is_alphanumeric));
    let quoted = words.map(|word| format!("\"{}\"{suffix}", word.replace('"', "\"\"")));
    quoted.collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy)]
enum Matches {
    BestFirst,
    NewestFirst,
    OfNames,
}

impl Matches {
    /// The `most` newest documents under `prefixes` that match `terms`, in this order.
    fn load(
        self,
        db: &mut Db,
        terms: &str,
        prefixes: &[String],
        most: usize,
    ) -> Result<Vec<DocumentId>> {
        const TEXTS: &str = "document_search($1, 'bm25(5.0, 1.0)')";
        let (index, place) = match self {
            Self::BestFirst => (TEXTS, "s.rank"),
            Self::NewestFirst => (TEXTS, "-s.rowid"),
            Self::OfNames => ("name_search($1)", "length(documents.name)"),
        };
        let is_readable = crate::documents::is_under(prefixes).join("$2");
        let hits: Vec<Hit> = sql_query(format!(
            "SELECT id FROM (
               SELECT documents.id, documents.number, {place} AS place
               FROM {index} s CROSS JOIN documents
               WHERE documents.number = s.rowid AND deleted_at IS NULL AND {is_readable}
               ORDER BY s.rowid DESC LIMIT $3
             ) AS newest ORDER BY place, number"
        ))
        .bind::<Text, _>(terms)
        .bind::<Text, _>(Json(prefixes))
        .bind::<BigInt, _>(most as i64)
        .load(db.conn)?;
        Ok(hits.into_iter().map(|hit| hit.id.0).collect())
    }
}

/// At least the `wanted` best matches, if there are so many. When they are too many to rank, those
/// whose names match come first, then the newest by rank, and then the rest by age.
fn best(db: &mut Db, prefixes: &[String], query: &str, wanted: usize) -> Result<Vec<DocumentId>> {
    // FTS5 can stop early in the entries of a whole word, but not in those of all that start so.
    let (starts, wholes) = (terms(query), quoted(query, ""));
    let mut ranked = Matches::BestFirst.load(db, &wholes, prefixes, RANKED)?;
    if ranked.len() < RANKED {
        ranked = Matches::BestFirst.load(db, &starts, prefixes, RANKED)?;
    }
    if ranked.len() < RANKED {
        return Ok(ranked);
    }
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let named = Matches::OfNames.load(db, &starts, prefixes, RANKED)?;
    found.extend(named.into_iter().chain(ranked).filter(|id| seen.insert(*id)));
    if found.len() < wanted {
        let rest = Matches::NewestFirst.load(db, &starts, prefixes, wanted)?;
        found.extend(rest.into_iter().filter(|id| seen.insert(*id)));
    }
    Ok(found)
}

/// The documents under the key `prefixes` that hold every word of `query`, best first. The cursor
/// is an offset.
pub fn find(
    db: &mut Db,
    prefixes: &[String],
    query: &str,
    window: &Window<u32>,
) -> Result<Page<DocumentId>> {
    if terms(query).is_empty() {
        return Ok(Page { items: Vec::new(), next_cursor: None });
    }
    let offset = window.after.unwrap_or(0);
    let hits = best(db, prefixes, query, offset as usize + window.limit() as usize)?;
    let hits = hits.into_iter().skip(offset as usize).zip(1..).collect();
    Ok(window.page(hits, |(_, place)| offset.saturating_add(*place)).map(|(id, _)| id))
}

#[derive(QueryableByName)]
struct RunHit {
    #[diesel(sql_type = BigInt)]
    number: i64,
    #[diesel(sql_type = Text)]
    id: Str<RunId>,
}

/// The runs in `projects` that `reader` may see whose title holds every word of `query`, newest
/// first. A run shares its title with its root thread, and is found by that.
pub fn find_runs(
    db: &mut Db,
    reader: UserId,
    projects: &[ProjectId],
    query: &str,
    window: &Window<i64>,
) -> Result<Page<Run>> {
    let terms = terms(query);
    if terms.is_empty() {
        return Ok(Page { items: Vec::new(), next_cursor: None });
    }
    let hits: Vec<RunHit> = sql_query(
        "SELECT t.number, r.id FROM title_search($1) s CROSS JOIN threads t CROSS JOIN runs r
         WHERE s.rowid < $2 AND t.number = s.rowid
           AND t.project_id IN (SELECT value FROM json_each($3))
           AND r.id = t.run_id AND r.root_thread = t.id AND r.audience IN (r.project_id, $4)
         ORDER BY s.rowid DESC LIMIT $5",
    )
    .bind::<Text, _>(format!("title : ({terms})"))
    .bind::<BigInt, _>(window.after.unwrap_or(i64::MAX))
    .bind::<Text, _>(Json(projects))
    .bind::<Text, _>(Str(reader))
    .bind::<BigInt, _>(window.limit())
    .load(db.conn)?;
    let Page { items, next_cursor } = window.page(hits, |hit| hit.number);
    let items = items.into_iter().map(|hit| crate::runs::get(db, hit.id.0));
    Ok(Page { items: items.collect::<Result<_>>()?, next_cursor })
}
