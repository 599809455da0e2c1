//! Crewroom's clients of other servers.
