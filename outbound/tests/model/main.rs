//! The model client, over real HTTP, against the scripted model server. It needs `node`.
#![cfg(test)]

mod failures;
mod history;
mod real_server;
mod streaming;
mod support;
mod tool_calls;
