//! Writes sibling blocks and the gaps between them.
//!
//! A block that equals its twin in the kept tree is copied. A changed container is walked, so its
//! other children are copied too. A `prefix` is what starts each further line of a block: the
//! indentation and quote marks of the containers around it.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use super::leaf::{Place, leaf, reworded};
use crate::align;
use crate::parse::Labels;
use crate::tree::{Kind, Node};

pub struct Printer<'a> {
    pub out: String,
    /// The kept body.
    pub kept: &'a str,
    pub labels: &'a Labels,
    pub eol: &'a str,
    pub deadline: Instant,
}

/// Where blank lines go between siblings.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// Only where one is needed.
    Tight,
    /// Also where there was one.
    AsKept,
    /// Also in every new gap.
    Loose,
}

/// A block to write, and the kept block that it was.
#[derive(Clone, Copy)]
pub struct Pair<'n> {
    pub new: &'n Node,
    pub old: Option<&'n Node>,
    /// Among its kept siblings.
    pub old_index: Option<usize>,
}

impl<'n> Pair<'n> {
    pub fn unchanged(&self) -> Option<&'n Node> {
        self.old.filter(|old| old.hash == self.new.hash)
    }

    pub fn forget_old(&mut self) {
        (self.old, self.old_index) = (None, None);
    }
}

impl<'a> Printer<'a> {
    pub fn body(&mut self, new: &[Node], old: &[Node], respell: &BTreeSet<usize>) {
        let mut pairs = self.pair(new, old);
        respell.iter().for_each(|&index| pairs[index].forget_old());
        let Some(first) = pairs.first() else {
            return self.out.push_str(if old.is_empty() { self.kept } else { "" });
        };
        let start = old.first().map_or(0, |block| self.line_start(block));
        self.out.push_str(&self.kept[..start]);
        let lead = first.old.map(|old| self.lead(old)).unwrap_or_default();
        self.out.push_str(&lead);
        self.siblings(&pairs, "", Spacing::Loose);
        let tail = old.last().map_or(self.eol, |block| &self.kept[block.span.end..]);
        // Spaces at the end of a line belong to the block that was on it.
        let same_end = pairs.last().is_some_and(|last| last.old_index == old.len().checked_sub(1));
        self.out.push_str(if same_end { tail } else { tail.trim_start_matches([' ', '\t']) });
    }

    /// Gives each block its twin. A block that was moved finds its old bytes too.
    pub fn pair<'n>(&self, new: &'n [Node], old: &'n [Node]) -> Vec<Pair<'n>> {
        let mut by_hash: Option<HashMap<u64, usize>> = None;
        let pair = |(new, twin): (&'n Node, Option<usize>)| {
            let same = twin.filter(|&index| old[index].hash == new.hash).or_else(|| {
                let index = || old.iter().enumerate().map(|(i, old)| (old.hash, i)).collect();
                by_hash.get_or_insert_with(index).get(&new.hash).copied()
            });
            let old_index = same.or(twin);
            Pair { new, old: old_index.map(|index| &old[index]), old_index }
        };
        new.iter().zip(align::twins(old, new, self.deadline)).map(pair).collect()
    }

