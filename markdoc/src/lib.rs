//! Markdown as a view of a Yrs document.
//!
//! [`Markdown`] reads a document as text and writes text into it, in the shape of the web editor's
//! Tiptap schema. What nobody edited comes back byte for byte, and a write touches only the words
//! that differ. [`merge`] carries a write from an older version over to the current text.
//!
//! ```
//! use markdoc::{Markdown, merge};
//! use yrs::{Doc, OffsetKind, Options};
//!
//! let doc = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..Options::default() });
//! let mut view = Markdown::new("");
//! let base = "* Ship on __Monday__\n";
//! view.write(&doc, base)?;
//! view.write(&doc, "* Ship it on __Monday__\n")?;
//!
//! let merged = merge(base, &view.read(&doc), "* Ship on __Friday__\n")?;
//! view.write(&doc, &merged)?;
//! assert_eq!(view.read(&doc), "* Ship it on __Friday__\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod crdt;
mod diff;
mod error;
mod guard;
mod header;
mod merge;
mod parse;
mod print;
mod replica;
mod source;
mod tree;
mod view;
pub mod wire;

pub use crdt::repair;
pub use error::{Conflict, Error, Unwritten};
pub use guard::{Malformed, Rejected, state_vector_of, typed_text, weight_of};
pub use header::{Parts, split, with_header};
pub use merge::merge;
pub use parse::prose;
pub use replica::{Applied, Replica};
pub use view::{Edit, Markdown};

/// The version of the nodes and marks that documents are made of. Equals the web editor's.
pub const SCHEMA_VERSION: u32 = 1;
