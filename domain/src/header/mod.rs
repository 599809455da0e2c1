//! An agent's header: the text between its frontmatter fences.
//!
//! Headers are written by hand and many are not valid YAML, so the text is never parsed whole.
//! `entries` cuts it into keys by its lines, and `value` reads each key by itself. [`parse`] and
//! the patcher, [`set`] and [`remove`], share that cut, so they agree on which lines a key owns, and
//! a fault under one key does not stop an edit of another.
//!
//! Reading is generous, with one exception. An absent grant inherits everything, so whatever might
//! be a grant and cannot be read as one is a [`HeaderProblem`].

mod buried;
mod default_file;
mod entries;
pub(crate) mod form;
mod guard;
mod key;
mod patch;
#[cfg(test)]
mod tests;
mod value;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    default_file::{DefaultFileProblem, validate_default_file},
    form::HeaderChanges,
    guard::{pin, verify},
    patch::{Value, remove, set},
};
use self::{entries::Entry, key::Key};

/// What the runtime uses: every absent key is already resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub name: Option<String>,
    pub description: Option<String>,
    pub when_to_use: Option<String>,
    /// As written. It may be an alias, or a name that no server knows.
    pub model: Option<String>,
    pub avatar: Option<String>,
    pub output_type: Option<String>,
    pub fill_instructions: Option<String>,
    pub enabled: bool,
    pub chat_enabled: bool,
    pub memory_enabled: bool,
    pub memory_inject: bool,
    pub system: bool,
    /// Null inherits, and an empty list grants nothing. Likewise `boards` and `mcpServers`.
    pub files: Option<Vec<String>>,
    pub boards: Option<Vec<String>>,
    pub mcp_servers: Option<Vec<String>>,
    pub folder: Folder,
    pub namespace: Namespace,
    /// The file to open first, relative to the agent's folder. Null opens nothing.
    pub default_file: Option<String>,
    pub agent_id: Option<String>,
    /// The keys that Crewroom does not use, in the order they are written.
    pub custom: Vec<CustomKey>,
}

/// The agent's group on the agents grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Folder {
    #[default]
    Core,
    Background,
    InConversation,
}

/// Where the agent's outputs go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Namespace {
    #[default]
    User,
    #[strum(to_string = "org", serialize = "organisation", serialize = "organization")]
    Org,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CustomKey {
    pub key: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("Line {line}: {message}")]
pub struct HeaderProblem {
    /// In the file, whose first line is the opening fence.
    pub line: u32,
    pub message: String,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            name: None,
            description: None,
            when_to_use: None,
            model: None,
            avatar: None,
            output_type: None,
            fill_instructions: None,
            enabled: true,
            chat_enabled: true,
            memory_enabled: true,
            memory_inject: true,
            system: false,
            files: None,
            boards: None,
            mcp_servers: None,
            folder: Folder::default(),
            namespace: Namespace::default(),
            default_file: default_file::resolve(None),
            agent_id: None,
            custom: Vec::new(),
        }
    }
}

pub fn parse(text: &str) -> Result<Header, HeaderProblem> {
    let mut header = Header::default();
    let mut first_lines = HashMap::new();
    for entry in entries::split(text) {
        let Some(name) = entry.name else {
            return Err(entry.problem("This line is not of the form `key: value`."));
        };
        if let Some(grant) = buried::grant_in(&entry) {
            return Err(grant.problem);
        }
        let Some(key) = Key::named(name) else {
            header.custom.push(CustomKey { key: name.to_owned(), value: value::display(&entry) });
            continue;
        };
        if let Some(first) = first_lines.insert(key, entry.line) {
            return Err(entry.problem(format!("`{name}` is already set on line {first}.")));
        }
        header.read(key, &entry)?;
    }
    Ok(header)
}

impl Header {
    fn read(&mut self, key: Key, entry: &Entry) -> Result<(), HeaderProblem> {
        match key {
            Key::Name => self.name = value::prose(entry),
            Key::Description => self.description = value::prose(entry),
            Key::WhenToUse => self.when_to_use = value::prose(entry),
            Key::FillInstructions => self.fill_instructions = value::prose(entry),
            Key::Model => self.model = value::text(entry),
            Key::Avatar => self.avatar = value::text(entry),
            Key::OutputType => self.output_type = value::text(entry),
            Key::AgentId => self.agent_id = value::text(entry),
            Key::Enabled => value::flag(entry, &mut self.enabled)?,
            Key::ChatEnabled => value::flag(entry, &mut self.chat_enabled)?,
            Key::MemoryEnabled => value::flag(entry, &mut self.memory_enabled)?,
            Key::MemoryInject => value::flag(entry, &mut self.memory_inject)?,
            Key::System => value::flag(entry, &mut self.system)?,
            Key::Files => self.files = value::grant(entry)?,
            Key::Boards => self.boards = value::grant(entry)?,
            Key::McpServers => self.mcp_servers = value::grant(entry)?,
            Key::Folder => self.folder = value::choice(entry),
            Key::Namespace => self.namespace = value::choice(entry),
            Key::DefaultFile => self.default_file = default_file::resolve(value::text(entry)),
            Key::Merge => return Err(entry.problem("Write these keys out in place of `<<`.")),
        }
        Ok(())
    }
}
