//! What keeps a folder of files and a server path in step.
//!
//! Each file is judged by three versions: its own, its document's, and its *base*, the text that
//! both last had in common. A side that differs from the base has changed.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::{document::Version, id::DocumentId, path::fold};

/// What is known of one name. `here` is the folder, and `there` is the server.
#[derive(Clone, Debug, Default)]
pub struct Sides {
    pub here: Option<Version>,
    pub there: Option<(DocumentId, Version)>,
    pub base: Option<(DocumentId, Version)>,
    /// The server's side of an earlier conflict still lies beside the file.
    pub in_conflict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Rest,
    /// The sides agree, and that becomes the base.
    Remember,
    Forget,
    Create,
    /// Sends the file with its base, and takes back the merged text.
    Push,
    Pull,
    /// The sides differ, and there is no base to merge from.
    Clash,
    Hold,
    /// A deletion that was asked for.
    Delete(Side),
    /// A deletion that was not asked for.
    Keep(Side),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Here,
    There,
}

impl Sides {
    /// A change beats a deletion, so only the base's own text is ever deleted.
    pub fn step(&self, may_delete: bool) -> Step {
        let is_base = |version| self.base.as_ref().is_some_and(|(_, base)| base == version);
        let orphan = if may_delete { Step::Delete } else { Step::Keep };
        match (&self.here, &self.there) {
            _ if self.in_conflict => Step::Hold,
            (None, None) if self.base.is_none() => Step::Rest,
            (None, None) => Step::Forget,
            (Some(here), None) if is_base(here) => orphan(Side::Here),
            (Some(_), None) => Step::Create,
            (None, Some((_, there))) if is_base(there) => orphan(Side::There),
            (None, Some(_)) => Step::Pull,
            (Some(here), Some((_, there))) => match &self.base {
                base if here == there && *base == self.there => Step::Rest,
                _ if here == there => Step::Remember,
                None => Step::Clash,
                Some(_) if is_base(here) => Step::Pull,
                Some(_) => Step::Push,
            },
        }
    }
}

/// A rename on one side, which is to be made on the other `side`.
#[derive(Debug, PartialEq)]
pub struct Rename<K> {
    pub side: Side,
    pub from: K,
    pub to: K,
}

/// A document is recognised by its id, and a file by its text, if no other could be meant. So an
/// agent keeps its id, memory and history through `git mv`.
pub fn renames<'a, K: Copy>(all: impl IntoIterator<Item = (K, &'a Sides)>) -> Vec<Rename<K>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Mark<'a> {
        Document(DocumentId),
        Text(&'a Version),
    }
    let mut seen = HashMap::<Mark, [Vec<K>; 2]>::new();
    let (gone, new) = (0, 1);
    for (key, sides) in all.into_iter().filter(|(_, sides)| !sides.in_conflict) {
        let (mark, list) = match (&sides.here, &sides.there, &sides.base) {
            (Some(_), None, Some((id, _))) => (Mark::Document(*id), gone),
            (None, Some((id, _)), None) => (Mark::Document(*id), new),
            (None, Some(_), Some((_, text))) => (Mark::Text(text), gone),
            (Some(text), None, None) => (Mark::Text(text), new),
            _ => continue,
        };
        seen.entry(mark).or_default()[list].push(key);
    }
    let rename = |(mark, [gone, new]): (Mark, [Vec<K>; 2])| {
        let (&[from], &[to]) = (&gone[..], &new[..]) else { return None };
        let side = if matches!(mark, Mark::Text(_)) { Side::There } else { Side::Here };
        Some(Rename { side, from, to })
    };
    seen.into_iter().filter_map(rename).collect()
}

pub fn is_markdown(name: &str) -> bool {
    fold(name).ends_with(".md")
}

/// The file for a document of this name inside the synced path. Hidden names have none, which keeps
/// the server out of `..`, `.git` and the sync's own records.
pub fn file_name(document: &str) -> Option<String> {
    let plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    let ending = if is_markdown(document) { "" } else { ".md" };
    document.split('/').all(plain).then(|| format!("{document}{ending}"))
}

/// Whether two texts differ by no more than a checkout on another system would make them.
pub fn read_alike(a: &str, b: &str) -> bool {
    a.trim_start_matches('\u{feff}').lines().eq(b.trim_start_matches('\u{feff}').lines())
}
