//! An agent is a document: a header that configures it, and a body that instructs it.
//!
//! Its id and the grants in force are stored beside the text, so no edit of the text is enough to
//! change the one or widen the other.

pub mod folder;
pub mod memory;
mod summary;

pub use summary::{
    Activity, AgentDetail, AgentSummary, Namesakes, PlaybookRef, Shadowing, StandingApproval,
};

use crate::{
    Refusal, Result,
    document::Entry,
    grant::Grants,
    header::{Header, HeaderProblem, Namespace},
    id::AgentId,
    path::{DocPath, Scope},
    run::Run,
};

/// An agent's document, parsed.
#[derive(Clone, Debug)]
pub struct Agent {
    pub id: AgentId,
    pub document: Entry,
    pub header: Result<Header, HeaderProblem>,
    pub instructions: String,
    /// In force. The header may ask for more.
    pub grants: Grants,
}

impl Agent {
    /// A file name for an agent of this name.
    pub fn slug(name: &str) -> String {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug = words.collect::<Vec<_>>().join("-").to_lowercase();
        if slug.is_empty() { "agent".into() } else { slug }
    }

    /// Where a new agent's file goes. Later attempts get a number, for when one is taken.
    pub fn path_for(
        scope: Scope,
        playbook: Option<&str>,
        stem: &str,
        attempt: usize,
    ) -> Result<DocPath> {
        let playbook = playbook.map_or("default", str::trim);
        if playbook.contains('/') {
            return Err(Refusal::InvalidPath("A playbook's name has no slash.".into()));
        }
        let number = if attempt > 1 { format!("-{attempt}") } else { String::new() };
        DocPath::new(scope, &format!("playbooks/{playbook}/subagents/{stem}{number}.md"))
    }

    /// The `PLAYBOOK.md` beside the `subagents/` that holds the agent's document.
    pub fn playbook_path(&self) -> Result<DocPath> {
        let path = &self.document.path;
        let playbook = path.name().split('/').nth(1).unwrap_or_default();
        DocPath::new(path.scope(), &format!("playbooks/{playbook}/PLAYBOOK.md"))
    }

    pub fn name(&self) -> String {
        let named = self.header.as_ref().ok().and_then(|header| header.name.as_deref());
        named.unwrap_or(self.document.path.stem()).to_owned()
    }

    /// The header to run with. A broken one never falls back to defaults: the agent does not run.
    pub fn header_for_chat(&self) -> Result<&Header> {
        match &self.header {
            Ok(header) if header.chat_enabled => Ok(header),
            Ok(_) => Err(Refusal::Forbidden("This agent has `chat_enabled: false`.")),
            Err(problem) => Err(problem.clone().into()),
        }
    }

    /// `enabled` decides whether it works unattended or for another agent, and `chat_enabled`
    /// whether it chats.
    pub fn header_for(&self, run: &Run) -> Result<&Header> {
        if run.unattended { self.header_to_run() } else { self.header_for_chat() }
    }

    pub fn header_to_run(&self) -> Result<&Header> {
        match &self.header {
            Ok(header) if header.enabled => Ok(header),
            Ok(_) => Err(Refusal::Forbidden("This agent has `enabled: false`.")),
            Err(problem) => Err(problem.clone().into()),
        }
    }

    pub fn remembers(&self) -> bool {
        self.header.as_ref().is_ok_and(|header| header.memory_enabled)
    }

    pub fn recalls(&self) -> bool {
        self.header.as_ref().is_ok_and(|header| header.memory_enabled && header.memory_inject)
    }

    /// Where the agent keeps things when it works for a run whose own scope is `home`.
    pub fn places(&self, home: Scope) -> folder::Places {
        let shares = self.header.as_ref().is_ok_and(|it| it.namespace == Namespace::Org);
        folder::Places {
            agent: self.id,
            config: self.document.path.scope(),
            memory: home,
            outputs: if shares { Scope::Organisation } else { home },
        }
    }
}

impl From<HeaderProblem> for Refusal {
    fn from(HeaderProblem { line, message }: HeaderProblem) -> Self {
        Self::BrokenHeader { line, message }
    }
}
