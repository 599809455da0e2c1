//! Putting a backup in the database's place. Nothing there is touched until the backup has been
//! copied and checked, and then it is moved aside, not deleted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use domain::Timestamp;
use schema::{Database, backup};

use super::{
    Home,
    backup::{copy, rename},
    create_private, epoch,
};
use crate::{App, Options};

pub struct Restored {
    pub taken_at: Option<Timestamp>,
    /// Where the database that was there before has gone.
    pub replaced: Option<PathBuf>,
    /// The runs that are now indeterminate.
    pub abandoned: usize,
    /// Whether the installation's key is known to be the one that the backup was made with.
    pub has_key: bool,
}

/// Without a file, the database has been put back by other means, and only needs its new epoch.
pub async fn restore(options: Options, file: Option<&Path>) -> Result<Restored> {
    let home = options.home();
    let lock = home.lock().context("stop the server first")?;
    let replaced = match file {
        Some(file) => home.replace_database(file)?,
        None => None,
    };
    ensure!(!home.plan()?.applied.is_empty(), "there is no database {}", home.place);
    if file.is_some() {
        // The file is its own backup. Another could overwrite the one from today's upgrade.
        home.database.migrate()?;
    } else {
        home.migrate(&lock)?;
    }
    let app = App::open(options)?;
    let label = app.store.read(backup::label).await?;
    Ok(Restored {
        taken_at: label.as_ref().filter(|it| it.key.is_some()).map(|it| it.taken_at),
        has_key: label.and_then(|it| it.key).as_deref() == Some(app.vault.fingerprint()),
        abandoned: epoch::begin(&app).await?,
        replaced,
    })
}

impl Home {
    /// Between a restore's renames there is no database, and a start would make an empty one.
    pub(super) fn check_no_restore_was_cut_short(&self) -> Result<()> {
        let is_missing = self.database.file().is_some_and(|live| !live.exists());
        ensure!(
            !(is_missing && self.incoming().exists()),
            "a restore was interrupted in {}. Run `crewroom restore` again, with the same backup",
            self.data.display()
        );
        Ok(())
    }

    fn incoming(&self) -> PathBuf {
        self.data.join("incoming.db")
    }

    fn replace_database(&self, file: &Path) -> Result<Option<PathBuf>> {
        let (live, incoming) = (self.sqlite_file()?, self.incoming());
        let fetch = || -> Result<()> {
            ensure!(file.is_file(), "there is no such file");
            let plan = Database::Sqlite(file.into()).plan()?;
            ensure!(!plan.applied.is_empty(), "it is not a backup of Crewroom");
            copy(file, &incoming, None)
        };
        fetch()
            .with_context(|| format!("cannot restore {}, so nothing changed", file.display()))?;

        create_private(&self.backups())?;
        let aside = format!("replaced-{}.db", Timestamp::now().strftime("%FT%H%M%S%.3f"));
        let aside = self.backups().join(aside);
        // The database goes before its log. Left here without it, it would open, and lack commits.
        for suffix in ["", "-wal", "-shm"] {
            let [from, to] =
                [live, aside.as_path()].map(|file| format!("{}{suffix}", file.display()));
            if Path::new(&from).exists() {
                rename(from.as_ref(), to.as_ref())?;
            }
        }
        rename(&incoming, live)?;
        Ok(Some(aside).filter(|aside| aside.exists()))
    }
}
