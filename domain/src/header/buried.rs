//! Finds a grant that has slipped into the value of the key above it.
//!
//! With a stray indent, or `=` for its colon, a grant reads as more of that value, and the agent
//! would inherit everything. So the parser refuses such a line, and the patcher leaves it there to
//! be refused. Only real YAML, such as a block of text or a nested map, may hold one.

use serde::de::IgnoredAny;

use super::{HeaderProblem, entries::Entry, key::Key, value::yaml};

pub(super) struct BuriedGrant {
    /// Where in the header the entry's own text ends.
    pub after: usize,
    pub problem: HeaderProblem,
}

pub(super) fn grant_in(entry: &Entry) -> Option<BuriedGrant> {
    let value = entry.value;
    let (at, name) = value.match_indices(['\r', '\n']).find_map(|(at, _)| {
        let line = value[at + 1..].split(['\r', '\n']).next()?;
        let name = line.split_once([':', '=', '['])?.0.trim().trim_matches(['"', '\'']);
        (!name.starts_with('-') && Key::named(name)?.is_grant()).then_some((at, name))
    })?;

    let may_nest = entry.name.and_then(Key::named).is_none()
        || value.trim_start().starts_with(['"', '\'', '|', '>', '[', '{']);
    if may_nest && !entry.runs_on && yaml::<IgnoredAny>(value).is_some() {
        return None;
    }
    let line = value[..=at].matches('\n').fold(entry.line, |line, _| line + 1);
    let message = format!("To set `{name}`, start a line with `{name}:` and no indentation.");
    Some(BuriedGrant {
        after: entry.span.end - value.len() + value[..at].trim_end().len(),
        problem: HeaderProblem { line, message },
    })
}
