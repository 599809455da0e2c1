use std::collections::HashMap;

use diesel::prelude::*;
use domain::{
    Refusal,
    agent::folder::WritingRun,
    document::Version,
    history::{self, Contribution, Revision, RevisionKind},
    id::{DocumentId, RevisionId, TurnId},
    page::{Page, Window},
};

use crate::{
    Db, Result, Tx, agents,
    column::{At, Json, Str, some},
    tables::revisions,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = revisions, treat_none_as_null = true)]
struct Row {
    id: Str<RevisionId>,
    kind: Str<RevisionKind>,
    version: Str<Version>,
    parent: Option<Str<Version>>,
    turn_id: Option<Str<TurnId>>,
    contributions: Json<Vec<Contribution>>,
    created_at: At,
}

impl From<Revision> for Row {
    fn from(revision: Revision) -> Self {
        Self {
            id: Str(revision.id),
            kind: Str(revision.kind),
            version: Str(revision.version),
            parent: revision.parent.map(Str),
            turn_id: revision.turn_id.map(Str),
            contributions: Json(revision.contributions),
            created_at: At(revision.created_at),
        }
    }
}

impl From<Row> for Revision {
    fn from(row: Row) -> Self {
        Self {
            id: row.id.0,
            kind: row.kind.0,
            version: row.version.0,
            parent: some(row.parent),
            turn_id: some(row.turn_id),
            contributions: row.contributions.0,
            created_at: row.created_at.0,
        }
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn of(document: Str<DocumentId>) -> _ {
    revisions::table.filter(revisions::document_id.eq(document))
}

/// Adds a revision, or folds it into the latest one if it is more of the same typing.
pub fn record(tx: &mut Tx, document: DocumentId, mut revision: Revision) -> Result<()> {
    for agent in revision.contributions.iter().filter_map(|it| it.author.agent_id) {
        agents::note_edit(tx, agent, document)?;
    }
    if revision.kind != RevisionKind::Recovered {
        let author = revision.contributions.first().map(|it| &it.author);
        crate::triggers::on_document(tx, document, author, revision.kind == RevisionKind::Typed)?;
    }
    let newest_first = of(Str(document)).order(revisions::number.desc());
    let latest = newest_first.select(Row::as_select()).first(tx.conn).optional()?;
    if let Some(latest) = latest.map(Revision::from).filter(|it| revision.continues(it)) {
        (revision.id, revision.created_at) = (latest.id, latest.created_at);
        revision.absorb(latest);
        return update(tx, revision);
    }
    diesel::insert_into(revisions::table)
        .values((revisions::document_id.eq(Str(document)), Row::from(revision)))
        .execute(tx.conn)?;
    Ok(())
}

pub fn get(db: &mut Db, document: DocumentId, id: RevisionId) -> Result<Revision> {
    let row = of(Str(document)).find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.ok_or(Refusal::NotFound("revision"))?.into())
}

/// Newest first.
pub fn list(db: &mut Db, document: DocumentId, window: &Window<i64>) -> Result<Page<Revision>> {
    let rows: Vec<(i64, Row)> = of(Str(document))
        .filter(revisions::number.lt(window.after.unwrap_or(i64::MAX)))
        .order(revisions::number.desc())
        .limit(window.limit())
        .select((revisions::number, Row::as_select()))
        .load(db.conn)?;
    Ok(window.page(rows, |(number, _)| *number).map(|(_, row)| row.into()))
}

/// The last run that wrote in the document.
pub fn last_run(db: &mut Db, document: DocumentId) -> Result<Option<WritingRun>> {
    let mut authors = all(db, document)?.into_iter().rev().flat_map(|it| it.contributions);
    Ok(authors.find_map(|it| {
        Some(WritingRun { project_id: it.author.project_id?, run_id: it.author.run_id? })
    }))
}

/// Oldest first.
pub fn all(db: &mut Db, document: DocumentId) -> Result<Vec<Revision>> {
    let rows = of(Str(document)).order(revisions::number).select(Row::as_select()).load(db.conn)?;
    Ok(rows.into_iter().map(Revision::from).collect())
}

/// Thins the document's History, and drops the texts that are then not needed.
pub fn thin(tx: &mut Tx, document: DocumentId) -> Result<()> {
    let before = all(tx, document)?;
    let kept = history::thin(before.clone(), tx.now);
    let mut kept: HashMap<_, _> = kept.into_iter().map(|it| (it.id, it)).collect();
    for revision in before {
        match kept.remove(&revision.id) {
            Some(same) if same == revision => {}
            Some(grown) => update(tx, grown)?,
            None => drop(diesel::delete(revisions::table.find(Str(revision.id))).execute(tx.conn)?),
        }
    }
    let history = all(tx, document)?;
    crate::texts::forget_unneeded(tx, document, history)
}

fn update(tx: &mut Tx, revision: Revision) -> Result<()> {
    diesel::update(revisions::table.find(Str(revision.id)))
        .set(Row::from(revision))
        .execute(tx.conn)?;
    Ok(())
}
