//! What an agent has learnt: three documents under `memory/`, in the scope of the run.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{id::DocumentId, named_enum};

named_enum! {
    /// In order of importance, which decides what is left out of a prompt.
    pub enum MemoryKind { Correction, Preference, Note }
}

impl MemoryKind {
    pub const ALL: [Self; 3] = [Self::Correction, Self::Preference, Self::Note];

    pub fn file_name(self) -> String {
        format!("{self}s.md")
    }

    /// The path inside the agent's folder.
    pub fn relative_path(self) -> String {
        format!("memory/{}", self.file_name())
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemoryFile {
    pub name: String,
    pub path: String,
    /// Null until something is remembered there.
    pub document_id: Option<DocumentId>,
    pub chars: usize,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct AgentMemory {
    pub files: Vec<MemoryFile>,
    /// The most characters that a prompt carries.
    pub limit: usize,
}

/// The files' text in at most `limit` characters. A file that does not fit keeps its newest end.
pub fn recall(files: &[MemoryFile], mut limit: usize) -> String {
    let mut recalled = Vec::new();
    for MemoryFile { name, path, text, .. } in files {
        let text = text.trim();
        let cut = text.char_indices().rev().nth(limit).map(|(at, last)| at + last.len_utf8());
        let (older, kept) = text.split_at(cut.unwrap_or(0));
        limit -= kept.chars().count();
        match older.chars().count() {
            0 if kept.is_empty() => {}
            0 => recalled.push(format!("{name}:\n{kept}")),
            more => {
                recalled.push(format!("{name}:\n[{more} older characters are in {path}]\n{kept}"))
            }
        }
    }
    recalled.join("\n\n")
}
