//! All that differs between SQLite and PostgreSQL, so that each query is written once.
//!
//! The default build hands queries straight to Diesel's SQLite backend. With the `cluster` feature
//! they go to [`either`], a backend that accepts only what both databases understand.
//!
//! A query keeps to three rules that no compiler checks. It orders whatever has an order. It never
//! carries on after a failed statement, which ends a PostgreSQL transaction. And SQL that is
//! written out numbers its parameters `$1`, `$2`, … in the order that they first appear.

#[cfg(feature = "cluster")]
pub mod either;
mod kept;
#[cfg(feature = "cluster")]
pub mod postgres;
mod sqlite;

use std::path::{Path, PathBuf};

#[cfg(not(feature = "cluster"))]
pub use diesel::{SqliteConnection as Connection, sqlite::Sqlite as Backend};
use diesel_migrations::EmbeddedMigrations;
#[cfg(feature = "cluster")]
pub use either::{Connection, Either as Backend};
pub(crate) use kept::Keep;
pub(crate) use sqlite::read_only;

use crate::Result;

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    #[cfg(feature = "cluster")]
    Postgres(postgres::Postgres),
}

#[derive(Clone, Copy)]
pub enum Mode {
    /// A transaction sees one snapshot.
    Read,
    /// A transaction waits until it is the only one that writes, in any process.
    Write,
}

impl Database {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Sqlite(file) => Some(file),
            #[cfg(feature = "cluster")]
            Self::Postgres(_) => None,
        }
    }

    pub(crate) fn migrations(&self) -> EmbeddedMigrations {
        match self {
            Self::Sqlite(_) => sqlite::MIGRATIONS,
            #[cfg(feature = "cluster")]
            Self::Postgres(_) => postgres::MIGRATIONS,
        }
    }

    /// A connection that changes nothing, not even by creating the database.
    pub(crate) fn inspect(&self) -> Result<Option<Connection>> {
        match self.file() {
            Some(file) => file.exists().then(|| read_only(file)).transpose(),
            None => self.connect(Mode::Read).map(Some),
        }
    }

    /// An SQL expression.
    pub(crate) fn count_tables_named(&self, name: &str) -> String {
        match self.file() {
            Some(_) => format!("(SELECT count(*) FROM sqlite_schema WHERE name = '{name}')"),
            None => format!("count(to_regclass('{name}'))"),
        }
    }

    pub fn migrate(&self) -> Result<()> {
        match self {
            Self::Sqlite(file) => sqlite::migrate(file),
            #[cfg(feature = "cluster")]
            Self::Postgres(server) => server.migrate(),
        }
    }

    /// Moves all of SQLite's log into its file, which is then whole by itself.
    pub(crate) fn fold_log(&self) -> Result<()> {
        self.file().map_or(Ok(()), sqlite::fold_log)
    }

    pub(crate) fn connect(&self, mode: Mode) -> Result<Connection> {
        match self {
            Self::Sqlite(file) => sqlite::connect(file, mode),
            #[cfg(feature = "cluster")]
            Self::Postgres(server) => server.connect(mode),
        }
    }

    pub(crate) fn begin(&self, mode: Mode) -> &'static str {
        match self {
            Self::Sqlite(_) => sqlite::begin(mode),
            #[cfg(feature = "cluster")]
            Self::Postgres(_) => postgres::begin(mode),
        }
    }
}

/// The statement that inserts a row, or sets these columns of the one that has its primary key.
macro_rules! upsert {
    ($table:ident { $($column:ident: $value:expr),+ $(,)? }) => {
        $crate::dialect::Keep::kept(
            diesel::insert_into($table::table)
                .values(($($table::$column.eq($value),)+))
                .on_conflict($table::table.primary_key())
                .do_update()
                .set(($($table::$column.eq(diesel::upsert::excluded($table::$column)),)+)),
        )
    };
}
pub(crate) use upsert;
