//! What is done to an installation as a whole, by whoever runs it: locking, migrating, backing up
//! and restoring. None of it needs a database that this program can already serve.

mod backup;
#[cfg(feature = "cluster")]
mod copy;
pub mod epoch;
mod nightly;
mod restore;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use domain::Timestamp;
pub use nightly::Nightly;
pub use restore::{Restored, restore};
use schema::Database;
pub use schema::migrations::Plan;

use crate::{Options, vault::Vault};

/// Where an installation keeps its data.
#[derive(Clone)]
pub struct Home {
    data: PathBuf,
    database: Database,
    /// Where the database is, for messages.
    place: String,
}

/// The sole right to serve, migrate or replace an installation's data.
pub struct Lock {
    _file: File,
}

impl Options {
    pub fn home(&self) -> Home {
        let (database, place) = self.database();
        Home { data: self.data.clone(), database, place }
    }
}

impl Home {
    /// Two servers would each hold their own copy of a document, and miss the other's edits.
    pub fn lock(&self) -> Result<Lock> {
        create_private(&self.data)?;
        let file = File::create(self.data.join("server.lock"))
            .with_context(|| format!("cannot write in {}", self.data.display()))?;
        ensure!(file.try_lock().is_ok(), "another server is using {}", self.data.display());
        Ok(Lock { _file: file })
    }

    pub fn known_versions(&self) -> Result<Vec<String>> {
        Ok(self.database.known_versions()?)
    }

    pub fn plan(&self) -> Result<Plan> {
        self.check_no_restore_was_cut_short()?;
        self.database.plan().with_context(|| format!("cannot use the database {}", self.place))
    }

    /// Applies all that is pending, or none of it. Returns what that was, and the backup before it.
    pub fn migrate(&self, _: &Lock) -> Result<(Vec<String>, Option<PathBuf>)> {
        let Plan { applied, pending } = self.plan()?;
        if pending.is_empty() {
            return Ok((pending, None));
        }
        // Named by the day, so that a server which keeps failing here does not fill the disk.
        let backup = applied.last().filter(|_| self.database.file().is_some()).map(|version| {
            let name = format!("schema-{version}-{}.db", Timestamp::now().strftime("%F"));
            self.back_up_as(&name).context("nothing was migrated, because its backup failed")
        });
        let backup = backup.transpose()?;
        self.database.migrate()?;
        Ok((pending, backup))
    }

    /// Creates the database if there is none. One that has data is migrated only under the lock,
    /// since an older server may be using it.
    pub(crate) fn prepare(&self) -> Result<()> {
        create_private(&self.data)?;
        let Plan { applied, pending } = self.plan()?;
        if applied.is_empty() {
            self.database.migrate()?;
        } else {
            ensure!(
                pending.is_empty(),
                "the database is out of date. Run `crewroom migrate apply`"
            );
        }
        // SQLite gives the files of its log the same mode.
        self.database.file().into_iter().for_each(|file| close_to_others(file, 0o600));
        Ok(())
    }

    pub fn key_file(&self) -> PathBuf {
        self.data.join("secret.key")
    }

    pub(crate) fn vault(&self) -> Result<Vault> {
        Vault::open(&self.key_file())
            .with_context(|| format!("cannot use the key in {}", self.data.display()))
    }
}

/// A folder that holds something already may be someone's home, and keeps its mode.
fn create_private(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        close_to_others(folder, 0o700);
    }
    Ok(())
}

/// Only a warning, since a mounted volume may belong to another user.
#[cfg_attr(not(unix), expect(unused_variables))]
fn close_to_others(path: &Path, mode: u32) {
    #[cfg(unix)]
    if let Err(cause) =
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
    {
        tracing::warn!(path = %path.display(), %cause, "cannot close this to other users");
    }
}
