//! The kept text and its parsed blocks. A new text is parsed only where it differs.

use std::ops::Range;

use foldhash::HashSet;

use crate::diff::common_ends;
use crate::parse::{self, Labels};
use crate::tree::{Kind, Node, move_spans, walk};
use crate::{Error, split};

#[derive(Debug, Default)]
pub struct Source {
    pub text: String,
    /// Their spans count from the start of the body.
    pub blocks: Vec<Node>,
    pub labels: Labels,
    /// The hashes of the leaves that the parser has returned under these labels.
    pub leaves: HashSet<u64>,
}

/// How the blocks of a new text differ from those of a source.
pub struct Revision {
    replaced: Range<usize>,
    blocks: Vec<Node>,
    /// Present if the whole body was parsed.
    labels: Option<Labels>,
}

impl Revision {
    pub fn relabels(&self, source: &Source) -> bool {
        self.labels.as_ref().is_some_and(|labels| *labels != source.labels)
    }
}

impl Source {
    /// A text without blocks, for one that cannot be parsed.
    pub fn unparsed(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn body(&self) -> &str {
        split(&self.text).body
    }

    /// With `room`, what has to be parsed may take about that many bytes of CRDT at most.
    pub fn revise(&self, text: &str, room: Option<usize>) -> Result<Revision, Error> {
        let body = split(text).body;
        if let Some(revision) = self.revise_in_part(body, room)? {
            return Ok(revision);
        }
        room.map_or(Ok(()), |room| parse::check_weight(body, room))?;
        let (blocks, labels) = parse::document(body)?;
        Ok(Revision { replaced: 0..self.blocks.len(), blocks, labels: Some(labels) })
    }

    /// The hashes that the blocks would have after a revision.
    pub fn hashes_after(&self, revision: &Revision) -> Vec<u64> {
        let before = &self.blocks[..revision.replaced.start];
        let after = &self.blocks[revision.replaced.end..];
        before.iter().chain(&revision.blocks).chain(after).map(|block| block.hash).collect()
    }

    /// Takes the text that `revision` was made for. Says whether the labels changed.
    pub fn apply(&mut self, text: String, revision: Revision) -> bool {
        let relabels = revision.relabels(self);
        let growth = split(&text).body.len().wrapping_sub(self.body().len());
        shift(&mut self.blocks[revision.replaced.end..], growth);
        if let Some(labels) = revision.labels {
            self.labels = labels;
            self.leaves.clear();
        }
        walk(&revision.blocks, &mut |node| {
            self.leaves.extend(node.kind.is_leaf().then_some(node.hash))
        });
        self.blocks.splice(revision.replaced, revision.blocks);
        self.text = text;
        relabels
    }

    /// Stops vouching for those leaves of `blocks` that the text no longer has, and says whether
    /// there were any.
    pub fn doubt(&mut self, blocks: &[Node]) -> bool {
        let mut present = HashSet::default();
        walk(&self.blocks, &mut |node| present.extend([node.hash]));
        let mut doubted = false;
        walk(blocks, &mut |node| {
            doubted |= !present.contains(&node.hash) && self.leaves.remove(&node.hash);
        });
        doubted
    }

    /// Parses from an unchanged block before the change to an unchanged block after it. If that
    /// last block comes out as it was, the parser is back in step and the rest is as it was too.
    fn revise_in_part(&self, new: &str, room: Option<usize>) -> Result<Option<Revision>, Error> {
        let (old, blocks) = (self.body(), &self.blocks);
        if blocks.is_empty() {
            return Ok(None);
        }
        if old == new {
            return Ok(Some(Revision { replaced: 0..0, blocks: Vec::new(), labels: None }));
        }
        let (prefix, suffix) = common_ends(old, new);
        let restart = |index: usize| Some((index, restart_point(old, blocks[index].span.start)?));
        let intact = blocks.partition_point(|block| line_end(old, block.span.end) < prefix);
        let (first, from) = (0..intact).rev().find_map(restart).unwrap_or((0, 0));
        let changed = blocks.partition_point(|block| block.span.start < old.len() - suffix);
        let last =
            (changed..blocks.len()).filter_map(restart).find(|(_, at)| *at > old.len() - suffix);
        let growth = new.len().wrapping_sub(old.len());
        let (replaced, to) = match last {
            Some((last, _)) => (first..last + 1, line_end(old, blocks[last].span.end)),
            None => (first..blocks.len(), old.len()),
        };

        let part = &new[from..to.wrapping_add(growth)];
        room.map_or(Ok(()), |room| parse::check_weight(part, room))?;
        let mut parsed = parse::fragment(part, &self.labels)?;
        shift(&mut parsed, from);
        let in_step = last.is_none_or(|(last, _)| {
            let start = blocks[last].span.start.wrapping_add(growth);
            parsed
                .last()
                .is_some_and(|end| end.hash == blocks[last].hash && end.span.start == start)
        });
        let fits = in_step && definitions(&parsed) == definitions(&blocks[replaced.clone()]);
        Ok(fits.then_some(Revision { replaced, blocks: parsed, labels: None }))
    }
}

/// The start of a block's line, if a blank line above makes it independent of what came before.
fn restart_point(body: &str, start: usize) -> Option<usize> {
    let above = body[..start].trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    above.trim_end_matches([' ', '\t', '\r']).ends_with('\n').then_some(above.len() + 1)
}

fn line_end(body: &str, at: usize) -> usize {
    body[at..].find('\n').map_or(body.len(), |length| at + length + 1)
}

/// All that could change the labels.
fn definitions(blocks: &[Node]) -> Vec<String> {
    let mut found = Vec::new();
    walk(blocks, &mut |node| match &node.kind {
        Kind::Definition => found.push(node.text().to_owned()),
        Kind::Footnote(label) => found.push(label.clone()),
        _ => {}
    });
    found
}

/// Moves spans by an amount that wraps, so that it can be negative.
fn shift(nodes: &mut [Node], by: usize) {
    move_spans(nodes, &|at| at.wrapping_add(by));
}
