//! Crewroom's operations, each written once: authorise, decide, commit, publish.
//!
//! HTTP handlers, sockets and agents' tools are thin callers of these functions. Every one that
//! takes a [`Caller`](domain::access::Caller) asks `domain::access` before it does anything.

pub mod accounts;
pub mod agents;
mod app;
mod caps;
pub mod captures;
pub mod connection;
pub mod context;
pub mod conversations;
pub mod counters;
pub mod deals;
pub mod documents;
pub mod firings;
pub mod gates;
mod health;
pub mod home;
pub mod live;
pub mod mcp;
pub mod mcp_servers;
pub mod metrics;
pub mod models;
#[cfg(feature = "cluster")]
mod nodes;
pub mod notifications;
pub mod playbooks;
pub mod priorities;
pub mod projects;
pub mod prompts;
pub mod repositories;
pub mod rooms;
pub mod runs;
mod sources;
mod start;
pub mod tasks;
pub mod threads;
mod tools;
pub mod transcript;
mod turn;
mod upkeep;
mod vault;
mod watchers;
pub mod webhooks;

pub use app::{App, Options};
use domain::{Refusal, Result};

/// Runs work that is too heavy for a thread that serves sockets.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.unwrap_or(Err(Refusal::Unavailable))
}
#[cfg(feature = "cluster")]
pub use schema::{Postgres, Seat};
