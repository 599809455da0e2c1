//! What the server counts as it goes. Nothing is counted per keystroke or per frame.

use std::time::Instant;

use domain::Result;
use outbound::model::{self, Reply};
use prometheus_client::metrics::{
    counter::Counter,
    family::Family,
    gauge::Gauge,
    histogram::{Histogram, exponential_buckets},
};

/// A metric with one label.
pub(crate) type By<V, M> = Family<[(&'static str, V); 1], M>;

pub struct Metrics {
    pub(crate) sockets: By<&'static str, Gauge>,
    pub(crate) responses: By<u16, Counter>,
    pub(crate) model_calls_going: Gauge,
    pub(crate) model_calls: By<&'static str, Counter>,
    pub(crate) model_seconds: Histogram,
    pub(crate) model_tokens: By<&'static str, Counter>,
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
