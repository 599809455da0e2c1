//! The names and attributes that the web editor's schema gives to nodes and marks.

use std::collections::HashMap;
use std::sync::Arc;

use yrs::types::Attrs;
use yrs::{Any, Out, ReadTxn, Xml, XmlElementRef};

use crate::print::MAX_NUMBER;
use crate::tree::{Align, Image, Kind, Link, Marks, Nesting, Node, Run};

/// The language of the sentinel.
pub const SENTINEL: &str = "frontmatter";

/// The language of a fenced block that merely says `frontmatter`. No info string ends in a space.
const NOT_SENTINEL: &str = "frontmatter ";

const ALIGNS: [(Align, &str); 3] =
    [(Align::Left, "left"), (Align::Center, "center"), (Align::Right, "right")];

/// An element's attributes. Null means that it must not be set.
pub type Attributes = Vec<(&'static str, Any)>;

/// The element for a new node whose parent is a `parent`.
pub fn tag(node: &Node, parent: &str) -> &'static str {
    let is_task = |item: &Node| item.kind != Kind::Item(None);
    match node.kind {
        Kind::Paragraph => "paragraph",
        Kind::Heading(_) => "heading",
        Kind::Code(_) => "codeBlock",
        Kind::Html => "htmlBlock",
        Kind::Definition => "linkDefinition",
        Kind::Rule => "horizontalRule",
        Kind::Quote => "blockquote",
        Kind::Footnote(_) => "footnoteDefinition",
        Kind::List { start: Some(_), .. } => "orderedList",
        Kind::List { .. } if node.children.iter().all(is_task) => "taskList",
        Kind::List { .. } => "bulletList",
        Kind::Item(_) if parent == "taskList" => "taskItem",
        Kind::Item(_) => "listItem",
        Kind::Table => "table",
        Kind::Row => "tableRow",
        Kind::Cell { header: true, .. } => "tableHeader",
        Kind::Cell { .. } => "tableCell",
    }
}

pub fn attributes(kind: &Kind, tag: &str) -> Attributes {
    match kind {
        Kind::Heading(level) => vec![("level", u32::from(*level).into())],
        Kind::Code(info) => {
            vec![("language", text(if info == SENTINEL { NOT_SENTINEL } else { info }))]
        }
        Kind::Footnote(label) => vec![("label", text(label))],
        Kind::List { start, loose } => vec![("start", maybe(*start)), ("loose", flag(*loose))],
        Kind::Item(ticked) if tag == "taskItem" => {
            vec![("checked", (*ticked == Some(true)).into()), ("plain", flag(ticked.is_none()))]
        }
        Kind::Item(ticked) => vec![("checked", maybe(*ticked))],
        Kind::Cell { align, .. } => {
            let name =
                ALIGNS.iter().find(|(known, _)| Some(*known) == *align).map(|(_, name)| *name);
            vec![("colspan", 1.into()), ("rowspan", 1.into()), ("align", maybe(name))]
        }
        _ => Vec::new(),
    }
}

/// The element for a run that is not text.
pub fn inline_element(run: &Run) -> (&'static str, Attributes) {
    let Run::Image(image) = run else { return ("hardBreak", Vec::new()) };
    let Image { src, alt, title, href } = &**image;
    let src = ("src", src.as_str().into());
    (
        "image",
        vec![src, ("alt", text(alt)), ("title", text(title)), ("href", maybe(href.as_deref()))],
    )
}

