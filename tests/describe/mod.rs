//! `describe` and `probe`.
