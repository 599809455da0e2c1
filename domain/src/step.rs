//! What a turn does next. It follows from stored state alone, so resuming after a gate and
//! recovering from a crash are the same thing.

use crate::{
    Refusal, Result,
    id::TurnId,
    thread::{Message, Speaker},
    turn::{CallState, ToolCall},
};

#[derive(Debug)]
pub enum Next {
    CallModel,
    RunTools(Vec<ToolCall>),
    Finish,
}

/// What `turn` does next, given the thread's messages up to and including its own.
pub fn next(turn: TurnId, history: &[Message], most_steps: usize) -> Result<Next> {
    let own = history.iter().rev().take_while(|it| it.turn_id == turn);
    let replies: Vec<_> = own.filter(|it| it.role == Speaker::Assistant).collect();
    let Some(last) = replies.first() else { return Ok(Next::CallModel) };
    let open = last.tools.iter().filter(|call| CallState::OPEN.contains(&call.state));
    match open.cloned().collect::<Vec<_>>() {
        _ if last.tools.is_empty() => Ok(Next::Finish),
        open if !open.is_empty() => Ok(Next::RunTools(open)),
        _ if replies.len() >= most_steps => Err(Refusal::TooManySteps(most_steps)),
        _ => Ok(Next::CallModel),
    }
}
