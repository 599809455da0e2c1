//! How often a reply is read from its model and written to its tabs.
//!
//! A read or a write costs about the same for one word as for ten. So the more replies are
//! streaming, the longer each rests between pieces, and together they send about 10,000 a second.

use std::{mem::take, pin::pin, time::Duration};

use tokio::{sync::mpsc::UnboundedReceiver, time::sleep};

const STREAMS_A_MILLISECOND: u64 = 10;
/// With no word for this long, all that was waiting has been read.
const QUIET: Duration = Duration::from_millis(1);
/// A model that is never quiet is passed on in pieces of this many bytes.
const LONG_PIECE: usize = 1024;

/// Runs `call`, and passes on the `words` that it sends.
pub async fn relay<T>(
    call: impl Future<Output = T>,
    mut words: UnboundedReceiver<String>,
    streams: impl Fn() -> u64,
    mut say: impl FnMut(&str),
) -> T {
    let rest = || Duration::from_millis(streams() / STREAMS_A_MILLISECOND);
    let (mut call, mut piece, mut outcome) = (pin!(call), String::new(), None);
    loop {
        tokio::select! {
            biased;
            Some(word) = words.recv() => {
                piece += &word;
                if rest().is_zero() || piece.len() >= LONG_PIECE {
                    say(&take(&mut piece));
                }
            }
            ended = &mut call, if outcome.is_none() => outcome = Some(ended),
            () = sleep(QUIET), if !piece.is_empty() => {
                say(&take(&mut piece));
                if outcome.is_none() {
                    sleep(rest()).await;
                }
            }
        }
        if let Some(outcome) = outcome.take_if(|_| words.is_empty() && piece.is_empty()) {
            return outcome;
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc;

    use super::*;

    async fn pieces(streams: u64, reply: &[&str]) -> Vec<String> {
        let ((model, words), mut said) = (mpsc::unbounded_channel(), Vec::new());
        let call = async move { reply.iter().for_each(|it| model.send(it.to_string()).unwrap()) };
        relay(call, words, || streams, |text| said.push(text.to_owned())).await;
        said
    }

    #[tokio::test]
    async fn words_are_gathered_only_when_many_replies_stream_and_none_is_lost() {
        let (long, reply) = ("a".repeat(LONG_PIECE), ["One", " two", " three"]);
        assert_eq!(pieces(9, &reply).await, reply);
        assert_eq!(pieces(1000, &reply).await, ["One two three"]);
        assert_eq!(pieces(1000, &[&long, "b", "c"]).await, [&long, "bc"]);
        assert!(pieces(1000, &[]).await.is_empty());
    }
}
