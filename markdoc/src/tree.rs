//! The tree that Markdown and the CRDT are both turned into, so that they can be compared.
//!
//! A node's hash covers what it means and nothing of how it was spelled. Two nodes with the same
//! hash are treated as the same, whichever side they came from.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    /// The content of a leaf.
    pub runs: Vec<Run>,
    /// The content of a container.
    pub children: Vec<Node>,
    pub hash: u64,
    /// In a parsed tree: the node's bytes in the body, without the first line's prefix.
    pub span: Range<usize>,
    /// In a tree from the CRDT: the index of the node's element in its parent.
    pub slot: u32,
    /// In a tree from the CRDT: the element has another shape, so it can only be replaced whole.
    pub derived: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Paragraph,
    Heading(u8),
    /// With its info string.
    Code(String),
    Html,
    Definition,
    Rule,
    Quote,
    /// With its label.
    Footnote(String),
    /// An ordered list has a start.
    List {
        start: Option<u32>,
        loose: bool,
    },
    /// A task has a box, ticked or not.
    Item(Option<bool>),
    Table,
    Row,
    Cell {
        header: bool,
        align: Option<Align>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// A stretch of text with the same marks, or one thing that is not text and has none.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Run {
    Text(String, Marks),
    Break,
    Image(Box<Image>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Image {
    pub src: String,
    pub alt: String,
    pub title: String,
    /// The image is a link to this.
    pub href: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    pub bold: bool,
    pub italic: bool,
    pub strike: bool,
    pub code: bool,
    /// The text is Markdown source, to be written as it is.
    pub raw: bool,
    pub link: Option<Arc<Link>>,
    pub nesting: Nesting,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Link {
    Inline { href: String, title: String },
    Reference(String),
}

/// The names of wrappers around exactly the same text, outermost first, if that is not their usual
/// order. It only guides spelling, so it is equal to any other and adds nothing to a hash.
#[derive(Debug, Clone, Default, Eq)]
pub struct Nesting(pub Option<Arc<str>>);

impl Nesting {
    pub fn order(&self) -> &str {
        self.0.as_deref().unwrap_or_default()
    }
}

impl PartialEq for Nesting {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Nesting {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A mark that is written around text, and may hold others. Outermost first, as a rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wrapper {
    Link(Arc<Link>),
    Strike,
    Italic,
    Bold,
}

impl Wrapper {
    pub const USUAL_ORDER: [&str; 4] = ["link", "strike", "italic", "bold"];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Link(_) => "link",
            Self::Strike => "strike",
            Self::Italic => "italic",
            Self::Bold => "bold",
        }
    }
}

impl Marks {
    pub fn wrappers(&self) -> impl Iterator<Item = Wrapper> {
        let link = self.link.clone().map(Wrapper::Link);
        let strike = self.strike.then_some(Wrapper::Strike);
        let italic = self.italic.then_some(Wrapper::Italic);
        [link, strike, italic, self.bold.then_some(Wrapper::Bold)].into_iter().flatten()
    }

    pub fn has(&self, wrapper: &Wrapper) -> bool {
        self.wrappers().any(|own| own == *wrapper)
    }
}

impl Run {
    pub fn plain(text: impl Into<String>) -> Self {
        Self::Text(text.into(), Marks::default())
    }

    pub fn raw(text: impl Into<String>) -> Self {
        Self::Text(text.into(), Marks { raw: true, ..Marks::default() })
    }

    /// White space or a break, which emphasis cannot begin or end with.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Text(text, marks) => !marks.code && text.trim().is_empty(),
            Self::Break => true,
            Self::Image(_) => false,
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text, _) => text,
            Self::Break | Self::Image(_) => "",
        }
    }
}

impl Kind {
    pub fn is_leaf(&self) -> bool {
        self.is_prose()
            || matches!(self, Self::Code(_) | Self::Html | Self::Definition | Self::Rule)
    }

