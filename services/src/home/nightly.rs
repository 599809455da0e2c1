//! A backup each night, of which the latest few are kept. The files themselves say what is done,
//! so a server that was down at the hour catches up.

use std::fs;

use anyhow::Result;
use domain::{
    Timestamp,
    night::{self, DAY},
};
use jiff::SignedDuration;

use super::{Home, backup::PARTIAL, create_private};
use crate::App;

const PREFIX: &str = "nightly-";
/// After a start, which has enough to do, and after a failure.
const PAUSE: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Copy)]
pub struct Nightly {
    /// In UTC.
    pub hour: u8,
    pub keep: usize,
}

impl Nightly {
    pub async fn run(self, app: App, home: Home) {
        if self.keep == 0 || home.database.file().is_none() {
            return;
        }
        let clock = &app.store.clock;
        let mut next = clock.now() + PAUSE;
        loop {
            clock.until(Some(next)).await;
            let (night, home) = (night::last(self.hour, clock.now()), home.clone());
            let taken = tokio::task::spawn_blocking(move || self.take(&home, night)).await;
            next = match taken.unwrap_or_else(|panic| Err(panic.into())) {
                Ok(()) => {
                    app.metrics.backed_up.set(night.as_second());
                    night + DAY
                }
                Err(cause) => {
                    tracing::error!(cause = format!("{cause:#}"), "the nightly backup failed");
                    clock.now() + PAUSE
                }
            };
        }
    }

    fn take(self, home: &Home, night: Timestamp) -> Result<()> {
        let name = format!("{PREFIX}{}.db", night.strftime("%F"));
        if !home.backups().join(&name).exists() {
            // First too, or a disk that is short of room would stay so.
            self.prune(home)?;
            let file = home.back_up_as(&name)?;
            tracing::info!(file = %file.display(), "backed up");
        }
        self.prune(home)
    }

    fn prune(self, home: &Home) -> Result<()> {
        create_private(&home.backups())?;
        let mut whole = Vec::new();
        for entry in fs::read_dir(home.backups())? {
            let entry = entry?;
            match entry.path().extension() {
                _ if !entry.file_name().to_string_lossy().starts_with(PREFIX) => {}
                Some(extension) if extension == "db" => whole.push(entry.path()),
                Some(extension) if extension == PARTIAL => fs::remove_file(entry.path())?,
                _ => {}
            }
        }
        whole.sort();
        Ok(whole.iter().rev().skip(self.keep).try_for_each(fs::remove_file)?)
    }
}
