//! Lists, page by page, so that only one page of JSON is in memory at a time.

use std::time::Duration;

use futures_util::{AsyncReadExt, future};
use http::Request;
use scaling_types::{Kind, null_as_default};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{ApiError, Cluster, escape};

const PAGE_SIZE: usize = 500;
/// The pace of a watch for those who may list but not watch.
const POLL: Duration = Duration::from_secs(5);

/// A list as it was when it was read.
pub struct Bookmark {
    query: String,
    resource_version: String,
}

#[derive(Deserialize)]
struct Page<'a> {
    metadata: ListMeta,
    #[serde(borrow, deserialize_with = "null_as_default")]
    items: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListMeta {
    r#continue: String,
    resource_version: String,
}

/// The path of a kind's objects in one namespace, or in all.
pub fn collection(kind: Kind, namespace: Option<&str>) -> String {
    let namespace = namespace.filter(|_| kind.is_namespaced());
    let scope = namespace.map(|name| format!("namespaces/{}/", escape(name))).unwrap_or_default();
    format!("/apis/{}/{}/{scope}{}", kind.group(), kind.version(), kind.plural())
}

impl Cluster {
    /// Visits the JSON of each item. `query` is a path with a `?`.
    pub fn list(
        &self,
        query: String,
        mut visit: impl FnMut(&str) -> serde_json::Result<()>,
    ) -> Result<Bookmark, ApiError> {
        let mut token = String::new();
        loop {
            let path = format!("{query}&limit={PAGE_SIZE}&continue={}", escape(&token));
            let body = self.send(Request::get(path), Vec::new())?;
            let Page { metadata, items } = self.decode(&body)?;
            items
                .iter()
                .try_for_each(|item| visit(item.get()))
                .map_err(|_| ApiError::Garbled(self.server.clone()))?;
            if metadata.r#continue.is_empty() {
                return Ok(Bookmark { query, resource_version: metadata.resource_version });
            }
            token = metadata.r#continue;
        }
    }

    /// Returns once one of the lists may have changed, and at the latest after `limit`.
    pub fn wait_for_change(&self, lists: &[Bookmark], limit: Duration) {
        let watch = async |Bookmark { query, resource_version }: &Bookmark| {
            let path = format!("{query}&watch=true&resourceVersion={}", escape(resource_version));
            let events =
                self.client.request_stream(Request::get(path).body(Vec::new()).ok()?).await.ok()?;
            Box::pin(events).read_exact(&mut [0]).await.ok()
        };
        let changes = lists.iter().map(|list| {
            Box::pin(async move {
                if watch(list).await.is_none() {
                    tokio::time::sleep(POLL).await;
                }
            })
        });
        self.runtime.block_on(async {
            if lists.is_empty() {
                return tokio::time::sleep(limit).await;
            }
            tokio::time::timeout(limit, future::select_all(changes)).await.ok();
        });
    }
}
