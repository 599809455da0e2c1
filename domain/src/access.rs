//! Who may do what. Requests, sockets and agents' tools all ask here, and nowhere else.
//!
//! What a caller may not read is `NotFound`, so that a refusal reveals nothing. What they may
//! read but not change is `Forbidden`.

use std::collections::BTreeMap;

use crate::{
    Refusal, Result,
    account::{Me, Role},
    document::Entry,
    id::{ProjectId, UserId},
    path::{DocumentType, Scope},
    run::{Run, Visibility},
    thread::Thread,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    Read,
    Write,
}

/// A member with their roles as they were a moment ago. It is loaded for each request and each
/// tool call, and again for an open socket when the member's access changes.
#[derive(Clone, Debug)]
pub struct Caller {
    pub me: Me,
    roles: BTreeMap<ProjectId, Role>,
    /// Set when acting for a run that is shared with this project.
    shared_with: Option<ProjectId>,
}

impl Caller {
    pub fn new(me: Me, roles: BTreeMap<ProjectId, Role>) -> Self {
        Self { me, roles, shared_with: None }
    }

    pub fn id(&self) -> UserId {
        self.me.id
    }

    /// Cuts access down for an agent in `run`: it reads only what the run's whole audience may.
    pub fn acting_in(mut self, run: &Run) -> Result<Self> {
        self.run(run, Permission::Write)?;
        if run.visibility == Visibility::Project {
            self.shared_with = Some(run.project_id);
            self.roles.retain(|project, _| *project == run.project_id);
        }
        Ok(self)
    }

    /// Whether writing in `scope` shows text to someone who cannot see the run that writes it.
    pub fn widens_audience(&self, scope: Scope) -> bool {
        match scope {
            Scope::User(_) => false,
            Scope::Organisation => true,
            Scope::Project(id) => id != self.shared_with.unwrap_or(self.me.personal_project_id),
        }
    }

    /// Every scope that the caller may read.
    pub fn scopes(&self) -> Vec<Scope> {
        let own = self.shared_with.is_none().then_some(Scope::User(self.id()));
        let projects = self.roles.keys().copied().map(Scope::Project);
        own.into_iter().chain([Scope::Organisation]).chain(projects).collect()
    }

    pub fn admin(&self) -> Result<()> {
        self.me.admin.then_some(()).ok_or(Refusal::Forbidden("Only an admin can do this."))
    }

    pub fn project(&self, id: ProjectId, need: Permission) -> Result<Permission> {
        require(self.in_project(id), need, "project")
    }

    /// Owners manage a project's members, and anyone may leave.
    pub fn manage_member(&self, project: ProjectId, leaving: Option<UserId>) -> Result<()> {
        let role = *self.roles.get(&project).ok_or(Refusal::NotFound("project"))?;
        if project == self.me.personal_project_id {
            return Err(Refusal::Forbidden("A personal project cannot be shared."));
        }
        let allowed = role == Role::Owner || leaving == Some(self.id());
        allowed.then_some(()).ok_or(Refusal::Forbidden("Only an owner can change the members."))
    }

    pub fn scope(&self, scope: Scope, need: Permission) -> Result<Permission> {
        require(self.in_scope(scope), need, "folder")
    }

    pub fn document(&self, entry: &Entry, need: Permission) -> Result<Permission> {
        let scope = entry.path.scope();
        let steers_everyone =
            scope == Scope::Organisation && entry.path.document_type() != DocumentType::Document;
        let held = if steers_everyone && !self.me.admin && entry.created_by != self.id() {
            Some(Permission::Read)
        } else {
            self.in_scope(scope)
        };
        require(held, need, "document")
    }

    pub fn run(&self, run: &Run, need: Permission) -> Result<Permission> {
        let visible = run.audience().is_none_or(|member| member == self.id());
        require(self.in_project(run.project_id).filter(|_| visible), need, "run")
    }

    /// A thread is its owner's until it has a run, and then follows the run.
    pub fn thread(
        &self,
        thread: &Thread,
        run: Option<&Run>,
        need: Permission,
    ) -> Result<Permission> {
        let held = match run {
            Some(run) => self.run(run, Permission::Read).ok(),
            None => (thread.owner_id == self.id()).then_some(Permission::Write),
        };
        require(held, need, "thread")
    }

    fn in_project(&self, id: ProjectId) -> Option<Permission> {
        self.roles.get(&id).copied().map(Permission::from)
    }

    fn in_scope(&self, scope: Scope) -> Option<Permission> {
        match scope {
            Scope::Organisation => Some(Permission::Write),
            Scope::Project(id) => self.in_project(id),
            Scope::User(id) => {
                (id == self.id() && self.shared_with.is_none()).then_some(Permission::Write)
            }
        }
    }
}

impl From<Role> for Permission {
    fn from(role: Role) -> Self {
        if role == Role::Viewer { Self::Read } else { Self::Write }
    }
}

fn require(held: Option<Permission>, need: Permission, what: &'static str) -> Result<Permission> {
    match held {
        None => Err(Refusal::NotFound(what)),
        Some(held) if held < need => {
            Err(Refusal::Forbidden("You can read this, but not change it."))
        }
        Some(held) => Ok(held),
    }
}
