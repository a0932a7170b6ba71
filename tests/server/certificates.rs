//! The certificate files, replaced while the server runs.

use std::fs;

use scaling_tests::{Run, Scratch, Webhook, binaries, eventually, http, pki::Authority, tls};

use crate::support::{metric, scrape};

fn write(webhook: &Webhook, cert: &str, key: &str) {
    webhook.scratch.write("tls.crt", cert);
    webhook.scratch.write("tls.key", key);
}

fn await_log(webhook: &Webhook, line: &str) {
    eventually(line, || webhook.process.log().contains(line).then_some(()));
}

#[test]
fn a_broken_or_mismatched_pair_leaves_the_last_good_one_in_use() {
    let webhook = Webhook::start(&[]);
    let first = tls::served(&tls::connect_to(&webhook));
    let authority = Authority::new("next");
    let (next, other) = (authority.issue(&["127.0.0.1"]), authority.issue(&["127.0.0.1"]));
    let still_serves_after = |complaint| {
        await_log(&webhook, complaint);
        assert_eq!(tls::served(&tls::connect_to(&webhook)), first);
        assert_eq!(http::get(&format!("{}/readyz", webhook.admin_url)).unwrap().0, 200);
    };

    write(&webhook, &next.cert, &other.key);
    still_serves_after("the key does not belong to the certificate");
    write(&webhook, &next.cert, &next.key[..next.key.len() - 40]);
    still_serves_after("the key is not an unencrypted");
    write(&webhook, "", &next.key);
    still_serves_after("the certificate is not X.509");
    fs::remove_file(webhook.scratch.path().join("tls.crt")).unwrap();
    still_serves_after("cannot read");

    write(&webhook, &next.cert, &next.key);
    await_log(&webhook, "works again");
    tls::connect(tls::port(&webhook.url), "127.0.0.1", &authority.pem(), "http/1.1").unwrap();
    let page = scrape(&webhook.admin_url);
    assert!(metric(&page, "scaling_webhook_certificate_failures_total", &[]) >= 4.0, "{page}");
    assert!(!webhook.process.log().contains(next.key.lines().nth(1).unwrap()));
}

#[test]
fn a_renewed_pair_is_served_within_ten_seconds_and_its_expiry_is_a_metric() {
    let webhook = Webhook::start(&[]);
    let expires = time::OffsetDateTime::now_utc() + time::Duration::days(90);
    let renewed = tls::expiring_at(expires);
    write(&webhook, &renewed.cert, &renewed.key);
    let written = std::time::Instant::now();
    eventually("the new expiry", || {
        let name = "scaling_webhook_certificate_expiry_timestamp_seconds";
        let expiry = metric(&scrape(&webhook.admin_url), name, &[]);
        (expiry as i64 == expires.unix_timestamp()).then_some(())
    });
    // The files are read every 2 s.
    assert!(written.elapsed().as_secs() < 10);
    tls::connect(tls::port(&webhook.url), "127.0.0.1", &renewed.cert, "http/1.1").unwrap();
}

#[test]
fn it_refuses_to_start_with_a_pair_that_it_cannot_serve() {
    let (scratch, authority) = (Scratch::default(), Authority::new("webhook"));
    let (one, other) = (authority.issue(&["a"]), authority.issue(&["a"]));
    let expired = tls::expiring_at(time::OffsetDateTime::now_utc() - time::Duration::DAY);
    for (cert, key, reason) in
        [(&one.cert, &other.key, "does not belong"), (&expired.cert, &expired.key, "expired at")]
    {
        let run = Run::new(binaries::webhook()).arg("--tls-cert").arg(scratch.write("crt", cert));
        let output = run.arg("--tls-key").arg(scratch.write("key", key)).exits(2);
        assert!(output.stderr.contains(reason), "{output:?}");
    }
}
