//! What a text would cost, judged before it is spent. Four bytes of a list take 75 in an encoded
//! CRDT and over 2,000 in memory, so a limit on the text alone bounds nothing.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::inline::Inline;
use super::{GFM, UnixText, unprefixed};
use crate::error::{Error, MOST_MISSING_CELLS};

/// An encoded block's kind, where it belongs, and its length or type. These all err a little low.
const BLOCK: usize = 13;
const ELEMENT: usize = BLOCK + "listItem".len() + 1;
/// Its two spans.
const CELL_ATTRIBUTES: usize = 2 * (BLOCK + "colspan".len() + 3);
/// A format before the text, and another after it.
const MARK: usize = 2 * (BLOCK + "bold{}".len());

/// Refuses blocks that would encode to more than `room` bytes, without building them.
pub fn check_weight(text: &str, room: usize) -> Result<(), Error> {
    let text = UnixText::new(text)?;
    let mut scale = Scale::default();
    let fits = Parser::new_ext(&text.text, GFM).all(|event| {
        scale.add(&event);
        scale.bytes <= room
    });
    if fits { Ok(()) } else { Err(Error::TooLarge) }
}

/// The parser fills in the cells that a row lacks, so three kilobytes can make 250,000 of them.
/// This goes by lines, because the parser has made them all before its first event.
pub fn check_missing_cells(text: &str) -> Result<(), Error> {
    let (mut columns, mut missing) = (0_usize, 0_usize);
    for line in text.lines() {
        if line.trim_start_matches([' ', '\t']).is_empty() {
            columns = 0;
        } else if unprefixed(line).chars().all(|c| "|-:".contains(c) || c.is_whitespace()) {
            columns = columns.max(line.split('|').filter(|cell| cell.contains('-')).count());
        }
        if columns > 0 {
            missing += columns.saturating_sub(line.split('|').count());
        }
        if missing > MOST_MISSING_CELLS {
            return Err(Error::TooSparse);
        }
    }
    Ok(())
}

#[derive(Default)]
struct Scale {
    bytes: usize,
    /// What a run of text pays for the marks around it, at each level of them.
    marks: Vec<usize>,
    /// In an item or a cell whose paragraph has no event of its own.
    lacks_paragraph: bool,
    in_text: bool,
    in_run: bool,
}

impl Scale {
    fn add(&mut self, event: &Event) {
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough) => self.mark(0),
            Event::Start(Tag::Link { dest_url, title, id, .. }) if id.is_empty() => {
                self.mark(dest_url.len() + title.len());
            }
            Event::Start(Tag::Link { id, .. }) => self.mark(id.len()),
            Event::Start(Tag::Image { .. }) => self.mark(0),
            Event::End(tag) if Inline::ends(*tag) => {
                self.marks.pop();
                self.in_run = false;
            }
            Event::Start(tag) => {
                self.element();
                self.lacks_paragraph = matches!(tag, Tag::Item | Tag::TableCell);
                self.bytes += if matches!(tag, Tag::TableCell) { CELL_ATTRIBUTES } else { 0 };
            }
            Event::End(TagEnd::Item | TagEnd::TableCell) => self.paragraph(),
            Event::Rule | Event::HardBreak => self.element(),
            Event::Code(code) => {
                self.mark(0);
                self.text(code);
                self.add(&Event::End(TagEnd::Strong));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(text),
            _ => {}
        }
    }

    fn element(&mut self) {
        self.bytes += ELEMENT;
        (self.lacks_paragraph, self.in_text, self.in_run) = (false, false, false);
    }

    fn paragraph(&mut self) {
        if self.lacks_paragraph {
            self.element();
        }
    }

    fn mark(&mut self, value: usize) {
        self.marks.push(self.marks.last().unwrap_or(&0) + MARK + value);
        self.in_run = false;
    }

    fn text(&mut self, text: &str) {
        self.paragraph();
        if !std::mem::replace(&mut self.in_text, true) {
            self.bytes += BLOCK;
        }
        if !std::mem::replace(&mut self.in_run, true) {
            self.bytes += BLOCK + self.marks.last().unwrap_or(&0);
        }
        self.bytes += text.len();
    }
}
