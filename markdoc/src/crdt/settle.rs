//! Gives a leaf from the CRDT the form in which the parser would return it.
//!
//! A person's paragraph may end in a space, or be bold up to one, and an HTML block may hold
//! anything. Rather than predict what Markdown makes of that, the leaf is written and parsed.

use crate::print::{self, Place};
use crate::source::Source;
use crate::tree::{Kind, Node, Run};

pub struct Settler<'a>(pub &'a Source);

impl Settler<'_> {
    /// Adds the blocks that a leaf shows as.
    pub fn settle(&self, leaf: Node, place: Place, out: &mut Vec<Node>) {
        let has_lines =
            || leaf.runs.iter().any(|run| *run == Run::Break || run.text().contains('\n'));
        // Nearly every leaf came from the parser, and so is settled already.
        if self.0.leaves.contains(&leaf.hash) && !(place == Place::Cell && has_lines()) {
            return out.push(leaf);
        }
        let text = print::leaf(&leaf, place, &self.0.labels);
        let Some(blocks) = place.parse(&text, &self.0.labels) else {
            return out.extend(self.as_text(&text, place));
        };
        let derived = !matches!(&blocks[..], [block] if leaf.kind.can_become(&block.kind));
        out.extend(blocks.into_iter().map(|block| Node { derived, ..block }));
    }

    /// An open comment or `<pre>` would swallow the blocks after it, so it is shown as text.
    pub fn contain_html(&self, blocks: &mut [Node]) {
        let Some((_, followed)) = blocks.split_last_mut() else { return };
        for block in followed.iter_mut().filter(|block| block.kind == Kind::Html) {
            let probe = Place::Block.parse(&format!("{}\n\nnext", block.text()), &self.0.labels);
            if probe.is_some_and(|blocks| blocks.len() == 1)
                && let Some(text) = self.as_text(block.text(), Place::Block)
            {
                *block = Node { slot: block.slot, ..text };
            }
        }
    }

    pub fn is_label(&self, label: &str) -> bool {
        let blocks =
            Place::Block.parse(&format!("[^{label}]: note"), &self.0.labels).unwrap_or_default();
        matches!(&blocks[..], [Node { kind: Kind::Footnote(parsed), .. }] if parsed == label)
    }

    fn as_text(&self, source: &str, place: Place) -> Option<Node> {
        let paragraph = Node::leaf(Kind::Paragraph, vec![Run::plain(source)]);
        let text = print::leaf(&paragraph, place, &self.0.labels);
        Some(Node { derived: true, ..place.parse(&text, &self.0.labels)?.pop()? })
    }
}
