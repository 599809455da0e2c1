//! Several nodes on PostgreSQL and NATS.

mod copying;
mod crashes;
mod failing;
mod together;
