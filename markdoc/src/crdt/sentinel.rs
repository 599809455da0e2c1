//! The rule that a document has at most one sentinel, and that it comes first.

use yrs::{
    Doc, ReadTxn, Transact, TransactionMut, Xml, XmlElementPrelim, XmlFragment, XmlFragmentRef,
    XmlOut, XmlTextPrelim,
};

use super::runs::plain_text;
use super::schema::{Element, SENTINEL};
use super::{FRAGMENT, children, is_all_xml};

/// The language that a second header is given, which makes it an ordinary, visible block.
pub const DEMOTED: &str = "yaml";

/// What a sentinel at the top level is to its document.
pub enum Role {
    /// The first one.
    Header(String),
    /// A later one that says something else.
    Rival(String),
    /// A later one that is blank or says the same.
    Redundant,
}

pub fn role(child: &XmlOut, header: Option<&str>, txn: &impl ReadTxn) -> Option<Role> {
    if !matches!(child, XmlOut::Element(element) if Element(element, txn).is_sentinel()) {
        return None;
    }
    let text = plain_text(child, "", txn);
    Some(match header {
        None => Role::Header(text),
        Some(header) if text == header || text.trim().is_empty() => Role::Redundant,
        Some(_) => Role::Rival(text),
    })
}

/// Restores "at most one sentinel, and first", and returns the update if that took an edit.
///
/// The first sentinel is the header, and moves to the top. A later one stays as a `yaml` block
/// for its author to see, unless it adds nothing. The document's Markdown is the same afterwards.
pub fn repair(doc: &Doc) -> Option<Vec<u8>> {
    let mut txn = doc.transact_mut();
    repair_in(&mut txn).then(|| txn.encode_update_v1())
}

pub fn repair_in(txn: &mut TransactionMut) -> bool {
    let Some(root) = txn.get_xml_fragment(FRAGMENT) else { return false };
    let mut header: Option<String> = None;
    let mut faults = Vec::new();
    for (slot, child) in children(&root, txn) {
        let Some(role) = role(&child, header.as_deref(), txn) else { continue };
        if let Role::Header(text) = &role {
            header = Some(text.clone());
        }
        if slot > 0 {
            faults.push((slot, child, role));
        }
    }
    if faults.is_empty() || !is_all_xml(&root, txn) {
        return false;
    }
    for (slot, child, role) in faults.iter().rev() {
        match (role, child) {
            (Role::Rival(_), XmlOut::Element(block)) => {
                block.insert_attribute(txn, "language", DEMOTED);
            }
            _ => root.remove(txn, *slot),
        }
        if let Role::Header(text) = role {
            insert(&root, txn, text);
        }
    }
    true
}

pub fn insert(root: &XmlFragmentRef, txn: &mut TransactionMut, header: &str) {
    let sentinel = root.insert(txn, 0, XmlElementPrelim::empty("codeBlock"));
    sentinel.insert_attribute(txn, "language", SENTINEL);
    if !header.is_empty() {
        sentinel.insert(txn, 0, XmlTextPrelim::new(header));
    }
}
