//! The webhook and the plugin as users meet them, on a real API server.
