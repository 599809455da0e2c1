//! What a client of `/mcp` can do. It is an agent that works elsewhere: each of its calls is stored
//! as a turn of an external run, and made by the code that makes a built-in agent's. So it has the
//! same merge, authorship and gates, and any node can take its next request.

use std::future::pending;

use domain::{
    Refusal, Result,
    access::Caller,
    digest,
    id::{CallId, MessageId, RunId, ThreadId, TurnId},
    run::{Command, Executor, Run},
    thread::{Message, Speaker, Thread},
    turn::{CallState, Outcome, ToolCall},
};
use outbound::model::Tool;
use schema::{Tx, calls, mcp, messages, runs, threads, turns, users};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reporting;
use crate::{
    App, gates,
    runs::{RunRef, external},
    tools::{self, Acting, Step, parse},
};

const WAIT: &str = "wait_for_person";
/// In seconds. Clients give up on a request after a minute.
const LONGEST_WAIT: u64 = 45;

pub struct Client {
    pub name: String,
    /// Tells it from the member's other clients of that name. The newest protocol has none.
    pub session: Option<String>,
}

pub struct Reply {
    pub text: String,
    /// What a later call may quote, such as a version or a run's id.
    pub facts: Option<Value>,
    pub failed: bool,
}

/// The arguments that only a client has.
#[derive(Deserialize)]
struct Extras {
    run_id: Option<String>,
    wait_seconds: Option<u64>,
}

#[derive(Deserialize)]
struct Awaited {
    call_id: CallId,
}

pub fn instructions(caller: &Caller) -> String {
    let scopes: Vec<_> = caller.scopes().iter().map(|scope| scope.spelling() + "/").collect();
    format!(
        "Crewroom holds live Markdown documents, in which people may be typing. You work for {}. \
         Paths start with one of: {}. Prefer `edit` and `append` to `write`. A change that other \
         people would see waits for the member's approval.",
        caller.me.name,
        scopes.join(", ")
    )
}

pub fn definitions() -> Vec<Tool> {
    let wait_seconds = json!({
        "type": "integer",
        "description": format!("How long to wait for a person. {LONGEST_WAIT} by default, and at most."),
    });
    let mut tools = tools::for_clients();
    for Tool { parameters, .. } in &mut tools {
        parameters["properties"]["wait_seconds"] = wait_seconds.clone();
        parameters["properties"]["run_id"] = json!({ "type": "string", "description": "The reported run that this belongs to, if any." });
    }
    let wait = Tool {
        name: WAIT.into(),
        description:
            "Go on waiting for a call that a person has yet to answer, and get its result.".into(),
        parameters: json!({
            "type": "object",
            "properties": { "call_id": { "type": "string" }, "wait_seconds": wait_seconds },
            "required": ["call_id"],
        }),
    };
    tools.extend([reporting::definition(), wait]);
    tools
}

/// A refusal is a result too: the client's model reads it and can try again.
pub async fn call(app: &App, caller: &Caller, client: Client, tool: &str, given: Value) -> Reply {
    let replied = async {
        caller.in_person()?;
        let Extras { run_id, wait_seconds } = parse(&given)?;
        let id = match tool {
            reporting::NAME => {
                let run = reporting::report(app, caller, &client.name, parse(&given)?).await?;
                let text = json!({ "run_id": run.id, "state": run.state }).to_string();
                return Ok(Reply { text, facts: None, failed: false });
            }
            WAIT => parse::<Awaited>(&given)?.call_id,
            _ => {
                begin(app, caller, client, run_id.filter(|id| !id.is_empty()), tool, given).await?
            }
        };
        result(app, caller, id, wait_seconds.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT)).await
    };
    let refused = |it: Refusal| Reply { text: it.to_string(), facts: None, failed: true };
    replied.await.unwrap_or_else(refused)
}

/// Stores the call, and takes it as far as it goes without a person.
async fn begin(
    app: &App,
    caller: &Caller,
    client: Client,
    run: Option<String>,
    tool: &str,
    arguments: Value,
) -> Result<CallId> {
    if !tools::for_clients().iter().any(|it| it.name == tool) {
        return Err(Refusal::invalid(format!("There is no tool named {tool}.")));
    }
    let mut reported = None;
    if let Some(id) = run {
        let id = id.parse().map_err(|_| Refusal::NotFound("run"))?;
        let at = reporting::own(app, caller, id).await?;
        reported = Some(external::heartbeat(app, caller, at).await?);
    }
    let is_sole_reader = reported.is_some() || client.session.is_some();
    let (member, message) = (caller.clone(), MessageId::generate());
    let call = ToolCall::new(message, String::new(), tool.into(), arguments);
    let (id, turn) = (call.id, TurnId::generate());
    #[cfg(feature = "cluster")]
    let _underway = crate::nodes::hold_call(app, turn).await?;
    let stored = app.store.write(move |tx| {
        let run = match reported {
            Some(run) => runs::get(tx, run.id)?,
            None => run_of(tx, &member, client)?,
        };
        run.takes_messages()?;
        let message = Message {
            id: message,
            role: Speaker::Assistant,
            text: String::new(),
            author_name: Some(run.worker().into()),
            turn_id: turn,
            created_at: tx.now,
            tools: vec![call],
            usage: None,
        };
        turns::queue(tx, run.root_thread, turn, member.id())?;
        messages::add(tx, run.root_thread, message)
    });
    stored.await?;
    advance(app, id, is_sole_reader).await.map(|()| id)
}

