//! Reads request bodies in bounded time and memory.
//!
//! A small body is read at once. Large ones share a budget of bytes and wait their turn, unread,
//! so however many arrive they neither fill memory nor delay the small ones.

use std::{sync::Arc, time::Duration};

use actix_web::{
    error::PayloadError,
    web::{Bytes, BytesMut},
};
use futures_util::{Stream, StreamExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::refusal::Refusal;

/// A review holds the old and the new object. The largest ordinary one measured was 4.7 MB.
pub const MAX_BODY: usize = 8 << 20;
/// The API server writes `<` as six bytes, so two objects of the 1.5 MiB that etcd stores can take
/// 18 MiB. Refusing that body would admit an HPA unchecked.
pub const MAX_ESCAPED_BODY: usize = 20 << 20;
const SMALL_BODY: usize = 64 << 10;
/// A query nests by parentheses, and each level reads its text again.
const FEW_PARENTHESES: usize = 256;
const LARGE_BODY_BUDGET: usize = 3 * MAX_BODY;
/// Each one that waits holds a connection, and small reviews need those too.
const MAX_WAITING: usize = 64;

pub struct BodyReader {
    budget: Arc<Semaphore>,
    waiting: Semaphore,
    timeout: Duration,
}

/// A whole body. A large one holds its share of the budget until it is dropped.
pub struct Body {
    bytes: Bytes,
    share: Option<OwnedSemaphorePermit>,
}

impl Body {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether it has at most [`MAX_BODY`] bytes once each escape counts as one, which bounds what is built from it.
    pub fn fits_unescaped(&self) -> bool {
        let escapes =
            || self.bytes.split(|&byte| byte == b'\\').filter(|it| it.starts_with(b"u00"));
        self.bytes.len() <= MAX_BODY || self.bytes.len() <= MAX_BODY + 5 * escapes().count()
    }

    /// Whether its review may take more than a few milliseconds.
    pub fn may_be_slow(&self) -> bool {
        let parentheses = || self.bytes.iter().filter(|&&byte| byte == b'(').count();
        self.share.is_some() || parentheses() > FEW_PARENTHESES
    }
}

impl BodyReader {
    pub fn new(timeout: Duration) -> Self {
        let budget = Arc::new(Semaphore::new(LARGE_BODY_BUDGET));
        Self { budget, waiting: Semaphore::new(MAX_WAITING), timeout }
    }

    /// Reads a body of up to `max` bytes, whose `length` is known unless it is sent in chunks.
    pub async fn read(
        &self,
        chunks: impl Stream<Item = Result<Bytes, PayloadError>> + Unpin,
        length: Option<usize>,
        max: usize,
    ) -> Result<Body, Refusal> {
        let limit = length.unwrap_or(max);
        if limit > max {
            return Err(Refusal::TooLarge);
        }
        let read = tokio::time::timeout(self.timeout, self.collect(chunks, limit));
        read.await.map_err(|_| Refusal::TimedOut)?
    }

    async fn collect(
        &self,
        mut chunks: impl Stream<Item = Result<Bytes, PayloadError>> + Unpin,
        limit: usize,
    ) -> Result<Body, Refusal> {
        let mut buffer = BytesMut::new();
        let mut share = None;
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|_| Refusal::Incomplete)?;
            let size = buffer.len() + chunk.len();
            if size > limit {
                return Err(Refusal::TooLarge);
            }
            // Only now, so that a client that promises much and sends little takes nothing.
            if size > SMALL_BODY && share.is_none() {
                share = Some(self.reserve(limit).await?);
                buffer.reserve(limit - buffer.len());
            }
            // Most reviews come in one piece, which needs no copy.
            if chunk.len() == limit {
                return Ok(Body { bytes: chunk, share });
            }
            buffer.extend_from_slice(&chunk);
        }
        Ok(Body { bytes: buffer.freeze(), share })
    }

    async fn reserve(&self, bytes: usize) -> Result<OwnedSemaphorePermit, Refusal> {
        let _place = self.waiting.try_acquire().map_err(|_| Refusal::Busy)?;
        let bytes = u32::try_from(bytes).map_err(|_| Refusal::TooLarge)?;
        Arc::clone(&self.budget).acquire_many_owned(bytes).await.map_err(|_| Refusal::Busy)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, stream};

    use super::*;

    async fn read(reader: &BodyReader, size: usize) -> Result<Body, Refusal> {
        reader.read(stream::iter([Ok(Bytes::from(vec![0; size]))]), Some(size), MAX_BODY).await
    }

    #[test]
    fn only_escapes_may_take_a_body_past_the_limit() {
        let fits = |unit: &str| {
            let bytes = unit.repeat(MAX_BODY / unit.len() + 1).into();
            Body { bytes, share: None }.fits_unescaped()
        };
        assert!(fits(r"\u003c") && !fits("<"));
    }

    #[test]
    fn a_small_body_of_nested_queries_counts_as_slow() {
        let is_slow =
            |levels| Body { bytes: "@[(".repeat(levels).into(), share: None }.may_be_slow();
        assert!(is_slow(FEW_PARENTHESES + 1) && !is_slow(FEW_PARENTHESES));
    }

    #[tokio::test]
    async fn large_bodies_wait_for_the_budget_and_small_ones_do_not() {
        let reader = BodyReader::new(Duration::from_secs(600));
        let mut held = Vec::new();
        for _ in 0..LARGE_BODY_BUDGET / MAX_BODY {
            held.push(read(&reader, MAX_BODY).await.unwrap());
        }
        let mut waiting: Vec<_> =
            (0..MAX_WAITING).map(|_| Box::pin(read(&reader, SMALL_BODY + 1))).collect();
        assert!(waiting.iter_mut().all(|read| read.now_or_never().is_none()));

        assert!(matches!(read(&reader, SMALL_BODY + 1).await, Err(Refusal::Busy)));
        assert!(!read(&reader, SMALL_BODY).await.unwrap().may_be_slow());

        held.pop();
        for read in waiting {
            assert_eq!(read.await.unwrap().bytes().len(), SMALL_BODY + 1);
        }
    }
}
