//! Asks the Prometheus that the user names.
