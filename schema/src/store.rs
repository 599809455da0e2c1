use std::{path::Path, sync::mpsc, thread};

use diesel::{
    Connection as _,
    connection::SimpleConnection,
    r2d2::{ConnectionManager, CustomizeConnection, Pool},
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};
use domain::{Refusal, event::Stored};

use crate::{
    Clock, Connection, Db, Error, Result, Tx,
    writer::{self, Job},
};

const MIGRATIONS: EmbeddedMigrations = embed_migrations!("../migrations/sqlite");
const READERS: u32 = 8;

/// The database: a pool of readers, and the queue of the one writer.
#[derive(Clone)]
pub struct Store {
    pub clock: Clock,
    readers: Pool<ConnectionManager<Connection>>,
    writer: mpsc::Sender<Job>,
}

impl Store {
    /// Opens or creates the database and migrates it. `publish` gets every event, in order, after
    /// its commit and before the write that emitted it returns.
    pub fn open(file: &Path, publish: impl Fn(Stored) + Send + 'static) -> Result<Self> {
        let url = file.to_string_lossy();
        let mut conn = Connection::establish(&url)?;
        conn.batch_execute(
            "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL;
             PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;",
        )?;
        // Holding the write lock lets a command and a server start side by side.
        conn.immediate_transaction(|conn| {
            conn.run_pending_migrations(MIGRATIONS).map(drop).map_err(Error::Migrate)
        })?;

        let readers = Pool::builder()
            .max_size(READERS)
            .min_idle(Some(1))
            .test_on_check_out(false)
            .connection_customizer(Box::new(ReadOnly))
            .build(ConnectionManager::new(url))?;
        let (writer, jobs) = mpsc::channel();
        let clock = Clock::default();
        let write = {
            let clock = clock.clone();
            move || writer::run(conn, jobs, &clock, publish)
        };
        thread::Builder::new().name("writer".into()).spawn(write)?;
        Ok(Self { clock, readers, writer })
    }

    /// Runs `query` on a blocking thread, against one snapshot.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let store = self.clone();
        let read = tokio::task::spawn_blocking(move || store.blocking_read(query));
        read.await.unwrap_or(Err(Refusal::Unavailable))
    }

    pub fn blocking_read<T>(&self, query: impl FnOnce(&mut Db) -> Result<T>) -> Result<T, Refusal> {
        let mut pooled = self.readers.get().map_err(Error::from)?;
        Ok(Connection::transaction(&mut pooled, |conn| query(&mut Db { conn }))?)
    }

    /// Queues `change` at once, and resolves when it is on disk. If it fails, none of it is kept.
    pub fn write<T, F>(&self, change: F) -> impl Future<Output = Result<T, Refusal>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    {
        let outcome = writer::submit(&self.writer, change);
        async { outcome.await.unwrap_or(Err(Refusal::Unavailable)) }
    }

    pub fn blocking_write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        writer::submit(&self.writer, change).blocking_recv().unwrap_or(Err(Refusal::Unavailable))
    }
}

#[derive(Debug)]
struct ReadOnly;

impl CustomizeConnection<Connection, diesel::r2d2::Error> for ReadOnly {
    fn on_acquire(&self, conn: &mut Connection) -> Result<(), diesel::r2d2::Error> {
        conn.batch_execute("PRAGMA busy_timeout = 5000; PRAGMA query_only = ON;")
            .map_err(diesel::r2d2::Error::QueryError)
    }
}
