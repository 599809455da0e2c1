//! The crate's behaviour, through its public API.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod corpus;
mod frontmatter;
mod merging;
mod neighbours;
mod random;
mod reading;
mod support;
mod weighing;
mod writing;
