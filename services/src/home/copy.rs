//! Moving an installation from SQLite to PostgreSQL. The SQLite database stays as it is.

use anyhow::{Context, Result, ensure};
use schema::{Database, copy::copy};

use super::Home;

impl Home {
    /// Copies the data folder's database into this one, and returns each table's number of rows.
    pub fn copy_from_sqlite(&self) -> Result<Vec<(String, usize)>> {
        ensure!(self.database.file().is_none(), "say where to copy to, with --database-url");
        let _lock = self.lock().context("stop the server first")?;
        let original = Database::Sqlite(self.data.join("crewroom.db"));
        let plan = original.plan()?;
        ensure!(!plan.applied.is_empty(), "there is no database in {}", self.data.display());
        ensure!(
            plan.pending.is_empty(),
            "run `crewroom migrate apply` without --database-url first"
        );
        self.prepare()?;
        copy(&original, &self.database)
            .with_context(|| format!("nothing was copied to the database {}", self.place))
    }
}
