//! Refreshes the tokens of the `oidc` auth-provider, and saves them.
//!
//! An issuer may take each refresh token only once. To use one and lose its successor logs the user
//! out of kubectl, so none is sent until it is certain that the answer can be saved.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use chrono::Utc;
use scaling_connect::{Kubeconfig, Oidc, with_tokens};
use tower::BoxError;

use super::issuer;
use crate::cluster::{Log, kubeconfig};

const LOCK_ATTEMPTS: u32 = 20;
const LOCK_PAUSE: Duration = Duration::from_millis(100);

/// The user's settings, with an ID token that is fresh.
pub fn refresh(path: &Path, user: &str, log: Log) -> Result<Oidc, BoxError> {
    let unsaved = |error: io::Error| {
        format!(
            "the OIDC token has expired, and a new one cannot be saved in {}: {error}",
            path.display()
        )
    };
    let file = File::options().write(true).open(path).map_err(unsaved)?;
    if !file.metadata()?.is_file() {
        return Err(unsaved(io::Error::other("it is not a regular file")).into());
    }
    // Our own processes take turns. On Windows this lock would keep readers out too, and some
    // network file systems have none.
    if cfg!(unix) {
        file.lock().ok();
    }

    // kubectl or another of us may have refreshed since we first read the file.
    let mut saved = Kubeconfig::default();
    saved.add(&kubeconfig::read(path)?, path)?;
    let mut oidc = saved.oidc(user).ok_or("the kubeconfig has lost its auth-provider")?.clone();
    if oidc.expires()? > Utc::now() {
        return Ok(oidc);
    }
    if oidc.refresh_token.expose().is_empty() {
        return Err(
            "the OIDC token has expired, and there is no refresh-token; log in again".into()
        );
    }

    // Held over the exchange, kubectl's lock would outlive a Ctrl-C and stop kubectl from saving.
    drop(KubectlLock::take(path).map_err(unsaved)?);
    let tokens = issuer::exchange(&oidc, log)?;
    let has_id_token = tokens.id_token.is_some();
    oidc.id_token = tokens.id_token.unwrap_or(oidc.id_token);
    let successor = tokens.refresh_token.filter(|token| !token.expose().is_empty());
    oidc.refresh_token = successor.unwrap_or(oidc.refresh_token);
    save(path, user, &oidc).map_err(unsaved)?;
    log(format_args!("saved new OIDC tokens in {}", path.display()));
    if !has_id_token {
        return Err("the OIDC issuer sent no id_token; log in again with the scope openid".into());
    }
    Ok(oidc)
}

/// Writes in place, as kubectl does, which keeps the file's owner, mode, links and mounts.
fn save(path: &Path, user: &str, oidc: &Oidc) -> io::Result<()> {
    // By now the old token is spent, so the new one is saved even without the lock.
    let _lock = KubectlLock::take(path);
    let text = with_tokens(&kubeconfig::read(path)?, user, oidc);
    let text = text.ok_or_else(|| io::Error::other("the user is no longer in it"))?;
    // Not truncated first, so that a full disk or a reader never meets an empty file.
    let mut file = File::options().write(true).open(path)?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)?;
    file.sync_all()
}

/// The `.lock` file that kubectl creates beside a kubeconfig while it changes it.
struct KubectlLock(PathBuf);

impl KubectlLock {
    fn take(kubeconfig: &Path) -> io::Result<Self> {
        let path = kubeconfig.with_added_extension("lock");
        for _ in 0..LOCK_ATTEMPTS {
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => thread::sleep(LOCK_PAUSE),
                created => return created.map(|_| Self(path)),
            }
        }
        Err(io::Error::other(format!(
            "it is locked; if no kubectl is running, remove {}",
            path.display()
        )))
    }
}

impl Drop for KubectlLock {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}
