//! What the scribe does for a document that is an agent.

use domain::{document::Change, grant::GrantKind, header};

use super::Scribe;
use crate::agent::{declared_grants, header_of};

impl Scribe {
    /// `markdown` with its `agent_id` put right, if that is needed.
    pub(super) fn pinned(&self, markdown: &str) -> Option<String> {
        let (agent, before) = (self.agent?, header_of(&self.current.markdown));
        Some(markdoc::with_header(markdown, &header::pin(before, header_of(markdown), agent)?))
    }

    /// The kinds of grant that a person decides by this change, which makes the text `target`.
    /// A list that they left alone is not among them, nor one that a merge mixed with typing.
    pub(super) fn decided_grants(&self, change: &Change, target: &str) -> Vec<GrantKind> {
        match change {
            Change::Header(changes) => changes.grant_kinds(),
            Change::Replace { markdown, .. } if self.agent.is_some() => {
                let (sent, merged) = (declared_grants(markdown), declared_grants(target));
                let mut changed = declared_grants(&self.current.markdown).changed_in(&merged);
                changed.retain(|&kind| sent.of(kind) == merged.of(kind));
                changed
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn with_header_changes(&self, changes: &header::HeaderChanges) -> String {
        let current = &self.current.markdown;
        match changes.apply(header_of(current)) {
            same if same == header_of(current) => current.clone(),
            patched => markdoc::with_header(current, &patched),
        }
    }
}
