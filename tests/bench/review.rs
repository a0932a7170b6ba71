//! The server's CPU for one review over TLS, against OPA.

use std::thread;

use scaling_tests::{
    Process, Run, Scratch, Webhook, free_port, http, pki::Authority, repository, tools,
};
use serde_json::Value;

use crate::{
    measure::{self, Cost},
    workload,
};

const CONNECTIONS: usize = 16;
const ROUNDS: usize = 5;
/// The least CPU time in a round, which the kernel counts in hundredths.
const ROUND_SECONDS: f64 = 1.5;

struct Server {
    process: Process,
    url: String,
    ca: String,
    _files: Scratch,
}

pub fn run() {
    println!(
        "| Review | Bytes | Our CPU | Our memory | OPA's CPU | OPA's memory | CPU ratio |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    for entries in [5, 50] {
        let bodies: Vec<String> = (0..100)
            .map(|number| workload::review(&workload::schedule("shop", number, entries)))
            .collect();
        let [ours, opa] = compare([Server::ours(), Server::opa()], &bodies);
        let ratio = opa.seconds / ours.seconds;
        println!(
            "| Schedule, {entries} entries | {} | {} | {} | {ratio:.1} |",
            bodies[0].len(),
            cells(ours),
            cells(opa)
        );
    }
    for sets in [1, 10] {
        let body = [workload::review(&workload::hpa(sets))];
        let [ours] = compare([Server::ours()], &body);
        println!("| HPA, {} metrics | {} | {} | | | |", sets * 3, body[0].len(), cells(ours));
    }
}

fn cells(cost: Cost) -> String {
    format!("{:.0} µs | {:.1} MiB", cost.seconds * 1e6, cost.mib)
}

fn compare<const N: usize>(servers: [Server; N], bodies: &[String]) -> [Cost; N] {
    for server in &servers {
        assert!(
            bodies.iter().all(|body| server.allows(body)),
            "{} refuses a valid object",
            server.url
        );
        assert!(
            !workload::faulty("shop").iter().any(|it| server.allows(&workload::review(it))),
            "{} misses a fault",
            server.url
        );
    }
    let mut rounds = [(); N].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        servers
            .iter()
            .zip(&mut rounds)
            .for_each(|(server, rounds)| rounds.push(server.seconds_per_review(bodies)));
    }
    std::array::from_fn(|index| Cost {
        seconds: measure::quantile(rounds[index].clone(), 0.5),
        mib: measure::server(servers[index].process.id()).mib,
    })
}

impl Server {
    fn ours() -> Self {
        let Webhook { process, url, ca, scratch, .. } = Webhook::start(&[]);
        Self { process, url: format!("{url}/validate"), ca, _files: scratch }
    }

    fn opa() -> Self {
        let (files, authority, address) =
            (Scratch::default(), Authority::new("opa"), format!("127.0.0.1:{}", free_port()));
        let pair = authority.issue(&["127.0.0.1"]);
        let run = Run::new(tools::path("opa"))
            .words(&format!("run --server --skip-version-check --log-level error --addr {address}"))
            .arg("--tls-cert-file")
            .arg(files.write("tls.crt", pair.cert))
            .arg("--tls-private-key-file")
            .arg(files.write("tls.key", pair.key))
            .arg(repository("tests/bench/schedules.rego"));
        let (mut process, ca) =
            (Process::spawn(run, files.path().join("opa.log")), authority.pem());
        process.wait_until("opa", || {
            http::client(&ca).get(format!("https://{address}/health")).call().is_ok()
        });
        Self { process, url: format!("https://{address}/v0/data/main/review"), ca, _files: files }
    }

    fn post(&self, client: &ureq::Agent, body: &str) -> Vec<u8> {
        let mut response =
            client.post(&self.url).content_type("application/json").send(body).unwrap();
        assert!(response.status().is_success());
        response.body_mut().read_to_vec().unwrap()
    }

    fn allows(&self, body: &str) -> bool {
        let answer: Value =
            serde_json::from_slice(&self.post(&http::client(&self.ca), body)).unwrap();
        answer["response"]["allowed"].as_bool().unwrap()
    }

    fn seconds_per_review(&self, bodies: &[String]) -> f64 {
        const BATCH: usize = 200;
        let clients = [(); CONNECTIONS].map(|()| http::client(&self.ca));
        let (start, mut reviews) = (measure::server(self.process.id()).seconds, 0);
        loop {
            thread::scope(|scope| {
                for client in &clients {
                    scope.spawn(|| {
                        bodies
                            .iter()
                            .cycle()
                            .take(BATCH)
                            .for_each(|body| drop(self.post(client, body)))
                    });
                }
            });
            reviews += CONNECTIONS * BATCH;
            let used = measure::server(self.process.id()).seconds - start;
            if used >= ROUND_SECONDS {
                return used / reviews as f64;
            }
        }
    }
}
