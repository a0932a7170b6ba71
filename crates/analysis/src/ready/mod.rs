//! Whether the pods will be Ready at a given time.
