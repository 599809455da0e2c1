//! An ordered stream of letters between two nodes, over messages that may be lost and are capped in
//! size. It does no I/O, and takes the time as an argument.
//!
//! Nothing is sent twice. A gap or a long silence *breaks* the link: both ends drop whatever relied
//! on it, and start a new session. Within a session, each letter arrives whole, once and in order.

use std::time::{Duration, Instant};

use bytes::{Buf, BufMut, Bytes, BytesMut};

/// An idle link still sends this often, so that the loss of its last packet is noticed.
pub const HEARTBEAT: Duration = Duration::from_millis(250);
const SILENCE: Duration = Duration::from_secs(2);
/// Bytes that may be on their way at once. NATS drops a reader that has too many waiting.
const WINDOW: u64 = 8 << 20;
const LARGEST_BACKLOG: usize = 512 << 20;
/// The session, and how many of its bytes the sender had sent and received before this packet.
pub const HEADER: usize = 24;

#[derive(Default)]
pub struct Link {
    session: u64,
    heard_at: Option<Instant>,
    spoke_at: Option<Instant>,
    unsent: BytesMut,
    sent: u64,
    confirmed: u64,
    unread: BytesMut,
    received: u64,
    reported: u64,
}

#[derive(PartialEq)]
pub enum Health {
    Intact,
    Broken,
}

impl Link {
    pub fn is_up(&self) -> bool {
        self.heard_at.is_some()
    }

    /// Whether either end may be waiting for room in the window.
    pub fn is_pressed(&self) -> bool {
        self.owes_word() || !self.unsent.is_empty()
    }

    fn owes_word(&self) -> bool {
        self.received - self.reported >= WINDOW / 4
    }

    /// A link that is down drops the letter.
    pub fn post(&mut self, letter: &[u8]) {
        if self.is_up() {
            self.unsent.put_u64(letter.len() as u64);
            self.unsent.put_slice(letter);
        }
    }

    /// Adds the next packet to `out`, with at most `room` bytes beyond its header, if one is due.
    pub fn next_packet(&mut self, now: Instant, room: usize, out: &mut Vec<u8>) -> bool {
        let open = WINDOW.saturating_sub(self.sent - self.confirmed) as usize;
        let size = self.unsent.len().min(room).min(open);
        let spoke_lately = self.spoke_at.is_some_and(|at| now - at < HEARTBEAT);
        if size == 0 && spoke_lately && !self.owes_word() {
            return false;
        }
        [self.session, self.sent, self.received].into_iter().for_each(|it| out.put_u64(it));
        out.put_slice(&take(&mut self.unsent, size));
        self.sent += size as u64;
        (self.reported, self.spoke_at) = (self.received, Some(now));
        true
    }

    /// After a break, the packet's letters belong to the new session.
    pub fn receive(&mut self, now: Instant, mut packet: Bytes) -> Health {
        if packet.len() < HEADER {
            return Health::Intact;
        }
        let [session, offset, confirmed] = [(); 3].map(|()| packet.get_u64());
        if session < self.session {
            return Health::Intact;
        }
        let health = if session > self.session { self.restart(session) } else { Health::Intact };
        if offset != self.received || confirmed > self.sent {
            return self.restart(session + 1);
        }
        self.received += packet.len() as u64;
        self.unread.put_slice(&packet);
        (self.confirmed, self.heard_at) = (confirmed, Some(now));
        health
    }

    pub fn next_letter(&mut self) -> Option<Bytes> {
        let size = u64::from_be_bytes(*self.unread.first_chunk()?) as usize;
        (self.unread.len() - 8 >= size).then(|| take(&mut self.unread, 8 + size).slice(8..))
    }

    pub fn check(&mut self, now: Instant) -> Health {
        let is_silent = self.heard_at.is_some_and(|at| now - at > SILENCE);
        if is_silent || self.unsent.len() > LARGEST_BACKLOG { self.cut() } else { Health::Intact }
    }

    pub fn cut(&mut self) -> Health {
        self.restart(self.session + 1)
    }

    fn restart(&mut self, session: u64) -> Health {
        *self = Self { session, ..Self::default() };
        Health::Broken
    }
}

/// An emptied buffer is let go, so that one large letter does not keep its memory for good.
fn take(buffer: &mut BytesMut, size: usize) -> Bytes {
    if size == buffer.len() { std::mem::take(buffer) } else { buffer.split_to(size) }.freeze()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    /// Numbers its letters from zero in each session, and expects the same of its peer.
    #[derive(Default)]
    struct End {
        link: Link,
        posted: u8,
        read: u8,
        breaks: usize,
    }

    impl End {
        fn note(&mut self, health: Health) {
            if health == Health::Broken {
                (self.posted, self.read, self.breaks) = (0, 0, self.breaks + 1);
            }
        }

        fn post(&mut self, size: usize) {
            if self.link.is_up() {
                self.link.post(&vec![self.posted; size]);
                self.posted = self.posted.wrapping_add(1);
            }
        }

        fn send(
            &mut self,
            to: &mut End,
            now: Instant,
            room: usize,
            mut lose: impl FnMut() -> bool,
        ) {
            let health = self.link.check(now);
            self.note(health);
            let mut packet = Vec::new();
            while self.link.next_packet(now, room, &mut packet) {
                assert!(packet.len() <= HEADER + room);
                let packet = Bytes::from(std::mem::take(&mut packet));
                if !lose() {
                    let health = to.link.receive(now, packet);
                    to.note(health);
                }
                while let Some(letter) = to.link.next_letter() {
                    assert_eq!([letter[0], letter[letter.len() - 1]], [to.read; 2]);
                    to.read = to.read.wrapping_add(1);
                }
            }
        }
    }

    #[test]
    fn whatever_is_lost_no_letter_is_skipped_unnoticed_and_the_link_recovers() {
        for seed in 0..200 {
            let (mut random, mut now) = (StdRng::seed_from_u64(seed), Instant::now());
            let (mut a, mut b) = (End::default(), End::default());
            for step in 0..120 {
                now += Duration::from_millis(100);
                let loss = if step < 100 {
                    [0.02, 0.3, 1.0][(seed as usize + step / 30) % 3]
                } else {
                    0.0
                };
                if step < 115 {
                    a.post(random.random_range(1..200));
                    b.post(random.random_range(1..200));
                }
                a.send(&mut b, now, 64, || random.random_bool(loss));
                b.send(&mut a, now, 64, || random.random_bool(loss));
            }
            assert!(a.breaks > 0 && a.posted > 0, "seed {seed}");
            assert_eq!((a.posted, b.posted), (b.read, a.read), "seed {seed}");
        }
    }

    #[test]
    fn a_letter_larger_than_the_window_waits_for_its_reader() {
        let (mut a, mut b, now) = (End::default(), End::default(), Instant::now());
        b.send(&mut a, now, 1 << 18, || false);
        a.post(WINDOW as usize + 1);
        a.send(&mut b, now, 1 << 18, || false);
        assert_eq!(b.read, 0);
        b.send(&mut a, now, 1 << 18, || false);
        a.send(&mut b, now, 1 << 18, || false);
        assert_eq!((b.read, b.breaks), (1, 0));
    }
}
