//! Differences between sequences, and between texts word by word.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

/// After this long a diff settles for fewer and larger changes, which are still correct.
const PATIENCE: Duration = Duration::from_millis(250);

/// Up to this many items a diff is cheap, and does not depend on how busy the machine is.
const ALWAYS_EXACT: usize = 1000;

/// `old` was replaced by `new`. Either may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn deadline() -> Instant {
    Instant::now() + PATIENCE
}

/// Changes in order, as indices, with something unchanged between any two.
pub fn items<T: Eq + Hash>(old: &[T], new: &[T], deadline: Instant) -> Vec<Change> {
    if old.is_empty() != new.is_empty() {
        return vec![Change { old: 0..old.len(), new: 0..new.len() }];
    }
    let mut changes: Vec<Change> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    let deadline = (old.len() + new.len() > ALWAYS_EXACT).then_some(deadline);
    let operations = capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
    for (tag, old, new) in operations.iter().map(|operation| operation.as_tag_tuple()) {
        let change = Change { old: old_at..old_at + old.len(), new: new_at..new_at + new.len() };
        (old_at, new_at) = (change.old.end, change.new.end);
        if tag != DiffTag::Equal {
            push_or_join(&mut changes, change, |gap| gap.is_empty());
        }
    }
    changes
}

/// Changes in order, as byte ranges that begin and end between words.
pub fn words(old: &str, new: &str, deadline: Instant) -> Vec<Change> {
    let (prefix, suffix) = common_ends(old, new);
    let whole = Change { old: 0..old.len(), new: 0..new.len() };
    let middle = trim(old, &whole, (prefix, suffix), b"\n");

    // Blank lines are all alike, so they would pair paragraphs that have nothing in common.
    let mut hunks = Vec::new();
    for lines in refine(old, new, &middle, |text| text.split_inclusive('\n').collect(), deadline) {
        push_or_join(&mut hunks, lines, |gap| old[gap].trim().is_empty());
    }
    let by_word = |hunk: &Change| {
        if hunk.old.is_empty() || hunk.new.is_empty() {
            return vec![hunk.clone()];
        }
        let ends = common_ends(&old[hunk.old.clone()], &new[hunk.new.clone()]);
        let is_long = hunk.old.len() > 4096;
        let hunk = if is_long { trim(old, hunk, ends, b"\n ") } else { hunk.clone() };
        refine(old, new, &hunk, split_words, deadline)
    };
    hunks.iter().flat_map(by_word).collect()
}

/// Words, white space and punctuation. Scripts without spaces go character by character, and a
/// grapheme is never cut.
pub fn split_words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    for (at, word) in text.split_word_bound_indices() {
        let end = at + word.len();
        if GraphemeCursor::new(end, text.len(), true).is_boundary(text, 0) == Ok(true) {
            words.push(&text[start..end]);
            start = end;
        }
    }
    words
}

/// How many bytes two texts share at their start and, beyond those, at their end.
pub fn common_ends(a: &str, b: &str) -> (usize, usize) {
    const STRIDE: usize = 64;
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let same = |(x, y): &(&[u8], &[u8])| x == y;
    let mut prefix = a.chunks_exact(STRIDE).zip(b.chunks_exact(STRIDE)).take_while(same).count();
    prefix *= STRIDE;
    prefix += a[prefix..].chunks(1).zip(b[prefix..].chunks(1)).take_while(same).count();
    let (a, b) = (&a[prefix..], &b[prefix..]);
    let mut suffix = a.rchunks_exact(STRIDE).zip(b.rchunks_exact(STRIDE)).take_while(same).count();
    suffix *= STRIDE;
    let (a, b) = (&a[..a.len() - suffix], &b[..b.len() - suffix]);
    (prefix, suffix + a.rchunks(1).zip(b.rchunks(1)).take_while(same).count())
}

/// Narrows a change by its common ends, cutting only beside one of the `separators`.
fn trim(old: &str, change: &Change, (prefix, suffix): (usize, usize), separators: &[u8]) -> Change {
    let bytes = &old.as_bytes()[change.old.clone()];
    // What follows a space may combine with it, unless it is ASCII.
    let cuts =
        |two: &[u8]| separators.contains(&two[0]) && (two[0] == b'\n' || two[1].is_ascii_graphic());
    let ends_line = prefix > 0 && bytes[prefix - 1] == b'\n';
    let head = bytes[..prefix].windows(2).rposition(cuts).map_or(0, |at| at + 1);
    let head = if ends_line { prefix } else { head };
    let tail =
        bytes[bytes.len() - suffix..].windows(2).position(cuts).map_or(0, |at| suffix - at - 1);
    let narrow = |range: &Range<usize>| range.start + head..range.end - tail;
    Change { old: narrow(&change.old), new: narrow(&change.new) }
}

/// Splits one change into the smaller ones between its tokens.
fn refine(
    old: &str,
    new: &str,
    within: &Change,
    tokens: fn(&str) -> Vec<&str>,
    deadline: Instant,
) -> Vec<Change> {
    let (old_tokens, new_tokens) =
        (tokens(&old[within.old.clone()]), tokens(&new[within.new.clone()]));
    let old_at = offsets(&old_tokens, within.old.start);
    let new_at = offsets(&new_tokens, within.new.start);
    let in_bytes = |Change { old, new }| Change {
        old: old_at[old.start]..old_at[old.end],
        new: new_at[new.start]..new_at[new.end],
    };
    items(&old_tokens, &new_tokens, deadline).into_iter().map(in_bytes).collect()
}

fn offsets(tokens: &[&str], start: usize) -> Vec<usize> {
    let ends = tokens.iter().scan(start, |at, token| {
        *at += token.len();
        Some(*at)
    });
    std::iter::once(start).chain(ends).collect()
}

fn push_or_join(changes: &mut Vec<Change>, next: Change, joins: impl Fn(Range<usize>) -> bool) {
    match changes.last_mut() {
        Some(last) if joins(last.old.end..next.old.start) => {
            (last.old.end, last.new.end) = (next.old.end, next.new.end);
        }
        _ => changes.push(next),
    }
}
