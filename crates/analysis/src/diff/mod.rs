//! What a change does to the pods.
