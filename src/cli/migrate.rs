use clap::Subcommand;
use serde_json::json;
use services::home::Plan;

use super::output;
use crate::config::Data;

#[derive(Subcommand)]
pub enum Command {
    /// Show the database's schema version and the migrations that are pending. Changes nothing
    Plan(Data),
    /// Back up the database, and apply the pending migrations
    Apply(Data),
    /// List the schema versions that this program accepts
    Versions(Data),
    /// Copy the SQLite database in --data into the empty one at --database-url, and check the copy
    #[cfg(feature = "cluster")]
    Copy(Data),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        let home = match &self {
            Self::Plan(data) | Self::Apply(data) | Self::Versions(data) => {
                data.for_command()?.home()
            }
            #[cfg(feature = "cluster")]
            Self::Copy(data) => data.for_sole_use()?.home(),
        };
        let result = match self {
            Self::Plan(_) => {
                let Plan { applied, pending } = home.plan()?;
                json!({ "current": applied.last(), "pending": pending })
            }
            // With nothing to do it succeeds beside a running server too, as a deploy script expects.
            Self::Apply(_) if home.plan()?.pending.is_empty() => {
                json!({ "applied": [], "backup": null })
            }
            Self::Apply(_) => {
                let (applied, backup) = home.migrate(&home.lock()?)?;
                json!({ "applied": applied, "backup": backup })
            }
            Self::Versions(_) => {
                let known = home.known_versions()?;
                json!({ "serves": known.last(), "accepts": known })
            }
            #[cfg(feature = "cluster")]
            Self::Copy(_) => {
                json!({ "copied": std::collections::BTreeMap::from_iter(home.copy_from_sqlite()?) })
            }
        };
        output::line(&result.to_string())
    }
}
