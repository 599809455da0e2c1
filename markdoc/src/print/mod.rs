//! A tree to Markdown, reusing the kept bytes of whatever has not changed.

mod blocks;
mod escape;
mod inline;
mod leaf;
mod list;
mod table;
mod tidy;

use std::collections::BTreeSet;

pub use leaf::{Place, leaf};
pub use list::MAX_NUMBER;
pub use tidy::SPACE;

use crate::header::{BOM, line_ending, sentinel_text};
use crate::source::Source;
use crate::tree::Node;
use crate::{diff, split, with_header};
use blocks::Printer;

/// Writes a document. The blocks whose indices are in `respell` take nothing from `kept`.
pub fn document(
    header: Option<&str>,
    blocks: &[Node],
    kept: &Source,
    respell: &BTreeSet<usize>,
) -> String {
    let parts = split(&kept.text);
    let eol = line_ending(&kept.text);
    let mut printer = Printer {
        out: String::with_capacity(kept.text.len() + 256),
        kept: parts.body,
        labels: &kept.labels,
        eol,
        deadline: diff::deadline(),
    };
    printer.body(blocks, &kept.blocks, respell);
    let mut body = printer.out;

    let head = &kept.text[..kept.text.len() - parts.body.len()];
    let head = match header {
        Some(header) if parts.header.map(sentinel_text).as_deref() == Some(header) => head.into(),
        Some(header) => {
            let lines = if header.is_empty() { String::new() } else { format!("{header}\n") };
            // With the first line ending of the body, so that a new header follows the file.
            let mut head = with_header(&[head, eol].concat(), &lines);
            head.truncate(head.len() - eol.len());
            head
        }
        None => {
            // A rule that has come to be first must not open a header.
            if split(&body).header.is_some() {
                body.replace_range(..3, "***");
            }
            if head.starts_with(BOM) || body.starts_with(BOM) { BOM } else { "" }.into()
        }
    };
    let unfinished = header.is_some() && !head.ends_with('\n') && !body.is_empty();
    [head.as_str(), if unfinished { eol } else { "" }, &body].concat()
}
