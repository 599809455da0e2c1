//! Gives a leaf from the CRDT the form in which the parser would return it.
//!
//! A person's paragraph may end in a space, or be bold up to one, and an HTML block may hold
//! anything. Rather than predict what Markdown makes of that, the leaf is written and parsed.

use crate::print::{self, Place};
use crate::source::Source;
use crate::tree::{Kind, Node, Run};

/// Source that someone typed can parse to a leaf that itself changes when it is written.
const ROUND_TRIPS: usize = 3;

pub struct Settler<'a>(pub &'a Source);

impl Settler<'_> {
    /// Adds the blocks that a leaf shows as.
    pub fn settle(&self, leaf: Node, place: Place, out: &mut Vec<Node>) {
        let (kind, first) = (leaf.kind.clone(), out.len());
        self.round_trip(leaf, place, ROUND_TRIPS, out);
        if !matches!(&out[first..], [block] if kind.can_become(&block.kind)) {
            out[first..].iter_mut().for_each(|block| block.derived = true);
        }
    }

    fn round_trip(&self, node: Node, place: Place, left: usize, out: &mut Vec<Node>) {
        let has_lines =
            || node.runs.iter().any(|run| *run == Run::Break || run.text().contains('\n'));
        // Nearly every leaf came from the parser, and so is settled already.
        let is_settled =
            self.0.leaves.contains(&node.hash) && !(place == Place::Cell && has_lines());
        if is_settled || left == 0 || !node.kind.is_leaf() {
            return out.push(node);
        }
        let text = print::leaf(&node, place, &self.0.labels);
        match place.parse(&text, &self.0.labels) {
            Some(blocks) if matches!(&blocks[..], [same] if same.hash == node.hash) => {
                out.push(node)
            }
            Some(blocks) => {
                blocks.into_iter().for_each(|block| self.round_trip(block, place, left - 1, out))
            }
            None => out.extend(self.as_text(&text, place)),
        }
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
