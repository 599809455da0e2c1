use super::{Reply, TestApp, http, json, uuid};

/// The flags of a server whose clock a test can move.
pub const MOVABLE_CLOCK: [&str; 2] = ["--test-clock", "0"];

impl TestApp {
    /// Moves the clock on. Whatever falls due then happens by itself, shortly after.
    pub async fn pass(&mut self, seconds: u32) {
        let admin = self.admin(&uuid()).await;
        let request = http().post(format!("{}/clock", self.url)).bearer_auth(admin.token);
        Reply::to(request.json(&json!({ "seconds": seconds }))).await.ok();
        self.start_later_by(seconds);
    }

    /// Kills the server, and starts it again when that much time has passed.
    pub async fn crash_for(&mut self, seconds: u32) {
        self.start_later_by(seconds);
        self.crash_and_restart().await;
    }

    fn start_later_by(&mut self, seconds: u32) {
        let at = self.flags.iter().position(|flag| flag == MOVABLE_CLOCK[0]).unwrap() + 1;
        self.flags[at] = (self.flags[at].parse::<u32>().unwrap() + seconds).to_string();
    }
}
