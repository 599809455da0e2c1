//! An agent's folder, `{scope}/agent-{id}/`, and the namespaces that its files fall into.
//!
//! Files are classified and never moved: `config/` and `memory/` are reserved, and everything else
//! is output. The fourth namespace, `playbook`, is the agent's own document, which lies elsewhere.

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    Result, Timestamp,
    document::Document,
    id::{AgentId, DocumentId, ProjectId, RunId},
    named_enum,
    path::{DocPath, DocumentType, Scope, fold, stem},
};

named_enum! {
    pub enum FileNamespace { Config, Memory, Outputs }
}

/// The namespace of a path inside an agent's folder, and the path inside that namespace.
pub fn classify(relative: &str) -> (FileNamespace, &str) {
    let named =
        relative.split_once('/').and_then(|(first, rest)| Some((fold(first).parse().ok()?, rest)));
    named.unwrap_or((FileNamespace::Outputs, relative))
}

/// The agent whose folder holds `path`, and the path inside that folder.
pub fn owner(path: &DocPath) -> Option<(AgentId, &str)> {
    let (folder, relative) = path.name().split_once('/').unwrap_or((path.name(), ""));
    let agent: AgentId = folder.get("agent-".len()..)?.parse().ok()?;
    folder.eq_ignore_ascii_case(&name(agent)).then_some((agent, relative))
}

pub fn name(agent: AgentId) -> String {
    format!("agent-{agent}")
}

pub fn path(scope: Scope, agent: AgentId, relative: &str) -> Result<DocPath> {
    DocPath::new(scope, &format!("{}/{relative}", name(agent)))
}

/// What the key of every document in the folder starts with.
pub fn key_prefix(scope: Scope, agent: AgentId) -> String {
    format!("{scope}/{}/", name(agent))
}

/// The scope of each namespace, for one run or one reader.
#[derive(Clone, Copy, Debug)]
pub struct Places {
    pub agent: AgentId,
    pub config: Scope,
    pub memory: Scope,
    pub outputs: Scope,
}

impl Places {
    pub fn outputs_path(&self) -> String {
        self.folder_in(self.outputs)
    }

    pub fn config_path(&self) -> String {
        self.folder_in(self.config) + "/config"
    }

    pub fn memory_path(&self) -> String {
        self.folder_in(self.memory) + "/memory"
    }

    fn folder_in(&self, scope: Scope) -> String {
        format!("{}/{}", scope.spelling(), name(self.agent))
    }

    /// What counts of the agent's folder in `organisation/`. Any member can write there, so a file
    /// in a namespace that the agent keeps elsewhere is not its own.
    fn shared_part(&self, mut listing: Listing) -> Listing {
        let belongs = |file: &AgentOutputFile| match file.namespace {
            FileNamespace::Config => self.config == Scope::Organisation,
            FileNamespace::Memory => false,
            FileNamespace::Outputs => self.outputs == Scope::Organisation,
        };
        if !listing.values().all(belongs) {
            Arc::make_mut(&mut listing).retain(|_, file| belongs(file));
        }
        listing
    }

