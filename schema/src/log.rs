//! A document's CRDT on disk: a snapshot, and an append-only log of the updates since.

use std::sync::Arc;

use bytes::Bytes;
use diesel::{
    dsl::{exists, max, not},
    prelude::*,
    sql_types::{Binary, Bool},
};
use domain::id::{DocumentId, UserId};
use serde::{Deserialize, Serialize};

use crate::{
    Db, Result, Store, Tx,
    column::{Str, all},
    store::outcome,
    tables::{document_log, document_snapshots, documents},
    upsert,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    /// `None` for the server's own repairs.
    pub author: Option<UserId>,
    pub bytes: Bytes,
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

pub fn append(tx: &mut Tx, document: DocumentId, source: Source, updates: &[Update]) -> Result<()> {
    // If the document was deleted for good meanwhile, this adds nothing and is not tried again.
    let row = documents::table.find(Str(document)).select((
        documents::id,
        (source == Source::Clients).into_sql::<Bool>(),
        postcard::to_stdvec(updates)?.into_sql::<Binary>(),
    ));
    diesel::insert_into(document_log::table)
        .values(row)
        .into_columns((document_log::document_id, document_log::typed, document_log::updates))
        .execute(tx.conn)?;
    Ok(())
}

impl Store {
    /// Logs what clients have sent, and resolves when it is on disk.
    pub fn save_typing(
        &self,
        document: DocumentId,
        updates: Arc<[Update]>,
    ) -> impl Future<Output = domain::Result<()>> + use<> {
        #[cfg(feature = "cluster")]
        if self.member.is_some() {
            return outcome(self.submit_typing(document, updates));
        }
        outcome(self.submit(move |tx| append(tx, document, Source::Clients, &updates)))
    }
}

pub fn after(db: &mut Db, document: DocumentId, row: i64) -> Result<Vec<Row>> {
    let rows: Vec<(i64, bool, Vec<u8>)> = document_log::table
        .filter(document_log::document_id.eq(Str(document)))
        .filter(document_log::id.gt(row))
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
    let latest_typing = document_log::table
        .filter(document_log::document_id.eq(documents::id))
        .filter(document_log::typed)
        .select(max(document_log::id))
        .single_value();
    let behind = documents::indexed.eq(false).or(latest_typing.gt(documents::settled.nullable()));
    Ok(all(documents::table.filter(behind).select(documents::id).load(db.conn)?))
}