    /// Whether its text has marks.
    pub fn is_prose(&self) -> bool {
        matches!(self, Self::Paragraph | Self::Heading(_))
    }

    /// Whether an element of this kind can be edited into one of the other.
    pub fn can_become(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List { start: a, .. }, Self::List { start: b, .. }) => {
                a.is_some() == b.is_some()
            }
            (Self::Cell { header: a, .. }, Self::Cell { header: b, .. }) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Node {
    pub fn leaf(kind: Kind, mut runs: Vec<Run>) -> Self {
        runs.retain(|run| !matches!(run, Run::Text(text, _) if text.is_empty()));
        runs.dedup_by(|next, run| match (run, next) {
            (Run::Text(text, marks), Run::Text(more, same)) if marks == same => {
                text.push_str(more);
                true
            }
            _ => false,
        });
        Self::new(kind, runs, Vec::new())
    }

    pub fn container(mut kind: Kind, children: Vec<Node>) -> Self {
        if let Kind::List { loose, .. } = &mut kind {
            *loose = shows_as_loose(*loose, &children);
        }
        Self::new(kind, Vec::new(), children)
    }

    fn new(kind: Kind, mut runs: Vec<Run>, mut children: Vec<Node>) -> Self {
        // Most nodes hold one thing, and a vector that has grown has room for four.
        runs.shrink_to_fit();
        children.shrink_to_fit();
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        kind.hash(&mut hasher);
        match (&kind, runs.as_slice()) {
            // After a list its indentation has to go, and it is still the same block.
            (Kind::Html, [run]) => run.text().trim_start().hash(&mut hasher),
            _ => runs.hash(&mut hasher),
        }
        children.iter().for_each(|child| hasher.write_u64(child.hash));
        Self { kind, runs, children, hash: hasher.finish(), span: 0..0, slot: 0, derived: false }
    }

    /// The text of a leaf that has no marks.
    pub fn text(&self) -> &str {
        self.runs.first().map_or("", Run::text)
    }

    /// Whether `next` might become part of this block if no blank line came between them.
    pub fn would_absorb(&self, next: &Node) -> bool {
        match (&self.kind, &next.kind) {
            (Kind::Heading(_) | Kind::Code(_) | Kind::Rule, _) => false,
            (Kind::Html, _) | (Kind::Quote, Kind::Quote) => true,
            (Kind::List { .. }, Kind::List { .. }) => false,
            (_, Kind::List { start, .. }) => {
                let starts_empty = |item: &Node| item.children.is_empty();
                start.is_some_and(|start| start != 1)
                    || next.children.first().is_some_and(starts_empty)
            }
            (_, Kind::Heading(_)) => next.runs.iter().any(|run| run.text().contains('\n')),
            (_, Kind::Code(_) | Kind::Rule | Kind::Quote) => false,
            _ => true,
        }
    }
}

/// Calls `visit` with the nodes and all below them, in order.
pub fn walk(nodes: &[Node], visit: &mut impl FnMut(&Node)) {
    for node in nodes {
        visit(node);
        walk(&node.children, visit);
    }
}

pub fn move_spans(nodes: &mut [Node], to: &impl Fn(usize) -> usize) {
    for node in nodes {
        node.span = to(node.span.start)..to(node.span.end);
        move_spans(&mut node.children, to);
    }
}

/// Looseness shows only in paragraphs, needs somewhere to put a blank line, and cannot be avoided
/// when an item needs one.
fn shows_as_loose(wanted: bool, items: &[Node]) -> bool {
    let blocks = || items.iter().flat_map(|item| &item.children);
    let has_room = items.len() > 1 || blocks().count() > 1;
    let needs_blank =
        |item: &Node| item.children.windows(2).any(|two| two[0].would_absorb(&two[1]));
    blocks().any(|block| block.kind == Kind::Paragraph)
        && (wanted && has_room || items.iter().any(needs_blank))
}
