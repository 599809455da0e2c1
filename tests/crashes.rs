//! Kills the server at random moments under a mixed load, and audits a ledger after each restart.
//!
//! `CREWROOM_CRASH_ROUNDS` sets how often, and `CREWROOM_CRASH_SEED` picks other moments.

use std::{collections::BTreeMap, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::sleep;

use crate::support::*;

/// Each member's documents and schedule live through this many crashes.
const ROUNDS_PER_MEMBER: u64 = 10;

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

async fn server() -> TestApp {
    TestApp::with_model_named(OBEDIENT, &[MOVABLE_CLOCK, UNTHROTTLED].concat()).await
}

#[tokio::test]
async fn a_kill_at_any_moment_loses_nothing_and_repeats_nothing() {
    let (rounds, seed) = (setting("CREWROOM_CRASH_ROUNDS", 4), setting("CREWROOM_CRASH_SEED", 1));
    let mut random = StdRng::seed_from_u64(seed);
    let mut app = server().await;
    let mut members: Vec<(User, Load)> = Vec::new();
    for round in 0..rounds {
        println!("seed {seed}, round {round}");
        if round % ROUNDS_PER_MEMBER == 0 {
            if let Some((user, load)) = members.last() {
                load.retire(user).await;
            }
            let user = app.member(&format!("Member {round}")).await;
            members.push((user.clone(), Load::prepare(&user).await));
        }
        let (user, load) = members.last().unwrap();
        let clients_seed = random.random();
        let mut moment = |latest| sleep(Duration::from_millis(random.random_range(0..latest)));
        let disaster = async {
            if round == 0 {
                comes_true("an act of each kind", async || load.has_done_everything()).await;
            }
            moment(1000).await;
            app.pass(60).await;
            load.expect_a_firing();
            moment(150).await;
            app.kill().await;
        };
        load.during(std::slice::from_ref(user), clients_seed, disaster).await;
        app.relaunch().await;
        if round % 3 == 2 {
            // This one comes while the server is still finishing what the last one interrupted.
            moment(50).await;
            app.crash_and_restart().await;
        }
        load.audit(user).await;
    }

    let mut totals = BTreeMap::new();
    for (user, load) in &members {
        load.audit(user).await;
        load.count(&mut totals);
    }
    let compacted =
        app.number("SELECT count(*) FROM document_snapshots WHERE length(state) > 2000");
    assert!(totals["scheduled run"] >= rounds as usize, "{totals:?}");
    println!("{rounds} rounds kept {totals:?}, with {compacted} documents compacted");
    if app.postgres.is_none() {
        assert_eq!(app.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    }
}

#[tokio::test]
async fn a_stop_under_load_is_clean_and_loses_nothing() {
    let mut app = server().await;
    let ada = app.member("Ada").await;
    let (load, mut flow) = (Load::prepare(&ada).await, ada.own_flow().await);
    let stop = async {
        flow.until("gate.closed").await;
        assert!(app.stop().await.success());
    };
    load.during(std::slice::from_ref(&ada), 1, stop).await;
    app.relaunch().await;
    load.audit(&ada).await;
}
