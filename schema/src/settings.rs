//! Single values that belong to the whole installation.

use diesel::prelude::*;

use crate::{Db, Result, Tx, tables::settings, upsert};

/// The hosts that webhooks may call, one a line.
pub const ALLOWED_HOSTS: &str = "allowed_hosts";
pub const DEFAULT_MODEL: &str = "default_model";
/// Written only to find out whether writing works.
pub const PROBE: &str = "probe";
/// Where the server was last reachable, for commands that print links.
pub const PUBLIC_URL: &str = "public_url";

pub fn get(db: &mut Db, name: &str) -> Result<Option<String>> {
    Ok(settings::table.find(name).select(settings::value).first(db.conn).optional()?)
}

pub fn set(tx: &mut Tx, name: &str, value: &str) -> Result<()> {
    upsert!(settings { name: name, value: value }).execute(tx.conn)?;
    Ok(())
}
