//! Copies of a SQLite database that is in use. A copy is an ordinary database with a label in its
//! settings, by which a server knows that it is starting from a backup.

use std::path::{Path, absolute};

use diesel::{dsl::sql, prelude::*, sql_types::Text};
use domain::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Db, Error, Result, Tx, column::Json, dialect, tables::settings};

const LABEL: &str = "backup";

#[derive(Debug, Serialize, Deserialize)]
pub struct Label {
    pub taken_at: Timestamp,
    /// The fingerprint of the key that sealed the secrets in it, if that is known.
    pub key: Option<String>,
}

/// Writes one committed state of `from` into the empty file `to`, without holding up its writer.
/// A copy of a backup keeps that backup's label.
pub fn copy(from: &Path, to: &Path, label: &Label) -> Result<()> {
    let to = absolute(to)?.to_string_lossy().into_owned();
    let mut source: SqliteConnection = dialect::read_only(from)?;
    diesel::sql_query("VACUUM INTO $1").bind::<Text, _>(&to).execute(&mut source)?;

    let mut copy = crate::Connection::establish(&to)?;
    let verdict = diesel::select(sql::<Text>("* FROM pragma_quick_check"));
    match verdict.get_result::<String>(&mut copy)? {
        verdict if verdict == "ok" => {}
        damage => return Err(Error::Damaged(damage)),
    }
    diesel::insert_into(settings::table)
        .values((settings::name.eq(LABEL), settings::value.eq(Json(label))))
        .on_conflict_do_nothing()
        .execute(&mut copy)?;
    Ok(())
}

/// The label, if this database is a backup that has yet to begin its epoch.
pub fn label(db: &mut Db) -> Result<Option<Label>> {
    let label = settings::table.find(LABEL).select(settings::value).first(db.conn).optional()?;
    Ok(label.map(|Json(label)| label))
}

pub(crate) fn remove_label(tx: &mut Tx) -> Result<()> {
    diesel::delete(settings::table.find(LABEL)).execute(tx.conn)?;
    Ok(())
}
