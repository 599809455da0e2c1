//! Turns queued firings into runs.
//!
//! Each queue has one fired run at work at a time, in the order they fell due, and a run that
//! waits for a person does not count. The queues are rows, and one transaction takes a firing off
//! and creates its run, so a crash loses none and repeats none, and the caps hold across agents.

use domain::{
    Refusal, Result, Timestamp,
    access::{Caller, Permission},
    id::{AgentId, DealId, RunId, ThreadId, TriggerId},
    limits::Limits,
    notification::Subject,
    once::Once,
    page::{Page, Paging},
    playbook::{Brief, Firing},
    run::{Run, Visibility},
    thread::Thread,
};
use schema::{
    Error, Tx, deals, documents,
    firings::{self, Fired},
    notices, playbooks, receipts, runs, threads, users,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{App, agents, caps, playbooks::editable, runs::assign};

/// Few enough that other writes do not wait long behind one transaction.
const BATCH: usize = 50;
/// What the notice about the cap on concurrent runs is about.
const CROWDED: &str = "concurrent runs";

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunNow {
    /// The block whose text, member and project it runs with.
    pub trigger_id: Option<TriggerId>,
    pub deal_id: Option<DealId>,
}

pub async fn run_now(
    app: &App,
    caller: &Caller,
    id: AgentId,
    how: RunNow,
    key: &str,
) -> Result<Firing> {
    let once = Once::new(caller.id(), key, &("run now", id, &how))?;
    let agent = agents::current(app, caller, id).await?;
    agent.header_to_run()?;
    let data = format!("{} pressed Run now.", caller.me.name);
    how.deal_id.map(|deal| caller.project(deal.project(), Permission::Write)).transpose()?;
    let deal =
        app.store.read(move |db| how.deal_id.map(|it| deals::get(db, it)).transpose()).await?;
    let brief = match how.trigger_id {
        None => deal.iter().fold(Brief::by_hand(&caller.me, data), Brief::about),
        Some(trigger) => {
            let (armed, _) = editable(app, caller, trigger).await?;
            if !armed.block.agents.contains(&agent.document.id) {
                return Err(Refusal::invalid("That trigger does not run this agent."));
            }
            let homeless = || Refusal::invalid("Give this playbook a `project:` first.");
            let brief = armed.brief(data, deal.as_ref()).ok_or_else(homeless)?;
            Brief { reason: format!("Run now ({})", brief.reason), agents: Vec::new(), ..brief }
        }
    };
    caller.project(brief.project, Permission::Write)?;
    let queue = move |tx: &mut Tx| firings::queue(tx, id, brief, tx.now, None);
    let queued: Firing = app.store.write(move |tx| receipts::once(tx, &once, queue)).await?;
    dispatch(app).await?;
    app.store.read(move |db| firings::refresh(db, queued)).await
}

/// Those whose runs the caller may see, newest first.
pub async fn list(app: &App, caller: &Caller, id: AgentId, paging: Paging) -> Result<Page<Firing>> {
    agents::current(app, caller, id).await?;
    let (reader, window) = (caller.clone(), paging.window()?);
    app.store.read(move |db| firings::list(db, id, &reader, &window)).await
}

/// Starts the runs that can start, and says when to look again if nothing else happens.
pub(crate) async fn dispatch(app: &App) -> Result<Option<Timestamp>> {
    let limits = app.limits;
    let (started, next) = app.store.write(move |tx| start_due(tx, &limits)).await?;
    for thread in started {
        app.wake(thread).await;
    }
    Ok(next)
}

fn start_due(tx: &mut Tx, limits: &Limits) -> schema::Result<(Vec<ThreadId>, Option<Timestamp>)> {
    let (mut busy, mut started) = (firings::busy_queues(tx)?, Vec::new());
    for _ in 0..BATCH {
        let Some(fired) = firings::first_due(tx, &busy)? else {
            notices::withdraw(tx, CROWDED)?;
            return Ok((started, firings::next_due(tx)?));
        };
        let agent_id = fired.firing.agent_id;
        match plan(tx, limits, &fired) {
            Ok(_) if busy.len() >= limits.concurrent_runs => {
                let most = limits.concurrent_runs;
                let prompt = format!("Fired runs are waiting: {most} at once is the limit.");
                notices::raise(
                    tx,
                    fired.brief.member,
                    CROWDED,
                    &prompt,
                    Subject::Limit { agent_id },
                )?;
                return Ok((started, None));
            }
            Ok((thread, run)) => {
                busy.push(fired.queue());
                started.push(thread.id);
                start(tx, &fired, thread, run)?;
            }
            Err(Error::Refused(reason)) => firings::skip(tx, fired, reason.to_string())?,
            Err(failure) => return Err(failure),
        }
    }
    Ok((started, Some(tx.now)))
}

/// The firing's run, or why it is skipped. If someone can put that right, they are told.
fn plan(tx: &mut Tx, limits: &Limits, fired: &Fired) -> schema::Result<(Thread, Run)> {
    let Fired { firing, brief, .. } = fired;
    brief.looping().map_or(Ok(()), |reason| Err(Refusal::invalid(reason)))?;
    let agent =
        documents::of_agent(tx, firing.agent_id).and_then(|it| actors::agent::read(tx, it))?;
    agent.header_to_run()?;
    let deal = brief.deal.map(|deal| deals::get(tx, deal)).transpose()?;
    if brief.until.is_some_and(|end| end <= tx.now) {
        return Err(Refusal::invalid("The meeting had ended.").into());
    }
    if let Some(playbook) = brief.playbook {
        documents::get(tx, playbook)?;
        if let Some(deal) = &deal {
            playbooks::check_deal(tx, playbook, brief.member, deal)?;
        } else if let Some(reason) = playbooks::pause(tx, brief.member, brief.project)? {
            playbooks::tell_of_pause(tx, playbook, brief.member, &reason)?;
            return Err(Refusal::invalid(format!("The playbook is paused: {reason}.")).into());
        }
    }
    caps::admit(tx, limits, fired, &agent)?;

    let thread = Thread { deal_id: brief.deal, ..Thread::new(ThreadId::generate(), brief.member) };
    let run = Run::new(RunId::generate(), brief.project, &thread, &brief.reason, tx.now);
    let run = Run { visibility: brief.visibility, unattended: true, ..run };
    let member = users::caller(tx, brief.member)?;
    let (thread, run) = assign(&member, &agent, thread, run)?;
    if let Some(document) = brief.document {
        member.acting_in(&run)?.document(&documents::get(tx, document)?, Permission::Read)?;
    }
    Ok((thread, run))
}

fn start(tx: &mut Tx, fired: &Fired, thread: Thread, run: Run) -> schema::Result<()> {
    caps::withdraw_notice(tx, fired.queue())?;
    firings::begin(tx, fired, run.id)?;
    runs::save(tx, &run)?;
    let thread = run.adopt(thread);
    threads::add(tx, &thread)?;
    let by = match (fired.brief.playbook, run.visibility) {
        (None, Visibility::Private) => users::get(tx, run.created_by)?.name,
        _ => "Playbook".into(),
    };
    let text = format!("{}. Do your job now.", domain::prompt::inert(&fired.brief.reason));
    actors::thread::ask(tx, thread.id, (run.created_by, by), text)?;
    actors::run::start_new(tx, run).map(drop)
}
