//! The mixed load of the crash tests on three nodes, under each kind of failure in turn.

use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::sleep;

use crate::{crashes::setting, support::*};

#[derive(Clone, Copy, Debug)]
enum Disaster {
    Kill,
    Pause,
    Restart(Way),
    RollingRestart,
}

const DISASTERS: [Disaster; 5] = [
    Disaster::Kill,
    Disaster::Pause,
    Disaster::Restart(Way::Nats),
    Disaster::Restart(Way::Postgres),
    Disaster::RollingRestart,
];

#[tokio::test]
async fn no_failure_loses_or_repeats_what_was_confirmed() {
    let (rounds, seed) = (setting("CREWROOM_CRASH_ROUNDS", 5), setting("CREWROOM_CRASH_SEED", 1));
    let mut random = StdRng::seed_from_u64(seed);
    let mut cluster =
        Cluster::start(3, None, OBEDIENT, &[MOVABLE_CLOCK, UNTHROTTLED].concat()).await;
    let ada: [User; 3] = cluster.member("Ada").await;
    let load = Load::prepare(&ada[0]).await;
    for disaster in DISASTERS.into_iter().cycle().take(rounds as usize) {
        let (victim, moment) = (random.random_range(0..3), random.random_range(300..1500));
        println!("seed {seed}: {disaster:?}, node {victim}");
        let strikes = async {
            sleep(Duration::from_millis(moment)).await;
            for node in &mut cluster.nodes {
                node.pass(60).await;
            }
            load.expect_a_firing();
            strike(&mut cluster, disaster, victim).await;
        };
        load.during(&ada, random.random(), strikes).await;
        cluster.whole().await;
        load.audit(&ada[victim]).await;
    }
    let mut totals = Default::default();
    load.count(&mut totals);
    println!("{rounds} rounds kept {totals:?}");
}

async fn strike(cluster: &mut Cluster, disaster: Disaster, victim: usize) {
    match disaster {
        Disaster::Kill => cluster.nodes[victim].crash_and_restart().await,
        Disaster::Pause => {
            cluster.signal(victim, "-STOP").await;
            cluster.counts("cluster_nodes", 2).await;
            cluster.signal(victim, "-CONT").await;
            // It comes back with the clock that it was started with.
            cluster.whole().await;
            cluster.nodes[victim].stop_and_restart().await;
        }
        Disaster::Restart(way) => cluster.restart(way, sleep(Duration::from_millis(500))).await,
        Disaster::RollingRestart => {
            for node in &mut cluster.nodes {
                node.stop_and_restart().await;
            }
        }
    }
}
