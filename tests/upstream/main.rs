//! Our manifests against the CRDs that other projects publish.
