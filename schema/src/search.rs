//! Full-text search, on SQLite's FTS5.

use diesel::{
    dsl::sql,
    prelude::*,
    sql_query,
    sql_types::{BigInt, Bool, Text},
};
use domain::{
    document::{Entry, SnippetPart},
    id::DocumentId,
    page::{Page, Window},
    path::Scope,
};

use crate::{
    Db, Result, Tx,
    column::{Json, Str, all},
    tables::documents,
};

/// Marks both ends of each match in a snippet. It is a noncharacter, so documents do not use it.
const MARK: &str = "\u{FDD0}";

pub fn is_indexed(db: &mut Db, id: DocumentId) -> Result<bool> {
    Ok(documents::table.find(Str(id)).select(documents::indexed).first(db.conn)?)
}

/// The documents in `scopes` whose current Markdown is not indexed yet.
pub fn unindexed(db: &mut Db, scopes: &[Scope]) -> Result<Vec<DocumentId>> {
    // Written out, because SQLite uses the partial index only for a literal.
    let behind = documents::table.filter(sql::<Bool>("indexed = 0"));
    Ok(all(behind.filter(crate::documents::is_in(scopes)).select(documents::id).load(db.conn)?))
}

/// Indexes the document's current Markdown.
pub fn index(tx: &mut Tx, id: DocumentId) -> Result<()> {
    sql_query(
        "INSERT OR REPLACE INTO document_search (rowid, name, markdown)
         SELECT d.number, d.name, t.markdown FROM documents d
         JOIN document_texts t ON t.document_id = d.id AND t.version = d.version
         WHERE d.id = ?",
    )
    .bind::<Text, _>(Str(id))
    .execute(tx.conn)?;
    diesel::update(documents::table.find(Str(id)))
        .set(documents::indexed.eq(true))
        .execute(tx.conn)?;
    Ok(())
}

#[derive(QueryableByName)]
struct Hit {
    #[diesel(sql_type = Text)]
    id: Str<DocumentId>,
    #[diesel(sql_type = Text)]
    snippet: String,
}

/// What matches every word of `query`. Quoted, each is text to FTS5 and never an operator.
pub(crate) fn terms(query: &str) -> String {
    let words = query.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.filter(|word| word.contains(char::is_alphanumeric));
    words.map(|word| format!("\"{}\"*", word.replace('"', "\"\""))).collect::<Vec<_>>().join(" ")
}

/// The documents under the key `prefixes` that hold every word of `query`, best first. The cursor
/// is an offset.
pub fn find(
    db: &mut Db,
    prefixes: &[String],
    query: &str,
    window: &Window<u32>,
) -> Result<Page<(Entry, Vec<SnippetPart>)>> {
    let terms = terms(query);
    if terms.is_empty() {
        return Ok(Page { items: Vec::new(), next_cursor: None });
    }
    let offset = window.after.unwrap_or(0);
    let hits: Vec<Hit> = sql_query(
        "SELECT d.id, snippet(document_search, 1, ?1, ?1, '…', 24) AS snippet
         FROM document_search CROSS JOIN documents d ON d.number = document_search.rowid
         WHERE document_search MATCH ?2 AND rank MATCH 'bm25(5.0, 1.0)'
           AND d.deleted_at IS NULL
           AND EXISTS (SELECT 1 FROM json_each(?3) WHERE substr(d.key, 1, length(value)) = value)
         ORDER BY rank LIMIT ?4 OFFSET ?5",
    )
    .bind::<Text, _>(MARK)
    .bind::<Text, _>(terms)
    .bind::<Text, _>(Json(prefixes))
    .bind::<BigInt, _>(window.limit())
    .bind::<BigInt, _>(i64::from(offset))
    .load(db.conn)?;

    let mut found = Vec::new();
    for (hit, position) in hits.into_iter().zip(1..) {
        let parts = hit.snippet.split(MARK).enumerate().filter(|(_, text)| !text.is_empty());
        let snippet = parts.map(|(n, text)| SnippetPart { text: text.into(), matched: n % 2 == 1 });
        let entry = crate::documents::get(db, hit.id.0)?;
        found.push((offset.saturating_add(position), (entry, snippet.collect())));
    }
    Ok(window.page(found, |(position, _)| *position).map(|(_, hit)| hit))
}
