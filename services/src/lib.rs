//! Crewroom's operations, each written once.
