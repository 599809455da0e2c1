//! One client sends keystrokes as fast as the server takes them, each at a random place, which is
//! the dearest kind. When its script ends, it starts again in a new document.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::FutureExt;
use markdoc::wire::Outbound;

use super::{Bystanders, endure};
use crate::Settings;
use crate::client::in_time;
use crate::report::Table;
use crate::server::Server;
use crate::yjs::script::{Script, check};

const AT_LEAST: Duration = Duration::from_secs(4);
/// Keystrokes between reads. A client that never read its acknowledgements would be cut off.
const BURST: usize = 256;

pub async fn run(settings: &Settings) -> Result<Table> {
    let script = Script::scattered();
    let trouble = async |server: &Server| {
        let bystanders = Bystanders::start(server).await?;
        let (start, mut results) = (Instant::now(), Vec::new());
        while start.elapsed() < AT_LEAST {
            let room = server.new_room(&format!("flooded-{}", results.len()))?;
            let mut client = room.enter().await?.0;
            for burst in script.updates.chunks(BURST) {
                for update in burst {
                    in_time(client.send(Outbound::Update(update))).await?;
                }
                tokio::task::yield_now().await;
                let mut waiting =
                    || tokio::task::unconstrained(client.next()).now_or_never().transpose();
                while waiting()?.is_some() {}
            }
            results.push(client.sync_again().await?);
        }
        let rate = (results.len() * script.updates.len()) as f64 / start.elapsed().as_secs_f64();
        let latencies = bystanders.stop()?;
        results.into_iter().try_for_each(|state| check(state, [&script]))?;
        Ok((latencies, rate))
    };
    endure(settings, "a flood from one client", "The flood, keystrokes/s", trouble).await
}
