//! Markdown to a tree whose nodes know their bytes.

mod blocks;
mod inline;
mod prose;
mod weight;

use std::borrow::Cow;
use std::collections::HashSet;

pub use prose::prose;
use pulldown_cmark::{BrokenLink, BrokenLinkCallback, CowStr, Options, Parser};
pub use weight::check_weight;

use crate::Error;
use crate::header::unix_lines;
use crate::tree::{Kind, Node, move_spans, walk};

const GFM: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

/// The labels that a document defines. They are all that one block's meaning takes from others.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labels {
    links: HashSet<String>,
    footnotes: HashSet<String>,
}

/// Parses a whole body.
pub fn document(text: &str) -> Result<(Vec<Node>, Labels), Error> {
    let text = UnixText::new(text)?;
    let parser = Parser::new_ext(&text.text, GFM);
    let links = parser.reference_definitions().iter().map(|(label, _)| fold(label)).collect();
    let blocks = text.blocks(parser)?;
    let mut footnotes = HashSet::new();
    walk(&blocks, &mut |node| {
        if let Kind::Footnote(label) = &node.kind {
            footnotes.insert(fold(label));
        }
    });
    Ok((blocks, Labels { links, footnotes }))
}

/// Parses some blocks of a body that defines `labels`.
pub fn fragment(text: &str, labels: &Labels) -> Result<Vec<Node>, Error> {
    let resolve = |link: BrokenLink| {
        let target = (CowStr::Borrowed(""), CowStr::Borrowed(""));
        (!labels.links.is_empty() && labels.links.contains(&fold(&link.reference)))
            .then_some(target)
    };
    // The parser has no such callback for footnotes, so those in use are defined ahead of the text.
    let cited = text.split("[^").skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let cited = cited.filter(|label| labels.footnotes.contains(&fold(label)));
    let preamble: String = cited.map(|label| format!("[^{label}]: note\n***\n")).collect();

    let text = [&preamble, text].concat();
    let text = UnixText::new(&text)?;
    let mut blocks =
        text.blocks(Parser::new_with_broken_link_callback(&text.text, GFM, Some(resolve)))?;
    blocks.retain(|block| block.span.start >= preamble.len());
    move_spans(&mut blocks, &|at| at.saturating_sub(preamble.len()));
    Ok(blocks)
}

/// A text whose every line ends in LF, the last too. The parser reads other endings differently, in
/// code spans and empty tasks for example.
struct UnixText<'a> {
    text: Cow<'a, str>,
    /// Where in `text` the line feeds are that lost a carriage return.
    shortened: Vec<usize>,
}

impl<'a> UnixText<'a> {
    fn new(text: &'a str) -> Result<Self, Error> {
        let mut unix = Self { text: text.into(), shortened: Vec::new() };
        if text.contains('\r') {
            let feeds = text.match_indices("\r\n").enumerate().map(|(count, (at, _))| at - count);
            unix = Self { text: unix_lines(text).into(), shortened: feeds.collect() };
        }
        if !unix.text.ends_with('\n') {
            unix.text.to_mut().push('\n');
        }
        weight::check_missing_cells(&unix.text).map(|()| unix)
    }

    fn blocks<'t>(
        &'t self,
        parser: Parser<'t, impl BrokenLinkCallback<'t>>,
    ) -> Result<Vec<Node>, Error> {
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
