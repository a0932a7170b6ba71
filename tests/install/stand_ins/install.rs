//! An install on a control plane of its own.

use scaling_tests::{Cluster, Output, eventually, tls};
use serde_json::{Value, json};

use super::{Rendered, cert_manager, decoded, items, kubelet::Pod, service::Service, text, trial};

pub struct Install {
    pub pods: Vec<Pod>,
    pub service: Service,
    pub cluster: Cluster,
    /// The manifests as they were applied.
    pub manifests: Rendered,
    pub namespace: String,
    /// The name of the Service, of the Deployment and of both webhook configurations.
    pub name: String,
    target_port: String,
}

impl Install {
    /// Applies the manifests, issues their certificates, and waits until all replicas serve.
    pub fn start(manifests: Rendered) -> Self {
        let mut install = Self::apply(manifests);
        install.start_replicas();
        install.await_ready();
        install
    }

    /// Applies the manifests and issues their certificates, but starts no replica.
    pub fn apply(mut manifests: Rendered) -> Self {
        let (cluster, service) = (Cluster::start(), Service::start());
        let metadata = manifests.only("Service")["metadata"].clone();
        let target_port = route_to_loopback(&mut manifests, service.port);
        let has_certificates = manifests.all("Certificate").next().is_some();
        if has_certificates {
            cert_manager::define_kinds(&cluster);
        }
        cluster.apply(manifests.list());
        if has_certificates {
            cert_manager::issue_authorities(&cluster);
            cert_manager::issue_leaves(&cluster);
            cert_manager::inject(&cluster);
        }
        let (namespace, name) = (text(&metadata["namespace"]), text(&metadata["name"]));
        let (namespace, name) = (namespace.into(), name.into());
        Self { pods: Vec::new(), service, cluster, manifests, namespace, name, target_port }
    }

    /// Starts as many replicas as the Deployment asks for, all at once.
    pub fn start_replicas(&mut self) {
        let deployment = self.get(&format!("deployment {}", self.name));
        let count = deployment["spec"]["replicas"].as_u64().unwrap() as usize;
        for pod in Pod::start(&self.cluster, &deployment, count) {
            self.service.add(pod.port(&self.target_port), pod.probe_url("readinessProbe"));
            self.pods.push(pod);
        }
    }

    /// Waits until every replica is behind the Service and the API server calls both routes.
    pub fn await_ready(&mut self) {
        for pod in &mut self.pods {
            let url = pod.probe_url("readinessProbe");
            pod.process.wait_until("a ready replica", || super::kubelet::answers_ok(&url));
        }
        eventually("the endpoints", || {
            (self.service.ready_endpoints() == self.pods.len()).then_some(())
        });
        eventually("the webhook to be called", || {
            let defaulted = self.dry_run(&trial::good_schedule("probe"));
            let refused = self.dry_run(&trial::crashing_schedule("probe"));
            let works = defaulted.stdout.contains("scalingWindowDurationMinutes")
                && refused.stderr.contains("missing-period");
            works.then_some(())
        });
    }

    pub fn dry_run(&self, object: &Value) -> Output {
        let create = self.cluster.kubectl("create --dry-run=server -o json -f -");
        create.stdin(object.to_string()).output()
    }

    /// An object in the install's namespace.
    pub fn get(&self, line: &str) -> Value {
        self.cluster.get(&format!("{line} -n {}", self.namespace))
    }

    /// The name that the API server expects in the certificate.
    pub fn host(&self) -> String {
        format!("{}.{}.svc", self.name, self.namespace)
    }

    /// The `caBundle` of each of the three webhooks.
    pub fn bundles(&self) -> Vec<String> {
        let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
        items(&self.cluster.get(kinds)["items"])
            .flat_map(|configuration| items(&configuration["webhooks"]))
            .map(|webhook| decoded(&webhook["clientConfig"]["caBundle"]))
            .collect()
    }

    /// A new connection to each replica, if a CA in `bundle` vouches for them all.
    pub fn connect_to_each(&self, bundle: &str) -> Option<Vec<tls::Connection>> {
        let connect =
            |pod: &Pod| tls::connect(pod.port(&self.target_port), &self.host(), bundle, "http/1.1");
        self.pods.iter().map(|pod| connect(pod).ok()).collect()
    }
}

/// The only change to the manifests: the Service leads to `port` on this machine. The API server
/// still checks the Service's name in the certificate. Returns the pod's port that it led to.
fn route_to_loopback(manifests: &mut Rendered, port: u16) -> String {
    let service = manifests.only("Service").clone();
    let labels = &manifests.only("Deployment")["spec"]["template"]["metadata"]["labels"];
    assert_eq!(&service["spec"]["selector"], labels);

    let mut targets = Vec::new();
    for object in &mut manifests.0 {
        for webhook in
            object.get_mut("webhooks").and_then(Value::as_array_mut).into_iter().flatten()
        {
            let reference = &mut webhook["clientConfig"]["service"];
            let ports = &service["spec"]["ports"];
            let called = items(ports).find(|it| it["port"] == reference["port"]).unwrap();
            targets.push(text(&called["targetPort"]).to_owned());
            reference["port"] = port.into();
        }
        if object["kind"] == "Service" {
            object["spec"] = json!({"type": "ExternalName", "externalName": "localhost"});
        }
    }
    targets.dedup();
    assert_eq!(targets.len(), 1, "{targets:?}");
    targets.remove(0)
}
