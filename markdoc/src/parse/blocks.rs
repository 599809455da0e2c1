//! Builds blocks from the parser's events, without recursion.

use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Tag, TagEnd};

use super::inline::Inline;
use super::unprefixed;
use crate::error::{Error, MAX_DEPTH};
use crate::tree::{Align, Kind, Node, Run};

pub fn build<'a>(
    text: &'a str,
    events: impl Iterator<Item = (Event<'a>, Range<usize>)>,
) -> Result<Vec<Node>, Error> {
    let mut builder = Builder {
        text,
        open: Frame::new(Kind::Quote, 0),
        parents: Vec::new(),
        inline: Inline::new(text),
        literal: String::new(),
        columns: Vec::new(),
    };
    for (event, range) in events {
        builder.event(event, range)?;
    }
    builder.definitions_before(text.len());
    Ok(builder.open.children)
}

/// A block that has started and not yet ended.
struct Frame {
    kind: Kind,
    start: usize,
    /// Where its last child, or else its marker, ends.
    end: usize,
    children: Vec<Node>,
}

impl Frame {
    fn new(kind: Kind, start: usize) -> Self {
        Self { kind, start, end: start, children: Vec::new() }
    }
}

struct Builder<'a> {
    text: &'a str,
    open: Frame,
    parents: Vec<Frame>,
    inline: Inline<'a>,
    /// The text of the open code or HTML block.
    literal: String,
    columns: Vec<Alignment>,
}

impl<'a> Builder<'a> {
    fn event(&mut self, event: Event<'a>, range: Range<usize>) -> Result<(), Error> {
        match event {
            Event::Start(Tag::Paragraph) => self.loosen_list(),
            Event::End(TagEnd::Paragraph) => self.end_paragraph(),
            Event::Start(ref tag) if let Some(kind) = self.kind_of(tag) => {
                if let Tag::Table(columns) = tag {
                    self.columns.clone_from(columns);
                }
                self.start(kind, self.start_of(tag, &range))?;
            }
            Event::End(tag) if !Inline::ends(tag) => self.end(range.end),
            Event::Rule => {
                self.start(Kind::Rule, self.skip_indent(range.start))?;
                self.end(range.end);
            }
            Event::TaskListMarker(ticked) => {
                // An underlined heading has already started when its item's box comes.
                let item = match self.parents.last_mut() {
                    Some(item) if self.open.kind.is_leaf() => item,
                    _ => &mut self.open,
                };
                (item.kind, item.end) = (Kind::Item(Some(ticked)), range.end);
                self.open.start = if self.open.kind.is_leaf() {
                    self.skip_indent(range.end)
                } else {
                    self.open.start
                };
            }
            Event::Text(text) | Event::Html(text)
                if matches!(self.open.kind, Kind::Code(_) | Kind::Html) =>
            {
                self.literal.push_str(&text);
            }
            event => self.inline.event(event, range)?,
        }
        Ok(())
    }

    fn kind_of(&self, tag: &Tag) -> Option<Kind> {
        Some(match tag {
            Tag::Heading { level, .. } => Kind::Heading(*level as u8),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => Kind::Code(info.trim_ascii().to_owned()),
            Tag::CodeBlock(CodeBlockKind::Indented) => Kind::Code(String::new()),
            Tag::HtmlBlock => Kind::Html,
            Tag::BlockQuote(_) => Kind::Quote,
            Tag::FootnoteDefinition(label) => Kind::Footnote(label.to_string()),
            Tag::List(start) => Kind::List { start: start.map(|n| n as u32), loose: false },
            Tag::Item => Kind::Item(None),
            Tag::Table(_) => Kind::Table,
            Tag::TableHead | Tag::TableRow => Kind::Row,
            Tag::TableCell => Kind::Cell {
                header: self.parents.last().is_some_and(|table| table.children.is_empty()),
                align: match self.columns.get(self.open.children.len()) {
                    Some(Alignment::Left) => Some(Align::Left),
                    Some(Alignment::Center) => Some(Align::Center),
                    Some(Alignment::Right) => Some(Align::Right),
                    Some(Alignment::None) | None => None,
                },
            },
            _ => return None,
        })
    }

