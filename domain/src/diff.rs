//! The difference between two texts, for people to read.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, DiffTag, TextDiff, TextDiffConfig};
use utoipa::ToSchema;

use crate::named_enum;

const CONTEXT_LINES: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Hunk {
    /// Where the hunk starts in the newer text, from 1.
    pub line: usize,
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Span {
    pub kind: SpanKind,
    pub text: String,
}

named_enum! {
    pub enum SpanKind { Same, Added, Removed }
}

/// Finds the changed lines, then the changed words inside them.
pub fn between(before: &str, after: &str) -> Vec<Hunk> {
    let old: Vec<_> = before.split_inclusive('\n').collect();
    let new: Vec<_> = after.split_inclusive('\n').collect();
    let hunk = |group: Vec<similar::DiffOp>| {
        let line = group.first().map_or(0, |op| op.new_range().start) + 1;
        let mut hunk = Hunk { line, spans: Vec::new() };
        for op in group {
            let (old, new) = (old[op.old_range()].concat(), new[op.new_range()].concat());
            match op.tag() {
                DiffTag::Equal => hunk.push(SpanKind::Same, &new),
                _ => hunk.push_rewrite(&old, &new),
            }
        }
        hunk
    };
    differ().diff_slices(&old, &new).grouped_ops(CONTEXT_LINES).into_iter().map(hunk).collect()
}

/// Past its deadline a diff is still correct, only coarser.
fn differ() -> TextDiffConfig {
    let mut config = TextDiff::configure();
    config.timeout(Duration::from_millis(100));
    config
}

impl Hunk {
    fn push_rewrite(&mut self, old: &str, new: &str) {
        let words = differ().diff_words(old, new);
        // Texts that share little but spaces read better whole than interleaved.
        if words.ratio() < 0.6 {
            self.push(SpanKind::Removed, old);
            return self.push(SpanKind::Added, new);
        }
        for change in words.iter_all_changes() {
            let kind = match change.tag() {
                ChangeTag::Equal => SpanKind::Same,
                ChangeTag::Insert => SpanKind::Added,
                ChangeTag::Delete => SpanKind::Removed,
            };
            self.push(kind, change.value());
        }
    }

    fn push(&mut self, kind: SpanKind, text: &str) {
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.kind == kind => last.text.push_str(text),
            _ => self.spans.push(Span { kind, text: text.to_owned() }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{SpanKind::*, *};

    #[test]
    fn one_changed_word_is_shown_as_one_word() {
        let hunks =
            between("1\n2\n3\nWe meet on Monday at noon\n", "1\n2\n3\nWe meet on Friday at noon\n");
        let spans: Vec<_> = hunks[0].spans.iter().map(|it| (it.kind, it.text.as_str())).collect();
        assert_eq!(hunks[0].line, 2);
        assert_eq!(
            spans,
            [
                (Same, "2\n3\nWe meet on "),
                (Removed, "Monday"),
                (Added, "Friday"),
                (Same, " at noon\n")
            ]
        );
    }
}
