//! A link stores only what it names. What it shows is decided at each read.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Result,
    access::{Caller, Permission},
    id::{CaptureId, ConversationId, LinkId, ProjectId, RunId},
    repository::{RecordProvider, check_identity},
    run::RunStatus,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TargetKind {
    Run,
    Conversation,
    Issue,
    PullRequest,
    Artifact,
}

/// What a link names.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Target {
    #[serde(rename_all = "camelCase")]
    Run {
        project_id: ProjectId,
        run_id: RunId,
    },
    #[serde(rename_all = "camelCase")]
    Conversation {
        project_id: ProjectId,
        conversation_id: ConversationId,
    },
    Issue(Numbered),
    PullRequest(Numbered),
    /// A whole capture.
    #[serde(rename_all = "camelCase")]
    Artifact {
        project_id: ProjectId,
        run_id: RunId,
        artifact_id: CaptureId,
    },
}

/// An issue or a pull request.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Numbered {
    pub project_id: ProjectId,
    pub provider: RecordProvider,
    pub repository_owner: String,
    pub repository_name: String,
    pub number: u32,
}

impl Numbered {
    pub fn check(&self) -> Result<()> {
        check_identity(&self.repository_owner, &self.repository_name, self.number)
    }
}

impl std::fmt::Display for Numbered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { provider, repository_owner, repository_name, number, .. } = self;
        write!(f, "{provider} {repository_owner}/{repository_name}#{number}")
    }
}

impl Target {
    pub fn kind(&self) -> TargetKind {
        match self {
            Self::Run { .. } => TargetKind::Run,
            Self::Conversation { .. } => TargetKind::Conversation,
            Self::Issue(_) => TargetKind::Issue,
            Self::PullRequest(_) => TargetKind::PullRequest,
            Self::Artifact { .. } => TargetKind::Artifact,
        }
    }

    pub fn project(&self) -> ProjectId {
        match self {
            Self::Run { project_id, .. }
            | Self::Conversation { project_id, .. }
            | Self::Artifact { project_id, .. } => *project_id,
            Self::Issue(item) | Self::PullRequest(item) => item.project_id,
        }
    }

    /// The same for two targets that are the same thing, whichever project they were found in.
    pub fn key(&self) -> String {
        match self {
            Self::Run { run_id, .. } => format!("run {run_id}"),
            Self::Conversation { conversation_id, .. } => format!("conversation {conversation_id}"),
            Self::Issue(item) => format!("issue {item}").to_ascii_lowercase(),
            Self::PullRequest(item) => format!("pull request {item}").to_ascii_lowercase(),
            Self::Artifact { artifact_id, .. } => format!("artifact {artifact_id}"),
        }
    }

    fn shown(self, run: Option<RunStatus>) -> Option<Linked> {
        Some(match self {
            Self::Run { .. } => Linked::Run(run?),
            Self::Conversation { conversation_id, .. } => {
                Linked::Conversation { conversation_id, run: run? }
            }
            Self::Issue(item) => Linked::Issue(item),
            Self::PullRequest(item) => Linked::PullRequest(item),
            Self::Artifact { project_id, run_id, artifact_id } => {
                Linked::Artifact { project_id, run_id, artifact_id, run_title: run?.title }
            }
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PriorityLink {
    #[serde(rename = "linkId")]
    pub id: LinkId,
    #[serde(flatten)]
    pub access: LinkAccess,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "access", rename_all = "snake_case")]
pub enum LinkAccess {
    Available(Linked),
    /// The target was deleted.
    NotFound {
        kind: TargetKind,
    },
    /// The member can no longer read its project.
    Unavailable {
        kind: TargetKind,
    },
}

/// A target as it is now.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Linked {
    Run(RunStatus),
    #[serde(rename_all = "camelCase")]
    Conversation {
        conversation_id: ConversationId,
        #[serde(flatten)]
        run: RunStatus,
    },
    Issue(Numbered),
    PullRequest(Numbered),
    #[serde(rename_all = "camelCase")]
    Artifact {
        project_id: ProjectId,
        run_id: RunId,
        artifact_id: CaptureId,
        run_title: String,
    },
}

impl PriorityLink {
    /// `run` is the one that the target is or lies in, unless its chat has been deleted. Who may
    /// see a run never changes, so only its project can have been lost since the link was made.
    pub fn seen_by(owner: &Caller, id: LinkId, target: Target, run: Option<RunStatus>) -> Self {
        let kind = target.kind();
        let access = match owner.project(target.project(), Permission::Read) {
            Ok(_) => target.shown(run).map_or(LinkAccess::NotFound { kind }, LinkAccess::Available),
            Err(_) => LinkAccess::Unavailable { kind },
        };
        Self { id, access }
    }
}
