//! Shows a run as it goes. The agent's words go to standard output, and all else to standard error.

use std::{
    collections::{HashSet, VecDeque},
    io::{self, IsTerminal},
};

use domain::{
    event::{Event, Snapshot},
    gate::Gate,
    id::{MessageId, ThreadId, TurnId},
    run::{Run, RunState},
    thread::{Message, Speaker, ThreadSnapshot},
    turn::{Failure, TurnState},
};

use super::{
    client::{Client, persist},
    exit::Exit,
    gate,
    input::Input,
    live::Live,
    lookup::run_path,
    output::{self, Output, inert},
};
use crate::console::note;

#[derive(Clone, Copy)]
pub enum Until {
    /// The turn of this message has ended. Only that turn is shown.
    Reply(MessageId),
    /// The run is neither working nor waiting for a person.
    Rest,
}

pub struct Follower<'a> {
    server: &'a Client,
    output: Output,
    run: Run,
    thread_id: ThreadId,
    thread: Option<ThreadSnapshot>,
    /// With [`Until::Reply`], once its message has been seen.
    turn: Option<TurnId>,
    shown: HashSet<MessageId>,
    /// What has been printed of the reply in flight.
    streamed: String,
    /// The first has been announced.
    gates: VecDeque<Gate>,
}

impl<'a> Follower<'a> {
    pub fn new(server: &'a Client, output: Output, run: Run, thread_id: ThreadId) -> Self {
        let (shown, streamed, gates) = Default::default();
        Self { server, output, run, thread_id, thread: None, turn: None, shown, streamed, gates }
    }

    /// Returns the run, or [`Exit::No`] if the work failed or was stopped. A person at a terminal
    /// can answer its gates there. Piped input never does, lest a stray "y" approve something.
    pub async fn follow(mut self, until: Until, input: &mut Input) -> anyhow::Result<Run> {
        let topics =
            [format!("thread:{}", self.thread_id), format!("flow:{}", self.run.project_id)];
        let mut live = Live::open(self.server, &topics).await?;
        let mut can_answer = input.is_person();
        loop {
            let asking = self.gates.front().cloned();
            tokio::select! {
                event = live.next() => self.apply(event?).await?,
                line = input.line(), if can_answer && asking.is_some() => match (line?, &asking) {
                    (Some(line), Some(gate)) => gate::answer_typed(self.server, gate, &line).await,
                    _ => can_answer = false,
                },
            }
            self.show(until)?;
            if let Some(gate) =
                self.gates.front().filter(|it| Some(it.id) != asking.map(|it| it.id))
            {
                gate::announce(self.server, gate, can_answer);
            }
            match (until, self.thread.as_ref().and_then(|it| it.turn.as_ref())) {
                (Until::Rest, _) if self.rests() => return self.rest().await,
                (Until::Reply(_), Some(turn)) if self.turn.is_some_and(|own| own < turn.id) => {
                    return Ok(self.run);
                }
                (Until::Reply(_), Some(turn)) if self.turn == Some(turn.id) => match turn.state {
                    TurnState::Done => return Ok(self.run),
                    TurnState::Failed | TurnState::Stopped => {
                        return Err(unfinished("turn", turn.state, turn.failure.as_ref()));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }

    async fn apply(&mut self, event: Event) -> anyhow::Result<()> {
        match event {
            Event::Snapshot(Snapshot::Thread(thread)) => self.thread = Some(*thread),
            Event::Snapshot(Snapshot::Flow { gates, .. }) => {
                self.gates = gates.into_iter().filter(|it| it.run_id == self.run.id).collect();
                let path = run_path(self.run.project_id, self.run.id);
                self.run = persist(async || self.server.get(&path).await).await?;
            }
            Event::RunChanged(run) if run.id == self.run.id => self.run = run,
            Event::GateOpened(gate) if gate.run_id == self.run.id => self.gates.push_back(gate),
            Event::GateClosed(gate) if gate.run_id == self.run.id => {
                note!("{}", inert(&gate.outcome()));
                self.gates.retain(|it| it.id != gate.id);
            }
            event => self.thread.iter_mut().for_each(|thread| thread.apply(&event)),
        }
        Ok(())
    }

    fn rests(&self) -> bool {
        self.run.started && !matches!(self.run.state, RunState::Active | RunState::Blocked)
    }

    /// The two topics are not ordered against each other, so the last words may not have come.
    async fn rest(mut self) -> anyhow::Result<Run> {
        for message in self.server.list(&format!("/threads/{}/messages", self.thread_id)).await? {
            self.print(&message)?;
        }
        match self.run.state {
            RunState::Idle | RunState::Completed => Ok(self.run),
            state => Err(unfinished("run", state, self.run.failure.as_ref())),
        }
    }

    fn show(&mut self, until: Until) -> anyhow::Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        if let Until::Reply(asked) = until {
            let own = thread.messages.iter().find(|it| it.id == asked);
            self.turn = own.map(|it| it.turn_id).or(self.turn);
        }
        let own = self.turn;
        let wanted = |turn| matches!(until, Until::Rest) || own == Some(turn);
        thread.messages.iter().filter(|it| wanted(it.turn_id)).try_for_each(|it| self.print(it))?;
        // A reply starts again after a restart of the server, so a script gets only whole ones.
        let streams = !self.output.json && io::stdout().is_terminal();
        if streams && thread.turn.as_ref().is_some_and(|turn| wanted(turn.id)) {
            self.stream(thread.reply())?;
        }
        self.thread = Some(thread);
        Ok(())
    }

    fn print(&mut self, message: &Message) -> anyhow::Result<()> {
        if message.role == Speaker::User || !self.shown.insert(message.id) {
            return Ok(());
        }
        if self.output.json {
            return output::line(&serde_json::to_string(message)?);
        }
        self.stream(&message.text)?;
        self.stream("")?;
        message.tools.iter().for_each(|call| note!("[{}]", inert(&call.name)));
        Ok(())
    }

    /// Prints what `reply` adds. One that does not go on from the last starts a new line.
    fn stream(&mut self, reply: &str) -> anyhow::Result<()> {
        match reply.strip_prefix(&self.streamed) {
            Some(more) => output::text(&inert(more))?,
            None => output::text(&format!("\n{}", inert(reply)))?,
        }
        reply.clone_into(&mut self.streamed);
        Ok(())
    }
}

fn unfinished(what: &str, state: impl std::fmt::Display, why: Option<&Failure>) -> anyhow::Error {
    note!("The {what} ended as {state}. {}", inert(why.map_or("", |it| &it.detail)));
    Exit::No.into()
}
