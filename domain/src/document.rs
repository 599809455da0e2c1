//! Documents as the catalogue knows them, and the changes that can be asked of their Markdown.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use crate::version::Version;
use crate::{
    Refusal, Result, Timestamp,
    header::HeaderChanges,
    id::{AgentId, DocumentId, TurnId, UserId},
    path::{DocPath, DocumentType},
};

/// A Markdown text with its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Text {
    pub version: Version,
    pub markdown: String,
}

impl From<String> for Text {
    fn from(markdown: String) -> Self {
        Self { version: Version::of(&markdown), markdown }
    }
}

/// A document's line in the catalogue: everything but its content.
#[derive(Clone, Debug)]
pub struct Entry {
    pub id: DocumentId,
    pub path: DocPath,
    pub version: Version,
    pub agent_id: Option<AgentId>,
    pub agents_must_ask: bool,
    pub created_by: UserId,
    pub updated_at: Timestamp,
    pub deleted_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub id: DocumentId,
    pub path: String,
    pub version: Version,
    pub document_type: DocumentType,
    pub agent_id: Option<AgentId>,
    pub can_edit: bool,
    pub agents_must_ask: bool,
    pub updated_at: Timestamp,
    pub deleted_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SearchHit {
    pub document: Document,
    pub snippet: Vec<SnippetPart>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SnippetPart {
    pub text: String,
    pub matched: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    /// Applies the difference between the text named `base` and `markdown`.
    Replace { base: Version, markdown: String },
    /// The same, from a base that is given whole.
    Merge { before: String, after: String },
    /// `known` is the text as the sender knew it before, if they say.
    Patch { patch: Patch, known: Option<Version> },
    /// Sets and removes keys of an agent's header, as it is by then.
    Header(Box<HeaderChanges>),
    /// Brings back an earlier text, as a new edit.
    Restore(Version),
    /// Takes back what an agent wrote in one turn, and keeps what came after.
    Undo(TurnId),
}

/// A change that needs no base, because it says where it goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Patch {
    Edit { find: String, replace: String },
    Append(String),
}

impl Patch {
    pub fn apply(&self, markdown: &str) -> Result<String> {
        // A model, like a browser's text box, sends LF whatever the document uses.
        let crlf = markdown.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let native = |text: &str| match crlf {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text.to_owned(),
        };
        match self {
            Self::Edit { find, replace } => {
                let found = match locate(markdown, &native(find)) {
                    Err(Refusal::TextNotFound) => locate(markdown, find),
                    other => other,
                }?;
                Ok([&markdown[..found.start], &native(replace), &markdown[found.end..]].concat())
            }
            Self::Append(more) => {
                let breaks = markdown.bytes().rev().filter(|byte| *byte != b'\r');
                let present = breaks.take(2).take_while(|byte| *byte == b'\n').count();
                let gap = if markdown.is_empty() { "" } else { &"\n\n"[present..] };
                let end = if more.ends_with('\n') { "" } else { "\n" };
                Ok(markdown.to_owned() + &native(&[gap, more, end].concat()))
            }
        }
    }
}

fn locate(markdown: &str, find: &str) -> Result<std::ops::Range<usize>> {
    if find.is_empty() {
        return Err(Refusal::invalid("`find` must not be empty."));
    }
    let start = markdown.find(find).ok_or(Refusal::TextNotFound)?;
    if markdown.rfind(find) != Some(start) {
        return Err(Refusal::TextAmbiguous);
    }
    Ok(start..start + find.len())
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Written {
    /// Names the text that was sent, and so is the base for the sender's next write.
    pub version: Version,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(find: &str, replace: &str) -> Patch {
        Patch::Edit { find: find.into(), replace: replace.into() }
    }

    #[test]
    fn an_edit_needs_exactly_one_match() {
        assert_eq!(edit("b", "c").apply("a b").unwrap(), "a c");
        assert_eq!(edit("z", "c").apply("a b"), Err(Refusal::TextNotFound));
        assert_eq!(edit("aa", "c").apply("aaa"), Err(Refusal::TextAmbiguous));
    }

    #[test]
    fn patches_follow_the_documents_line_endings() {
        assert_eq!(edit("a\nb", "c\nd").apply("a\r\nb\r\n").unwrap(), "c\r\nd\r\n");
        assert_eq!(Patch::Append("b".into()).apply("a\r\n").unwrap(), "a\r\n\r\nb\r\n");
    }

    #[test]
    fn appended_text_starts_a_block() {
        for before in ["a", "a\n", "a\n\n"] {
            assert_eq!(Patch::Append("b\n".into()).apply(before).unwrap(), "a\n\nb\n");
        }
        assert_eq!(Patch::Append("b".into()).apply("").unwrap(), "b\n");
    }
}
