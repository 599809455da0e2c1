//! A member's list of chats: searching, renaming and deleting them.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    id::{AgentId, ThreadId},
    limits::{label, search_words},
    page::{Page, Paging},
    run::{Command, RunState},
    thread::{Thread, ThreadSummary},
};
use schema::{children, erasing, threads, turns};

use super::open;
use crate::App;

/// With `words`, only the chats that have them all in their title or in one message.
pub async fn list(
    app: &App,
    caller: &Caller,
    agent: Option<AgentId>,
    words: String,
    paging: Paging,
) -> Result<Page<ThreadSummary>> {
    search_words(&words)?;
    let (owner, window) = (caller.id(), paging.window()?);
    let projects: Vec<_> = caller.projects().collect();
    app.store.read(move |db| threads::list(db, owner, &projects, agent, &words, &window)).await
}

pub async fn rename(app: &App, caller: &Caller, id: ThreadId, title: &str) -> Result<Thread> {
    let run = open(app, caller, id, Permission::Write).await?.run;
    let title = label("A thread's name", title)?;
    if let Some(run) = run.filter(|run| run.root_thread == id) {
        app.actors.runs.open(run.id).await?.execute(Command::Rename(title.clone())).await?;
    }
    let title = Some(title);
    app.store.write(move |tx| threads::amend(tx, id, |thread| Ok(Thread { title, ..thread }))).await
}

/// Ends the chat's run and erases its messages and its title. What it wrote in documents stays.
pub async fn delete(app: &App, caller: &Caller, id: ThreadId) -> Result<()> {
    let opened = open(app, caller, id, Permission::Write).await?;
    app.store.read(move |db| children::ensure_root(db, id)).await?;
    let run = opened.thread.run_id;
    if let Some(run) = opened.run {
        if run.audience().is_none() {
            return Err(Refusal::Forbidden(
                "A chat that is shared with a project cannot be deleted.",
            ));
        }
        let ending = if run.state == RunState::Idle { Command::Complete } else { Command::Cancel };
        let actor = app.actors.runs.open(run.id).await?;
        match actor.execute(ending).await {
            Ok(_) | Err(Refusal::RunEnded) => {}
            Err(refusal) => return Err(refusal),
        }
        actor.execute(Command::ForgetChat).await?;
    }
    let deleted = app.store.write(move |tx| {
        let all = run.map_or(Ok(vec![opened.thread]), |run| threads::of_run(tx, run))?;
        all.iter().try_for_each(|thread| {
            turns::stop_all(tx, thread.id)?;
            erasing::erase(tx, thread)
        })
    });
    deleted.await
}
