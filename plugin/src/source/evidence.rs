//! Gathers what a cluster shows of one HPA, for `describe`.
