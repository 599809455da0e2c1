//! The server, tested from outside: each test starts the real binary on its own database.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod support;

mod access;
mod accounts;
mod agent_cli;
mod agent_files;
mod agent_header;
mod agent_lifecycle;
mod agent_writes;
mod authoring;
mod bad_input;
mod bell;
mod binding;
mod board;
mod chat;
mod config_file;
mod context;
mod crashes;
mod deadlines;
mod deal_chat;
mod deal_files;
mod deal_triggers;
mod deals;
mod delegation;
mod durability;
mod files;
mod firing;
mod flow;
mod gate_command;
mod gates;
mod grants;
mod history;
mod hooks;
mod importing;
mod markdown;
mod meetings;
mod memory;
mod models;
mod outside_agents;
mod playbooks;
mod prompt;
mod rail;
mod resuming;
mod review;
mod run_page;
mod run_tokens;
mod schedules;
mod sockets;
mod steering;
mod trigger_gates;
mod turns;
mod webhooks;
