//! The document's `XmlFragment`: reading it as a tree, and editing it towards another.

mod edit;
mod lift;
mod live;
mod runs;
mod schema;
mod sentinel;
mod settle;
mod splice;
mod text;
mod watch;
mod words;

use yrs::{ReadTxn, Xml, XmlElementRef, XmlFragment, XmlFragmentRef, XmlOut};

pub use edit::Editor;
pub use live::Live;
pub use sentinel::{repair, repair_in};
pub use watch::Watch;

/// The name of the fragment that holds the Markdown.
pub const FRAGMENT: &str = "default";

/// The XML children with their slots. A client can put other values here too, which are skipped.
///
/// Yrs's own `children` never returns if one of those is a string with a surrogate pair.
fn children(parent: &XmlFragmentRef, txn: &impl ReadTxn) -> impl Iterator<Item = (u32, XmlOut)> {
    let length = parent.len(txn);
    let first = parent.first_child().or_else(|| {
        let mut below = parent.successors(txn);
        (0..length).find_map(|_| below.next())
    });
    let mut rest = first.as_ref().map(|first| XmlElementRef::from(first.as_ptr()).siblings(txn));
    (0..).zip(first.into_iter().chain((1..length).filter_map(move |_| rest.as_mut()?.next())))
}

/// Whether slots are true indices. If not, the parent cannot be edited, only filled afresh.
fn is_all_xml(parent: &XmlFragmentRef, txn: &impl ReadTxn) -> bool {
    children(parent, txn).count() == parent.len(txn) as usize
}
