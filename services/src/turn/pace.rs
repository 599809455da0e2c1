//! How often the pieces of a reply go to its tabs.
//!
//! A socket write costs about the same for one word as for ten. So the more replies are streaming,
//! the longer each gathers its words, and together they send about 10,000 pieces a second at most.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;

const STREAMS_A_MILLISECOND: u64 = 10;

/// Passes on all that has come, and then pauses, until there is no more to come.
pub(super) async fn relay(
    mut words: UnboundedReceiver<String>,
    streams: impl Fn() -> u64,
    mut say: impl FnMut(&str),
) {
    let mut gathered = Vec::new();
    while words.recv_many(&mut gathered, usize::MAX).await > 0 {
        say(&gathered.concat());
        gathered.clear();
        if let pause @ 1.. = streams() / STREAMS_A_MILLISECOND {
            tokio::time::sleep(Duration::from_millis(pause)).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::sync::mpsc;

    use super::*;

    /// What is said of three words that come one after another, before a timer can fire.
    async fn pieces(streams: u64) -> Vec<String> {
        let ((model, words), mut said) = (mpsc::unbounded_channel(), Vec::new());
        let mut relaying = Box::pin(relay(words, || streams, |text| said.push(text.to_owned())));
        for word in ["One", " two", " three"] {
            model.send(word.to_owned()).unwrap();
            assert!(relaying.as_mut().now_or_never().is_none());
        }
        drop(model);
        relaying.await;
        said
    }

    #[tokio::test]
    async fn words_are_gathered_only_when_many_replies_stream_and_none_is_lost() {
        assert_eq!(pieces(9).await, ["One", " two", " three"]);
        assert_eq!(pieces(1000).await, ["One", " two three"]);
    }
}
