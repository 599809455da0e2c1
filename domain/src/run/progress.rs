//! The rules by which a run moves on. Its state, its gates, its turns' states and its next
//! deadline change together, one command at a time.

use jiff::SignedDuration;

use super::{Executor, Run, RunState};
use crate::{
    Refusal, Result, Timestamp,
    gate::{Answer, Ask, Gate, GateState, Verdict},
    id::{CallId, GateId, ThreadId, TurnId},
    repository::Record,
    turn::{Failure, Turn, TurnState},
};

const LONGEST_IDLE: SignedDuration = SignedDuration::from_hours(3 * 24);
const MOST_PENDING: usize = 100;

#[derive(Clone, Debug)]
pub enum Command {
    Start,
    /// A turn is about to call the model. This reopens a run that has ended.
    BeginTurn(TurnId),
    EndTurn(TurnId, Option<Failure>),
    /// The turn of a child thread ends, and its parent's goes on.
    EndChildTurn(TurnId, Option<Failure>),
    OpenGate {
        id: GateId,
        thread: ThreadId,
        turn: TurnId,
        calls: Vec<CallId>,
        ask: Ask,
    },
    Answer {
        gate: GateId,
        verdict: Verdict,
        answer: Answer,
        by: String,
    },
    /// Stops the turns, and leaves the run open.
    Stop,
    Cancel,
    Complete,
    /// An external run's program opens a gate.
    Ask(GateId, Ask),
    /// An external run's program gives up.
    Fail(Failure),
    /// How the work went on can no longer be known, so none of it is carried on.
    Abandon(Failure),
    /// An external run's program is alive, and will be for this much longer.
    Renew(SignedDuration),
    Rename(String),
    /// Its chat is being deleted, and its title goes with it.
    ForgetChat,
    RecordPullRequest(Box<Record>),
    /// Does whatever has fallen due.
    Lapse,
}

/// A run with the gates that it waits on.
#[derive(Clone, Debug)]
pub struct Progress {
    pub run: Run,
    pub pending: Vec<Gate>,
    /// When an external run's program must next have been heard from.
    pub lease_ends_at: Option<Timestamp>,
}

/// All that one command changes. It is committed in one transaction.
#[derive(Clone, Debug)]
pub struct Step {
    pub after: Progress,
    pub opened: Option<(Gate, Vec<CallId>)>,
    pub closed: Vec<Gate>,
    pub turns: TurnChange,
}

#[derive(Clone, Debug)]
pub enum TurnChange {
    None,
    One(Turn),
    StopAll,
}

impl Progress {
    pub fn new(run: Run) -> Self {
        Self { run, pending: Vec::new(), lease_ends_at: None }
    }

    /// When [`Command::Lapse`] next has something to do.
    pub fn due_at(&self) -> Option<Timestamp> {
        let expiries = self.pending.iter().filter_map(|gate| gate.expires_at);
        expiries.chain(self.lease_ends_at).chain(self.idles_until()).min()
    }

    fn idles_until(&self) -> Option<Timestamp> {
        let Run { started, state, updated_at, .. } = self.run;
        (started && state == RunState::Idle).then(|| updated_at + LONGEST_IDLE)
    }

    pub fn decide(&self, command: Command, now: Timestamp) -> Result<Step> {
        let mut step =
            Step { after: self.clone(), opened: None, closed: Vec::new(), turns: TurnChange::None };
        if let Some(state) = self.apply(command, &mut step, now)? {
            step.after.enter(state, now);
        }
        Ok(step)
    }

