//! What a whole document shows, kept up to date by reading again only the blocks that changed.

use foldhash::HashSet;
use yrs::{BranchID, ReadTxn, XmlFragment, XmlFragmentRef};

use super::children;
use super::lift::Lifter;
use super::sentinel::{self, DEMOTED, Role};
use super::settle::Settler;
use crate::header::{defuse, unix_lines};
use crate::print::Place;
use crate::source::Source;
use crate::tree::{Kind, Node, Run};

#[derive(Debug, Default)]
pub struct Live {
    pub header: Option<String>,
    pub blocks: Vec<Node>,
    /// Some sentinel is not the first child.
    pub needs_repair: bool,
    /// The element in each slot of the root.
    elements: Vec<BranchID>,
}

impl Live {
    /// Like [`super::is_all_xml`] for the root that this shows, without walking it again.
    pub(super) fn is_all_xml(&self, root: &XmlFragmentRef, txn: &impl ReadTxn) -> bool {
        self.elements.len() == root.len(txn) as usize
    }

    pub fn refresh(
        &mut self,
        txn: &impl ReadTxn,
        root: &XmlFragmentRef,
        kept: &Source,
        changed: &HashSet<BranchID>,
    ) {
        let Self { blocks, elements, .. } = std::mem::take(self);
        self.blocks.reserve(blocks.len() + 1);
        self.elements.reserve(elements.len() + 1);
        let id = |block: &Node| &elements[block.slot as usize];
        // How HTML and derived blocks show can depend on their neighbours.
        let holds = |block: &Node| {
            !block.derived && block.kind != Kind::Html && !changed.contains(id(block))
        };
        let mut known = blocks.into_iter().filter(holds).peekable();

        let lifter = Lifter { txn, settler: Settler(kept) };
        let mut header = None;
        for (slot, child) in children(root, txn) {
            let element = child.id();
            let is_gone =
                |id: &BranchID| id.get_branch(txn).is_none_or(|branch| branch.is_deleted());
            while known.next_if(|block| *id(block) != element && is_gone(id(block))).is_some() {}

            let first = self.blocks.len();
            if let Some(block) = known.next_if(|block| *id(block) == element) {
                self.blocks.push(block);
            } else {
                let role = sentinel::role(&child, header.as_deref(), txn);
                self.needs_repair |= slot > 0 && role.is_some();
                match role {
                    None => lifter.block(&child, 1, &mut self.blocks),
                    Some(Role::Header(text)) => header = Some(text),
                    Some(Role::Rival(text)) => {
                        let code =
                            Node::leaf(Kind::Code(DEMOTED.to_owned()), vec![Run::plain(text)]);
                        lifter.settler.settle(code, Place::Block, &mut self.blocks);
                        self.blocks[first..].iter_mut().for_each(|block| block.derived = true);
                    }
                    Some(Role::Redundant) => {}
                }
            }
            self.blocks[first..].iter_mut().for_each(|block| block.slot = slot);
            self.elements.push(element);
        }
        lifter.settler.contain_html(&mut self.blocks);
        self.header = header.map(|text| defuse(&unix_lines(&text)));
    }
}
