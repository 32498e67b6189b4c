//! What long work needs: limits, progress, cancelling and checkpoints.

mod checkpoint;
mod job;
mod machine;
mod options;

pub(crate) use checkpoint::{SavedScan, ScanWriter};
pub(crate) use job::{Job, describe_bytes};
pub(crate) use machine::cores;
pub use options::{Engine, Monitor, Options};

/// A hash that is the same in every release and on every machine, as 32 hexadecimal digits.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(bytes)[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
