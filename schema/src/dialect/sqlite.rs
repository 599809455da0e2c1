use std::path::Path;

use diesel::{Connection, SqliteConnection};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::Mode;
use crate::{Error, Result};

const MIGRATIONS: EmbeddedMigrations = embed_migrations!("../migrations/sqlite");

pub fn connect<C: Connection>(file: &Path, mode: Mode) -> Result<C> {
    let mut conn = C::establish(&file.to_string_lossy())?;
    conn.batch_execute(match mode {
        Mode::Read => "PRAGMA busy_timeout = 5000; PRAGMA query_only = ON;",
        Mode::Write => {
            "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL;
             PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        }
    })?;
    Ok(conn)
}

pub fn begin(mode: Mode) -> &'static str {
    match mode {
        Mode::Read => "BEGIN",
        Mode::Write => "BEGIN IMMEDIATE",
    }
}

pub fn migrate(file: &Path) -> Result<()> {
    // Holding the write lock lets a command and a server start side by side.
    connect::<SqliteConnection>(file, Mode::Write)?.immediate_transaction(|conn| {
        conn.run_pending_migrations(MIGRATIONS).map(drop).map_err(Error::Migrate)
    })
}
