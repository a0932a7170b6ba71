//! The flags that choose between files and the cluster.

use std::path::PathBuf;

use super::Kubectl;
use crate::{
    cluster::Cluster,
    error::Result,
    source::{Source, files::Files},
};

#[derive(Debug, Clone, clap::Args)]
pub struct SourceArgs {
    /// Read manifests instead of the cluster: a file, a folder, or - for stdin; repeatable
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Also read the folders within a folder
    #[arg(short = 'R', long)]
    recursive: bool,
}

impl SourceArgs {
    pub fn open(&self, kubectl: &Kubectl) -> Result<Source> {
        if self.paths.is_empty() {
            let cluster = Cluster::connect(&kubectl.cluster_options())?;
            return Ok(Source::cluster(cluster, kubectl.all_namespaces));
        }
        let files = Files { paths: self.paths.clone(), recursive: self.recursive };
        let namespace =
            kubectl.namespace.clone().filter(|it| !it.is_empty() && !kubectl.all_namespaces);
        Ok(Source::Files { files, namespace })
    }
}
