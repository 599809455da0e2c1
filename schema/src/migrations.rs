//! Which migrations a database has had, and which this program would add.

use diesel::{
    dsl::sql,
    migration::MigrationSource,
    prelude::*,
    sql_types::{BigInt, Text},
};

use crate::{Backend, Database, Error, Result};

/// Schema versions, oldest first.
pub struct Plan {
    pub applied: Vec<String>,
    pub pending: Vec<String>,
}

impl Database {
    /// The versions that this program has migrations for, oldest first.
    pub fn known_versions(&self) -> Result<Vec<String>> {
        let all =
            MigrationSource::<Backend>::migrations(&self.migrations()).map_err(Error::Migrate)?;
        let mut versions: Vec<_> = all.iter().map(|it| it.name().version().to_string()).collect();
        versions.sort();
        Ok(versions)
    }

    /// Changes nothing, and refuses a database that a newer release has migrated.
    pub fn plan(&self) -> Result<Plan> {
        let (applied, mut pending) = (self.applied_versions()?, self.known_versions()?);
        if let Some(unknown) = applied.iter().rfind(|version| !pending.contains(version)) {
            return Err(Error::Newer(unknown.clone()));
        }
        pending.retain(|version| !applied.contains(version));
        Ok(Plan { applied, pending })
    }

    /// Diesel's own way to ask would create its table.
    fn applied_versions(&self) -> Result<Vec<String>> {
        const TABLE: &str = "__diesel_schema_migrations";
        let Some(mut conn) = self.inspect()? else { return Ok(Vec::new()) };
        let tables = diesel::select(sql::<BigInt>(&self.count_tables_named(TABLE)));
        if tables.get_result::<i64>(&mut conn)? == 0 {
            return Ok(Vec::new());
        }
        let versions = sql::<Text>(&format!("version FROM {TABLE} ORDER BY version"));
        Ok(diesel::select(versions).load(&mut conn)?)
    }
}
