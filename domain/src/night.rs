//! When the nightly backup falls due.

use jiff::{SignedDuration, Timestamp};

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

/// The last time that it was `hour` o'clock in UTC.
pub fn last(hour: u8, now: Timestamp) -> Timestamp {
    let since_hour = now.as_second() - i64::from(hour) * 3600;
    now - SignedDuration::new(since_hour.rem_euclid(DAY.as_secs()), now.subsec_nanosecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_night_lasts_from_its_hour_to_the_next_days() {
        let due = |now: &str| last(3, now.parse().unwrap()).to_string();
        assert_eq!(due("2030-05-02T02:59:59.999Z"), "2030-05-01T03:00:00Z");
        assert_eq!(due("2030-05-02T03:00:00Z"), "2030-05-02T03:00:00Z");
        assert_eq!(due("2030-05-02T23:30:00.5Z"), "2030-05-02T03:00:00Z");
    }
}
