//! The range of time that a command looks at.
