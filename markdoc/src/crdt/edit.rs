//! Edits the CRDT's blocks towards a parsed tree, keeping every element that can be kept.

use std::ops::Range;
use std::time::Instant;

use yrs::{
    Any, Assoc, IndexedSequence, StickyIndex, TransactionMut, Xml, XmlElementPrelim, XmlElementRef,
    XmlFragment, XmlFragmentRef, XmlOut, XmlTextRef,
};

use super::schema::{self, Attributes, Element};
use super::splice::Splice;
use super::{Live, is_all_xml, sentinel};
use crate::tree::{Kind, Node, Run};
use crate::{align, diff};

pub struct Editor<'t, 'doc> {
    pub(super) txn: &'t mut TransactionMut<'doc>,
    pub(super) deadline: Instant,
    /// Where the last change to a text ended.
    pub(super) last_change: Option<(XmlTextRef, u32)>,
}

impl<'t, 'doc> Editor<'t, 'doc> {
    pub fn new(txn: &'t mut TransactionMut<'doc>) -> Self {
        Self { txn, deadline: diff::deadline(), last_change: None }
    }

    pub fn cursor(&self) -> Option<StickyIndex> {
        let (text, at) = self.last_change.as_ref()?;
        text.sticky_index(self.txn, *at, Assoc::Before)
    }

    /// `old` is what `root` shows. Its sentinel, if it has one, is first.
    pub fn document(
        &mut self,
        root: &XmlFragmentRef,
        old: &Live,
        header: Option<&str>,
        blocks: &[Node],
    ) {
        let nothing = Live::default();
        let is_cleared = !old.is_all_xml(root, self.txn) && self.clear_unless_xml(root);
        let old = if is_cleared { &nothing } else { old };
        // The header gets no cursor, since nobody sees it.
        if let (Some(old), Some(new)) = (&old.header, header)
            && old != new
            && let Some(XmlOut::Element(sentinel)) = root.get(self.txn, 0)
        {
            self.inline(&sentinel, &[Run::plain(new)], false);
            self.last_change = None;
        }
        let sentinels = u32::from(old.header.is_some());
        self.siblings(root, "", &old.blocks, blocks, sentinels);
        // The editor needs somewhere to put the caret.
        if root.len(self.txn) == sentinels && (header.is_some() || !old.blocks.is_empty()) {
            root.push_back(self.txn, XmlElementPrelim::empty("paragraph"));
        }
        match (&old.header, header) {
            (None, Some(header)) => sentinel::insert(root, self.txn, header),
            (Some(_), None) => root.remove(self.txn, 0),
            _ => {}
        }
    }

    /// Children before slot `top`, and those that show as nothing, are left alone.
    fn siblings(
        &mut self,
        parent: &XmlFragmentRef,
        tag: &str,
        old: &[Node],
        new: &[Node],
        top: u32,
    ) {
        let mut successors = vec![None; old.len()];
        for (index, twin) in align::twins(old, new, self.deadline).into_iter().enumerate() {
            if let Some(twin) = twin {
                successors[twin] = Some(index);
            }
        }
        let mut splice = Splice::new();
        let add = |splice: &mut Splice<_>, indices: Range<usize>| {
            for index in indices {
                splice
                    .add(XmlElementPrelim::empty(schema::tag(&new[index], tag)), (&[][..], index));
            }
        };
        splice.skip_to(top);
        let (mut next_old, mut next_new) = (0, 0);
        for nodes in old.chunk_by(|a, b| a.slot == b.slot) {
            splice.skip_to(nodes[0].slot);
            match successor(nodes, &successors[next_old..], new) {
                Some(first) => {
                    add(&mut splice, next_new..first);
                    next_new = first + nodes.len();
                    splice.keep(
                        (nodes[0].hash != new[first].hash)
                            .then_some((&nodes[0].children[..], first)),
                    );
                }
                None => splice.remove(),
            }
            next_old += nodes.len();
        }
        add(&mut splice, next_new..new.len());
        for (child, (old_children, index)) in splice.apply(parent, self.txn) {
            if let XmlOut::Element(element) = child {
                self.update(&element, old_children, &new[index]);
            }
        }
    }

    /// Makes an element, whose children show as `old`, into `new`.
    fn update(&mut self, element: &XmlElementRef, old: &[Node], new: &Node) {
        let tag = element.try_tag().map_or("", |tag| tag);
        self.set_attributes(element, schema::attributes(&new.kind, tag));
        if new.kind.is_leaf() {
            return self.inline(element, &new.runs, new.kind.is_prose());
        }
        let old = if self.clear_unless_xml(element.as_ref()) { &[] } else { old };
        // An empty item or cell holds an empty paragraph, perhaps with someone's caret in it.
        if old.is_empty()
            && let Some(XmlOut::Element(blank)) = element.get(self.txn, 0)
            && Element(&blank, self.txn).tag() == "paragraph"
            && let Some((first, rest)) = new.children.split_first()
            && first.kind == Kind::Paragraph
        {
            self.inline(&blank, &first.runs, true);
            return self.siblings(element.as_ref(), tag, &[], rest, 1);
        }
        self.siblings(element.as_ref(), tag, old, &new.children, 0);
        // The schema allows no empty container.
        if element.len(self.txn) == 0 {
            element.push_back(self.txn, XmlElementPrelim::empty("paragraph"));
        }
    }

    pub(super) fn clear_unless_xml(&mut self, parent: &XmlFragmentRef) -> bool {
        let is_foreign = !is_all_xml(parent, self.txn);
        if is_foreign {
            parent.remove_range(self.txn, 0, parent.len(self.txn));
        }
        is_foreign
    }

    pub(super) fn set_attributes(&mut self, element: &XmlElementRef, attributes: Attributes) {
        for (name, value) in attributes {
            match (Element(element, self.txn).get(name).unwrap_or(Any::Null), value) {
                (old, new) if old == new => {}
                (_, Any::Null) => element.remove_attribute(self.txn, &name),
                (_, new) => drop(element.insert_attribute(self.txn, name, new)),
            }
        }
    }
}

/// The first new node that an element goes on as, given the nodes that it shows as and their
/// successors. One that cannot be edited is kept only if they all stay as they are.
fn successor(nodes: &[Node], successors: &[Option<usize>], new: &[Node]) -> Option<usize> {
    // A padded row is only as wide as the other rows, which may be changing.
    let first = successors[0].filter(|_| !(nodes[0].derived && nodes[0].kind == Kind::Row))?;
    let mut pairs = (first..).zip(nodes).zip(successors);
    let stays = matches!(nodes, [node] if !node.derived)
        || pairs.all(|((at, node), successor)| *successor == Some(at) && node.hash == new[at].hash);
    stays.then_some(first)
}
