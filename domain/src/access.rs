//! Who may do what. Requests, sockets and agents' tools all ask here, and nowhere else.
//!
//! What a caller may not read is `NotFound`, so that a refusal reveals nothing. What they may
//! read but not change is `Forbidden`.

use std::collections::BTreeMap;

pub use crate::permission::Permission;
use crate::{
    Refusal, Result,
    account::{Me, Role},
    agent::{
        Agent,
        folder::{self, FileNamespace},
    },
    document::{Document, Entry},
    grant::{self, Grants},
    id::{AgentId, DealId, DocumentId, ProjectId, RunId, TaskId, TokenId, UserId},
    path::{DocPath, DocumentType, Scope, fold, key_prefixes},
    run::{Executor, Run, Visibility},
    task::Task,
    thread::Thread,
};

/// A member with their roles as they were a moment ago. It is loaded for each request and each
/// tool call, and again for an open socket when the member's access changes.
#[derive(Clone, Debug)]
pub struct Caller {
    pub me: Me,
    /// Set when the credential is a run's token.
    pub only_run: Option<RunId>,
    /// Set when the credential is a browser's login.
    pub login: Option<TokenId>,
    roles: BTreeMap<ProjectId, Role>,
    /// Set when acting for a run that is shared with this project.
    shared_with: Option<ProjectId>,
    /// Set in a turn that a run's token began.
    confined: bool,
    /// The task of the run that is acted for.
    handed: Option<TaskId>,
    /// Set when acting in a thread that is about this deal.
    pub on_deal: Option<DealId>,
    editable: Vec<Editable>,
    /// Set when acting as an agent.
    reach: Option<Reach>,
}

/// An organisation agent or playbook of which the member is the publisher or a named editor.
#[derive(Clone, Copy, Debug)]
pub struct Editable {
    pub document: DocumentId,
    pub agent: Option<AgentId>,
}

#[derive(Clone, Debug)]
struct Reach {
    agent: AgentId,
    /// Its own document and its playbook.
    readable: Vec<DocPath>,
    grants: Grants,
    /// The reach of the agent that called this one.
    within: Option<Box<Reach>>,
}

impl Reach {
    fn allows(&self, path: &DocPath, need: Permission) -> bool {
        let own = folder::owner(path).is_some_and(|(owner, _)| owner == self.agent)
            || (need == Permission::Read && self.readable.iter().any(|it| it.key() == path.key()))
            || grant::allows(&self.grants.files, &path.to_string(), need);
        own && self.within.as_ref().is_none_or(|caller| caller.allows(path, need))
    }
}

const BEYOND_GRANTS: Refusal = Refusal::Forbidden(
    "This is outside the agent's grants. Only a person can widen them, in its Connections.",
);

impl Caller {
    pub fn new(me: Me, roles: BTreeMap<ProjectId, Role>) -> Self {
        Self {
            me,
            only_run: None,
            login: None,
            roles,
            shared_with: None,
            confined: false,
            handed: None,
            on_deal: None,
            editable: Vec::new(),
            reach: None,
        }
    }

    pub fn editor_of(self, editable: Vec<Editable>) -> Self {
        Self { editable, ..self }
    }

    pub fn id(&self) -> UserId {
        self.me.id
    }

    /// Cuts access down for an agent in `run`: it reads only what the run's whole audience may.
    pub fn acting_in(mut self, run: &Run) -> Result<Self> {
        self.run(run, Permission::Write)?;
        self.handed = run.task_id;
        if run.visibility == Visibility::Project {
            self.shared_with = Some(run.project_id);
            self.roles.retain(|project, _| *project == run.project_id);
        }
        Ok(self)
    }

    /// Cuts access down for a turn that the run's token began: nothing of the member's own, and no
    /// project but the run's. The run's audience is unchanged, so the same writes wait at a gate.
    pub fn confined_to(mut self, run: &Run) -> Self {
        self.roles.retain(|project, _| *project == run.project_id);
        Self { confined: true, ..self }
    }

    pub fn about(self, on_deal: Option<DealId>) -> Self {
        Self { on_deal, ..self }
    }

