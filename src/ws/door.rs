//! Sockets come and go by turns. When thousands do so at once, as after a proxy's restart, they
//! wait here and not in the threads' and the database's queues, where everyone else would wait
//! behind them.

use tokio::{sync::Semaphore, task::yield_now};

static DOOR: Semaphore = Semaphore::const_new(2);

/// Takes a newcomer's first step.
pub async fn in_turn<T>(step: impl Future<Output = T>) -> T {
    let _turn = DOOR.acquire().await;
    step.await
}

/// Resolves when a socket may begin or end, which is after the thread has looked at its others.
pub async fn pass() {
    in_turn(yield_now()).await;
}
