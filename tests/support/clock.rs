use super::{Reply, TestApp, User, http, json, uuid};

/// The flags of a server whose clock a test can move.
pub const MOVABLE_CLOCK: [&str; 2] = ["--test-clock", "0"];

impl TestApp {
    /// Moves the clock on. Whatever falls due then happens by itself, shortly after.
    pub async fn pass(&mut self, seconds: u32) {
        let admin = self.admin(&uuid()).await;
        self.pass_as(&admin, seconds).await;
    }

    /// The same, for when nothing can be written.
    pub async fn pass_as(&mut self, admin: &User, seconds: u32) {
        let request = http().post(format!("{}/clock", self.url)).bearer_auth(&admin.token);
        Reply::to(request.json(&json!({ "seconds": seconds }))).await.ok();
        self.start_later_by(seconds);
    }

    /// Kills the server, and starts it again when that much time has passed.
    pub async fn crash_for(&mut self, seconds: u32) {
        self.start_later_by(seconds);
        self.crash_and_restart().await;
    }

    /// How far the clock must move to have just passed `time`.
    pub fn seconds_until(&self, time: &str) -> u32 {
        let time: jiff::Timestamp = time.parse().unwrap();
        (time.as_second() - jiff::Timestamp::now().as_second()) as u32 - self.ahead().1
    }

    pub fn start_later_by(&mut self, seconds: u32) {
        let (at, ahead) = self.ahead();
        self.flags[at] = (ahead + seconds).to_string();
    }

    /// Which flag says how far ahead the clock is, and what it says.
    fn ahead(&self) -> (usize, u32) {
        let at = self.flags.iter().position(|flag| flag == MOVABLE_CLOCK[0]).unwrap() + 1;
        (at, self.flags[at].parse().unwrap())
    }
}
