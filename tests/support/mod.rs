//! The vocabulary of the tests. Everything here waits for an event, never for a time.

mod agent;
mod app;
mod chat;
mod cli;
mod clock;
#[cfg(feature = "cluster")]
mod cluster;
mod database;
mod deal;
#[cfg(target_os = "linux")]
mod disk;
mod editor;
mod furnished;
mod github;
mod load;
mod model;
mod mutator;
mod operator;
mod outside;
mod playbook;
mod priority;
mod provider;
mod receiver;
mod socket;
mod tab;
mod user;

use std::time::Duration;

pub use agent::{Agent, edits, failed_with, reads, succeeded, writes};
pub use app::{TestApp, UNTHROTTLED};
pub use chat::Chat;
pub use cli::{Ran, Shell};
pub use clock::MOVABLE_CLOCK;
#[cfg(feature = "cluster")]
pub use cluster::{Cluster, Way};
#[cfg(feature = "cluster")]
pub use database::Database;
pub use database::{new_schema, test_postgres};
pub use deal::{Deal, event, fills, ics};
#[cfg(target_os = "linux")]
pub use disk::Disk;
pub use editor::Editor;
pub use furnished::{Inventory, furnish};
pub use github::GITHUB_TOKEN;
pub use load::{Load, OBEDIENT, replies};
pub use model::{calls, says, uses_document};
pub use mutator::Mutator;
pub use operator::comes_true;
pub use outside::Outside;
pub use playbook::{HOUR, PLAYBOOK, runs_agent, said_in, section_of};
pub use priority::{CONVERSATIONS, PRIORITIES, Priority, link_to};
pub use receiver::Receiver;
pub use serde_json::{Value, json};
pub use socket::Socket;
pub use tab::Tab;
pub use user::{Reply, User};

/// Only turns a hang into a failure that says what was awaited.
pub async fn eventually<T>(what: &str, event: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_secs(60), event).await;
    outcome.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}

/// One field of each item of a list.
pub fn each(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().or(list["items"].as_array()).expect("a list");
    items.iter().map(|item| text(item.pointer(&format!("/{field}")).expect(field))).collect()
}

pub fn uuid() -> String {
    uuid::Uuid::new_v4().to_string()
}

pub fn http() -> reqwest::Client {
    outbound::http::client().unwrap().build().unwrap()
}
