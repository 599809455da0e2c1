//! MCP both ways: the [`servers`] whose tools agents get, and the [`clients`] that get ours.

pub mod clients;
mod reporting;
pub mod servers;
