//! Crewroom's clients of other servers.

pub mod http;
pub mod model;
