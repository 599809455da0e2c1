//! The synced folder, and its records in `.crewroom/`: one for each file, which holds its base.
//!
//! A file is replaced whole, and is on disk before its record says so. A record that is lost or
//! behind therefore costs a needless merge or conflict, and never an edit.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use domain::{
    digest,
    document::{Text, Version},
    id::DocumentId,
    path::fold,
};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::cli::files;

/// Ends the name of the file that holds the server's side of a conflict.
pub const CONFLICT: &str = ".conflict";
const RECORDS: &str = ".crewroom";

pub struct Folder {
    pub root: PathBuf,
    _only_sync: File,
}

#[derive(Serialize, Deserialize)]
pub struct Base {
    pub name: String,
    pub document: DocumentId,
    /// Kept whole, because the server forgets a base after a week.
    pub markdown: String,
    /// New for each record, so that a push is known for a repeat only while its record stands.
    pub nonce: Uuid,
}

impl Base {
    pub fn text(&self) -> Text {
        self.markdown.clone().into()
    }
}

impl Folder {
    /// Records mean nothing beside another `partner`, whose lack of a file would read as a deletion.
    pub fn open(dir: &Path, partner: &str) -> anyhow::Result<Self> {
        let records = files::inside(dir, RECORDS)?;
        fs::create_dir_all(&records).with_context(|| format!("cannot use {}", dir.display()))?;
        let lock = File::create(files::inside(&records, "lock")?)?;
        lock.try_lock().ok().with_context(|| format!("another sync is using {}", dir.display()))?;
        fs::write(files::inside(&records, ".gitignore")?, "*\n")?;

        let folder = Self { root: dir.canonicalize()?, _only_sync: lock };
        let note = format!("{RECORDS}/partner");
        match folder.read(&note)? {
            None => folder.store(&note, partner)?,
            Some(known) if known.markdown == partner => {}
            Some(known) => bail!(
                "{} is synced with {}. To sync it with {partner}, first delete {}",
                dir.display(),
                known.markdown,
                records.display()
            ),
        }
        Ok(folder)
    }

    /// A restored server has gone back in time. Against the old bases that would read as its edits
    /// and deletions, and the files may be the only copy of what it lost.
    pub fn enter_epoch(&self, epoch: &str) -> anyhow::Result<()> {
        let note = format!("{RECORDS}/epoch");
        if self.read(&note)?.is_some_and(|known| known.markdown == epoch) {
            return Ok(());
        }
        for base in self.bases()? {
            self.forget(&base.name)?;
        }
        self.store(&note, epoch)
    }

    pub fn names(&self) -> anyhow::Result<Vec<String>> {
        let name = |path: PathBuf| {
            let parts = path.strip_prefix(&self.root)?.iter().map(|it| it.to_string_lossy());
            Ok(parts.collect::<Vec<_>>().join("/"))
        };
        files::walk(&self.root)?.into_iter().map(name).collect()
    }

    pub fn read(&self, name: &str) -> anyhow::Result<Option<Text>> {
        let path = files::inside(&self.root, name)?;
        if !path.try_exists()? {
            return Ok(None);
        }
        ensure!(path.is_file(), "{} is not a plain file", path.display());
        files::read(&path).map(Some)
    }

    /// Whether the file is still as it was `seen`, where `None` is absent.
    pub fn is_still(&self, name: &str, seen: Option<&Version>) -> anyhow::Result<bool> {
        Ok(self.read(name)?.map(|text| text.version).as_ref() == seen)
    }

    /// Writes the file, unless someone has saved it since it was `seen`. Returns whether it did.
    pub fn replace(&self, name: &str, seen: Option<&Version>, text: &str) -> anyhow::Result<bool> {
        let (path, staged) = (files::inside(&self.root, name)?, self.stage(text)?);
        staged.sync_all()?;
        if !self.is_still(name, seen)? {
            return Ok(false);
        }
        if let Ok(old) = path.metadata() {
            staged.set_permissions(old.permissions())?;
        }
        put(&self.staging()?, &path)?;
        Ok(true)
    }

    pub fn rename(&self, from: &str, to: &str) -> anyhow::Result<()> {
        ensure!(self.is_still(to, None)?, "{to} appeared meanwhile");
        Ok(put(&files::inside(&self.root, from)?, &files::inside(&self.root, to)?)?)
    }

    pub fn remove(&self, name: &str) -> anyhow::Result<()> {
        Ok(fs::remove_file(files::inside(&self.root, name)?)?)
    }

    pub fn bases(&self) -> anyhow::Result<impl Iterator<Item = Base>> {
        let all = files::walk(&self.root.join(RECORDS))?.into_iter();
        Ok(all.filter(|it| it.extension() == Some("json".as_ref())).filter_map(|it| load(&it)))
    }

    pub fn base(&self, name: &str) -> anyhow::Result<Base> {
        load(&self.root.join(record(name))).context("its record vanished meanwhile")
    }

    pub fn remember(&self, name: &str, document: DocumentId, text: &str) -> anyhow::Result<()> {
        let base =
            Base { name: name.into(), document, markdown: text.into(), nonce: Uuid::new_v4() };
        self.store(&record(name), &serde_json::to_string(&base)?)
    }

    pub fn forget(&self, name: &str) -> anyhow::Result<()> {
        self.remove(&record(name))
    }

    fn store(&self, name: &str, text: &str) -> anyhow::Result<()> {
        self.stage(text)?;
        Ok(fs::rename(self.staging()?, self.root.join(name))?)
    }

    /// One place will do, since nothing awaits between writing it and renaming it.
    fn staging(&self) -> anyhow::Result<PathBuf> {
        files::inside(&self.root, &format!("{RECORDS}/staged"))
    }

    fn stage(&self, text: &str) -> anyhow::Result<File> {
        let mut file = File::create(self.staging()?)?;
        file.write_all(text.as_bytes())?;
        Ok(file)
    }
}

fn record(name: &str) -> String {
    format!("{RECORDS}/{}.json", digest(fold(name)))
}

fn load(record: &Path) -> Option<Base> {
    serde_json::from_slice(&fs::read(record).ok()?).ok()
}

/// Moves a file to `path`, durably.
fn put(file: &Path, path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    fs::rename(file, path)?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
