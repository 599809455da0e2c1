//! A run is one piece of agent work. Its state, its gates and its turns' states change together.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    gate::{Answer, Ask, Gate, GateState, Remember, Verdict},
    id::{AgentId, CallId, GateId, ProjectId, RunId, ThreadId, TurnId, UserId},
    named_enum,
    thread::Thread,
    turn::{Failure, Turn, TurnState},
};

named_enum! {
    pub enum RunState { Idle, Active, Blocked, Completed, Failed, Cancelled, Indeterminate }
}

named_enum! {
    #[derive(Default)]
    pub enum Visibility { #[default] Private, Project }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(rename = "runId")]
    pub id: RunId,
    pub project_id: ProjectId,
    #[serde(rename = "rootSessionId")]
    pub root_thread: ThreadId,
    pub title: String,
    pub state: RunState,
    /// A run that was created but not started holds its first message back.
    pub started: bool,
    pub needs_input_count: i32,
    pub visibility: Visibility,
    pub agent_id: Option<AgentId>,
    pub agent_name: Option<String>,
    pub created_by: UserId,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

impl Run {
    /// A private run of `thread`, not yet started, and titled by the start of `about`.
    pub fn new(
        id: RunId,
        project: ProjectId,
        thread: &Thread,
        about: &str,
        now: Timestamp,
    ) -> Self {
        let line = about.trim().lines().next().unwrap_or_default().trim_end();
        let title = match line.char_indices().nth(80) {
            Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
            None => line.to_owned(),
        };
        Self {
            id,
            project_id: project,
            root_thread: thread.id,
            title,
            state: RunState::Idle,
            started: false,
            needs_input_count: 0,
            visibility: Visibility::Private,
            agent_id: thread.agent_id,
            agent_name: thread.agent_name.clone(),
            created_by: thread.owner_id,
            created_at: now,
            updated_at: now,
        }
    }

    /// The one member who may see the run, or `None` if its whole project may.
    pub fn audience(&self) -> Option<UserId> {
        (self.visibility == Visibility::Private).then_some(self.created_by)
    }

    fn has_ended(&self) -> bool {
        !matches!(self.state, RunState::Idle | RunState::Active | RunState::Blocked)
    }
}

#[derive(Clone, Debug)]
pub enum Command {
    Start,
    /// A turn is about to call the model. This reopens a run that has ended.
    BeginTurn(TurnId),
    EndTurn(TurnId, Option<Failure>),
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
}

/// A run with the gates that it waits on.
#[derive(Clone, Debug)]
pub struct Progress {
    pub run: Run,
    pub pending: Vec<Gate>,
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
    pub fn decide(&self, command: Command, now: Timestamp) -> Result<Step> {
        let Self { run, pending } = self;
        let mut step =
            Step { after: self.clone(), opened: None, closed: Vec::new(), turns: TurnChange::None };
        let state = match command {
            Command::Start if run.started => return Ok(step),
            Command::Stop if run.has_ended() => return Ok(step),
            Command::Cancel if run.state == RunState::Cancelled => return Ok(step),
            Command::Complete if run.state == RunState::Completed => return Ok(step),
            Command::Cancel | Command::Complete if run.has_ended() => {
                return Err(Refusal::RunEnded);
            }
            Command::Start => RunState::Active,
            Command::Stop => step.halt(RunState::Idle),
            Command::Cancel => step.halt(RunState::Cancelled),
            Command::Complete => step.halt(RunState::Completed),
            Command::BeginTurn(turn) => {
                step.turns = TurnChange::One(Turn::new(turn, TurnState::Running));
                RunState::Active
            }
            Command::EndTurn(turn, None) => {
                step.turns = TurnChange::One(Turn::new(turn, TurnState::Done));
                RunState::Idle
            }
            Command::EndTurn(turn, failure) => {
                step.turns =
                    TurnChange::One(Turn { failure, ..Turn::new(turn, TurnState::Failed) });
                step.cancel_gates();
                RunState::Failed
            }
            Command::OpenGate { id, thread, turn, calls, ask } => {
                let gate = self.gate(id, thread, ask, now);
                step.after.pending.push(gate.clone());
                step.opened = Some((gate, calls));
                step.turns = TurnChange::One(Turn::new(turn, TurnState::Waiting));
                RunState::Blocked
            }
            Command::Answer { gate, verdict, answer, by } => {
                let at = pending.iter().position(|it| it.id == gate).ok_or(Refusal::GateStale)?;
                step.closed.push(step.after.pending.remove(at).decide(verdict, answer, by)?);
                RunState::Active
            }
        };
        let waiting = step.after.pending.len() as i32;
        let state = if waiting > 0 { RunState::Blocked } else { state };
        step.after.run = Run {
            state,
            started: true,
            needs_input_count: waiting,
            updated_at: now,
            ..run.clone()
        };
        Ok(step)
    }

    fn gate(&self, id: GateId, thread_id: ThreadId, ask: Ask, now: Timestamp) -> Gate {
        Gate {
            id,
            project_id: self.run.project_id,
            run_id: self.run.id,
            thread_id,
            ask,
            state: GateState::Pending,
            state_version: 1,
            answer: None,
            answered_by: None,
            remember: Remember::Once,
            created_at: now,
        }
    }
}

impl Step {
    fn halt(&mut self, state: RunState) -> RunState {
        self.cancel_gates();
        self.turns = TurnChange::StopAll;
        state
    }

    fn cancel_gates(&mut self) {
        self.closed.extend(self.after.pending.drain(..).map(|it| it.closed(GateState::Cancelled)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn command(choice: u8, gates: &[GateId]) -> Command {
        let turn = TurnId::generate();
        match choice % 10 {
            0 => Command::Start,
            1 => Command::BeginTurn(turn),
            2 => Command::EndTurn(turn, Some(Refusal::NoModel.into())),
            3 => Command::Stop,
            4 => Command::Cancel,
            5 => Command::Complete,
            6 | 7 if !gates.is_empty() => Command::Answer {
                gate: gates[usize::from(choice) % gates.len()],
                verdict: Verdict::Approve,
                answer: Answer { expected_state_version: 1, text: None, remember: None },
                by: "Ada".into(),
            },
            _ => Command::OpenGate {
                id: GateId::generate(),
                thread: ThreadId::generate(),
                turn,
                calls: Vec::new(),
                ask: Ask::approval("Go?".into(), Vec::new()),
            },
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_gate_closes_once_and_only_gates_block(choices: Vec<u8>) {
            let now = Timestamp::UNIX_EPOCH;
            let thread = Thread::new(ThreadId::generate(), UserId::generate());
            let run = Run::new(RunId::generate(), ProjectId::generate(), &thread, "Hi", now);
            let mut progress = Progress { run, pending: Vec::new() };
            let (mut opened, mut closed) = (Vec::new(), Vec::new());
            for choice in choices {
                let Ok(step) = progress.decide(command(choice, &opened), now) else { continue };
                opened.extend(step.opened.map(|(gate, _)| gate.id));
                for gate in step.closed {
                    prop_assert!(!closed.contains(&gate.id));
                    closed.push(gate.id);
                }
                progress = step.after;
                let waiting = opened.len() - closed.len();
                prop_assert_eq!(progress.run.needs_input_count as usize, waiting);
                prop_assert_eq!(progress.run.state == RunState::Blocked, waiting > 0);
            }
        }
    }
}
