//! The rendered installs, on a real API server.
