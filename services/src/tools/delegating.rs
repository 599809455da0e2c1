//! `run_agent`: has another agent work in a child thread of the same run.
//!
//! The call stays open while the child works, and its turn rests. The end of the child's turn wakes
//! it, and so does the sweep after a crash: either way it finds its child, and takes the answer.

use domain::{
    Refusal, Result,
    agent::{Agent, Namesakes},
    id::{CallId, ThreadId},
    path::{Scope, fold},
    prompt::{inert, revived},
    thread::{Speaker, Thread},
    turn::{Outcome, ToolCall, TurnState},
};
use outbound::model::Tool;
use schema::{Db, children, documents, messages, threads, turns};
use serde::Deserialize;
use serde_json::json;

use super::{Acting, Step, arguments};
use crate::threads::check_message;

pub const NAME: &str = "run_agent";

pub fn definition() -> Tool {
    Tool {
        name: NAME.into(),
        description: "Have another agent do a job, and wait for its answer. It does not see this \
            chat, so tell it all that it needs. It can reach no more than you can."
            .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "agent": { "type": "string", "description": "Its name or its id." },
                "message": { "type": "string" },
            },
            "required": ["agent", "message"],
        }),
    }
}

#[derive(Deserialize)]
struct Request {
    #[serde(alias = "agentId", alias = "name")]
    agent: String,
    #[serde(alias = "task", alias = "prompt")]
    message: String,
}

pub async fn run(acting: &Acting, call: &ToolCall) -> Result<Step> {
    let id = call.id;
    match acting.app.store.read(move |db| children::of_call(db, id)).await? {
        None => start(acting, id, arguments(call)?).await.map(|()| Step::Waiting),
        Some(child) => match acting.app.store.read(move |db| answer(db, child)).await? {
            Some(outcome) => acting.finish(id, outcome).await,
            None => Ok(Step::Waiting),
        },
    }
}

async fn start(acting: &Acting, call: CallId, Request { agent, message }: Request) -> Result<()> {
    let Acting { app, caller, .. } = acting;
    check_message(app, &message)?;
    // The child's model reads this where a person's words would be, and those are not escaped.
    let message = inert(&revived(&message));
    let scopes = caller.scopes();
    let agent = app.store.read(move |db| find(db, &scopes, &agent)).await?;
    agent.header_to_run()?;

    let (limits, parent, turn) = (app.limits, acting.thread, acting.turn);
    let (run, by) = (acting.run.id, (caller.id(), acting.agent_name()));
    let started = app.store.write(move |tx| {
        turns::ensure_open(tx, turn)?;
        let (above, parent) = (children::ancestors(tx, parent)?, threads::get(tx, parent)?);
        if above.iter().chain([&parent]).any(|it| it.agent_id == Some(agent.id)) {
            return Err(Refusal::invalid("That agent is you, or is waiting for you.").into());
        }
        for (what, count, limit) in [
            ("Agents calling agents", above.len(), limits.agent_depth),
            ("This run's threads", threads::of_run(tx, run)?.len(), limits.run_threads),
        ] {
            (count < limit).then_some(()).ok_or(Refusal::LimitReached { what, limit })?;
        }
        let child = Thread {
            id: ThreadId::generate(),
            title: Some(agent.name()),
            agent_id: Some(agent.id),
            agent_name: Some(agent.name()),
            document_id: None,
            context: Vec::new(),
            ..parent.clone()
        };
        threads::add(tx, &child)?;
        children::add(tx, (child.id, agent.id), (parent.id, call), run)?;
        actors::thread::ask(tx, child.id, by, message).map(|_| child.id)
    });
    app.wake(started.await?).await;
    Ok(())
}

fn find(db: &mut Db, scopes: &[Scope], wanted: &str) -> schema::Result<Agent> {
    let (all, wanted) = (documents::agents_in(db, scopes)?, fold(wanted.trim()));
    let (namesakes, mut names) = (Namesakes::among(&all), Vec::new());
    for entry in &all {
        let agent = actors::agent::read(db, entry.clone())?;
        let is_shadowed = namesakes.shadowing(entry).shadowed_by.is_some();
        let is_named = [fold(&agent.name()), fold(entry.path.stem())].contains(&wanted);
        if (is_named && !is_shadowed)
            || [agent.id.to_string(), entry.id.to_string()].contains(&wanted)
        {
            return Ok(agent);
        }
        names.extend((!is_shadowed).then(|| agent.name()));
    }
    names.truncate(100);
    let known = if names.is_empty() { "none".into() } else { names.join(", ") };
    Err(Refusal::invalid(format!("There is no such agent. This run can use: {known}.")).into())
}

/// `None` until the child's turn has ended.
fn answer(db: &mut Db, child: ThreadId) -> schema::Result<Option<Outcome>> {
    let ended = turns::latest_begun(db, child)?.filter(|it| !TurnState::OPEN.contains(&it.state));
    let Some(turn) = ended else { return Ok(None) };
    let (last, _) = messages::latest(db, child, 1)?;
    Ok(Some(match (turn.failure, last.into_iter().find(|it| it.role == Speaker::Assistant)) {
        (None, Some(reply)) if turn.state == TurnState::Done => Outcome::done(reply.text),
        (Some(failure), _) => Outcome::failed(format!("The agent failed: {}", failure.detail)),
        _ => Outcome::failed("The agent was stopped."),
    }))
}
