//! Three-way merge of Markdown, word by word.
//!
//! The writer's changes since the base are carried over to the current text. Line endings and a
//! BOM are not changes: the current text keeps its own, and new lines follow them.

use std::borrow::Cow;
use std::ops::Range;

use crate::diff::{self, split_words};
use crate::header::{BOM, line_ending};
use crate::{Conflict, split};

/// Applies the difference between `base` and `sent` to `current`.
pub fn merge(base: &str, current: &str, sent: &str) -> Result<String, Conflict> {
    // A model drops carriage returns and a BOM without meaning to. Nobody adds them by accident.
    let drops = |what| base.contains(what) && !sent.contains(what);
    if current == base && !drops("\r\n") && !drops(BOM) {
        return Ok(sent.to_owned());
    }
    let (base, ours, sent) = (clean(base), clean(current), clean(sent));
    let header = |text| split(text).header;
    if let (None, Some(a), Some(b)) = (header(&base), header(&ours), header(&sent))
        && a != b
    {
        return Err(Conflict { line: 1 });
    }
    let edits = rebase(&base, &ours, &sent)?;
    Ok(apply(current, &ours, &edits))
}

/// A replacement of some bytes.
struct Edit<'a> {
    range: Range<usize>,
    text: &'a str,
}

fn clean(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

fn edits<'a>(base: &str, side: &'a str) -> Vec<Edit<'a>> {
    let changes = diff::words(base, side, diff::deadline()).into_iter();
    changes.map(|change| Edit { range: change.old, text: &side[change.new] }).collect()
}

/// The edits that make `sent` from `base`, moved to where they belong in `current`.
fn rebase<'a>(base: &str, current: &str, sent: &'a str) -> Result<Vec<Edit<'a>>, Conflict> {
    let ours = edits(base, current);
    let mut ours = ours.iter().peekable();
    // Our edits so far have moved the base by this much. It wraps, so that it can be negative.
    let mut growth = 0usize;
    let mut rebased = Vec::new();
    'theirs: for theirs in edits(base, sent) {
        let Edit { ref range, text } = theirs;
        while let Some(our) = ours.peek() {
            let at = our.range.start.wrapping_add(growth);
            let order = order(base, our, &theirs);
            match order {
                Order::TheirsFirst => break,
                Order::Clash => {
                    return Err(Conflict { line: current[..at].matches('\n').count() + 1 });
                }
                Order::TheirsIncludesOurs => {
                    rebased.push(Edit { range: at..at + our.text.len(), text });
                }
                Order::OursFirst | Order::OursIncludesTheirs => {}
            }
            growth = growth.wrapping_add(our.text.len()).wrapping_sub(our.range.len());
            ours.next();
            if order != Order::OursFirst {
                continue 'theirs;
            }
        }
        let range = range.start.wrapping_add(growth)..range.end.wrapping_add(growth);
        rebased.push(Edit { range, text });
    }
    Ok(rebased)
}

#[derive(PartialEq)]
enum Order {
    OursFirst,
    TheirsFirst,
    OursIncludesTheirs,
    TheirsIncludesOurs,
    Clash,
}

fn order(base: &str, ours: &Edit, theirs: &Edit) -> Order {
    let same_place = ours.range == theirs.range;
    if same_place && includes(ours.text, theirs.text) {
        return Order::OursIncludesTheirs;
    }
    if same_place && includes(theirs.text, ours.text) {
        return Order::TheirsIncludesOurs;
    }
    let ours_first = if same_place && ours.range.is_empty() {
        rank(base, ours) <= rank(base, theirs)
    } else {
        ours.range.end <= theirs.range.start
    };
    let (first, second) = if ours_first { (ours, theirs) } else { (theirs, ours) };
    let overlap = first.range.end > second.range.start;
    if overlap || first.range.end == second.range.start && fuse(base, first, second) {
        Order::Clash
    } else if ours_first {
        Order::OursFirst
    } else {
        Order::TheirsFirst
    }
}

/// Whether `long` is `short`, or `short` with more words after it, as when a write is sent again
/// after someone has typed on from it.
fn includes(long: &str, short: &str) -> bool {
    long == short || !short.trim().is_empty() && split_words(long).starts_with(&split_words(short))
}

/// Of two insertions at one place, words stay next to the line that they were added to.
fn rank(base: &str, edit: &Edit) -> bool {
    if starts_line(base, edit.range.start) {
        !edit.text.ends_with('\n')
    } else {
        edit.text.starts_with('\n')
    }
}

fn starts_line(text: &str, at: usize) -> bool {
    at == 0 || text[..at].ends_with('\n')
}

/// Whether two edits that touch would run together into something that neither side wrote.
fn fuse(base: &str, first: &Edit, second: &Edit) -> bool {
    let removes_line = starts_line(base, second.range.start)
        && second.text.is_empty()
        && base[second.range.clone()].ends_with('\n');
    if removes_line && !first.text.is_empty() && !first.text.ends_with('\n') {
        return true;
    }
    let left = base[..first.range.start].chars().chain(first.text.chars()).next_back();
    let right = second.text.chars().chain(base[second.range.end..].chars()).next();
    let (Some(left), Some(right)) = (left, right) else { return false };
    !left.is_whitespace() && split_words(&String::from_iter([left, right])).len() == 1
}

/// Makes edits to `text` whose ranges count in its cleaned form.
fn apply(text: &str, cleaned: &str, edits: &[Edit]) -> String {
    let eol = line_ending(text);
    let mut rest = text.strip_prefix(BOM).unwrap_or(text);
    let mut merged = text[..text.len() - rest.len()].to_owned();
    let mut take = |range: Range<usize>| {
        let mut length = 0;
        for line in cleaned[range].split_inclusive('\n') {
            length += line.len();
            length += usize::from(line.ends_with('\n') && rest.as_bytes()[length - 1] == b'\r');
        }
        let (taken, left) = rest.split_at(length);
        rest = left;
        taken
    };
    let mut at = 0;
    for edit in edits {
        merged.push_str(take(at..edit.range.start));
        take(edit.range.clone());
        merged.push_str(&edit.text.replace('\n', eol));
        at = edit.range.end;
    }
    merged + rest
}
