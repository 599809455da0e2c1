use jiff::SignedDuration;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    gate::{Answer, Ask, Verdict},
    id::{GateId, TurnId},
};

const START: Timestamp = Timestamp::UNIX_EPOCH;

fn started(external: bool) -> Progress {
    let thread = Thread::new(ThreadId::generate(), UserId::generate());
    let run = Run::new(RunId::generate(), ProjectId::generate(), &thread, "Hi", START);
    let run = if external { run.external(Some(3600)).unwrap() } else { run };
    Progress::new(run).decide(Command::Start, START).unwrap().after
}

fn approve(gate: GateId) -> Command {
    let answer = Answer { expected_state_version: 1, text: None, remember: None };
    Command::Answer { gate, verdict: Verdict::Approve, answer, by: "Ada".into() }
}

fn ask(seconds: Option<u32>) -> Ask {
    Ask::approval("Go?".into(), Vec::new()).expiring(seconds).unwrap()
}

fn command(choice: u8, external: bool, gates: &[GateId]) -> Command {
    let (id, turn) = (GateId::generate(), TurnId::generate());
    let ask = ask(choice.is_multiple_of(3).then_some(600));
    match (choice % 13, external) {
        (0, _) => Command::Start,
        (1, false) => Command::BeginTurn(turn),
        (1 | 2, true) => Command::Renew(SignedDuration::ZERO),
        (2, false) => Command::EndTurn(turn, None),
        (3, false) => Command::EndTurn(turn, Some(Refusal::NoModel.into())),
        (3, true) => Command::Fail(Refusal::NoModel.into()),
        (4, _) => Command::Stop,
        (5, _) => Command::Cancel,
        (6, _) => Command::Complete,
        (7 | 8, _) if !gates.is_empty() => approve(gates[usize::from(choice) % gates.len()]),
        (9, _) => Command::Lapse,
        (_, true) => Command::Ask(id, ask),
        (_, false) => {
            Command::OpenGate { id, thread: ThreadId::generate(), turn, calls: Vec::new(), ask }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn each_gate_closes_once_and_only_gates_block(external: bool, moves: Vec<(u8, u8)>) {
        let (mut progress, mut now) = (started(external), START);
        let (mut opened, mut closed) = (Vec::new(), Vec::new());
        for (choice, wait) in moves {
            now += SignedDuration::from_millis(i64::from(wait).pow(4) / 10);
            let command = command(choice, external, &opened);
            let Ok(step) = progress.decide(command, now) else { continue };
            opened.extend(step.opened.map(|(gate, _)| gate.id));
            for gate in step.closed {
                prop_assert!(!closed.contains(&gate.id));
                closed.push(gate.id);
            }
            progress = step.after;
            let (run, waiting) = (&progress.run, opened.len() - closed.len());
            prop_assert_eq!(run.needs_input_count as usize, waiting);
            prop_assert_eq!(run.state == RunState::Blocked, waiting > 0);
            let troubled = matches!(run.state, RunState::Failed | RunState::Indeterminate);
            prop_assert_eq!(run.failure.is_some(), troubled);
            // Otherwise the timer would spin on this run.
            let lapsed = progress.decide(Command::Lapse, now).unwrap().after;
            prop_assert!(lapsed.due_at().is_none_or(|due| due > now));
        }
    }
}

#[test]
fn an_answer_loses_to_the_expiry_even_before_the_timer_has_run() {
    let id = GateId::generate();
    let waiting = started(true).decide(Command::Ask(id, ask(Some(60))), START).unwrap().after;
    let expiry = waiting.due_at().unwrap();
    assert!(waiting.decide(approve(id), expiry - SignedDuration::from_millis(1)).is_ok());
    assert_eq!(waiting.decide(approve(id), expiry).unwrap_err(), Refusal::GateStale);
}
