//! The server, tested from outside: each test starts the real binary on its own database.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod support;

mod access;
mod accounts;
mod agent_writes;
mod bad_input;
mod chat;
mod durability;
mod files;
mod gates;
mod history;
mod importing;
mod markdown;
mod models;
mod review;
mod sockets;
