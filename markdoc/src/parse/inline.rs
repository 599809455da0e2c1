//! Flattens nested inline Markdown into runs of marked text.
//!
//! Marks cannot say everything: emphasis inside the same emphasis, a link with no text, an image
//! inside emphasis. Such a span is kept as its source, under the `raw` mark.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::unprefixed;
use crate::error::{Error, MAX_DEPTH};
use crate::tree::{Image, Link, Marks, Nesting, Run, Wrapper};

pub struct Inline<'a> {
    text: &'a str,
    runs: Vec<Run>,
    span: Option<Range<usize>>,
    open: Vec<Open>,
    /// The runs of the span that ended last, and the wrappers around exactly those.
    ended: (Range<usize>, Vec<&'static str>),
    /// The outermost open span has to be kept as source.
    keep_source: bool,
}

struct Open {
    first_run: usize,
    /// Those of the text inside it.
    marks: Marks,
    what: Span,
    /// It is a reference such as `[label][]`.
    collapsed: bool,
}

enum Span {
    Wrapper(Wrapper),
    Image { src: String, title: String },
}

impl<'a> Inline<'a> {
    pub fn new(text: &'a str) -> Self {
        let (runs, open) = (Vec::new(), Vec::new());
        Self { text, runs, span: None, open, ended: (0..0, Vec::new()), keep_source: false }
    }

    pub fn ends(tag: TagEnd) -> bool {
        use TagEnd::{Emphasis, Image, Link, Strikethrough, Strong};
        matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
    }

    /// The runs since the last call, and their bytes.
    pub fn take(&mut self) -> (Vec<Run>, Range<usize>) {
        self.ended.0 = 0..0;
        (std::mem::take(&mut self.runs), self.span.take().unwrap_or_default())
    }

    pub fn event(&mut self, event: Event, mut range: Range<usize>) -> Result<(), Error> {
        // The parser leaves the "[]" of a collapsed reference and an escape's "\" out of a range.
        if matches!(event, Event::End(_)) && self.open.last().is_some_and(|open| open.collapsed) {
            range.end += if self.text[range.end..].starts_with("[]") { 2 } else { 0 };
        }
        let escaped = usize::from(self.text[..range.start].ends_with('\\'));
        let span = self.span.get_or_insert(range.start - escaped..range.end);
        span.end = span.end.max(range.end);

        let source = self.text.get(range).unwrap_or_default();
        let marks = self.open.last().map(|open| open.marks.clone()).unwrap_or_default();
        let run = match event {
            Event::Start(tag) => return self.start(tag, marks),
            Event::End(_) => {
                self.end(source);
                return Ok(());
            }
            // Written as itself, such white space would be lost or would end the paragraph.
            Event::Text(text) if source.starts_with('&') && text.trim().is_empty() => {
                Run::Text(source.into(), Marks { raw: true, ..marks })
            }
            Event::Text(text) => Run::Text(text.into_string(), marks),
            Event::Code(text) => Run::Text(text.into_string(), Marks { code: true, ..marks }),
            Event::InlineHtml(_) => Run::Text(own_lines(source), Marks { raw: true, ..marks }),
            Event::SoftBreak => Run::Text("\n".into(), marks),
            Event::HardBreak => Run::Break,
            // A footnote reference is plain text, so that a person can type one.
            _ => Run::Text(source.into(), marks),
        };
        self.runs.push(run);
        Ok(())
    }

    fn start(&mut self, tag: Tag, mut marks: Marks) -> Result<(), Error> {
        if self.open.len() == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let collapsed = matches!(
            tag,
            Tag::Link { link_type, .. } | Tag::Image { link_type, .. }
                if matches!(link_type, LinkType::Collapsed | LinkType::CollapsedUnknown)
        );
        let (what, needs_source) = match tag {
            Tag::Image { link_type, dest_url, title, .. } => {
                let (src, title) = (dest_url.into_string(), title.into_string());
                (Span::Image { src, title }, link_type != LinkType::Inline)
            }
            Tag::Link { link_type, dest_url, title, id } => {
                let (href, title) = (dest_url.into_string(), title.into_string());
                let link = Arc::new(match link_type {
                    LinkType::Inline | LinkType::Autolink => Link::Inline { href, title },
                    LinkType::Email => Link::Inline { href: format!("mailto:{href}"), title },
                    _ => Link::Reference(id.into_string()),
                });
                (Span::Wrapper(Wrapper::Link(link.clone())), marks.link.replace(link).is_some())
            }
            Tag::Strong => (Span::Wrapper(Wrapper::Bold), set(&mut marks.bold)),
            Tag::Emphasis => (Span::Wrapper(Wrapper::Italic), set(&mut marks.italic)),
            _ => (Span::Wrapper(Wrapper::Strike), set(&mut marks.strike)),
        };
        self.keep_source |= needs_source;
        self.open.push(Open { first_run: self.runs.len(), marks, what, collapsed });
        Ok(())
    }

    fn end(&mut self, source: &str) {
        let Some(Open { first_run, what, .. }) = self.open.pop() else { return };
        match what {
            Span::Image { src, title } => {
                let inside = self.runs.split_off(first_run);
                let is_plain = |run: &Run| matches!(run, Run::Text(_, marks) if !marks.raw);
                self.keep_source |= !inside.iter().all(is_plain);
                let alt = inside.iter().map(Run::text).collect::<String>().replace('\n', " ");
                self.runs.push(Run::Image(Box::new(Image { src, alt, title, href: None })));
            }
            Span::Wrapper(wrapper) => self.end_wrapper(&wrapper, first_run),
        }
        if self.open.is_empty() && std::mem::take(&mut self.keep_source) {
            self.runs.truncate(first_run);
            self.runs.push(Run::raw(own_lines(source)));
        }
    }

    fn end_wrapper(&mut self, wrapper: &Wrapper, first_run: usize) {
        let range = first_run..self.runs.len();
        let inside = &mut self.runs[first_run..];
        if let (Wrapper::Link(link), [Run::Image(image)]) = (wrapper, &mut *inside)
            && let Link::Inline { href, title } = &**link
            && title.is_empty()
        {
            image.href = Some(href.clone());
            return;
        }
        self.keep_source |= inside.iter().any(|run| matches!(run, Run::Image(_)))
            || inside.iter().all(Run::is_blank);

        let (ended, names) = &mut self.ended;
        if *ended != range {
            names.clear();
        }
        *ended = range;
        names.insert(0, wrapper.name());
        if !names.is_sorted_by_key(|name| Wrapper::USUAL_ORDER.iter().position(|n| n == name)) {
            let nesting = Nesting(Some(names.join(" ").into()));
            for run in inside {
                if let Run::Text(_, marks) = run {
                    marks.nesting = nesting.clone();
                }
            }
        }
    }
}

/// Sets a mark, and says whether it was set already.
fn set(mark: &mut bool) -> bool {
    std::mem::replace(mark, true)
}

fn own_lines(source: &str) -> String {
    source.lines().map(unprefixed).collect::<Vec<_>>().join("\n")
}
