//! A skill is a document of instructions for one kind of job, which an agent loads by name.

use crate::path::{DocPath, fold, stem};

pub const AUTHORING: &str = "playbook-authoring";
/// Built in, and part of every bound chat.
pub const AUTHORING_TEXT: &str = include_str!("prompt/playbook-authoring.md");

/// The skill that a document is: `skills/NAME.md` or `skills/NAME/SKILL.md`, in any scope.
pub fn name_of(path: &DocPath) -> Option<String> {
    match fold(path.name()).split('/').collect::<Vec<_>>()[..] {
        ["skills", file] => Some(stem(file).to_owned()),
        ["skills", name, "skill.md"] => Some(name.to_owned()),
        _ => None,
    }
}