    /// Cuts access down to the agent's grants, its own folders, and reading what instructs it.
    /// Done again for an agent that this one calls, it leaves what both can reach.
    pub fn as_agent(self, agent: &Agent) -> Self {
        let reach = Some(Reach {
            agent: agent.id,
            readable: agent
                .playbook_path()
                .into_iter()
                .chain([agent.document.path.clone()])
                .collect(),
            grants: agent.grants.clone(),
            within: self.reach.clone().map(Box::new),
        });
        Self { reach, ..self }
    }

    /// The most that an agent which this caller creates may start with.
    pub fn grants(&self) -> Grants {
        let callers = std::iter::successors(self.reach.as_ref(), |reach| reach.within.as_deref());
        callers.fold(Grants::INHERIT, |most, reach| most.following(&reach.grants, &[]))
    }

    /// A run's token reaches no MCP server, as those hold the organisation's own keys.
    pub fn outside_tools(&self) -> grant::Allowance {
        if self.confined { Some(Vec::new()) } else { self.grants().mcp_servers }
    }

    /// Where agents keep their memory and outputs: with the deal that they work on, unless more
    /// people would see them there.
    pub fn home(&self) -> Scope {
        let deal = self.on_deal.map(Scope::Deal).filter(|deal| !self.widens_audience(*deal));
        deal.unwrap_or(self.audience())
    }

    /// The scope that has the same audience as the caller's work.
    pub fn audience(&self) -> Scope {
        self.shared_with.map_or(Scope::User(self.id()), Scope::Project)
    }

    /// Whether writing in `scope` shows text to someone who cannot see the run that writes it.
    pub fn widens_audience(&self, scope: Scope) -> bool {
        match scope {
            Scope::User(_) => false,
            Scope::Organisation => true,
            Scope::Deal(id) => self.widens_audience(Scope::Project(id.project())),
            Scope::Project(id) => id != self.shared_with.unwrap_or(self.me.personal_project_id),
        }
    }

    /// Every scope that the caller may read. A project stands for its deals too.
    pub fn scopes(&self) -> Vec<Scope> {
        let own = self.has_own_scope().then_some(Scope::User(self.id()));
        let projects = self.projects().map(Scope::Project);
        own.into_iter().chain([Scope::Organisation]).chain(projects).collect()
    }

    pub fn projects(&self) -> impl Iterator<Item = ProjectId> {
        self.roles.keys().copied()
    }

    /// Key prefixes, in order, of all that the caller may read whose path starts with `prefix`.
    /// For an agent they can take in a little more, so check each document as well.
    pub fn key_prefixes(&self, prefix: &str) -> Vec<String> {
        let (scopes, limited) = (self.scopes(), self.reach.as_ref());
        let wanted = key_prefixes(&scopes, prefix);
        let Some((reach, Some(grants))) = limited.map(|it| (it, &it.grants.files)) else {
            return wanted;
        };
        let granted = grants.iter().map(|grant| fold(grant.target.trim_start_matches('*')));
        let roots = granted
            .flat_map(|target| key_prefixes(&scopes, &target))
            .chain(scopes.iter().map(|scope| folder::key_prefix(*scope, reach.agent)))
            .chain(self.on_deal.map(|deal| folder::key_prefix(Scope::Deal(deal), reach.agent)))
            .chain(reach.readable.iter().map(DocPath::key));
        let narrower = |root: String| match wanted.iter().any(|it| root.starts_with(it)) {
            true => Some(root),
            false => wanted.iter().find(|it| it.starts_with(&root)).cloned(),
        };
        let mut prefixes: Vec<_> = roots.filter_map(narrower).collect();
        prefixes.sort();
        prefixes.dedup_by(|later, earlier| later.starts_with(earlier.as_str()));
        prefixes
    }

    pub fn admin(&self) -> Result<()> {
        self.me.admin.then_some(()).ok_or(Refusal::Forbidden("Only an admin can do this."))
    }

    pub fn project(&self, id: ProjectId, need: Permission) -> Result<Permission> {
        require(self.in_project(id), need, "project")
    }

