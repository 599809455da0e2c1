//! Crewroom's clients of other servers.

pub mod calendar;
pub mod github;
pub mod hosts;
pub mod http;
pub mod mcp;
pub mod model;
pub mod oidc;
pub mod webhook;
