//! Crewroom's ids, events and rules, with no async, I/O or clock.