    /// A block's bytes begin at its marker. For indented code, that is the indentation.
    fn start_of(&self, tag: &Tag, range: &Range<usize>) -> usize {
        let start = self.text.floor_char_boundary(range.start);
        let (before, after) = self.text.split_at(start);
        match tag {
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                before.strip_suffix("    ").or(before.strip_suffix('\t')).unwrap_or(before).len()
            }
            // After a tab, the parser starts an item a few bytes early.
            Tag::List(_) | Tag::Item => {
                let marker = |c: char| c.is_ascii_digit() || "-+*".contains(c);
                let start = start.max(self.open.end);
                start + self.text[start..].find(marker).unwrap_or(0)
            }
            Tag::TableCell => start,
            _ => self.text.len() - after.trim_start_matches([' ', '\t']).len(),
        }
    }

    fn skip_indent(&self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start_matches([' ', '\t']).len()
    }

    fn start(&mut self, kind: Kind, start: usize) -> Result<(), Error> {
        // Below the deepest container come a leaf and its text.
        if !kind.is_leaf() && self.parents.len() + 3 > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        self.end_paragraph();
        self.definitions_before(start);
        let rest = &self.text[start..];
        let marker = match kind {
            Kind::Footnote(_) => rest.find("]:").map_or(0, |at| at + 2),
            Kind::Item(_) => rest.find(|c: char| !c.is_ascii_digit()).map_or(0, |at| at + 1),
            _ => 0,
        };
        let frame = Frame { end: start + marker, ..Frame::new(kind, start) };
        self.parents.push(std::mem::replace(&mut self.open, frame));
        Ok(())
    }

    fn end(&mut self, end: usize) {
        let end = self.text.floor_char_boundary(end);
        if !self.open.kind.is_leaf() {
            self.end_paragraph();
            self.definitions_before(end);
        }
        let Some(parent) = self.parents.pop() else { return };
        let frame = std::mem::replace(&mut self.open, parent);
        let own_text = &self.text[frame.start..end.max(frame.start)];
        let end = match frame.kind {
            Kind::List { .. } | Kind::Item(_) | Kind::Footnote(_) => frame.end,
            Kind::Code(_) | Kind::Html => frame.start + without_line_ending(own_text).len(),
            // The cells that a short row lacks are placed on the next line.
            Kind::Row => frame.start + own_text.trim_ascii_end().len(),
            _ => frame.end.max(frame.start + own_text.trim_ascii_end().len()),
        };
        let node = match frame.kind {
            Kind::Code(_) | Kind::Html => {
                let text = without_line_ending(&self.literal).to_owned();
                self.literal.clear();
                Node::leaf(frame.kind, vec![Run::plain(text)])
            }
            Kind::Heading(_) | Kind::Rule => Node::leaf(frame.kind, self.inline.take().0),
            kind => Node::container(kind, frame.children),
        };
        self.push(node, frame.start..end);
    }

    /// Tight items and cells have no paragraph events, so a paragraph is any pending inline text.
    fn end_paragraph(&mut self) {
        let (runs, span) = self.inline.take();
        if !runs.is_empty() {
            self.definitions_before(span.start);
            self.push(Node::leaf(Kind::Paragraph, runs), span);
        }
    }

    fn loosen_list(&mut self) {
        self.end_paragraph();
        if let Some(Frame { kind: Kind::List { loose, .. }, .. }) = self.parents.last_mut() {
            *loose = true;
        }
    }

    /// Link definitions have no events either. They are whatever lies between two blocks.
    fn definitions_before(&mut self, end: usize) {
        if !matches!(self.open.kind, Kind::Quote | Kind::Item(_) | Kind::Footnote(_)) {
            return;
        }
        let text = self.text;
        while let Some(skip) = text.get(self.open.end..end).and_then(|gap| gap.find('[')) {
            let start = self.open.end + skip;
            // The parser can swallow the box of a task that has no text.
            if self.open.kind == Kind::Item(None)
                && self.open.children.is_empty()
                && let [b'[', sign @ (b' ' | b'x' | b'X'), b']', rest @ ..] =
                    &text.as_bytes()[start..end]
                && rest.first() != Some(&b':')
            {
                (self.open.kind, self.open.end) = (Kind::Item(Some(*sign != b' ')), start + 3);
                continue;
            }
            let lines = text[start..end].split_inclusive('\n');
            let lines: Vec<_> =
                lines.take_while(|line| !unprefixed(line).trim_ascii().is_empty()).collect();
            let length = without_line_ending(&lines.concat()).len();
            let lines: Vec<_> = lines.iter().map(|l| without_line_ending(unprefixed(l))).collect();
            let node =
                Node::leaf(Kind::Definition, vec![Run::plain(lines.join("\n").trim_ascii_end())]);
            self.push(node, start..start + length);
        }
    }

    fn push(&mut self, node: Node, span: Range<usize>) {
        self.open.end = span.end;
        self.open.children.push(Node { span, ..node });
    }
}

fn without_line_ending(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}
