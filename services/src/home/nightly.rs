//! A backup each night, of which the latest few are kept. The files themselves say what is done,
//! so a server that was down at the hour catches up.

use std::fs;

use anyhow::Result;
use domain::Timestamp;
use jiff::SignedDuration;

use super::{Home, backup::PARTIAL, create_private};
use crate::App;

const PREFIX: &str = "nightly-";
const DAY: SignedDuration = SignedDuration::from_hours(24);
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
            let (night, home) = (self.last_due(clock.now()), home.clone());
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

    fn last_due(self, now: Timestamp) -> Timestamp {
        let since_hour = now.as_second() - i64::from(self.hour) * 3600;
        now - SignedDuration::new(since_hour.rem_euclid(DAY.as_secs()), now.subsec_nanosecond())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_night_lasts_from_its_hour_to_the_next_days() {
        let due =
            |now: &str| Nightly { hour: 3, keep: 7 }.last_due(now.parse().unwrap()).to_string();
        assert_eq!(due("2030-05-02T02:59:59.999Z"), "2030-05-01T03:00:00Z");
        assert_eq!(due("2030-05-02T03:00:00Z"), "2030-05-02T03:00:00Z");
        assert_eq!(due("2030-05-02T23:30:00.5Z"), "2030-05-02T03:00:00Z");
    }
}
