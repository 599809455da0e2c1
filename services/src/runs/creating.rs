use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    account::Me,
    agent::Agent,
    context::ContextItem,
    id::{AgentId, ProjectId, RunId, ThreadId},
    limits::label,
    once::Once,
    run::{Executor, Run, Visibility},
    thread::Thread,
};
use schema::{Tx, receipts};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{App, agents, threads};

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewRun {
    pub first_message: String,
    pub title: Option<String>,
    pub agent_id: Option<AgentId>,
    pub visibility: Option<Visibility>,
    pub executor: Option<Executor>,
    /// What to call an external run's agent.
    pub agent_name: Option<String>,
    /// How long an external run's program may stay silent. 900 by default.
    pub lease_seconds: Option<u32>,
}

/// A run that has been checked, and has yet to be stored.
pub(crate) struct Plan {
    pub run: Run,
    thread: Thread,
    by: Me,
    first_message: String,
}

impl Plan {
    pub async fn new(app: &App, caller: &Caller, project: ProjectId, new: NewRun) -> Result<Self> {
        Self::check(app, caller, project, new, false).await
    }

    /// A run that nobody chats with.
    pub async fn unattended(
        app: &App,
        caller: &Caller,
        project: ProjectId,
        new: NewRun,
    ) -> Result<Self> {
        Self::check(app, caller, project, new, true).await
    }

    async fn check(
        app: &App,
        caller: &Caller,
        project: ProjectId,
        new: NewRun,
        unattended: bool,
    ) -> Result<Self> {
        caller.project(project, Permission::Write)?;
        threads::check_message(app, &new.first_message)?;
        let title = new.title.map(|title| label("A run's title", &title)).transpose()?;

        let mut thread = Thread::new(ThreadId::generate(), caller.id());
        let about = title.as_ref().unwrap_or(&new.first_message);
        let mut run = Run::new(RunId::generate(), project, &thread, about, app.store.clock.now());
        (run.visibility, run.unattended) = (new.visibility.unwrap_or_default(), unattended);
        match (new.executor.unwrap_or_default(), new.agent_id) {
            (Executor::External, Some(_)) => {
                return Err(Refusal::invalid("An external run has an agentName, not an agentId."));
            }
            (Executor::External, None) => {
                run = run.external(new.lease_seconds)?;
                thread.agent_name = new.agent_name.map(|it| label("A name", &it)).transpose()?;
                run.agent_name = thread.agent_name.clone();
            }
            _ if new.agent_name.is_some() || new.lease_seconds.is_some() => {
                return Err(Refusal::invalid("agentName and leaseSeconds are for external runs."));
            }
            (_, Some(agent)) => {
                let agent = agents::current(app, caller, agent).await?;
                (thread, run) = assign(caller, &agent, thread, run)?;
            }
            (_, None) => {}
        }

        Ok(Self { run, thread, by: caller.me.clone(), first_message: new.first_message })
    }

    pub fn attach(self, item: ContextItem) -> Result<Self> {
        Ok(Self { thread: self.thread.attach(item)?, ..self })
    }

    /// Nobody will come to start an unattended run, so it starts now.
    pub fn create(self, tx: &mut Tx) -> schema::Result<Run> {
        let Self { run, thread, by, first_message } = self;
        schema::threads::add(tx, &thread)?;
        actors::thread::post(tx, thread, &run, by, first_message)?;
        if run.unattended { actors::run::start_new(tx, run) } else { Ok(run) }
    }
}

/// Gives a new run and its thread to an agent that may do it, whoever or whatever starts it.
pub(crate) fn assign(
    member: &Caller,
    agent: &Agent,
    thread: Thread,
    run: Run,
) -> Result<(Thread, Run)> {
    agent.header_for(&run)?;
    let seen = member.clone().acting_in(&run)?.document(&agent.document, Permission::Read);
    seen.map_err(|_| Refusal::invalid("A shared run can use only organisation agents."))?;
    let run = Run { agent_id: Some(agent.id), agent_name: Some(agent.name()), ..run };
    Ok((thread.bind(agent.id, agent.name())?, run))
}

/// Creates a run. A built-in one holds its first message until it is started.
pub async fn create(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    new: NewRun,
    key: &str,
) -> Result<Run> {
    let once = Once::new(caller.id(), key, &("run", project, &new))?;
    let plan = Plan::new(app, caller, project, new).await?;
    app.store.write(move |tx| receipts::once(tx, &once, |tx| plan.create(tx))).await
}