    /// Fills in `step`, and returns the run's next state, or `None` if the run shows no change.
    fn apply(&self, command: Command, step: &mut Step, now: Timestamp) -> Result<Option<RunState>> {
        use {Command::*, RunState::*};
        let run = &self.run;
        Ok(Some(match command {
            Start if run.started => return Ok(None),
            Stop if run.has_ended() => return Ok(None),
            Cancel if run.state == Cancelled => return Ok(None),
            Complete if run.state == Completed => return Ok(None),
            Fail(_) if run.state == Failed => return Ok(None),
            // An outcome that was unknown may still be reported.
            Complete if !run.has_ended() || run.state == Indeterminate => step.halt(Completed),
            Fail(why) if !run.has_ended() || run.state == Indeterminate => step.fail(Failed, why),
            Complete | Fail(_) => return Err(Refusal::RunEnded),
            Cancel | Ask(..) | Renew(_) if run.has_ended() => return Err(Refusal::RunEnded),
            Stop if run.executor == Executor::External => {
                return Err(Refusal::invalid("This run's agent is elsewhere. Cancel the run."));
            }
            Abandon(why) => {
                step.turns = TurnChange::StopAll;
                step.fail(Indeterminate, why)
            }
            Stop => step.halt(Idle),
            Cancel => step.halt(Cancelled),
            Start => {
                step.after.renew(now);
                Active
            }
            BeginTurn(turn) => {
                step.turns = TurnChange::One(Turn::new(turn, TurnState::Running));
                Active
            }
            EndTurn(turn, None) => {
                step.turns = TurnChange::One(Turn::new(turn, TurnState::Done));
                if run.unattended { Completed } else { Idle }
            }
            EndTurn(turn, Some(why)) => {
                let failure = Some(why.clone());
                step.turns =
                    TurnChange::One(Turn { failure, ..Turn::new(turn, TurnState::Failed) });
                step.fail(if why.hides_outcome() { Indeterminate } else { Failed }, why)
            }
            EndChildTurn(turn, failure) => {
                let state = if failure.is_some() { TurnState::Failed } else { TurnState::Done };
                step.turns = TurnChange::One(Turn { failure, ..Turn::new(turn, state) });
                return Ok(None);
            }
            OpenGate { id, thread, turn, calls, ask } => {
                step.turns = TurnChange::One(Turn::new(turn, TurnState::Waiting));
                step.open(Gate::open(id, (run.project_id, run.id), thread, ask, now), calls)?
            }
            Ask(id, ask) => {
                step.after.renew(now);
                step.open(
                    Gate::open(id, (run.project_id, run.id), run.root_thread, ask, now),
                    Vec::new(),
                )?
            }
            Answer { gate, verdict, answer, by } => {
                let open = |it: &Gate| it.id == gate && !it.has_expired(now);
                let at = self.pending.iter().position(open).ok_or(Refusal::GateStale)?;
                step.closed.push(step.after.pending.remove(at).decide(verdict, answer, by)?);
                Active
            }
            Renew(longer) => {
                step.after.renew(now + longer);
                return Ok(None);
            }
            Rename(title) => {
                step.after.run.title = title;
                return Ok(None);
            }
            ForgetChat => {
                step.after.run.title = "Deleted chat".into();
                step.after.run.chat_deleted = true;
                return Ok(None);
            }
            RecordPullRequest(record) => {
                step.after.run.pull_request = Some(record);
                return Ok(None);
            }
            Lapse => return Ok(step.lapse(now)),
        }))
    }

    fn renew(&mut self, from: Timestamp) {
        let lease = self.run.lease_seconds.map(|it| SignedDuration::from_secs(it.into()));
        self.lease_ends_at = self.lease_ends_at.max(lease.map(|lease| from + lease));
    }

    fn enter(&mut self, state: RunState, now: Timestamp) {
        let run = &mut self.run;
        run.state = if self.pending.is_empty() { state } else { RunState::Blocked };
        run.needs_input_count = self.pending.len() as i32;
        (run.started, run.updated_at) = (true, now);
        if !matches!(run.state, RunState::Failed | RunState::Indeterminate) {
            run.failure = None;
        }
        if run.has_ended() {
            self.lease_ends_at = None;
        }
    }
}

impl Step {
    fn open(&mut self, gate: Gate, calls: Vec<CallId>) -> Result<RunState> {
        if self.after.pending.len() >= MOST_PENDING {
            return Err(Refusal::LimitReached { what: "A run's open gates", limit: MOST_PENDING });
        }
        self.after.pending.push(gate.clone());
        self.opened = Some((gate, calls));
        Ok(RunState::Blocked)
    }

    fn halt(&mut self, state: RunState) -> RunState {
        self.close(GateState::Cancelled, |_| true);
        self.turns = TurnChange::StopAll;
        state
    }

    fn fail(&mut self, state: RunState, why: Failure) -> RunState {
        self.close(GateState::Cancelled, |_| true);
        self.after.run.failure = Some(why);
        state
    }

    fn lapse(&mut self, now: Timestamp) -> Option<RunState> {
        let passed = |deadline: Option<Timestamp>| deadline.is_some_and(|it| it <= now);
        self.close(GateState::Expired, |gate| gate.has_expired(now));
        if passed(self.after.lease_ends_at) {
            let detail = "The agent stopped reporting, so how its work ended is not known.".into();
            Some(self.fail(RunState::Indeterminate, Failure { code: "lease_ended".into(), detail }))
        } else if passed(self.after.idles_until()) {
            // No turn is stopped: a message that has only just been queued reopens the run.
            Some(RunState::Completed)
        } else {
            (!self.closed.is_empty()).then_some(RunState::Active)
        }
    }

    fn close(&mut self, state: GateState, which: impl Fn(&Gate) -> bool) {
        let gates = self.after.pending.extract_if(.., |gate| which(gate));
        self.closed.extend(gates.map(|gate| gate.closed(state)));
    }
}
