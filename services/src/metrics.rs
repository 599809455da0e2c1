//! What the server counts, in the OpenMetrics format. Queues and actors are looked at only when
//! someone asks.

use domain::{Refusal, Result, access::Caller};
use prometheus_client::{
    encoding::text,
    metrics::{counter::Counter, gauge::Gauge},
    registry::Registry,
};

use crate::{App, counters::By};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn report(app: &App, caller: &Caller) -> Result<String> {
    caller.admin()?;
    let (own, writer) = (&app.metrics, &app.store.meter);
    let (queues, actors) = (By::<_, Gauge>::default(), By::<_, Gauge>::default());
    let loads = By::<_, Counter>::default();
    let stored = app.store.read(schema::queues::lengths).await?;
    for (queue, length) in stored.into_iter().chain([("writer", writer.queued.get())]) {
        queues.get_or_create(&[("queue", queue)]).set(length);
    }
    for (kind, census) in app.actors.census() {
        actors.get_or_create(&[("kind", kind)]).set(census.live as i64);
        loads.get_or_create(&[("kind", kind)]).inc_by(census.loads);
    }

    let mut all = Registry::with_prefix("crewroom");
    all.register("sockets", "Open WebSockets", own.sockets.clone());
    all.register("responses", "HTTP responses", own.responses.clone());
    all.register("actors", "Live actors", actors);
    all.register("actor_loads", "Actors loaded from storage", loads);
    all.register("commit_seconds", "Time per group commit", writer.commit_seconds.clone());
    all.register("commit_failures", "Group commits that failed", writer.failures.clone());
    all.register("queue_length", "Work that is waiting", queues);
    all.register("model_calls_going", "Model calls in flight", own.model_calls_going.clone());
    all.register("model_calls", "Model calls that ended", own.model_calls.clone());
    all.register("model_call_seconds", "Time per model call", own.model_seconds.clone());
    all.register("model_tokens", "Tokens that models reported", own.model_tokens.clone());
    let backed_up = own.backed_up.clone();
    all.register("backup_timestamp_seconds", "When the latest nightly backup was due", backed_up);
    let mut report = String::new();
    text::encode(&mut report, &all).map_err(Refusal::invalid)?;
    Ok(report)
}