/// Every mark by name, with Null for those that are off.
pub fn formats(marks: &Marks) -> [(&'static str, Any); 7] {
    let map = |entries: &[(&str, Any)]| {
        let entries = entries.iter().map(|(key, value)| (key.to_string(), value.clone()));
        Any::Map(Arc::new(entries.collect::<HashMap<_, _>>()))
    };
    let on = |on: bool| if on { map(&[]) } else { Any::Null };
    let link = marks.link.as_deref().map(|link| match link {
        Link::Inline { href, title } => [href.as_str().into(), text(title), Any::Null],
        Link::Reference(label) => [Any::Null, Any::Null, text(label)],
    });
    let link =
        link.map(|[href, title, label]| map(&[("href", href), ("title", title), ("label", label)]));
    let nesting = marks.nesting.0.as_deref().map(|order| map(&[("order", text(order))]));
    [
        ("bold", on(marks.bold)),
        ("italic", on(marks.italic)),
        ("strike", on(marks.strike)),
        ("code", on(marks.code)),
        ("raw", on(marks.raw)),
        ("link", maybe(link)),
        ("nesting", maybe(nesting)),
    ]
}

pub fn marks(formats: &Attrs) -> Marks {
    let mut marks = Marks::default();
    for (name, value) in formats.iter().filter(|(_, value)| **value != Any::Null) {
        let field = |key: &str| match value {
            Any::Map(map) if let Some(Any::String(text)) = map.get(key) => Some(text.to_string()),
            _ => None,
        };
        match &**name {
            "bold" => marks.bold = true,
            "italic" => marks.italic = true,
            "strike" => marks.strike = true,
            "code" => marks.code = true,
            "raw" => marks.raw = true,
            "nesting" => marks.nesting = Nesting(field("order").map(Arc::from)),
            "link" => {
                let title = field("title").unwrap_or_default();
                let inline = field("href").map(|href| Link::Inline { href, title });
                marks.link = inline.or_else(|| field("label").map(Link::Reference)).map(Arc::new);
            }
            _ => {}
        }
    }
    marks
}

fn maybe(value: Option<impl Into<Any>>) -> Any {
    value.map_or(Any::Null, Into::into)
}

fn text(value: &str) -> Any {
    maybe(Some(value).filter(|value| !value.is_empty()))
}

fn flag(value: bool) -> Any {
    maybe(value.then_some(true))
}

/// Reads an element that any client may have written, so every attribute may be anything.
pub struct Element<'a, T>(pub &'a XmlElementRef, pub &'a T);

impl<T: ReadTxn> Element<'_, T> {
    pub fn tag(&self) -> &str {
        self.0.try_tag().map_or("", |tag| tag)
    }

    pub fn kind(&self) -> Option<Kind> {
        let loose = || self.flag("loose") == Some(true);
        Some(match self.tag() {
            "paragraph" => Kind::Paragraph,
            "heading" => Kind::Heading(self.number("level", 1, 6) as u8),
            "codeBlock" => Kind::Code(self.text("language").trim_ascii().to_owned()),
            "htmlBlock" => Kind::Html,
            "linkDefinition" => Kind::Definition,
            "horizontalRule" => Kind::Rule,
            "blockquote" => Kind::Quote,
            "footnoteDefinition" => Kind::Footnote(self.text("label")),
            "orderedList" => {
                Kind::List { start: Some(self.number("start", 0, MAX_NUMBER)), loose: loose() }
            }
            "bulletList" | "taskList" => Kind::List { start: None, loose: loose() },
            "listItem" => Kind::Item(self.flag("checked")),
            "taskItem" if self.flag("plain") == Some(true) => Kind::Item(None),
            "taskItem" => Kind::Item(Some(self.flag("checked") == Some(true))),
            "table" => Kind::Table,
            "tableRow" => Kind::Row,
            "tableHeader" | "tableCell" => {
                let name = self.text("align");
                let align =
                    ALIGNS.iter().find(|(_, known)| *known == name).map(|(align, _)| *align);
                Kind::Cell { header: self.tag() == "tableHeader", align }
            }
            _ => return None,
        })
    }

    pub fn inline(&self) -> Option<Run> {
        match self.tag() {
            "hardBreak" => Some(Run::Break),
            "image" => {
                let href = self.get("href").and_then(|href| href.cast().ok());
                let (src, alt, title) = (self.text("src"), self.text("alt"), self.text("title"));
                Some(Run::Image(Box::new(Image { src, alt, title, href })))
            }
            _ => None,
        }
    }

    pub fn is_sentinel(&self) -> bool {
        self.tag() == "codeBlock" && self.text("language") == SENTINEL
    }

    pub fn get(&self, name: &str) -> Option<Any> {
        match self.0.get_attribute(self.1, name)? {
            Out::Any(value) => Some(value),
            _ => None,
        }
    }

    /// A number within bounds. It is 1 if it is missing.
    pub fn number(&self, name: &str, min: u32, max: u32) -> u32 {
        let number = match self.get(name) {
            Some(Any::Number(number)) => number.as_i64(),
            Some(Any::String(text)) => text.parse().ok(),
            _ => None,
        };
        number.unwrap_or(1).clamp(min.into(), max.into()) as u32
    }

    fn text(&self, name: &str) -> String {
        self.get(name).and_then(|value| value.cast().ok()).unwrap_or_default()
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.get(name)?.cast().ok()
    }
}
