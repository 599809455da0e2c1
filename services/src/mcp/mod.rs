//! What the [`clients`] of `/mcp` get: our tools, and a way to report their runs.

pub mod clients;
mod reporting;
