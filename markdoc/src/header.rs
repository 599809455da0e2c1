//! The frontmatter of a file: where it is, and how to replace it. Its text is opaque here.

use std::ops::Range;

pub(crate) const BOM: &str = "\u{feff}";

/// A file, cut at the end of its frontmatter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Parts<'a> {
    /// The lines between the fences as they are in the file, with their line endings.
    pub header: Option<&'a str>,
    /// What follows the closing fence's line. Without a header, everything but a BOM.
    pub body: &'a str,
}

/// Finds the frontmatter without parsing any Markdown.
pub fn split(text: &str) -> Parts<'_> {
    let (header, body) = locate(text);
    Parts { header: header.map(|range| &text[range]), body: &text[body..] }
}

/// Replaces the text between the fences, or adds them, and leaves every other byte alone.
///
/// The header takes the file's line ending. A line of it that would close the header is indented.
pub fn with_header(text: &str, header: &str) -> String {
    let eol = line_ending(text);
    let mut lines = defuse(header);
    if !lines.is_empty() && !lines.ends_with('\n') {
        lines.push_str(if header.contains('\r') { eol } else { "\n" });
    }
    if !header.contains('\r') {
        lines = lines.replace('\n', eol);
    }
    match locate(text) {
        (Some(old), _) => [&text[..old.start], &lines, &text[old.end..]].concat(),
        (None, body) => [&text[..body], "---", eol, &lines, "---", eol, &text[body..]].concat(),
    }
}

/// The header as the sentinel holds it: the same however the file was saved.
pub(crate) fn sentinel_text(header: &str) -> String {
    let mut text = defuse(&unix_lines(header));
    if text.ends_with('\n') {
        text.pop();
    }
    text
}

/// A carriage return ends a line, with a line feed after it or without.
pub(crate) fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Indents the lines that would end a header early.
pub(crate) fn defuse(header: &str) -> String {
    let indent = |line| [if closes(line) { " " } else { "" }, line];
    header.split_inclusive('\n').flat_map(indent).collect()
}

/// The ending of the first line, which new lines follow.
pub(crate) fn line_ending(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The header's range and the body's start.
fn locate(text: &str) -> (Option<Range<usize>>, usize) {
    let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let mut lines = text[start..].split_inclusive('\n');
    if let Some(opening) = lines.next().filter(|line| line.trim_ascii_end() == "---") {
        let from = start + opening.len();
        let mut at = from;
        for line in lines {
            if closes(line) {
                return (Some(from..at), at + line.len());
            }
            at += line.len();
        }
    }
    (None, start)
}

fn closes(line: &str) -> bool {
    matches!(line.trim_ascii_end(), "---" | "...")
}
