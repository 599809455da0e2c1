use std::path::PathBuf;

use clap::Args;
use services::home::{self, Restored};

use super::output;
use crate::config::Data;

#[derive(Args)]
pub struct Backup {
    /// The file to create
    file: PathBuf,
    #[command(flatten)]
    data: Data,
}

#[derive(Args)]
pub struct Restore {
    /// A file that `crewroom backup` or the server wrote
    #[arg(required_unless_present = "in_place")]
    file: Option<PathBuf>,
    /// The database was put back by other means, such as pg_restore: only begin a new epoch
    #[arg(long, conflicts_with = "file")]
    in_place: bool,
    #[command(flatten)]
    data: Data,
}

impl Backup {
    pub fn run(self) -> anyhow::Result<()> {
        let home = self.data.for_command()?.home();
        home.back_up(&self.file)?;
        output::line(&format!("Backed up to {}.", self.file.display()))?;
        output::line(&format!(
            "The key to the secrets in it is not included. Keep a copy of {} somewhere else.",
            home.key_file().display()
        ))?;
        Ok(())
    }
}

impl Restore {
    pub async fn run(self) -> anyhow::Result<()> {
        let options = self.data.for_sole_use()?;
        let key_file = options.home().key_file();
        let Restored { taken_at, replaced, abandoned, has_key } =
            home::restore(options, self.file.as_deref()).await?;
        match taken_at {
            Some(time) => {
                output::line(&format!("Restored the backup of {}.", time.strftime("%F %T UTC")))?
            }
            None => output::line("Restored.")?,
        }
        if let Some(file) = replaced {
            output::line(&format!("The database that was here is now {}.", file.display()))?;
        }
        output::line("Logins, tokens and invitations have ended. Passwords are as in the backup.")?;
        output::line(&format!("Unfinished runs that are now indeterminate: {abandoned}."))?;
        if !has_key {
            output::line(&format!(
                "Before you start the server, copy secret.key from the original data folder to {}. \
                 Without that key, stored model keys, tokens, webhooks and calendars must be added again.",
                key_file.display()
            ))?;
        }
        Ok(())
    }
}
