//! `lint` on a whole repository.
