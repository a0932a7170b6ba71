//! A certificate in files, such as a mounted Secret that cert-manager renews.
//!
//! The files are polled. The kubelet updates them by swapping a symlink further up, which a watch
//! on the files would miss.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use time::OffsetDateTime;

use super::{
    Store,
    identity::{Identity, IdentityError},
};
use crate::cli::CertificateFiles;

const INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot serve {cert} with {key}: {source}")]
    Unusable { cert: PathBuf, key: PathBuf, source: IdentityError },
}

/// Loads the pair, which must be good now or later, and from then on takes each good one.
pub fn start(files: CertificateFiles, store: Arc<Store>) -> Result<(), FileError> {
    match load(&files) {
        // A new certificate is early wherever the clock is behind its issuer's, so wait, unready.
        Err(early @ FileError::Unusable { source: IdentityError::NotYetValid(_), .. }) => {
            store.report(Err(early));
        }
        loaded => store.set(loaded?),
    }
    actix_web::rt::spawn(async move {
        loop {
            tokio::time::sleep(INTERVAL).await;
            store.report(load(&files).map(|identity| store.set(identity)));
        }
    });
    Ok(())
}

/// Blocks, but on the main thread, which serves no requests.
fn load(files: &CertificateFiles) -> Result<Identity, FileError> {
    let read = |file: &Path| fs::read(file).map_err(|error| FileError::Read(file.into(), error));
    let CertificateFiles { tls_cert: cert, tls_key: key } = files;
    Identity::from_pem(&read(cert)?, &read(key)?, OffsetDateTime::now_utc())
        .map_err(|source| FileError::Unusable { cert: cert.clone(), key: key.clone(), source })
}
