//! Reads the CRDT as the tree that its Markdown means.
//!
//! Any client can make any tree. What Markdown cannot show is left out, and text in a place where
//! it cannot be is shown in the nearest form that can, so reading never fails and loses no words.

use yrs::{ReadTxn, XmlElementRef, XmlFragmentRef, XmlOut};

use super::children;
use super::runs::{inline_runs, plain_text};
use super::schema::Element;
use super::settle::Settler;
use crate::error::MAX_DEPTH;
use crate::print::Place;
use crate::tree::{Kind, Node, Run};

/// A table is padded to a rectangle only up to this many cells.
const MAX_CELLS: usize = 1 << 20;

pub struct Lifter<'a, T> {
    pub txn: &'a T,
    pub settler: Settler<'a>,
}

impl<T: ReadTxn> Lifter<'_, T> {
    /// Adds the blocks that one child at `depth` shows as: none, one or several.
    pub fn block(&self, child: &XmlOut, depth: usize, out: &mut Vec<Node>) {
        let XmlOut::Element(element) = child else { return self.flatten(child, out) };
        let inside: &XmlFragmentRef = element.as_ref();
        let kind = Element(element, self.txn).kind();
        // Below a container there must be room for its parts, a leaf and its text.
        let fits = |levels: usize| depth + levels + 2 <= MAX_DEPTH;
        match kind {
            Some(Kind::Rule) => out.push(Node::leaf(Kind::Rule, Vec::new())),
            Some(kind) if kind.is_prose() => {
                let leaf = Node::leaf(kind, inline_runs(inside, self.txn));
                self.settler.settle(leaf, Place::Block, out);
            }
            Some(kind) if kind.is_leaf() => {
                let leaf = Node::leaf(kind, vec![Run::plain(plain_text(child, "", self.txn))]);
                self.settler.settle(leaf, Place::Block, out);
            }
            Some(kind @ Kind::List { .. }) if fits(1) => {
                let items = self.each(inside, |child, out| out.push(self.item(child, depth + 1)));
                out.extend((!items.is_empty()).then(|| Node::container(kind, items)));
            }
            Some(Kind::Table) if fits(2) => match self.table(inside) {
                Some(table) => out.push(table),
                None => self.flatten(child, out),
            },
            Some(kind @ Kind::Quote) if fits(0) => {
                out.push(Node::container(kind, self.blocks(inside, depth + 1)))
            }
            Some(Kind::Footnote(label)) if fits(0) && self.settler.is_label(&label) => {
                out.push(Node::container(Kind::Footnote(label), self.blocks(inside, depth + 1)));
            }
            _ if fits(0) => out.extend(self.blocks(inside, depth + 1).into_iter().map(derived)),
            _ => self.flatten(child, out),
        }
    }

    fn blocks(&self, parent: &XmlFragmentRef, depth: usize) -> Vec<Node> {
        let mut blocks = self.each(parent, |child, out| self.block(child, depth, out));
        self.settler.contain_html(&mut blocks);
        blocks
    }

    /// Collects what each child shows as, and notes which child that was.
    fn each(&self, parent: &XmlFragmentRef, lift: impl Fn(&XmlOut, &mut Vec<Node>)) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(yrs::XmlFragment::len(parent, self.txn) as usize);
        for (slot, child) in children(parent, self.txn) {
            let first = nodes.len();
            lift(&child, &mut nodes);
            nodes[first..].iter_mut().for_each(|node| node.slot = slot);
        }
        nodes
    }

    fn flatten(&self, child: &XmlOut, out: &mut Vec<Node>) {
        let text = Run::plain(plain_text(child, " ", self.txn));
        let mut blocks = Vec::new();
        self.settler.settle(Node::leaf(Kind::Paragraph, vec![text]), Place::Block, &mut blocks);
        out.extend(blocks.into_iter().map(derived));
    }

    fn element<'c>(&self, child: &'c XmlOut) -> Option<(&'c XmlElementRef, Kind)> {
        let XmlOut::Element(element) = child else { return None };
        Some((element, Element(element, self.txn).kind()?))
    }

    fn item(&self, child: &XmlOut, depth: usize) -> Node {
        if let Some((item, kind @ Kind::Item(_))) = self.element(child) {
            return Node::container(kind, self.blocks(item.as_ref(), depth + 1));
        }
        let mut blocks = Vec::new();
        self.block(child, depth + 1, &mut blocks);
        derived(Node::container(Kind::Item(None), blocks))
    }

    /// A Markdown table is a rectangle whose first row is its header and sets its alignment.
    fn table(&self, table: &XmlFragmentRef) -> Option<Node> {
        let rows = children(table, self.txn).map(|(slot, child)| match self.element(&child) {
            Some((row, Kind::Row)) => {
                Some((slot, self.each(row.as_ref(), |cell, out| self.cell(cell, out))))
            }
            _ => None,
        });
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        let width = rows.iter().map(|(_, cells)| cells.len()).max()?;
        if !(1..=MAX_CELLS).contains(&(width * rows.len())) {
            return None;
        }
        let align_of =
            |cell: &Node| if let Kind::Cell { align, .. } = cell.kind { align } else { None };
        let aligns: Vec<_> = rows[0].1.iter().map(align_of).collect();
        let rows = rows.into_iter().enumerate().map(|(index, (slot, mut cells))| {
            let derived =
                cells.len() < width || cells.windows(2).any(|two| two[0].slot == two[1].slot);
            cells.resize_with(width, empty_cell);
            let cells = cells.into_iter().enumerate().map(|(column, cell)| {
                let kind =
                    Kind::Cell { header: index == 0, align: aligns.get(column).copied().flatten() };
                Node {
                    slot: cell.slot,
                    derived: cell.derived,
                    ..Node::container(kind, cell.children)
                }
            });
            Node { slot, derived, ..Node::container(Kind::Row, cells.collect()) }
        });
        Some(Node::container(Kind::Table, rows.collect()))
    }

    /// Adds a cell, and an empty one for each further column that it spans.
    fn cell(&self, child: &XmlOut, out: &mut Vec<Node>) {
        let (kind, parts, span) = match self.element(child) {
            Some((cell, kind @ Kind::Cell { .. })) => {
                let parts = children(cell.as_ref(), self.txn).map(|(_, part)| part).collect();
                (kind, parts, Element(cell, self.txn).number("colspan", 1, 64))
            }
            _ => (Kind::Row, vec![child.clone()], 1),
        };
        let mut is_plain = parts.len() == 1 && kind != Kind::Row;
        let lines = parts.iter().map(|part| match self.element(part) {
            Some((paragraph, Kind::Paragraph)) => inline_runs(paragraph.as_ref(), self.txn),
            _ => {
                is_plain = false;
                vec![Run::plain(plain_text(part, " ", self.txn))]
            }
        });
        let text = Node::leaf(Kind::Paragraph, lines.collect::<Vec<_>>().join(&Run::Break));
        let mut content = Vec::new();
        self.settler.settle(text, Place::Cell, &mut content);
        out.push(Node { derived: !is_plain, ..Node::container(kind, content) });
        out.extend((1..span).map(|_| empty_cell()));
    }
}

fn derived(node: Node) -> Node {
    Node { derived: true, ..node }
}

fn empty_cell() -> Node {
    Node::container(Kind::Cell { header: false, align: None }, Vec::new())
}
