//! `ready`.
