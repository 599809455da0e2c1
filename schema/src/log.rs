//! A document's CRDT on disk: a snapshot, and an append-only log of the updates since.

use std::sync::Arc;

use bytes::Bytes;
use diesel::{
    dsl::{exists, not},
    prelude::*,
    result::{DatabaseErrorKind::ForeignKeyViolation, Error::DatabaseError},
};
use domain::id::{DocumentId, UserId};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::{
    Db, Error, Result, Tx,
    column::{Str, all},
    tables::{document_log, document_snapshots, documents},
    upsert,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    /// `None` for the server's own repairs.
    pub author: Option<UserId>,
    pub bytes: Bytes,
    /// What the author typed into a deleted node, where trimming has taken it out of `bytes`.
    pub lost_text: Option<Box<str>>,
}

impl Update {
    pub fn new(author: Option<UserId>, bytes: impl Into<Bytes>) -> Self {
        Self { author, bytes: bytes.into(), lost_text: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Clients,
    Server,
}

/// The updates of one commit.
pub struct Row {
    pub id: i64,
    pub source: Source,
    pub updates: Vec<Update>,
}

/// A row of clients' updates on its way to the writer.
pub(crate) struct Typing {
    pub document: DocumentId,
    pub updates: Arc<[Update]>,
    pub saved: oneshot::Sender<domain::Result<()>>,
}

impl Typing {
    /// For SQLite, where a transaction outlives a failed statement.
    pub fn append(&self, db: &mut Db) -> Result<()> {
        match append(db, self.document, Source::Clients, &self.updates) {
            // The document was deleted for good meanwhile, so this must not be tried again.
            Err(Error::Query(DatabaseError(ForeignKeyViolation, _))) => Ok(()),
            appended => appended,
        }
    }

    pub fn confirm(self) {
        let _ = self.saved.send(Ok(()));
    }
}

pub fn append(db: &mut Db, document: DocumentId, source: Source, updates: &[Update]) -> Result<()> {
    diesel::insert_into(document_log::table)
        .values((
            document_log::document_id.eq(Str(document)),
            document_log::typed.eq(source == Source::Clients),
            document_log::updates.eq(postcard::to_stdvec(updates)?),
        ))
        .execute(db.conn)?;
    Ok(())
}

pub fn after(db: &mut Db, document: DocumentId, row: i64) -> Result<Vec<Row>> {
    rows(db, document, row, i64::MAX)
}

/// The whole log but for what clients typed after the row `settled`.
pub fn rendered(db: &mut Db, document: DocumentId, settled: i64) -> Result<Vec<Row>> {
    rows(db, document, 0, settled)
}

fn rows(db: &mut Db, document: DocumentId, after: i64, typed_until: i64) -> Result<Vec<Row>> {
    let rows: Vec<(i64, bool, Vec<u8>)> = document_log::table
        .filter(document_log::document_id.eq(Str(document)))
        .filter(document_log::id.gt(after))
        .filter(document_log::id.le(typed_until).or(not(document_log::typed)))
        .order(document_log::id)
        .select((document_log::id, document_log::typed, document_log::updates))
        .load(db.conn)?;
    let decode = |(id, typed, updates): (i64, bool, Vec<u8>)| {
        let source = if typed { Source::Clients } else { Source::Server };
        Ok(Row { id, source, updates: postcard::from_bytes(&updates)? })
    };
    rows.into_iter().map(decode).collect()
}

pub fn snapshot(db: &mut Db, document: DocumentId) -> Result<Vec<u8>> {
    let row = document_snapshots::table.find(Str(document));
    Ok(row.select(document_snapshots::state).first(db.conn)?)
}

/// Stores `state`, and drops the log rows up to `until`, which it must contain.
pub fn compact(tx: &mut Tx, document: DocumentId, state: &[u8], until: i64) -> Result<()> {
    upsert!(document_snapshots { document_id: Str(document), state: state }).execute(tx.conn)?;
    let own = document_log::table.filter(document_log::document_id.eq(Str(document)));
    diesel::delete(own.filter(document_log::id.le(until))).execute(tx.conn)?;
    Ok(())
}

/// Whether the stored Markdown reflects all that clients have logged.
pub fn is_settled(db: &mut Db, document: DocumentId) -> Result<bool> {
    let later_typing = document_log::table
        .filter(document_log::document_id.eq(Str(document)))
        .filter(document_log::id.gt(crate::documents::settled(db, document)?))
        .filter(document_log::typed);
    Ok(diesel::select(not(exists(later_typing))).get_result(db.conn)?)
}

/// The documents whose Markdown or search entry a crash left behind their log.
pub fn unsettled(db: &mut Db) -> Result<Vec<DocumentId>> {
    let settled = documents::table
        .filter(documents::id.eq(document_log::document_id))
        .select(documents::settled)
        .single_value();
    let typed = document_log::table
        .filter(document_log::typed)
        .filter(document_log::id.nullable().gt(settled))
        .select(document_log::document_id);
    let mut behind: Vec<DocumentId> = all(typed.load(db.conn)?);
    let unindexed = documents::table.filter(crate::search::is_unindexed());
    behind.extend(all::<DocumentId>(unindexed.select(documents::id).load(db.conn)?));
    behind.sort();
    behind.dedup();
    Ok(behind)
}