/// The private run that holds a client's other calls. Like a chat it has no lease, and is idle in
/// between. Once it has ended, the next call starts another.
fn run_of(tx: &mut Tx, member: &Caller, Client { name, session }: Client) -> schema::Result<Run> {
    let key = digest(json!([member.id(), name, session]).to_string());
    if let Some(run) = mcp::run_of_client(tx, &key)? {
        return Ok(run);
    }
    let (title, project) = (format!("{name}, over MCP"), member.me.personal_project_id);
    let thread =
        Thread { agent_name: Some(name), ..Thread::new(ThreadId::generate(), member.id()) };
    let run = Run::new(RunId::generate(), project, &thread, &title, tx.now);
    let run = Run { executor: Executor::External, started: true, ..run };
    threads::add(tx, &thread)?;
    runs::save(tx, &run)?;
    threads::update(tx, &run.adopt(thread))?;
    mcp::set_run_of_client(tx, &key, run.id).map(|()| run)
}

/// Carries on with the calls whose gates have closed, whether or not their client still waits.
pub(crate) async fn resume(app: &App, thread: ThreadId) -> Result<()> {
    for call in app.store.read(move |db| mcp::waiting_calls(db, thread)).await? {
        advance(app, call, false).await?;
    }
    Ok(())
}

/// A call is finished once, so two tasks may safely race through here after its gate has closed.
async fn advance(app: &App, id: CallId, is_sole_reader: bool) -> Result<()> {
    let read = app.store.read(move |db| {
        let (run, turn) = mcp::place_of(db, id)?;
        let member = users::caller(db, run.created_by).map_err(Refusal::from);
        Ok((member, calls::get(db, id)?, run, turn))
    });
    let (member, call, run, turn) = read.await?;
    // The end of a turn would end a reported run too.
    let end = if run.unattended { Command::EndChildTurn } else { Command::EndTurn };
    let actor = app.actors.runs.open(run.id).await?;
    let step = match member.and_then(|member| member.acting_in(&run)) {
        _ if !CallState::OPEN.contains(&call.state) => Ok(Step::Finished),
        Ok(caller) => {
            let (app, thread, room) =
                (app.clone(), run.root_thread, app.limits.chat_message.into());
            let acting =
                Acting { app, caller, agent: None, run, thread, turn, room, is_sole_reader };
            tools::run_all(&acting, vec![call], pending::<()>).await
        }
        Err(Refusal::Unavailable) => Err(Refusal::Unavailable),
        Err(refusal) => {
            let failed = app.store.write(move |tx| calls::finish(tx, id, Outcome::failed(refusal)));
            failed.await.map(|()| Step::Finished)
        }
    };
    match step {
        Ok(Step::Waiting) => Ok(()),
        Ok(Step::Finished) | Err(Refusal::TurnEnded) => {
            match actor.execute(end(turn, None)).await {
                Ok(_) | Err(Refusal::TurnEnded) => Ok(()),
                Err(refusal) => Err(refusal),
            }
        }
        Err(refusal) => Err(refusal),
    }
}

/// The call's result as soon as it has one, or after `seconds` the way to go on waiting.
async fn result(app: &App, caller: &Caller, id: CallId, seconds: u64) -> Result<Reply> {
    let (run, _) = app.store.read(move |db| mcp::place_of(db, id)).await?;
    caller.report(&run).map_err(|_| Refusal::NotFound("call"))?;
    let read = || app.store.read(move |db| Ok((calls::get(db, id)?, calls::seen(db, id)?)));
    let (mut call, mut seen) = read().await?;
    if let Some(gate) = call.gate_id.filter(|_| call.state == CallState::Waiting) {
        let at = RunRef { project_id: run.project_id, run_id: run.id };
        if gates::get(app, caller, at, gate, Some(seconds)).await?.state.is_closed() {
            advance(app, id, false).await?;
            (call, seen) = read().await?;
        }
    }
    Ok(match call.result {
        Some(text) => Reply {
            text,
            facts: seen.map(|version| json!({ "id": call.document_id, "version": version })),
            failed: call.state != CallState::Done,
        },
        None => Reply {
            text: format!(
                "Nothing has happened yet: this waits for a person, whose bell has rung. Do not \
                 repeat the call. Use {WAIT} to get its result."
            ),
            facts: Some(json!({ "state": "waiting", "call_id": id })),
            failed: false,
        },
    })
}
