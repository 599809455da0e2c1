//! Reads one entry's value: as YAML where it is YAML, and otherwise as the words that are there.

use std::str::FromStr;

use serde::{Deserialize, de::DeserializeOwned};

use super::{
    HeaderProblem,
    entries::{self, Entry},
};

/// A value beyond these is kept as text. No key that Crewroom uses nests at all.
const MAX_DEPTH: usize = 100;
const MAX_ALIASES: usize = 32;
const MAX_ALIASED_EVENTS: usize = 1_000;

/// `source` is what follows a key's colon. `None` if that is not YAML for a `T`.
pub(super) fn yaml<T: DeserializeOwned>(source: &str) -> Option<T> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Document<T> {
        value: T,
    }

    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_aliases: MAX_ALIASES },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED_EVENTS },
    };
    let document = serde_saphyr::from_str_with_options(&format!("value: {source}\n"), options);
    document.ok().map(|document: Document<T>| document.value)
}

/// Forgives the two slips of indentation that YAML does not: none at all, and tabs.
pub(super) fn read<T: DeserializeOwned>(entry: &Entry) -> Option<T> {
    let source = entry.value.replace("\n\t", "\n  ");
    yaml(&if entry.runs_on { source.replace('\n', "\n  ") } else { source })
}

pub(super) fn text(entry: &Entry) -> Option<String> {
    tidied(&read(entry).unwrap_or_else(|| Some(as_written(entry)))?)
}

/// Like [`text`], but in a sentence `#12` starts no comment, and `!` and `&` are not syntax.
pub(super) fn prose(entry: &Entry) -> Option<String> {
    let value = entry.value.trim_start();
    let has_hash_in_word = entry
        .value
        .split_once(" #")
        .is_some_and(|(_, rest)| rest.starts_with(char::is_alphanumeric));
    let is_literal = entry.runs_on || has_hash_in_word || value.starts_with(['!', '&']);
    if is_literal && !value.starts_with(['"', '\'', '|', '>']) {
        tidied(&as_written(entry))
    } else {
        text(entry)
    }
}

/// Leaves the flag at its default when the key has no value.
pub(super) fn flag(entry: &Entry, flag: &mut bool) -> Result<(), HeaderProblem> {
    match text(entry).as_deref().map(truth) {
        Some(Some(value)) => *flag = value,
        Some(None) => return Err(must_be(entry, "true or false")),
        None => {}
    }
    Ok(())
}

/// A word that names no choice gives the default: other tools use these keys too.
pub(super) fn choice<T: FromStr + Default>(entry: &Entry) -> T {
    text(entry).and_then(|word| word.replace([' ', '_'], "-").parse().ok()).unwrap_or_default()
}

/// Only the word `inherit` inherits. A key with no value grants nothing.
pub(super) fn grant(entry: &Entry) -> Result<Option<Vec<String>>, HeaderProblem> {
    let unreadable = || must_be(entry, "a list such as [first, second], or [] for nothing");
    let Some(line) = read::<Option<String>>(entry) else {
        let items: Vec<String> = read(entry).ok_or_else(unreadable)?;
        return Ok(Some(items.iter().filter_map(|item| tidied(item)).collect()));
    };
    let line = line.unwrap_or_default();
    match line.trim().to_lowercase().as_str() {
        "inherit" => Ok(None),
        "none" => Ok(Some(Vec::new())),
        word if truth(word).is_some() => Err(unreadable()),
        _ => Ok(Some(line.split([',', '\n']).filter_map(tidied).collect())),
    }
}

/// A custom key's value, for a person to read. Nested values are shown as they are written.
pub(super) fn display(entry: &Entry) -> String {
    let scalar = read::<String>(entry).and_then(|text| tidied(&text));
    let list = || read::<Vec<String>>(entry).filter(|list| !list.is_empty());
    scalar.or_else(|| Some(list()?.join(", "))).unwrap_or_else(|| {
        let below = entry.value.split_once('\n').map_or("", |(_, below)| below);
        let margin = entries::margin(below);
        let lines = entry.value.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n").trim().to_owned()
    })
}

/// Indented lines are one wrapped paragraph, as in YAML. Unindented ones keep their breaks.
fn as_written(entry: &Entry) -> String {
    if entry.runs_on {
        entry.value.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
    } else {
        let lines = entry.value.lines().filter_map(tidied);
        lines.collect::<Vec<_>>().join(" ")
    }
}

fn truth(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn tidied(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

fn must_be(entry: &Entry, what: &str) -> HeaderProblem {
    entry.problem(format!("`{}` must be {what}.", entry.name.unwrap_or_default()))
}