    /// The file that `default_file` names. `overview` also finds `overview.md` and
    /// `outputs/overview`, but only if nothing has the very path.
    pub fn default_file<'a>(
        &self,
        wanted: &str,
        files: impl IntoIterator<Item = &'a AgentOutputFile>,
    ) -> Option<&'a AgentOutputFile> {
        let (namespace, inside) = classify(wanted);
        let scope = if namespace == FileNamespace::Config { self.config } else { self.outputs };
        let (folder, bare) = (self.folder_in(scope), fold(inside));
        let bare = bare.strip_suffix(".md").unwrap_or(&bare);
        let is_it = |file: &&AgentOutputFile| {
            let folded = file.display_path.chars().flat_map(char::to_lowercase);
            file.namespace == namespace
                && ["", ".md"].iter().any(|end| folded.clone().eq(bare.chars().chain(end.chars())))
        };
        let rank = |file: &&'a AgentOutputFile| {
            (!file.path.starts_with(&folder), file.relative_path != wanted, &file.path)
        };
        files.into_iter().filter(is_it).min_by_key(rank)
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentOutputFile {
    pub document_id: DocumentId,
    pub path: String,
    pub name: String,
    pub document_type: DocumentType,
    pub updated_at: Timestamp,
    pub namespace: FileNamespace,
    /// The path inside its namespace.
    pub display_path: String,
    /// The path inside the agent's folder, as `default_file` takes it.
    pub relative_path: String,
    /// For a file under `archives/`, the run that wrote it.
    pub run: Option<WritingRun>,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WritingRun {
    pub project_id: ProjectId,
    pub run_id: RunId,
}

impl AgentOutputFile {
    pub fn new(document: &Document, relative: &str) -> Self {
        let (namespace, inside) = classify(relative);
        Self {
            document_id: document.id,
            path: document.path.clone(),
            name: stem(relative).to_owned(),
            document_type: document.document_type,
            updated_at: document.updated_at,
            namespace,
            display_path: inside.to_owned(),
            relative_path: relative.to_owned(),
            run: None,
        }
    }
}

/// The files of an agent's folder in one scope.
pub type Listing = Arc<BTreeMap<DocumentId, AgentOutputFile>>;

/// All the files of an agent that one reader can see.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Its folders in the reader's own scope and in the organisation's.
    pub owned: Vec<Listing>,
    /// Its folders in the reader's other projects and deals.
    pub elsewhere: Vec<Listing>,
    /// What it has edited outside its folders.
    pub touched: Vec<AgentOutputFile>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentOutputs {
    pub owned: Vec<AgentOutputFile>,
    pub by_namespace: ByNamespace,
    pub touched: Vec<AgentOutputFile>,
    pub in_conversations: CountedFiles,
    /// The file to open first, if it has been written.
    pub default_document_id: Option<DocumentId>,
}

impl AgentOutputs {
    pub fn archives(&mut self) -> impl Iterator<Item = &mut AgentOutputFile> {
        let lists =
            [&mut self.owned, &mut self.by_namespace.outputs, &mut self.in_conversations.files];
        lists.into_iter().flatten().filter(|file| fold(&file.display_path).starts_with("archives/"))
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ByNamespace {
    pub config: Vec<AgentOutputFile>,
    pub memory: Vec<AgentOutputFile>,
    pub outputs: Vec<AgentOutputFile>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct CountedFiles {
    pub count: usize,
    /// The first 100.
    pub files: Vec<AgentOutputFile>,
}

/// The files of several listings, by path.
fn by_path(listings: &[Listing]) -> Vec<&AgentOutputFile> {
    let mut files: Vec<_> = listings.iter().flat_map(|listing| listing.values()).collect();
    files.sort_unstable_by_key(|file| &file.path);
    files
}

impl Files {
    /// Adds its folder in `scope`.
    pub fn add(&mut self, listing: Listing, scope: Scope, places: Places) {
        match scope {
            Scope::Organisation => self.owned.push(places.shared_part(listing)),
            _ if scope == places.memory => self.owned.push(listing),
            // On a deal, a member's own agent still works from its `config/`.
            Scope::User(_) => {
                let files = Arc::unwrap_or_clone(listing).into_iter();
                let (config, rest) = files.partition(|it| it.1.namespace == FileNamespace::Config);
                self.owned.push(Arc::new(config));
                self.elsewhere.push(Arc::new(rest));
            }
            _ => self.elsewhere.push(listing),
        }
    }

    pub fn outputs(self, places: Places, default_file: Option<&str>) -> AgentOutputs {
        let owned: Vec<_> = by_path(&self.owned).into_iter().cloned().collect();
        let only =
            |namespace| owned.iter().filter(|it| it.namespace == namespace).cloned().collect();
        let elsewhere = by_path(&self.elsewhere);
        let default = default_file.and_then(|wanted| places.default_file(wanted, &owned));
        AgentOutputs {
            by_namespace: ByNamespace {
                config: only(FileNamespace::Config),
                memory: only(FileNamespace::Memory),
                outputs: only(FileNamespace::Outputs),
            },
            default_document_id: default.map(|file| file.document_id),
            in_conversations: CountedFiles {
                count: elsewhere.len(),
                files: elsewhere.into_iter().take(100).cloned().collect(),
            },
            touched: self.touched,
            owned,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{FileNamespace::*, *};
    use crate::id::UserId;

    #[test]
    fn only_config_and_memory_are_reserved() {
        assert_eq!(classify("config/x"), (Config, "x"));
        assert_eq!(classify("Memory/notes.md"), (Memory, "notes.md"));
        assert_eq!(classify("outputs/reps/a/b"), (Outputs, "reps/a/b"));
        for kept in ["overview", "archives/2026-08-31", "meetings/e1/notes", "config", "configs/x"]
        {
            assert_eq!(classify(kept), (Outputs, kept));
        }
    }

    #[test]
    fn a_folder_is_an_agents_in_every_scope_and_nowhere_deeper() {
        let (agent, ada) = (AgentId::generate(), UserId::generate());
        for scope in [Scope::User(ada), Scope::Organisation, Scope::Project(ProjectId::generate())]
        {
            assert_eq!(owner(&path(scope, agent, "a/b").unwrap()), Some((agent, "a/b")));
        }
        for outside in [format!("user/old/agent-{agent}/a"), format!("user/other-{agent}/a")] {
            assert_eq!(owner(&DocPath::parse(&outside, ada).unwrap()), None);
        }
    }
}
