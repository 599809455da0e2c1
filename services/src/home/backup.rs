//! A backup is one SQLite file. It has its name only once it is whole, checked and on disk.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf, absolute},
};

use anyhow::{Context, Result, ensure};
use domain::Timestamp;
use schema::backup::{self, Label};

use super::{Home, create_private};

/// The extension that a copy has while it is being written.
pub(super) const PARTIAL: &str = "partial";

impl Home {
    /// Works while a server runs, and whatever migrations are pending.
    pub fn back_up(&self, to: &Path) -> Result<()> {
        let is_free = fs::metadata(to).ok().is_none_or(|file| file.is_file() && file.len() == 0);
        ensure!(is_free, "{} exists already. Choose another name", to.display());
        self.back_up_over(to)
    }

    /// Into the installation's own folder of backups.
    pub(super) fn back_up_as(&self, name: &str) -> Result<PathBuf> {
        create_private(&self.backups())?;
        let to = self.backups().join(name);
        self.back_up_over(&to).map(|()| to)
    }

    fn back_up_over(&self, to: &Path) -> Result<()> {
        let from = self.sqlite_file()?;
        ensure!(from.exists(), "there is no database {}", self.place);
        let key = Some(self.vault()?.fingerprint().to_owned());
        copy(from, to, key).with_context(|| format!("cannot back up to {}", to.display()))
    }

    pub(super) fn backups(&self) -> PathBuf {
        self.data.join("backups")
    }

    pub(super) fn sqlite_file(&self) -> Result<&Path> {
        self.database.file().context("back PostgreSQL up with pg_dump. To restore, stop every node, run pg_restore, and then \
             `crewroom restore --in-place`")
    }
}

pub(super) fn copy(from: &Path, to: &Path, key: Option<String>) -> Result<()> {
    let partial = to.with_added_extension(PARTIAL);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create(true).truncate(true).open(&partial)?;
    let write = || -> Result<()> {
        backup::copy(from, &partial, &Label { taken_at: Timestamp::now(), key })?;
        file.sync_all()?;
        Ok(rename(&partial, to)?)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// Returns once the new name would outlast a power cut.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    match absolute(to)?.parent() {
        Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
        _ => Ok(()),
    }
}
