//! Edits the CRDT's blocks towards a parsed tree, keeping every element that can be kept.
//!
//! Siblings are edited from last to first, so the slots of those still to come stay valid.

use std::time::Instant;

use yrs::{
    Any, StickyIndex, TransactionMut, Xml, XmlElementPrelim, XmlElementRef, XmlFragment,
    XmlFragmentRef, XmlOut,
};

use super::schema::{self, Attributes, Element};
use super::{Live, children, is_all_xml, sentinel};
use crate::tree::{Kind, Node, Run};
use crate::{align, diff};

pub struct Editor<'t, 'doc> {
    pub(super) txn: &'t mut TransactionMut<'doc>,
    pub(super) deadline: Instant,
    /// The end of the first change that was made, which is the last one in the document.
    pub cursor: Option<StickyIndex>,
}

impl<'t, 'doc> Editor<'t, 'doc> {
    pub fn new(txn: &'t mut TransactionMut<'doc>) -> Self {
        Self { txn, deadline: diff::deadline(), cursor: None }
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
        let old = if self.clear_unless_xml(root) { &nothing } else { old };
        let sentinels = u32::from(old.header.is_some());
        self.siblings(root, "", &old.blocks, blocks, sentinels);
        // The editor needs somewhere to put the caret.
        if root.len(self.txn) == sentinels && (header.is_some() || !old.blocks.is_empty()) {
            root.push_back(self.txn, XmlElementPrelim::empty("paragraph"));
        }
        match (old.header.as_deref(), header) {
            (None, Some(header)) => sentinel::insert(root, self.txn, header),
            (Some(_), None) => root.remove(self.txn, 0),
            (Some(old), Some(new)) if old != new => {
                if let Some(XmlOut::Element(sentinel)) = root.get(self.txn, 0) {
                    self.inline(&sentinel, &[Run::plain(new)], false);
                }
            }
            _ => {}
        }
    }

    /// New blocks before all the kept ones go to slot `top`.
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
        let elements: Vec<_> = children(parent, self.txn).collect();
        let mut doomed = 0..0;
        let mut pending = new.len();
        // One element may show as several nodes. It is kept only if they all stay as they are.
        for nodes in old.chunk_by(|a, b| a.slot == b.slot).rev() {
            let slot = nodes[0].slot;
            let own = successors.split_off(successors.len() - nodes.len());
            let is_intact = |first: usize| {
                (first..)
                    .zip(nodes)
                    .zip(&own)
                    .all(|((at, node), own)| *own == Some(at) && node.hash == new[at].hash)
            };
            let editable = matches!(nodes, [node] if !node.derived);
            let kept = own[0].filter(|first| editable || is_intact(*first));
            if kept.is_some() || doomed.start != slot + 1 {
                self.remove(parent, std::mem::replace(&mut doomed, slot + 1..slot + 1));
            }
            let Some(first) = kept else {
                doomed.start = slot;
                continue;
            };
            self.insert(parent, tag, slot + 1, &new[first + nodes.len()..pending]);
            pending = first;
            if nodes[0].hash != new[first].hash
                && let (_, XmlOut::Element(element)) = &elements[slot as usize]
            {
                self.update(element, &nodes[0], &new[first]);
            }
        }
        self.remove(parent, doomed);
        self.insert(parent, tag, top, &new[..pending]);
    }

    pub(super) fn remove(&mut self, parent: &XmlFragmentRef, slots: std::ops::Range<u32>) {
        if !slots.is_empty() {
            parent.remove_range(self.txn, slots.start, slots.end - slots.start);
        }
    }

    /// Backwards, because Yrs finds a slot by walking from the first.
    fn insert(&mut self, parent: &XmlFragmentRef, parent_tag: &str, slot: u32, nodes: &[Node]) {
        for node in nodes.iter().rev() {
            let tag = schema::tag(node, parent_tag);
            let element = parent.insert(self.txn, slot, XmlElementPrelim::empty(tag));
            self.set_attributes(&element, schema::attributes(&node.kind, tag));
            if node.kind.is_leaf() {
                self.insert_inline(element.as_ref(), 0, &node.runs);
            } else {
                self.insert(element.as_ref(), tag, 0, &node.children);
                self.fill(&element);
            }
        }
    }

    fn update(&mut self, element: &XmlElementRef, old: &Node, new: &Node) {
        let tag = Element(element, self.txn).tag().to_owned();
        self.set_attributes(element, schema::attributes(&new.kind, &tag));
        if new.kind.is_leaf() {
            return self.inline(element, &new.runs, new.kind.is_prose());
        }
        let old = if self.clear_unless_xml(element.as_ref()) { &[] } else { &old.children[..] };
        // An empty item or cell holds an empty paragraph, perhaps with someone's caret in it.
        if old.is_empty()
            && let Some(XmlOut::Element(blank)) = element.get(self.txn, 0)
            && Element(&blank, self.txn).tag() == "paragraph"
            && let Some((first, rest)) = new.children.split_first()
            && first.kind == Kind::Paragraph
        {
            self.insert(element.as_ref(), &tag, 1, rest);
            return self.inline(&blank, &first.runs, true);
        }
        self.siblings(element.as_ref(), &tag, old, &new.children, 0);
        self.fill(element);
    }

    pub(super) fn clear_unless_xml(&mut self, parent: &XmlFragmentRef) -> bool {
        let is_foreign = !is_all_xml(parent, self.txn);
        if is_foreign {
            self.remove(parent, 0..parent.len(self.txn));
        }
        is_foreign
    }

    /// The schema allows no empty container.
    fn fill(&mut self, element: &XmlElementRef) {
        if element.len(self.txn) == 0 {
            element.push_back(self.txn, XmlElementPrelim::empty("paragraph"));
        }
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
