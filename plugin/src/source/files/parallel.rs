//! Works on several files at a time.

use std::{
    num::NonZeroUsize,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use crate::error::{Error, Result};

const MAX_THREADS: usize = 8;
/// Enough for the deepest YAML that the parser takes, also in a debug build.
const STACK_BYTES: usize = 32 << 20;

/// Does `work` on each item and its index. The results keep their order, and the first error wins.
pub(super) fn map<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(usize, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            done.push((index, work(index, item)));
        }
        done
    };
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let done = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
        let workers: Vec<_> = (0..cores.min(MAX_THREADS).min(items.len())).map(spawn).collect();
        workers.into_iter().map(|worker| worker.ok()?.join().ok()).collect::<Option<Vec<_>>>()
    });
    let done = done.ok_or_else(|| Error::new("a thread that reads the files failed"))?;
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