    pub fn own_project(&self, id: ProjectId) -> Result<()> {
        let role = *self.roles.get(&id).ok_or(Refusal::NotFound("project"))?;
        let refusal = Refusal::Forbidden("Only an owner of the project can do this.");
        (role == Role::Owner).then_some(()).ok_or(refusal)
    }

    /// A project's Board. For an agent, its `boards` grant must allow it too.
    pub fn board(&self, project: ProjectId, need: Permission) -> Result<()> {
        self.project(project, need)?;
        let granted = grant::allows(&self.grants().boards, &project.to_string(), need);
        granted.then_some(()).ok_or(BEYOND_GRANTS)
    }

    /// An agent reads the task that it was handed even if it has no grant for the Board.
    pub fn task(&self, task: &Task) -> Result<()> {
        if self.handed == Some(task.id) {
            return self.project(task.project_id, Permission::Read).map(drop);
        }
        self.board(task.project_id, Permission::Read)
    }

    /// For an agent, its `files` grant must cover the deal, unless it only reads the one it is on.
    pub fn deal(&self, id: DealId, need: Permission) -> Result<()> {
        require(self.in_project(id.project()), need, "deal")?;
        let granted = (need == Permission::Read && self.on_deal == Some(id))
            || grant::allows(&self.grants().files, &Scope::Deal(id).spelling(), need);
        granted.then_some(()).ok_or(BEYOND_GRANTS)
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

    /// A path at which there may be no document yet.
    pub fn path(&self, path: &DocPath, need: Permission) -> Result<Permission> {
        let held = require(self.at_path(path), need, "folder")?;
        self.within_reach(path, need).map(|()| held)
    }

    pub fn document(&self, entry: &Entry, need: Permission) -> Result<Permission> {
        let is_named = self.editable.iter().any(|it| it.document == entry.id);
        let held = match entry.path.steers_everyone() && !is_named && !self.names_editors(entry) {
            true => Some(Permission::Read),
            false => self.at_path(&entry.path),
        };
        let held = require(held, need, "document")?;
        self.within_reach(&entry.path, need).map(|()| held)
    }

    /// Putting a document at a path. An organisation playbook steers other people's agents.
    pub fn place(&self, path: &DocPath) -> Result<()> {
        let steers = path.steers_everyone() && path.document_type() == DocumentType::Playbook;
        if steers && !self.me.admin {
            return Err(Refusal::Forbidden(
                "Only an admin can create an organisation playbook. They can then name you as its editor.",
            ));
        }
        self.path(path, Permission::Write).map(drop)
    }

    /// Moving an organisation agent or playbook could make the mover its publisher.
    pub fn relocate(&self, entry: &Entry, to: &DocPath) -> Result<()> {
        if entry.path.steers_everyone() && !self.names_editors(entry) {
            return Err(Refusal::Forbidden("Only its publisher or an admin can move this."));
        }
        self.place(to)
    }

    /// Everyone edits the organisation's documents, but not everyone may end one beyond recall.
    pub fn purge(&self, entry: &Entry) -> Result<()> {
        self.document(entry, Permission::Write)?;
        let allowed = entry.path.scope() != Scope::Organisation || self.names_editors(entry);
        allowed
            .then_some(())
            .ok_or(Refusal::Forbidden("Only its creator or an admin can delete this for good."))
    }

    pub fn names_editors(&self, entry: &Entry) -> bool {
        self.me.admin || entry.created_by == self.id()
    }

    pub fn run(&self, run: &Run, need: Permission) -> Result<Permission> {
        let visible = run.audience().is_none_or(|member| member == self.id());
        let visible = visible && self.only_run.is_none_or(|only| only == run.id);
        require(self.in_project(run.project_id).filter(|_| visible), need, "run")
    }

    /// Refuses a run's token. Every request and socket passes this, unless it is about one run.
    pub fn in_person(&self) -> Result<()> {
        let refusal = Refusal::Forbidden("A run's token cannot do this. Use a member's own.");
        self.only_run.is_none().then_some(()).ok_or(refusal)
    }

    /// Refuses every token, since the account would still sign in after the token was revoked.
    pub fn link_identity(&self) -> Result<UserId> {
        let refusal =
            Refusal::Forbidden("A token cannot link an account. Sign in, and use Settings.");
        self.login.map(|_| self.id()).ok_or(refusal)
    }

    /// Priorities and conversations span all of a member's projects, so besides the member only the
    /// coordinator reads them, and only in a run that nobody else sees or steers.
    pub fn own_lists(&self) -> Result<()> {
        self.in_person()?;
        let refusal =
            Refusal::Forbidden("Only the coordinator reads Priorities, in a private chat.");
        (self.has_own_scope() && self.reach.is_none()).then_some(()).ok_or(refusal)
    }

    /// Making a conversation of a run that the caller can read.
    pub fn bookmark(&self, run: &Run) -> Result<()> {
        let refusal = Refusal::Forbidden("A conversation is a run that you started yourself.");
        (run.created_by == self.id()).then_some(()).ok_or(refusal)
    }

    /// Only the member who created an external run speaks for its agent.
    pub fn report(&self, run: &Run) -> Result<()> {
        self.run(run, Permission::Write)?;
        if run.executor != Executor::External {
            return Err(Refusal::invalid("This is only for a run whose executor is external."));
        }
        self.speak_for(run)
    }

    pub fn speak_for(&self, run: &Run) -> Result<()> {
        let refusal = Refusal::Forbidden("Only the member who created this run reports on it.");
        (run.created_by == self.id()).then_some(()).ok_or(refusal)
    }

    /// A captured document is whole, and so says more than the run's chat does. Reading the run is
    /// not enough: the caller must be able to read, today, the place where it was written.
    pub fn captured_from(&self, scope: Scope) -> Result<()> {
        self.in_person()?;
        require(self.in_scope(scope), Permission::Read, "file").map(drop)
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
            None if self.only_run.is_some() => None,
            None => (thread.owner_id == self.id()).then_some(Permission::Write),
        };
        require(held, need, "thread")
    }

