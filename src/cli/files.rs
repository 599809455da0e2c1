//! Markdown files on this machine.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, ensure};
use domain::{Refusal, document::Text};
use walkdir::{DirEntry, WalkDir};

/// Every byte of a file or, for `-`, of standard input.
pub fn read(file: &Path) -> anyhow::Result<Text> {
    let mut bytes = Vec::new();
    let read = match file == "-" {
        true => io::copy(&mut io::stdin(), &mut bytes),
        false => fs::File::open(file).and_then(|mut file| io::copy(&mut file, &mut bytes)),
    };
    read.with_context(|| format!("cannot read {}", file.display()))?;
    Ok(String::from_utf8(bytes).map_err(|error| Refusal::from(error.utf8_error()))?.into())
}

/// All that is in a folder at any depth, but for folders and what is hidden. No link is followed.
pub fn walk(folder: &Path) -> walkdir::Result<Vec<PathBuf>> {
    let visible = |it: &DirEntry| !it.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(visible).collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().filter(|it| !it.file_type().is_dir()).map(DirEntry::into_path).collect())
}

/// Where a name with `/` between its parts is in `folder`. The name may come from the server, so
/// this refuses whatever could lead elsewhere: `..`, a drive, a link.
pub fn inside(folder: &Path, name: &str) -> anyhow::Result<PathBuf> {
    let mut path = folder.to_owned();
    for part in name.split('/') {
        let plain = Path::new(part).components().eq([Component::Normal(part.as_ref())]);
        // Windows takes a colon for a stream, and drops a trailing dot or space.
        let odd = cfg!(windows) && (part.contains(':') || part.ends_with(['.', ' ']));
        ensure!(plain && !odd, "{name} cannot be a file's name here");
        path.push(part);
        ensure!(!path.is_symlink(), "{} is a link, and links are not followed", path.display());
    }
    Ok(path)
}
