//! What a turn does next. It follows from stored state alone, so resuming after a gate and
//! recovering from a crash are the same thing.

use crate::{
    Refusal, Result,
    thread::{Message, Speaker},
    turn::{CallState, ToolCall},
};

#[derive(Debug)]
pub enum Next {
    CallModel,
    RunTools(Vec<ToolCall>),
    Finish,
}

/// What a turn does next, given its own messages.
pub fn next(own: &[Message], most_steps: usize) -> Result<Next> {
    let replies: Vec<_> = own.iter().filter(|it| it.role == Speaker::Assistant).collect();
    let Some(last) = replies.last() else { return Ok(Next::CallModel) };
    let open = last.tools.iter().filter(|call| CallState::OPEN.contains(&call.state));
    match open.cloned().collect::<Vec<_>>() {
        _ if last.tools.is_empty() => Ok(Next::Finish),
        open if !open.is_empty() => Ok(Next::RunTools(open)),
        _ if replies.len() >= most_steps => Err(Refusal::TooManySteps(most_steps)),
        _ => Ok(Next::CallModel),
    }
}
