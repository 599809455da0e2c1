//! Writes one leaf block, as if it stood alone.
//!
//! Whether a character needs a backslash is left to the parser: a spelling is tried, parsed, and
//! taken only if it means what was wanted. So text is never under-escaped, and seldom over-escaped.

use super::escape::{Class, literal};
use super::inline::{Style, Tokens};
use super::tidy::{looks_same, tidy};
use crate::header::unix_lines;
use crate::merge;
use crate::parse::{self, Labels};
use crate::tree::{Kind, Node, Run};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Block,
    Cell,
}

impl Place {
    /// The blocks that a leaf's text means here.
    pub fn parse(self, text: &str, labels: &Labels) -> Option<Vec<Node>> {
        match self {
            Self::Block => parse::fragment(text, labels).ok(),
            Self::Cell => {
                let mut table =
                    parse::fragment(&format!("| {text} |\n|-|\n"), labels).ok()?.pop()?;
                Some(table.children.pop()?.children.pop()?.children)
            }
        }
    }
}

pub fn leaf(node: &Node, place: Place, labels: &Labels) -> String {
    let lines = || unix_lines(node.text());
    match &node.kind {
        Kind::Paragraph | Kind::Heading(_) => prose(node, place, labels),
        Kind::Code(info) => fenced(info, &lines()),
        Kind::Rule => "***".to_owned(),
        _ => lines(),
    }
}

/// Carries an edit over to the kept spelling of a leaf, so that the words around it stay as they
/// were written: `_this_`, `&copy;`, `[that][]`, a `~~~` fence.
pub fn reworded(old: &Node, kept: &str, new: &Node, labels: &Labels) -> Option<String> {
    let spell = |node| leaf(node, Place::Block, labels);
    let text = merge(&spell(old), kept, &spell(new)).ok()?;
    let means_new =
        matches!(&Place::Block.parse(&text, labels)?[..], [block] if block.hash == new.hash);
    means_new.then_some(text)
}

fn fenced(info: &str, code: &str) -> String {
    let sign = if info.contains('`') { '~' } else { '`' };
    let signs = |line: &str| line.trim_start().chars().take_while(|c| *c == sign).count();
    let longest = code.lines().map(signs).max().unwrap_or(0);
    let fence = sign.to_string().repeat(3.max(longest + 1));
    let space = if info.starts_with(sign) { " " } else { "" };
    let end = if code.is_empty() { "" } else { "\n" };
    format!("{fence}{space}{}\n{code}{end}{fence}", literal(info, ""))
}

fn prose(node: &Node, place: Place, labels: &Labels) -> String {
    let level = if let Kind::Heading(level) = node.kind { usize::from(level) } else { 0 };
    // Only an underlined heading can be wrapped, and there are two levels of those.
    let wrapped = node.runs.iter().any(|run| run.text().trim().contains('\n'));
    let runs = tidy(&node.runs, place == Place::Cell || level > 2 || level > 0 && !wrapped);
    let has_lines = runs.iter().any(|run| *run == Run::Break || run.text().contains('\n'));
    let tokens = Tokens::new(&runs);
    let spell = |style: Style, escaped: &[Class]| {
        let text = tokens.spell(style, escaped);
        match level {
            0 if place == Place::Cell => text.replace('|', "\\|"),
            0 => text,
            1 | 2 if has_lines => format!("{text}\n{}", ["===", "---"][level - 1]),
            _ if text.is_empty() => "#".repeat(level),
            _ => format!("{} {text}", "#".repeat(level)),
        }
    };
    let means_it = |style: Style, escaped: &[Class]| {
        let blocks = place.parse(&spell(style, escaped), labels).unwrap_or_default();
        matches!(&blocks[..], [block] if block.kind == node.kind && looks_same(&block.runs, &runs))
    };

    let styles = Style::for_runs(&runs);
    if runs.is_empty() || means_it(styles[0], &[]) {
        return spell(styles[0], &[]);
    }
    let mut escaped = tokens.classes(place == Place::Cell);
    let Some(style) = styles.into_iter().find(|style| means_it(*style, &escaped)) else {
        // Source that someone typed under the raw mark means whatever it means.
        return spell(Style::Plain, &escaped);
    };
    for class in escaped.clone() {
        let fewer: Vec<_> = escaped.iter().copied().filter(|other| *other != class).collect();
        if means_it(style, &fewer) {
            escaped = fewer;
        }
    }
    spell(style, &escaped)
}
