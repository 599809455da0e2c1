//! What people do to a thread: post a message, and choose its agent. Each is decided against the
//! thread as stored, inside its own transaction, so a binding cannot race a first message.

use actix::{Context, Handler, Message as Command, ResponseFuture};
use domain::{
    Refusal, Result,
    account::Me,
    id::{AgentId, MessageId, RunId, ThreadId, TurnId, UserId},
    once::Once,
    run::Run,
    thread::{Message, Receipt, Speaker, Thread},
};
use schema::{Tx, children, messages, receipts, runs, threads, turns};

use super::ThreadActor;
use crate::runtime::Handle;

#[derive(Command)]
#[rtype("Result<Receipt>")]
pub struct Post {
    pub by: Me,
    /// It came with the run's token, and not from the member in person.
    pub by_token: bool,
    pub text: String,
    pub once: Once,
}

#[derive(Command)]
#[rtype("Result<Thread>")]
struct Bind {
    agent: AgentId,
    agent_name: String,
    title: Option<String>,
}

impl Handle<ThreadActor> {
    pub async fn post(&self, post: Post) -> Result<Receipt> {
        self.ask(post).await
    }

    /// `title` is for a thread that has none.
    pub async fn bind(
        &self,
        agent: AgentId,
        agent_name: String,
        title: Option<String>,
    ) -> Result<Thread> {
        self.ask(Bind { agent, agent_name, title }).await
    }
}

/// Stores a message and queues its turn. With a first message, `run` becomes the thread's.
pub fn post(
    tx: &mut Tx,
    thread: Thread,
    run: &Run,
    by: Me,
    text: String,
) -> schema::Result<Receipt> {
    run.takes_messages()?;
    let id = thread.id;
    children::ensure_root(tx, id)?;
    if thread.run_id.is_none() {
        runs::save(tx, run)?;
        threads::update(tx, &run.adopt(thread))?;
    }
    let (message_id, turn_id) = ask(tx, id, (by.id, by.name), text)?;
    threads::mark_used(tx, id)?;
    turns::leave_to_executor(tx, run, turn_id)?;
    Ok(Receipt { message_id, project_id: run.project_id, run_id: run.id })
}

/// Stores a message under `name`, and queues a turn that has `member`'s access.
pub fn ask(
    tx: &mut Tx,
    thread: ThreadId,
    (member, name): (UserId, String),
    text: String,
) -> schema::Result<(MessageId, TurnId)> {
    let (message_id, turn_id) = (MessageId::generate(), TurnId::generate());
    turns::queue(tx, thread, turn_id, member)?;
    let message = Message {
        id: message_id,
        role: Speaker::User,
        text,
        author_name: Some(name),
        turn_id,
        created_at: tx.now,
        tools: Vec::new(),
        usage: None,
    };
    messages::add(tx, thread, message)?;
    Ok((message_id, turn_id))
}

impl Handler<Post> for ThreadActor {
    type Result = ResponseFuture<Result<Receipt>>;

    fn handle(
        &mut self,
        Post { by, by_token, text, once }: Post,
        _: &mut Context<Self>,
    ) -> Self::Result {
        let id = self.view.thread.id;
        Box::pin(self.store.write(move |tx| {
            receipts::once(tx, &once, |tx| {
                let thread = threads::get(tx, id)?;
                let run = match thread.run_id {
                    Some(run) => runs::get(tx, run)?,
                    None => Run {
                        started: true,
                        ..Run::new(
                            RunId::generate(),
                            by.personal_project_id,
                            &thread,
                            &text,
                            tx.now,
                        )
                    },
                };
                if by_token && run.has_ended() {
                    return Err(Refusal::RunEnded.into());
                }
                let receipt = post(tx, thread, &run, by, text)?;
                if by_token {
                    turns::confine(tx, receipt.message_id)?;
                }
                Ok(receipt)
            })
        }))
    }
}

impl Handler<Bind> for ThreadActor {
    type Result = ResponseFuture<Result<Thread>>;

    fn handle(
        &mut self,
        Bind { agent, agent_name, title }: Bind,
        _: &mut Context<Self>,
    ) -> Self::Result {
        let id = self.view.thread.id;
        Box::pin(self.store.write(move |tx| {
            threads::amend(tx, id, |thread| {
                Ok(Thread {
                    title: thread.title.clone().or(title),
                    ..thread.bind(agent, agent_name)?
                })
            })
        }))
    }
}
