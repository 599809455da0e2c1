//! What a playbook is made of, both as it is written and as it is in force.

use serde::{Deserialize, Serialize};

use super::Trigger;
use crate::{header::Header, id::DocumentId, path::fold};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub stage: Option<String>,
    pub trigger: Trigger,
    pub prose: String,
    pub agents: Vec<DocumentId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub instructions: String,
}

/// The frontmatter, as it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub project: Option<String>,
    pub runs_as: Option<String>,
}

impl Settings {
    pub(super) fn of(header: &Header) -> Self {
        let value = |key: &str| {
            let found = header.custom.iter().find(|it| fold(&it.key).replace('-', "_") == key)?;
            let read = serde_saphyr::from_str::<Option<String>>(&found.value);
            read.unwrap_or_else(|_| Some(found.value.trim().into())).filter(|it| !it.is_empty())
        };
        Self { project: value("project"), runs_as: value("runs_as") }
    }
}
