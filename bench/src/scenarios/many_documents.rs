//! Many small documents, typed into as fast as the server relays.
//!
//! A keystroke is in flight until both other typists of its document have it. Arrival is read from
//! the clocks inside each update, so a server may merge updates or echo them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::future::{select_all, try_join_all};
use markdoc::wire::Outbound;
use yrs::{
    ClientID, Doc, Text, Transact, XmlElementPrelim, XmlFragment, XmlTextPrelim, XmlTextRef,
};

use crate::Settings;
use crate::client::{Client, in_time, shown};
use crate::report::{Table, median};
use crate::server::{Contender, Server};

const DOCUMENTS: usize = 200;
const TYPISTS: usize = 3;
/// Keystrokes for each typist before the measured ones, for Node's compiler.
const WARM_UP: u32 = 30;
/// Long enough for work that a server puts off, such as a debounced save, to be counted.
const SETTLING: Duration = Duration::from_secs(3);
/// A typist's first update makes a paragraph and its text, and each later one takes one clock.
const CLOCKS_BEFORE_TYPING: u32 = 2;

struct Rates {
    per_cpu_second: f64,
    per_second: f64,
}

pub async fn run(settings: &Settings, in_flight: u32) -> Result<Table> {
    let scripts = std::array::from_fn(|typist| Script::new(typist, WARM_UP + settings.keystrokes));
    let mut samples = Contender::ALL.map(|_| Vec::new());
    // Taking turns spreads any drift in the machine over all of the servers.
    for _ in 0..settings.runs {
        for (contender, samples) in Contender::ALL.into_iter().zip(&mut samples) {
            let server = Server::start(contender, settings).await?;
            let rates = measure(&server, &scripts, settings.keystrokes, in_flight).await;
            samples.push(rates.context(contender.name())?);
        }
    }

    let mut table = Table::new(
        format!("{DOCUMENTS} documents, {TYPISTS} typists each, {in_flight} in flight"),
        &["Server", "Updates per CPU-second", "Crewroom's /sync is", "Updates per second"],
    );
    let efficiency = |samples: &[Rates]| median(samples.iter().map(|rates| rates.per_cpu_second));
    for (contender, own) in Contender::ALL.into_iter().zip(&samples) {
        table.row([
            contender.name().to_owned(),
            format!("{:.0}", efficiency(own)),
            format!("{:.2}x", efficiency(&samples[0]) / efficiency(own)),
            format!("{:.0}", median(own.iter().map(|rates| rates.per_second))),
        ]);
    }
    Ok(table)
}

async fn measure(
    server: &Server,
    scripts: &[Script; TYPISTS],
    keystrokes: u32,
    in_flight: u32,
) -> Result<Rates> {
    let rooms = (0..DOCUMENTS).map(|number| server.new_room(&format!("typing-{number}")));
    let rooms = rooms.collect::<Result<Vec<_>>>()?;
    let mut crews = Vec::new();
    for room in &rooms {
        let mut crew = Crew::default();
        for _ in scripts {
            crew.clients.push(room.join().await?.0);
        }
        crews.push(crew);
    }

    let mut type_until = async |updates: u32| {
        let start = Instant::now();
        let typing = crews.iter_mut().map(|crew| crew.type_until(scripts, updates, in_flight));
        try_join_all(typing).await?;
        let elapsed = start.elapsed().as_secs_f64();
        tokio::time::sleep(SETTLING).await;
        anyhow::Ok((elapsed, server.cpu_seconds()?))
    };
    let (_, cpu_before) = type_until(1 + WARM_UP).await?;
    let (elapsed, cpu_after) = type_until(1 + WARM_UP + keystrokes).await?;

    for room in &rooms {
        let text = shown([room.join().await?.1])?;
        let complete = scripts.iter().all(|script| text.contains(&format!(">{}<", script.text)));
        ensure!(complete, "a newcomer to {} was sent {text}", room.name);
    }
    let updates = (DOCUMENTS * TYPISTS) as f64 * f64::from(keystrokes);
    Ok(Rates { per_cpu_second: updates / (cpu_after - cpu_before), per_second: updates / elapsed })
}

/// One typist's updates, the same in every document.
struct Script {
    client: ClientID,
    updates: Vec<Vec<u8>>,
    text: String,
}

impl Script {
    fn new(typist: usize, keystrokes: u32) -> Self {
        // As long on the wire as the random 32-bit ids of Yjs.
        let doc = Doc::with_client_id(3_000_000_000 + typist as u64);
        let root = doc.get_or_insert_xml_fragment("default");
        let sentence = format!("Typist {typist} has a few more words to add. ");
        let text: String = sentence.chars().cycle().take(keystrokes as usize).collect();

        let (line, first): (XmlTextRef, _) = {
            let mut txn = doc.transact_mut();
            let paragraph = root.push_back(&mut txn, XmlElementPrelim::empty("paragraph"));
            (paragraph.push_back(&mut txn, XmlTextPrelim::new("")), txn.encode_update_v1())
        };
        let typed = text.chars().map(|letter| {
            let mut txn = doc.transact_mut();
            line.push(&mut txn, &letter.to_string());
            txn.encode_update_v1()
        });
        let updates = [first].into_iter().chain(typed).collect();
        Self { client: doc.client_id(), updates, text }
    }
}

/// The typists of one document.
#[derive(Default)]
struct Crew<'a> {
    clients: Vec<Client<'a>>,
    sent: [u32; TYPISTS],
    /// How many of each typist's updates each client has had.
    heard: [[u32; TYPISTS]; TYPISTS],
}

impl Crew<'_> {
    fn delivered(&self, typist: usize) -> u32 {
        let others = (0..TYPISTS).filter(|listener| *listener != typist);
        others.map(|listener| self.heard[typist][listener]).min().unwrap_or_default()
    }

    async fn type_until(
        &mut self,
        scripts: &[Script; TYPISTS],
        updates: u32,
        in_flight: u32,
    ) -> Result<()> {
        while (0..TYPISTS).any(|typist| self.delivered(typist) < updates) {
            for (typist, script) in scripts.iter().enumerate() {
                while self.sent[typist] < updates.min(self.delivered(typist) + in_flight) {
                    let update = &script.updates[self.sent[typist] as usize];
                    self.clients[typist].send(Outbound::Update(update)).await?;
                    self.sent[typist] += 1;
                }
            }
            let next = select_all(self.clients.iter_mut().map(|c| Box::pin(c.next_update())));
            let (update, listener) = in_time(async {
                let (update, listener, _) = next.await;
                Ok((update?, listener))
            })
            .await?;
            let inserted = update.insertions(true);
            for (script, heard) in scripts.iter().zip(&mut self.heard) {
                if let Some(end) = inserted.get(&script.client).and_then(|ids| ids.clock_end()) {
                    heard[listener] = heard[listener].max(end + 1 - CLOCKS_BEFORE_TYPING);
                }
            }
        }
        Ok(())
    }
}
