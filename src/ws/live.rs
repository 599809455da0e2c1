//! `/live`: subscriptions to topics, as JSON.

use std::collections::HashMap;

use actix_web::{
    HttpRequest, HttpResponse, get,
    web::{Data, Query},
};
use actors::runtime::{Close, Outbox, Subscription, frame};
use domain::{
    Refusal, Result,
    event::{Event, Topic},
};
use futures_util::StreamExt;
use serde::Deserialize;
use services::{App, accounts::Watch, live};

use super::{
    Params,
    socket::{self, Frames, Settings},
    transport::Framing,
};
use crate::http::{ApiResult, Site};

const LARGEST_MESSAGE: usize = 4096;
const MOST_TOPICS: usize = 1000;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Op {
    Subscribe { topic: String, cursor: Option<String> },
    Unsubscribe { topic: String },
}

#[get("/live")]
pub async fn connect(
    app: Data<App>,
    site: Data<Site>,
    params: Query<Params>,
    request: HttpRequest,
) -> ApiResult<HttpResponse> {
    let watch = params.sign_in(&app, &site, &request).await?;
    let settings = Settings {
        framing: Framing::JsonArray,
        largest_message: LARGEST_MESSAGE,
        outbox: app.limits.outbox,
        thread: None,
    };
    socket::upgrade(&request, settings, move |frames, outbox| {
        Session { app: App::clone(&app), watch, outbox, subscriptions: HashMap::new() }.run(frames)
    })
}

struct Session {
    app: App,
    watch: Watch,
    outbox: Outbox,
    /// By the topic as the client spelt it.
    subscriptions: HashMap<String, (Topic, Subscription)>,
}

impl Session {
    async fn run(mut self, mut frames: Frames) -> Result<(), Close> {
        let _open = self.app.metrics.socket("live");
        loop {
            tokio::select! {
                biased;
                () = self.watch.changed() => self.recheck().await?,
                frame = frames.next() => {
                    let Some(frame) = frame else { return Ok(()) };
                    match serde_json::from_slice(&frame).map_err(Close::malformed)? {
                        Op::Subscribe { topic, cursor } => self.subscribe(topic, cursor).await?,
                        Op::Unsubscribe { topic } => drop(self.subscriptions.remove(&topic)),
                    }
                }
            }
        }
    }

    async fn subscribe(&mut self, name: String, cursor: Option<String>) -> Result<()> {
        self.subscriptions.remove(&name);
        let caller = self.watch.caller_or_run().await?;
        let subscribed = async {
            if self.subscriptions.len() >= MOST_TOPICS {
                return Err(Refusal::invalid(format!(
                    "A socket can follow at most {MOST_TOPICS} topics."
                )));
            }
            let topic = Topic::parse(&name, caller.id())?;
            // A cursor that means nothing to us is as good as none: the answer is a snapshot.
            let cursor = cursor.and_then(|cursor| cursor.parse().ok());
            Ok((
                topic,
                live::subscribe(&self.app, &caller, topic, cursor, self.outbox.clone()).await?,
            ))
        };
        match subscribed.await {
            Ok(subscription) => drop(self.subscriptions.insert(name, subscription)),
            Err(refusal) => self.deny(&name, refusal)?,
        }
        Ok(())
    }

    async fn recheck(&mut self) -> Result<()> {
        let caller = self.watch.caller_or_run().await?;
        for (name, (topic, subscription)) in std::mem::take(&mut self.subscriptions) {
            match live::authorise(&self.app, &caller, topic).await {
                Ok(_) => drop(self.subscriptions.insert(name, (topic, subscription))),
                Err(refusal) => {
                    drop(subscription);
                    self.deny(&name, refusal)?;
                }
            }
        }
        Ok(())
    }

    /// Failing storage is no reason to deny: the socket closes instead, and the client comes back.
    fn deny(&self, topic: &str, refusal: Refusal) -> Result<()> {
        if refusal == Refusal::Unavailable {
            return Err(refusal);
        }
        let denied = Event::Denied { code: refusal.code().into(), detail: refusal.to_string() };
        self.outbox.push(frame(topic, None, &denied));
        Ok(())
    }
}
