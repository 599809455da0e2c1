//! The document's `XmlFragment`: reading it as a tree, and editing it towards another.

mod edit;
mod lift;
mod schema;
mod sentinel;
mod settle;
mod text;
mod words;

use yrs::{ReadTxn, XmlFragment, XmlFragmentRef, XmlOut};

pub use edit::Editor;
pub use lift::{Live, lift};
pub use sentinel::{repair, repair_in};

/// The name of the fragment that holds the Markdown.
pub const FRAGMENT: &str = "default";

/// The children with their indices. A client can also put plain values here, which are skipped.
fn children<'a>(
    parent: &XmlFragmentRef,
    txn: &'a impl ReadTxn,
) -> impl Iterator<Item = (u32, XmlOut)> {
    let mut nodes = parent.children(txn);
    (0..parent.len(txn)).filter_map(move |slot| Some((slot, nodes.next()?)))
}
