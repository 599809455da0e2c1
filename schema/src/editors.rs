//! Who may change an organisation agent or playbook, besides the admins.

use diesel::prelude::*;
use domain::{
    document::Entry,
    id::{DocumentId, UserId},
};

use crate::{
    Db, Result, Tx,
    column::{Str, all},
    tables::editors,
};

/// The publisher is among them.
pub fn of(db: &mut Db, document: DocumentId) -> Result<Vec<UserId>> {
    let own = editors::table.filter(editors::document_id.eq(Str(document)));
    Ok(all(own.order(editors::user_id).select(editors::user_id).load(db.conn)?))
}

pub(crate) fn add(tx: &mut Tx, document: DocumentId, user: UserId) -> Result<()> {
    diesel::insert_into(editors::table)
        .values((editors::user_id.eq(Str(user)), editors::document_id.eq(Str(document))))
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    Ok(())
}

/// Makes `named` the editors, with the publisher.
pub fn set(tx: &mut Tx, entry: &Entry, named: &[UserId]) -> Result<()> {
    of(tx, entry.id)?.iter().chain(named).for_each(|member| tx.access_changed(*member));
    diesel::delete(editors::table.filter(editors::document_id.eq(Str(entry.id))))
        .execute(tx.conn)?;
    for user in named.iter().chain([&entry.created_by]) {
        crate::users::get(tx, *user)?;
        add(tx, entry.id, *user)?;
    }
    crate::documents::announce(tx, entry)
}