    pub fn children<'n>(&self, of: Pair<'n>) -> Vec<Pair<'n>> {
        self.pair(&of.new.children, of.old.map_or(&[], |old| &old.children))
    }

    pub fn siblings(&mut self, pairs: &[Pair], prefix: &str, spacing: Spacing) {
        let mut list_marker = None;
        for (index, &pair) in pairs.iter().enumerate() {
            // A first child shares its line with its parent's marker.
            let own_line =
                pair.old.filter(|_| prefix.is_empty() || index > 0 && pair.old_index > Some(0));
            let lead = own_line.map(|old| self.lead(old));
            let prefix = lead.as_deref().unwrap_or(prefix);
            if index > 0 {
                self.gap(pairs[index - 1], pair, prefix, spacing);
            }
            let previous_marker = list_marker.take();
            match &pair.new.kind {
                Kind::List { .. } => {
                    let next = pairs.get(index + 1).and_then(|next| self.list_marker(next.old?));
                    list_marker = Some(self.list(pair, prefix, [previous_marker, next]));
                }
                _ if let Some(old) = pair.unchanged() => self.copy(old),
                Kind::Quote => self.container(pair, "> ", &format!("{prefix}> ")),
                Kind::Footnote(label) => {
                    self.container(pair, &format!("[^{label}]: "), &format!("{prefix}    "));
                }
                Kind::Table => self.table(pair, prefix),
                Kind::Rule => self.rule(),
                _ => self.leaf(
                    pair,
                    prefix,
                    previous_marker.is_some() || index == 0 && !prefix.is_empty(),
                ),
            }
        }
    }

    pub fn gap(&mut self, before: Pair, after: Pair, prefix: &str, spacing: Spacing) {
        let needs_blank =
            || !matches!(after.new.kind, Kind::Item(_)) && before.new.would_absorb(after.new);
        if let (Some(a), Some(b)) = (before.old, after.old)
            && before.old_index.map(|index| index + 1) == after.old_index
            && let Some(gap) = self.kept.get(a.span.end..b.span.start)
        {
            let fits = if gap.matches('\n').nth(1).is_some() {
                spacing != Spacing::Tight
            } else {
                !needs_blank() || a.would_absorb(b)
            };
            if fits {
                return self.out.push_str(gap);
            }
        }
        if spacing == Spacing::Loose || needs_blank() {
            self.newline(prefix.trim_end());
        }
        self.newline(prefix);
    }

    fn container(&mut self, pair: Pair, marker: &str, prefix: &str) {
        let children = self.children(pair);
        self.out.push_str(if children.is_empty() { marker.trim_end() } else { marker });
        self.siblings(&children, prefix, Spacing::Loose);
    }

    /// Dashes could underline the text above, open a header, or run on from a bullet.
    fn rule(&mut self) {
        let mut lines = self.out.rsplit('\n').map(|line| line.trim_matches([' ', '\t', '\r', '>']));
        let rule = match (lines.next(), lines.next()) {
            (Some(""), Some("")) => "---",
            (Some(""), _) => "***",
            _ => "___",
        };
        self.out.push_str(rule);
    }

    fn leaf(&mut self, pair: Pair, prefix: &str, must_not_indent: bool) {
        let kept = pair.old.map(|old| (old, self.own_text(old, prefix)));
        let text = kept.and_then(|(old, text)| reworded(old, &text, pair.new, self.labels));
        let text = text.unwrap_or_else(|| leaf(pair.new, Place::Block, self.labels));
        let unindent = must_not_indent && pair.new.kind == Kind::Html;
        let text = if unindent { text.trim_start() } else { &text };
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.newline(if line.is_empty() { prefix.trim_end() } else { prefix });
            }
            self.out.push_str(line);
        }
    }

    pub fn newline(&mut self, prefix: &str) {
        self.out.push_str(self.eol);
        self.out.push_str(prefix);
    }

    pub fn bytes(&self, old: &Node) -> &'a str {
        self.kept.get(old.span.clone()).unwrap_or_default()
    }

    pub fn copy(&mut self, old: &Node) {
        self.out.push_str(self.bytes(old));
    }

    /// A kept block's text as it would be outside any container.
    pub fn own_text(&self, old: &Node, prefix: &str) -> String {
        let lines = self.bytes(old).lines().enumerate().map(|(index, line)| {
            let shared = line.bytes().zip(prefix.bytes()).take_while(|(a, b)| a == b).count();
            if index == 0 { line } else { &line[shared..] }
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The prefix that lines up with a kept block.
    pub fn lead(&self, old: &Node) -> String {
        let before = &self.kept[self.line_start(old)..old.span.start];
        before.replace(|c| !matches!(c, '>' | '\t'), " ")
    }

    fn line_start(&self, old: &Node) -> usize {
        self.kept[..old.span.start].rfind(['\n', '\r']).map_or(0, |at| at + 1)
    }
}
