pub mod binding;
pub mod rail;

use actors::thread::Post;
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    id::{DocumentId, ThreadId},
    limits::within,
    once::Once,
    page::{Page, Paging},
    run::{Command, Run},
    thread::{Message, Receipt, Thread},
};
use schema::{messages, runs, threads, turns};

use crate::{App, agents, documents};

pub(crate) struct Opened {
    pub thread: Thread,
    pub run: Option<Run>,
    pub permission: Permission,
}

impl Opened {
    /// The access that a turn of the caller's has here, before any agent's grants.
    pub fn acting(&self, caller: &Caller) -> Result<Caller> {
        self.run.iter().try_fold(caller.clone().about(self.thread.deal_id), Caller::acting_in)
    }
}

pub(crate) async fn open(
    app: &App,
    caller: &Caller,
    id: ThreadId,
    need: Permission,
) -> Result<Opened> {
    let read = app.store.read(move |db| {
        let thread = threads::get(db, id)?;
        Ok((thread.run_id.map(|run| runs::get(db, run)).transpose()?, thread))
    });
    let (run, thread) = read.await?;
    let permission = caller.thread(&thread, run.as_ref(), need)?;
    Ok(Opened {
        thread: Thread { can_post: permission == Permission::Write, ..thread },
        run,
        permission,
    })
}

pub async fn get(app: &App, caller: &Caller, id: ThreadId) -> Result<Thread> {
    Ok(open(app, caller, id, Permission::Read).await?.thread)
}

/// The caller's chat beside a document, which all their tabs share, or a new chat. Beside an
/// agent's document, it is a chat with that agent.
pub async fn begin(
    app: &App,
    caller: &Caller,
    beside: Option<DocumentId>,
    fresh: bool,
) -> Result<Thread> {
    let mut new = Thread { document_id: beside, ..Thread::new(ThreadId::generate(), caller.id()) };
    if let Some(document) = beside
        && let Some(agent) =
            documents::entry(app, caller, document, Permission::Read).await?.agent_id
    {
        let agent = agents::current(app, caller, agent).await?;
        if agent.header_for_chat().is_ok() {
            new = new.bind(agent.id, agent.name())?;
        }
    }
    app.store
        .write(move |tx| {
            if let Some(document) = beside.filter(|_| !fresh)
                && let Some(current) = threads::beside(tx, new.owner_id, document)?
            {
                return Ok(current);
            }
            threads::add(tx, &new)?;
            Ok(new)
        })
        .await
}

/// Adds a message and starts its turn, or queues it behind the turn that is going.
pub async fn post(
    app: &App,
    caller: &Caller,
    id: ThreadId,
    text: String,
    key: &str,
) -> Result<Receipt> {
    check_message(app, &text)?;
    let once = Once::new(caller.id(), key, &("message", id, &text))?;
    let opened = match open(app, caller, id, Permission::Write).await {
        Err(Refusal::NotFound(_)) => {
            create_if_new(app, Thread::new(id, caller.id())).await?;
            open(app, caller, id, Permission::Write).await?
        }
        opened => opened?,
    };
    ensure_agent(app, caller, &opened.thread).await?;
    let thread = app.actors.threads.open(id).await?;
    let (by, by_token) = (caller.me.clone(), caller.only_run.is_some());
    let receipt = thread.post(Post { by, by_token, text, once }).await?;
    if let Some(run) = opened.run.filter(|run| !run.started) {
        app.actors.runs.open(run.id).await?.execute(Command::Start).await?;
    }
    app.wake(id).await;
    Ok(receipt)
}

pub async fn messages(
    app: &App,
    caller: &Caller,
    id: ThreadId,
    paging: Paging,
) -> Result<Page<Message>> {
    open(app, caller, id, Permission::Read).await?;
    let window = paging.window()?;
    app.store.read(move |db| messages::list(db, id, &window)).await
}

/// Stops the turn that is going and those queued behind it, and cancels their gates.
pub async fn stop(app: &App, caller: &Caller, id: ThreadId) -> Result<()> {
    if let Some(run) = open(app, caller, id, Permission::Write).await?.run {
        app.actors.runs.open(run.id).await?.execute(Command::Stop).await?;
    }
    Ok(())
}

pub async fn retry(app: &App, caller: &Caller, id: ThreadId) -> Result<()> {
    ensure_agent(app, caller, &open(app, caller, id, Permission::Write).await?.thread).await?;
    let by = caller.id();
    app.store.write(move |tx| turns::retry(tx, id, by)).await?;
    app.wake(id).await;
    Ok(())
}

pub(crate) fn check_message(app: &App, text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Refusal::invalid("A message must not be empty."));
    }
    within("The message", text.len(), app.limits.chat_message)
}

/// Refuses a turn that nobody is left to take.
async fn ensure_agent(app: &App, caller: &Caller, thread: &Thread) -> Result<()> {
    let Some(agent) = thread.agent_id else { return Ok(()) };
    match agents::current(app, caller, agent).await {
        Err(Refusal::NotFound(_)) => Err(Refusal::AgentGone),
        found => found.map(drop),
    }
}

async fn create_if_new(app: &App, thread: Thread) -> Result<bool> {
    app.store
        .write(move |tx| match threads::find(tx, thread.id)? {
            Some(_) => Ok(false),
            None => threads::add(tx, &thread).map(|()| true),
        })
        .await
}
