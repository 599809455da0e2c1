//! `crewroom agent chat`.

use domain::{id::ThreadId, thread::Receipt};
use reqwest::Method;
use serde_json::json;

use crate::{
    cli::{
        client::{self, Client},
        exit::{Exit, interruptible, was_interrupted},
        follow::{Follower, Until},
        input::Input,
        lookup::{Agent, run_path},
        output::{Output, inert},
    },
    console::note,
};

/// In a terminal, Ctrl-C stops the reply and a failed turn is only reported. A script ends at either.
pub async fn run(
    server: &Client,
    output: Output,
    agent: Agent,
    thread: Option<ThreadId>,
) -> anyhow::Result<()> {
    let id = thread.unwrap_or_else(ThreadId::generate);
    let path = format!("/threads/{id}");
    if thread.is_some() {
        client::send(server.request(Method::GET, &path)).await?;
    }
    let bind = server.request(Method::PUT, &format!("{path}/agent"));
    client::send(bind.json(&json!({ "agentId": agent.agent_id }))).await?;
    note!("Chatting with {}. To come back, add --thread {id}", inert(&agent.name));

    let mut input = Input::default();
    while let Some(text) = interruptible(input.ask("> ")).await? {
        if text.trim().is_empty() {
            continue;
        }
        let turn = async {
            let said = json!({ "text": text });
            let sent: Receipt = server.post(&format!("{path}/messages"), &said).await?;
            let run = server.get(&run_path(sent.project_id, sent.run_id)).await?;
            Follower::new(server, output, run, id)
                .follow(Until::Reply(sent.message_id), &mut input)
                .await
        };
        let outcome = interruptible(turn).await;
        if was_interrupted(&outcome) {
            server.farewell(&format!("{path}/stop")).await;
            note!("\nStopped.");
        }
        match outcome {
            Err(error) if input.is_person() && error.is::<Exit>() => {}
            outcome => drop(outcome?),
        }
    }
    Ok(())
}
