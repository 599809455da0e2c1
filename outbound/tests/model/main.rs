//! The model client, over real HTTP, against the scripted model server. It needs `node`.
#![cfg(test)]

mod failures;
mod history;
mod streaming;
mod support;
mod tool_calls;
