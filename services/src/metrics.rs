//! What the server counts, in the OpenMetrics format. Nothing is counted per keystroke or per
//! frame: queues and actors are looked at only when someone asks.

use std::time::Instant;

use domain::{Refusal, Result, access::Caller};
use outbound::model::{self, Reply};
use prometheus_client::{
    encoding::text,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::App;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A metric with one label.
type By<V, M> = Family<[(&'static str, V); 1], M>;

pub struct Metrics {
    sockets: By<&'static str, Gauge>,
    responses: By<u16, Counter>,
    model_calls_going: Gauge,
    model_calls: By<&'static str, Counter>,
    model_seconds: Histogram,
    model_tokens: By<&'static str, Counter>,
    pub(crate) backed_up: Gauge,
}

/// Counts towards a gauge until it is dropped.
pub struct Counted(Gauge);

impl Counted {
    fn new(gauge: Gauge) -> Self {
        gauge.inc();
        Self(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            sockets: By::default(),
            responses: By::default(),
            model_calls_going: Gauge::default(),
            model_calls: By::default(),
            model_seconds: Histogram::new(exponential_buckets(0.25, 2.0, 12)),
            model_tokens: By::default(),
            backed_up: Gauge::default(),
        }
    }

    pub fn socket(&self, endpoint: &'static str) -> Counted {
        Counted::new(self.sockets.get_or_create_owned(&[("endpoint", endpoint)]))
    }

    pub fn response(&self, status: u16) {
        self.responses.get_or_create(&[("status", status)]).inc();
    }

    pub(crate) async fn model_call(
        &self,
        call: impl Future<Output = Result<Reply, model::Error>>,
    ) -> Result<Reply, model::Error> {
        let (start, _going) = (Instant::now(), Counted::new(self.model_calls_going.clone()));
        let reply = call.await;
        self.model_seconds.observe(start.elapsed().as_secs_f64());
        let outcome = if reply.is_ok() { "ok" } else { "failed" };
        self.model_calls.get_or_create(&[("outcome", outcome)]).inc();
        if let Ok(Reply { usage, .. }) = &reply {
            for (kind, tokens) in [("input", usage.input_tokens), ("output", usage.output_tokens)] {
                self.model_tokens.get_or_create(&[("kind", kind)]).inc_by(tokens.into());
            }
        }
        reply
    }
}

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
