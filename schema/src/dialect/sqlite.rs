use std::{
    path::{Path, absolute},
    thread,
    time::Duration,
};

use diesel::{
    Connection, QueryableByName, RunQueryDsl, SqliteConnection, sql_query, sql_types::Bool,
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::Mode;
use crate::{Error, Result};

pub const MIGRATIONS: EmbeddedMigrations = embed_migrations!("../migrations/sqlite");

pub fn connect<C: Connection>(file: &Path, mode: Mode) -> Result<C> {
    let mut conn = C::establish(&file.to_string_lossy())?;
    conn.batch_execute(match mode {
        Mode::Read => "PRAGMA busy_timeout = 5000; PRAGMA query_only = ON; PRAGMA cache_size = -8000;",
        // Typing rewrites the same pages at each commit, and a checkpoint copies each only once.
        // A savepoint's copies of pages would otherwise go to a temporary file.
        Mode::Write => {
            "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 4000;
             PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;"
        }
    })?;
    Ok(conn)
}

/// An ordinary connection, even one that only reads, folds the log into the file as it closes.
pub fn read_only<C: Connection>(file: &Path) -> Result<C> {
    let path = absolute(file)?.to_string_lossy().replace('%', "%25");
    let mut conn =
        C::establish(&format!("file:{}?mode=ro", path.replace('?', "%3F").replace('#', "%23")))?;
    conn.batch_execute("PRAGMA busy_timeout = 5000")?;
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

pub fn fold_log(file: &Path) -> Result<()> {
    #[derive(QueryableByName)]
    struct Checkpoint {
        #[diesel(sql_type = Bool)]
        busy: bool,
    }
    let mut conn: SqliteConnection = connect(file, Mode::Read)?;
    // The busy timeout does not cover waiting for another checkpoint.
    while sql_query("PRAGMA wal_checkpoint(TRUNCATE)").get_result::<Checkpoint>(&mut conn)?.busy {
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
