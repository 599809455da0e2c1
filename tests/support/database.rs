//! Where a test's server keeps its data: in SQLite, or in a schema of its own on the PostgreSQL
//! server that `CREWROOM_TEST_POSTGRES` names.

use std::path::Path;

use diesel::{
    Connection, RunQueryDsl, SqliteConnection, connection::SimpleConnection, dsl::sql,
    sql_types::BigInt,
};

use super::TestApp;

/// A connection of the test's own, with which to look into storage or to break it.
pub enum Database {
    Sqlite(SqliteConnection),
    #[cfg(feature = "cluster")]
    Postgres(diesel::PgConnection),
}

macro_rules! connected {
    ($self:ident, $conn:ident => $call:expr) => {
        match $self {
            Self::Sqlite($conn) => $call.unwrap(),
            #[cfg(feature = "cluster")]
            Self::Postgres($conn) => $call.unwrap(),
        }
    };
}

impl Database {
    pub fn file(folder: &Path) -> Self {
        let file = folder.join("crewroom.db");
        let mut database = Self::Sqlite(Connection::establish(file.to_str().unwrap()).unwrap());
        database.sql("PRAGMA busy_timeout = 10000");
        database
    }

    #[cfg(feature = "cluster")]
    pub fn server(url: &str) -> Self {
        Self::Postgres(Connection::establish(url).unwrap())
    }

    #[cfg(not(feature = "cluster"))]
    pub fn server(_: &str) -> Self {
        panic!("PostgreSQL needs --features cluster")
    }

    pub fn sql(&mut self, statements: &str) {
        connected!(self, conn => conn.batch_execute(statements))
    }

    /// The number that an SQL expression gives.
    pub fn number(&mut self, expression: &str) -> i64 {
        let number = sql::<BigInt>(&format!("CAST(({expression}) AS BIGINT)"));
        connected!(self, conn => diesel::select(number).get_result(conn))
    }
}

/// The URL of a new, empty schema on `server`.
pub fn new_schema(server: &str) -> String {
    let name = format!("test_{}", uuid::Uuid::new_v4().simple());
    Database::server(server).sql(&format!("CREATE SCHEMA {name}"));
    format!("{server}?options=-csearch_path%3D{name}")
}

pub fn test_postgres() -> Option<String> {
    std::env::var("CREWROOM_TEST_POSTGRES").ok()
}

impl TestApp {
    pub fn database(&self) -> Database {
        self.postgres.as_deref().map_or_else(|| Database::file(self.data.path()), Database::server)
    }

    pub fn sql(&self, statements: &str) {
        self.database().sql(statements);
    }

    pub fn number(&self, expression: &str) -> i64 {
        self.database().number(expression)
    }

    /// Whichever of two spellings this app's database takes.
    pub fn dialect<T>(&self, sqlite: T, postgres: T) -> T {
        if self.postgres.is_some() { postgres } else { sqlite }
    }

    /// Holds up every write until the result is dropped.
    pub fn stall_writes(&self) -> Database {
        let mut database = self.database();
        database.sql(self.dialect(
            "BEGIN IMMEDIATE",
            "BEGIN; SELECT pg_advisory_xact_lock(hashtext(current_schema()), 1);
             LOCK document_log IN EXCLUSIVE MODE",
        ));
        database
    }

    /// Makes every insert into `table` fail, until [`Self::mend`].
    pub fn fill_disk_under(&self, table: &str) {
        self.sql(&self.dialect(
            format!("CREATE TRIGGER broken BEFORE INSERT ON {table} BEGIN SELECT RAISE(ROLLBACK, 'disk full'); END"),
            format!("ALTER TABLE {table} ADD CONSTRAINT broken CHECK (FALSE) NOT VALID"),
        ));
    }

    pub fn mend(&self, table: &str) {
        self.sql(self.dialect(
            "DROP TRIGGER broken",
            &format!("ALTER TABLE {table} DROP CONSTRAINT broken"),
        ));
    }

    /// How many rows of `table` have `text` in the clear in this binary column.
    pub fn in_clear(&self, table: &str, column: &str, text: &str) -> i64 {
        let place = self.dialect(
            format!("instr({column}, CAST('{text}' AS BLOB))"),
            format!("position('{text}' IN {column})"),
        );
        self.number(&format!("SELECT count(*) FROM {table} WHERE {place} > 0"))
    }
}