    /// An organisation agent's `config/` is changed by those who may change the agent.
    fn at_path(&self, path: &DocPath) -> Option<Permission> {
        let is_guarded = path.scope() == Scope::Organisation
            && !self.me.admin
            && folder::owner(path).is_some_and(|(agent, inside)| {
                folder::classify(inside).0 == FileNamespace::Config
                    && !self.editable.iter().any(|it| it.agent == Some(agent))
            });
        if is_guarded { Some(Permission::Read) } else { self.in_scope(path.scope()) }
    }

    fn within_reach(&self, path: &DocPath, need: Permission) -> Result<()> {
        let allowed = self.reach.as_ref().is_none_or(|reach| reach.allows(path, need));
        allowed.then_some(()).ok_or(BEYOND_GRANTS)
    }

    fn has_own_scope(&self) -> bool {
        self.shared_with.is_none() && !self.confined
    }

    fn in_project(&self, id: ProjectId) -> Option<Permission> {
        self.roles.get(&id).copied().map(Permission::from)
    }

    fn in_scope(&self, scope: Scope) -> Option<Permission> {
        match scope {
            Scope::Organisation => Some(Permission::Write),
            Scope::Project(id) => self.in_project(id),
            Scope::Deal(id) => self.in_project(id.project()),
            Scope::User(id) => {
                (id == self.id() && self.has_own_scope()).then_some(Permission::Write)
            }
        }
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

impl Entry {
    /// The document as `reader` sees it, or with `None` as an event shows it to everyone.
    pub fn shown_to(&self, reader: Option<&Caller>) -> Document {
        Document {
            id: self.id,
            path: self.path.to_string(),
            version: self.version.clone(),
            document_type: self.path.document_type(),
            agent_id: self.agent_id,
            can_edit: reader.is_some_and(|it| it.document(self, Permission::Write).is_ok()),
            agents_must_ask: self.agents_must_ask,
            updated_at: self.updated_at,
            deleted_at: self.deleted_at,
        }
    }
}
