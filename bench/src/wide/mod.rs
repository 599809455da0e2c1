//! Scenarios on a whole installation, with its members, projects, documents and runs.

mod installation;
mod model;
mod names;
mod probe;
mod prose;
pub mod reads;
mod seeding;
mod turns;
pub mod work;

use std::time::Instant;

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}
