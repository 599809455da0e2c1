//! Crewroom's ids, events and rules.
//!
//! Nothing here awaits, does I/O or reads a clock: rules take the time and new ids as arguments.
//! The types that carry `ToSchema` are also the API's wire format.

pub mod access;
pub mod account;
pub mod agent;
pub mod capture;
pub mod context;
pub mod conversation;
pub mod deal;
pub mod diff;
pub mod document;
pub mod event;
pub mod gate;
pub mod grant;
pub mod header;
pub mod history;
pub mod id;
pub mod limits;
pub mod mcp;
pub mod model;
pub mod night;
pub mod notification;
pub mod once;
pub mod page;
pub mod path;
mod permission;
pub mod playbook;
pub mod priority;
pub mod prompt;
mod refusal;
pub mod repository;
pub mod run;
pub mod skill;
pub mod snippet;
pub mod sso;
pub mod starter;
pub mod step;
pub mod sync;
pub mod task;
pub mod thread;
pub mod turn;
mod version;
pub mod webhook;

pub use jiff::Timestamp;
pub use refusal::{Refusal, Result};

/// The SHA-256 of `bytes`, in hex.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, bytes.as_ref()))
}

/// Declares an enum that has one spelling in JSON, in the database and in messages.
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[derive(strum::Display, strum::EnumString)]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase")]
        $(#[$meta])*
        pub enum $name { $($variants)* }
    };
}
pub(crate) use named_enum;
