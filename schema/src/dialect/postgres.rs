//! Advisory locks stand in for SQLite's write lock and for the lock on the data folder. Their keys
//! come from the schema's name, so installations in different schemas do not wait for each other.

use diesel::{
    Connection, PgConnection, RunQueryDsl, connection::SimpleConnection, dsl::sql, sql_types::Bool,
};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::Mode;
use crate::{Error, Result};

pub(super) const MIGRATIONS: EmbeddedMigrations = embed_migrations!("../migrations/postgres");

/// So that a server which stops answering is noticed. The URL's own parameters come later, and win.
const TIMEOUTS: &str = "connect_timeout=5&tcp_user_timeout=5000\
    &keepalives_idle=2&keepalives_interval=1&fallback_application_name=crewroom";

/// PostgreSQL ends the session of a process that is paused or cut off while it holds the write lock.
const WRITER: &str = "
    SET idle_in_transaction_session_timeout = '4s'; SET tcp_user_timeout = '4s';
    SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'";

macro_rules! write_lock {
    () => {
        "SELECT pg_advisory_xact_lock(hashtext(current_schema()), 1)"
    };
}

/// The key of the lock that every running server holds.
const SEAT: &str = "hashtext(current_schema()), 2";

#[derive(Clone)]
pub struct Postgres {
    url: String,
    pub(crate) seat: Seat,
    /// The fingerprint of this server's key, which all nodes must share.
    pub key: String,
}

/// Who else may use the database meanwhile.
#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    /// A command, which works beside anything.
    Guest,
    /// A server with no way to hear of another.
    Alone,
    /// One of several servers.
    Node,
}

impl Postgres {
    pub fn new(url: &str, seat: Seat) -> Self {
        let url = match url.split_once('?') {
            Some((base, parameters)) => format!("{base}?{TIMEOUTS}&{parameters}"),
            None => format!("{url}?{TIMEOUTS}"),
        };
        Self { url, seat, key: String::new() }
    }

    pub(super) fn connect<C: Connection>(&self, mode: Mode) -> Result<C> {
        let mut conn = C::establish(&self.url)?;
        if let Mode::Write = mode {
            conn.batch_execute(WRITER)?;
            self.take_seat(&mut conn)?;
        }
        Ok(conn)
    }

    /// The lock lasts as long as the writer's connection. The wait is for a server that just died.
    fn take_seat(&self, conn: &mut impl SimpleConnection) -> Result<()> {
        let lock = match self.seat {
            Seat::Guest => return Ok(()),
            Seat::Alone => "pg_advisory_lock",
            Seat::Node => "pg_advisory_lock_shared",
        };
        let taken =
            conn.batch_execute(&format!("SET LOCAL lock_timeout = '2s'; SELECT {lock}({SEAT})"));
        if taken.is_err() {
            // If the connection still works, it was the wait that failed.
            conn.batch_execute("SELECT")?;
            return Err(Error::Occupied);
        }
        Ok(())
    }

    pub(super) fn migrate(&self) -> Result<()> {
        PgConnection::establish(&self.url)?.transaction(|conn| {
            conn.batch_execute(concat!("SET client_min_messages = warning;", write_lock!()))?;
            if !conn.has_pending_migration(MIGRATIONS).map_err(Error::Migrate)? {
                return Ok(());
            }
            let is_vacant = sql::<Bool>(&format!("pg_try_advisory_xact_lock({SEAT})"));
            if !diesel::select(is_vacant).get_result::<bool>(conn)? {
                return Err(Error::InUse);
            }
            conn.run_pending_migrations(MIGRATIONS).map_err(Error::Migrate)?;
            // A server that is cut off has lost its seat, and must not come back to write.
            Ok(conn.batch_execute("DELETE FROM cluster_nodes")?)
        })
    }
}

pub(super) fn begin(mode: Mode) -> &'static str {
    match mode {
        Mode::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        Mode::Write => concat!("BEGIN ISOLATION LEVEL READ COMMITTED;", write_lock!()),
    }
}
