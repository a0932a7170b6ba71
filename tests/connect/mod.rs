//! How the plugin finds a cluster, logs in and copes with its replies.

mod basics;
