//! Many small documents, typed into as fast as the server relays. A keystroke is in flight until
//! both other typists of its document have it.

use std::time::Instant;

use anyhow::Result;
use futures_util::future::{select_all, try_join_all};
use markdoc::wire::Outbound;

use super::SETTLING;
use super::script::{Script, check_newcomer};
use crate::Settings;
use crate::client::{Client, in_time};
use crate::contest::{self, Figure, Target};
use crate::report::Table;
use crate::server::{Disk, Server};

const DOCUMENTS: usize = 200;
const TYPISTS: usize = 3;
/// Keystrokes for each typist before the measured ones, for Node's compiler.
const WARM_UP: usize = 30;

pub async fn run(settings: &Settings, in_flight: usize, disk: Disk) -> Result<Table> {
    let (keystrokes, target) = match disk {
        Disk::Own => (settings.keystrokes as usize, Target::AtLeast(2.0)),
        Disk::Slow => (settings.keystrokes.div_ceil(3) as usize, Target::Open),
    };
    let scripts = std::array::from_fn(|typist| Script::typist(typist, WARM_UP + keystrokes));
    let title =
        format!("{DOCUMENTS} documents, {TYPISTS} typists each, {in_flight} in flight{disk}");
    let figures = [
        Figure { name: "Updates per CPU-second", decimals: 0, target },
        Figure { name: "Updates per second", decimals: 0, target: Target::Open },
    ];
    let measure =
        async |server: &mut Server| measure(server, &scripts, keystrokes, in_flight).await;
    contest::hold(settings, title, disk, figures, measure).await
}

async fn measure(
    server: &Server,
    scripts: &[Script; TYPISTS],
    keystrokes: usize,
    in_flight: usize,
) -> Result<[f64; 2]> {
    let rooms = server.new_rooms(DOCUMENTS)?;
    let mut crews = Vec::new();
    for room in &rooms {
        let mut crew = Crew::default();
        for _ in scripts {
            crew.clients.push(room.join().await?.0);
        }
        crews.push(crew);
    }

    let mut type_until = async |updates: usize| {
        let start = Instant::now();
        let typing = crews.iter_mut().map(|crew| crew.type_until(scripts, updates, in_flight));
        in_time(try_join_all(typing)).await?;
        anyhow::Ok(start.elapsed().as_secs_f64())
    };
    type_until(1 + WARM_UP).await?;
    let cpu_before = server.cpu_seconds()?;
    let elapsed = type_until(1 + WARM_UP + keystrokes).await?;
    tokio::time::sleep(SETTLING).await;
    let cpu = server.cpu_seconds()? - cpu_before;

    for room in &rooms {
        check_newcomer(room, scripts).await?;
    }
    let updates = (DOCUMENTS * TYPISTS * keystrokes) as f64;
    Ok([updates / cpu, updates / elapsed])
}

/// The typists of one document.
#[derive(Default)]
struct Crew<'a> {
    clients: Vec<Client<'a>>,
    sent: [usize; TYPISTS],
    /// How many of each typist's updates each client has had.
    heard: [[usize; TYPISTS]; TYPISTS],
}

impl Crew<'_> {
    fn delivered(&self, typist: usize) -> usize {
        let others = (0..TYPISTS).filter(|listener| *listener != typist);
        others.map(|listener| self.heard[typist][listener]).min().unwrap_or_default()
    }

    async fn type_until(
        &mut self,
        scripts: &[Script; TYPISTS],
        updates: usize,
        in_flight: usize,
    ) -> Result<()> {
        while (0..TYPISTS).any(|typist| self.delivered(typist) < updates) {
            for (typist, script) in scripts.iter().enumerate() {
                while self.sent[typist] < updates.min(self.delivered(typist) + in_flight) {
                    let update = &script.updates[self.sent[typist]];
                    self.clients[typist].send(Outbound::Update(update)).await?;
                    self.sent[typist] += 1;
                }
            }
            let next = select_all(self.clients.iter_mut().map(|c| Box::pin(c.next_update())));
            let (update, listener, _) = next.await;
            let update = update?;
            for (script, heard) in scripts.iter().zip(&mut self.heard) {
                heard[listener] = heard[listener].max(script.reached_by(&update));
            }
        }
        Ok(())
    }
}
