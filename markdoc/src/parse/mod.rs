//! Markdown to a tree whose nodes know their bytes.

mod blocks;
mod inline;

use std::borrow::Cow;
use std::collections::HashSet;

use pulldown_cmark::{BrokenLink, BrokenLinkCallback, CowStr, Options, Parser};

use crate::Error;
use crate::tree::{Node, move_spans};

const GFM: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

/// The labels that a document defines. They are all that one block's meaning takes from others.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labels(HashSet<String>);

/// Parses a whole body.
pub fn document(text: &str) -> Result<(Vec<Node>, Labels), Error> {
    let text = UnixText::new(text);
    let parser = Parser::new_ext(&text.text, GFM);
    let labels = parser.reference_definitions().iter().map(|(label, _)| fold(label)).collect();
    Ok((text.blocks(parser)?, Labels(labels)))
}

/// Parses some blocks of a body that defines `labels`.
pub fn fragment(text: &str, labels: &Labels) -> Result<Vec<Node>, Error> {
    let resolve = |link: BrokenLink| {
        let target = (CowStr::Borrowed(""), CowStr::Borrowed(""));
        (!labels.0.is_empty() && labels.0.contains(&fold(&link.reference))).then_some(target)
    };
    let text = UnixText::new(text);
    text.blocks(Parser::new_with_broken_link_callback(&text.text, GFM, Some(resolve)))
}

/// A text with LF for CRLF. The parser reads the two differently, in code spans for one.
struct UnixText<'a> {
    text: Cow<'a, str>,
    /// Where in `text` the line feeds are that lost a carriage return.
    shortened: Vec<usize>,
}

impl<'a> UnixText<'a> {
    fn new(text: &'a str) -> Self {
        if !text.contains('\r') {
            return Self { text: text.into(), shortened: Vec::new() };
        }
        let shortened = text.match_indices("\r\n").enumerate().map(|(count, (at, _))| at - count);
        Self { shortened: shortened.collect(), text: text.replace("\r\n", "\n").into() }
    }

    fn blocks<'t>(&'t self, parser: Parser<'t, impl BrokenLinkCallback<'t>>) -> Result<Vec<Node>, Error> {
        let mut blocks = blocks::build(&self.text, parser.into_offset_iter())?;
        if !self.shortened.is_empty() {
            move_spans(&mut blocks, &|at| at + self.shortened.partition_point(|feed| *feed < at));
        }
        Ok(blocks)
    }
}

fn fold(label: &str) -> String {
    label.to_lowercase().to_uppercase()
}

/// A continuation line without the indentation and quote marks of the blocks around it.
fn unprefixed(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}
