//! How a server commits to PostgreSQL, which other servers may be writing to as well.

use std::{sync::Arc, thread, time::Duration};

use diesel::connection::SimpleConnection;

use super::{COMMIT, Change, Done, Writer};
use crate::{
    Database, Error, Result, Seat,
    cluster::{Entry, Member, typing},
    log::Typing,
};

const RETRY: Duration = Duration::from_millis(200);

impl Writer {
    pub(super) fn join(mut self) -> Result<Self> {
        if let Database::Postgres(server) = self.database.clone()
            && server.seat != Seat::Guest
        {
            self.begin()?;
            let member = Member::join(&mut self.conn, &server, self.publish.clone())?;
            self.conn.batch_execute("COMMIT")?;
            self.member = Some(Arc::new(member));
        }
        Ok(self)
    }

    pub(super) fn commit_as(
        &mut self,
        member: &Member,
        typed: Vec<Typing>,
        changes: Vec<Change>,
    ) -> Result<Vec<Done>> {
        if !typed.is_empty() {
            // Logged twice, an update does no harm, so a lost answer needs no enquiry.
            self.connected(|conn| typing::insert(conn, member, &typed))?;
            typed.into_iter().for_each(Typing::confirm);
        }
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        self.begin()?;
        member.admit(&mut self.conn)?;
        let (news, done) = self.make_changes(changes)?;
        let entry = member.record(&mut self.conn, &news)?;
        if let Err(failure) = self.conn.batch_execute(COMMIT)
            && !self.went_through(member, &entry)
        {
            return Err(failure.into());
        }
        member.announce(entry);
        Ok(done)
    }

    /// When a connection is lost during its COMMIT, only the journal can say what became of it.
    /// Callers wait for that, because a refusal promises that nothing changed.
    fn went_through(&mut self, member: &Member, entry: &Entry) -> bool {
        loop {
            self.roll_back();
            let asked = self.begin().and_then(|()| member.admit(&mut self.conn));
            if matches!(asked, Ok(()) | Err(Error::Ousted)) {
                self.roll_back();
                return member.has_committed(entry);
            }
            thread::sleep(RETRY);
        }
    }
}
