//! Edits one `XmlText` word by word.

use yrs::types::{Attrs, Delta};
use yrs::{Any, Text, XmlTextRef};

use super::{Editor, schema};
use crate::diff::{self, Change};
use crate::tree::{Marks, Run};

impl Editor<'_, '_> {
    /// Replaces the words that differ, and corrects the marks of those that stay.
    pub(super) fn reword(&mut self, text: &XmlTextRef, old: &[Run], new: &[Run]) {
        let (old, new) = (Marked::new(old), Marked::new(new));
        let (old_end, new_end) = (old.text.len(), new.text.len());
        let mut changes = match old_end {
            0 => vec![Change { old: 0..0, new: 0..new_end }],
            _ => diff::words(&old.text, &new.text, self.deadline),
        };
        changes.push(Change { old: old_end..old_end, new: new_end..new_end });

        let (mut old_at, mut new_at) = (0, 0);
        let mut delta = Vec::new();
        let mut changed_to = None;
        for change in changes {
            while new_at < change.new.start {
                let (words, was) = old.run(old_at, change.old.start);
                let (words, marks) = new.run(new_at, new_at + words.len());
                (old_at, new_at) = (old_at + words.len(), new_at + words.len());
                let formats = formats_between(was, marks);
                changed_to = formats.as_ref().map(|_| new_at).or(changed_to);
                delta.push(Delta::Retain(utf16_length(words), formats));
            }
            // Inserted first, so that a caret or offline typing after the old words follows the new.
            while new_at < change.new.end {
                let (words, marks) = new.run(new_at, change.new.end);
                new_at += words.len();
                changed_to = Some(new_at);
                delta.push(Delta::Inserted(
                    Any::from(words),
                    formats_between(&Marks::default(), marks),
                ));
            }
            if !change.old.is_empty() {
                (old_at, changed_to) = (change.old.end, Some(new_at));
                delta.push(Delta::Deleted(utf16_length(&old.text[change.old])));
            }
        }
        let Some(end) = changed_to else { return };
        self.cut_ahead(text, &delta);
        text.apply_delta(self.txn, delta);
        self.last_change = Some((text.clone(), utf16_length(&new.text[..end])));
    }

    /// Each cut copies the block that it is in, so a delta, which goes from left to right, would
    /// copy the rest of a long text at every step. Some of its cuts are made first, far apart.
    fn cut_ahead(&mut self, text: &XmlTextRef, delta: &[Delta<Any>]) {
        let old_length = |step: &Delta<Any>| match step {
            Delta::Retain(length, _) | Delta::Deleted(length) => *length,
            Delta::Inserted(..) => 0,
        };
        for steps in [4096, 256, 16].into_iter().filter(|steps| 2 * steps < delta.len()) {
            let lengths = delta.chunks(steps).map(|steps| steps.iter().map(old_length).sum());
            text.apply_delta(self.txn, lengths.map(|length| Delta::<Any>::Retain(length, None)));
        }
    }
}

/// Runs as one string, with the end of each.
struct Marked<'a> {
    text: String,
    ends: Vec<(usize, &'a Marks)>,
}

impl<'a> Marked<'a> {
    fn new(runs: &'a [Run]) -> Self {
        let mut marked = Self { text: String::new(), ends: Vec::new() };
        for run in runs {
            if let Run::Text(text, marks) = run {
                marked.text.push_str(text);
                marked.ends.push((marked.text.len(), marks));
            }
        }
        marked
    }

    /// The text from `start` that has the same marks, up to `limit` at most.
    fn run(&self, start: usize, limit: usize) -> (&str, &Marks) {
        let (end, marks) = self.ends[self.ends.partition_point(|(end, _)| *end <= start)];
        (&self.text[start..end.min(limit)], marks)
    }
}

/// The formats that turn one set of marks into another.
fn formats_between(old: &Marks, new: &Marks) -> Option<Box<Attrs>> {
    if old == new && old.nesting.0 == new.nesting.0 {
        return None;
    }
    let formats = schema::formats(new).into_iter().zip(schema::formats(old));
    Some(Box::new(
        formats
            .filter(|(new, old)| new != old)
            .map(|((name, value), _)| (name.into(), value))
            .collect(),
    ))
}

fn utf16_length(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
