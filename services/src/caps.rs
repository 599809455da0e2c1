//! How many runs and tokens a queue of fired runs may use in a day.

use domain::{
    Refusal, Result, Timestamp,
    agent::Agent,
    id::RunId,
    limits::Limits,
    notification::Subject,
    playbook::{FiringState, Queue},
};
use jiff::SignedDuration;
use schema::{
    Db, Tx,
    firings::{self, Fired},
    notices,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Refuses a firing whose queue is at a cap, and tells its member.
pub fn admit(tx: &mut Tx, limits: &Limits, fired: &Fired, agent: &Agent) -> schema::Result<()> {
    let yesterday = tx.now - DAY;
    let (runs, tokens) = firings::spent(tx, fired.queue(), yesterday)?;
    let within_runs = below("The agent's fired runs in 24 hours", runs, limits.daily_runs);
    let Err(cap) = within_runs.and(within_tokens(tokens, limits)) else { return Ok(()) };
    let prompt = format!("{} did not run. {cap}", agent.name());
    let subject = Subject::Limit { agent_id: agent.id };
    notices::raise(tx, fired.brief.member, capped(fired.queue()), &prompt, subject)?;
    Err(cap.into())
}

pub fn withdraw_notice(tx: &mut Tx, queue: Queue) -> schema::Result<()> {
    notices::withdraw(tx, capped(queue))
}

/// Refuses the next model call of a fired run whose agent has used up its day's tokens.
pub fn check_tokens(
    db: &mut Db,
    limits: &Limits,
    run: RunId,
    now: Timestamp,
) -> schema::Result<()> {
    let fired = firings::of_run(db, run)?.filter(|it| it.firing.state != FiringState::Ended);
    let Some(fired) = fired else { return Ok(()) };
    Ok(within_tokens(firings::spent(db, fired.queue(), now - DAY)?.1, limits)?)
}

fn within_tokens(spent: usize, limits: &Limits) -> Result<()> {
    below("The agent's tokens in 24 hours", spent, limits.daily_tokens)
}

fn below(what: &'static str, spent: usize, limit: usize) -> Result<()> {
    (spent < limit).then_some(()).ok_or(Refusal::LimitReached { what, limit })
}

fn capped(queue: Queue) -> String {
    format!("caps of {queue}")
}
