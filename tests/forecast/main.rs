//! `describe`, `timeline` and `forecast`, against the real HPA controller.
