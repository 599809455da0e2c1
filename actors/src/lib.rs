//! The actors that hold Crewroom's live documents, threads, runs and agents.
