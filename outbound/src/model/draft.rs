//! A reply while it streams in, and the checks that it passes before anyone acts on it.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{Call, Error, Reply, Usage};

#[derive(Default)]
pub(super) struct Draft {
    pub text: String,
    pub usage: Usage,
    /// Why the model stopped, once the server has said.
    pub stop: Option<Stop>,
    /// The server has marked the end of the stream.
    pub closed: bool,
    calls: Vec<CallPiece>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Finished,
    OutOfTokens,
    Declined,
}

/// Some or all of one tool call. What the server left out is empty.
#[derive(Default)]
pub(super) struct CallPiece {
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    pub arguments: String,
}

impl Draft {
    /// Neither `index` nor `id` can be trusted alone: servers leave either out, or give every call
    /// the same one. So a piece joins the latest call that nothing in it contradicts.
    pub fn add(&mut self, piece: CallPiece) {
        let latest = self.calls.iter_mut().rev().find(|call| piece.may_belong_to(call));
        match latest {
            Some(call) if !piece.starts_call_after(call) => {
                call.arguments.push_str(&piece.arguments);
                if call.id.is_empty() {
                    call.id = piece.id;
                }
                if call.name.is_empty() {
                    call.name = piece.name;
                }
            }
            _ => self.calls.push(piece),
        }
    }

    pub fn finish(self) -> Result<Reply, Error> {
        match self.stop {
            None if !self.closed => return Err(Error::EndedEarly),
            Some(Stop::Declined) => return Err(Error::Declined),
            // Text that was cut short can still be read. A call that was cut short can even parse.
            Some(Stop::OutOfTokens) if !self.calls.is_empty() || self.text.is_empty() => {
                return Err(Error::OutOfTokens);
            }
            _ => {}
        }
        let mut ids = Ids::default();
        let calls = self.calls.into_iter().map(|call| call.into_call(&mut ids));
        Ok(Reply { text: self.text, calls: calls.collect::<Result<_, _>>()?, usage: self.usage })
    }
}

impl CallPiece {
    fn may_belong_to(&self, call: &Self) -> bool {
        let same_index = self.index.is_none() || self.index == call.index;
        // Some servers mint an id for every piece, so an id counts only where it is all there is,
        // or beside a name.
        let id_counts = self.index.is_none() || !self.name.is_empty();
        let same_id = self.id.is_empty() || call.id.is_empty() || self.id == call.id;
        same_index && (same_id || !id_counts)
    }

    /// A name usually opens a call, but some servers repeat it on every piece.
    fn starts_call_after(&self, call: &Self) -> bool {
        if self.name.is_empty() || call.name.is_empty() {
            return false;
        }
        let only_repeats = self.arguments.is_empty() && !self.id.is_empty();
        self.name != call.name || (!only_repeats && call.has_all_arguments())
    }

    fn has_all_arguments(&self) -> bool {
        self.arguments.trim_end().ends_with('}')
            && serde_json::from_str::<IgnoredAny>(&self.arguments).is_ok()
    }

    fn into_call(self, ids: &mut Ids) -> Result<Call, Error> {
        let arguments = match self.arguments.trim() {
            "" | "null" => Ok(Map::new()),
            json => serde_json::from_str(json),
        };
        match arguments {
            Ok(arguments) if !self.name.is_empty() => Ok(Call {
                id: ids.claim(&self.id),
                name: self.name,
                arguments: Value::Object(arguments),
            }),
            _ => Err(Error::InvalidCall(self.name)),
        }
    }
}

/// Hands out call ids that are unique and that every provider accepts.
#[derive(Default)]
pub(super) struct Ids(HashSet<String>);

impl Ids {
    /// OpenAI's limit on length, and Anthropic's on characters.
    fn is_portable(id: &str) -> bool {
        (1..=40).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
    }

    /// `wanted` if it will do. The answer depends only on earlier claims, so a history keeps its
    /// ids as it grows, and stays in the provider's cache.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        let mut number = self.0.len();
        while !Self::is_portable(&id) || !self.0.insert(id.clone()) {
            number += 1;
            // Nine letters and digits, which is all that Mistral's models take.
            id = format!("call{number:05}");
        }
        id
    }
}
