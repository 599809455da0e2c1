//! Every Markdown text that a version names. They are kept apart from the update log, so bases
//! and History outlive compaction.

use diesel::prelude::*;
use domain::{
    Refusal,
    document::{Text, Version},
    history::{BASE_LIFETIME, Revision},
    id::DocumentId,
};

use crate::{
    Db, Result, Tx, calls,
    column::{At, Str},
    documents,
    tables::document_texts::{self as texts, table},
    upsert,
};

pub fn get(db: &mut Db, document: DocumentId, version: &Version) -> Result<String> {
    let row = table.find((Str(document), Str(version)));
    let markdown = row.select(texts::markdown).first(db.conn).optional()?;
    Ok(markdown.ok_or_else(|| Refusal::UnknownBase(version.clone()))?)
}

/// The document's Markdown as it was last rendered.
pub fn current(db: &mut Db, document: DocumentId) -> Result<Text> {
    let version = documents::get_any(db, document)?.version;
    Ok(Text { markdown: get(db, document, &version)?, version })
}

pub fn keep(tx: &mut Tx, document: DocumentId, text: &Text) -> Result<()> {
    diesel::insert_into(table)
        .values((
            texts::document_id.eq(Str(document)),
            texts::version.eq(Str(&text.version)),
            texts::markdown.eq(&text.markdown),
        ))
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    Ok(())
}

/// Keeps a text whose version a caller is about to be given, so that it works as a base.
pub fn lend(tx: &mut Tx, document: DocumentId, text: &Text) -> Result<()> {
    upsert!(texts {
        document_id: Str(document),
        version: Str(&text.version),
        lent_at: At(tx.now),
        markdown: &text.markdown
    })
    .execute(tx.conn)?;
    Ok(())
}

/// Starts the lifetime of a lent text again, as it stops being the document's current one.
pub fn renew(tx: &mut Tx, document: DocumentId, version: &Version) -> Result<()> {
    let stale = texts::lent_at.lt(At(tx.now - BASE_LIFETIME / 7));
    diesel::update(table.find((Str(document), Str(version))).filter(stale))
        .set(texts::lent_at.eq(At(tx.now)))
        .execute(tx.conn)?;
    Ok(())
}

pub fn is_lent(db: &mut Db, document: DocumentId, version: &Version) -> Result<bool> {
    let row = table.find((Str(document), Str(version)));
    Ok(row.select(texts::lent_at.is_not_null()).first(db.conn)?)
}

/// Drops the texts that no revision, thread or recent reader needs.
pub(crate) fn forget_unneeded(
    tx: &mut Tx,
    document: DocumentId,
    history: Vec<Revision>,
) -> Result<()> {
    let mut needed = calls::bases(tx, document)?;
    needed.insert(documents::get_any(tx, document)?.version);
    for revision in history {
        needed.extend(revision.parent.into_iter().chain([revision.version]));
    }
    let idle: Vec<Str<Version>> = table
        .filter(texts::document_id.eq(Str(document)))
        .filter(texts::lent_at.is_null().or(texts::lent_at.lt(At(tx.now - BASE_LIFETIME))))
        .select(texts::version)
        .load(tx.conn)?;
    for version in idle.into_iter().filter(|version| !needed.contains(&version.0)) {
        diesel::delete(table.find((Str(document), version))).execute(tx.conn)?;
    }
    Ok(())
}
