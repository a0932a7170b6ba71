//! The log and the metrics.

use scaling_tests::Webhook;
use serde_json::{Value, json};

use crate::support::{metric, scrape, trial};

fn review(webhook: &Webhook, route: &str, object: &Value) {
    assert_eq!(webhook.post(route, trial::review(object)).0, 200);
}

/// The lines about reviews. Every line must be JSON.
fn logged_reviews(webhook: &Webhook) -> Vec<Value> {
    let log = webhook.process.log();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["message"] == "review").collect()
}

fn duplicate_days(name: &str) -> Value {
    let period = json!({"days": ["Mon", "Mon"], "startTime": "09:00", "timezone": "UTC"});
    let entry = json!({"type": "Repeating", "period": period, "durationMinutes": 60, "value": 1});
    trial::schedule(name, json!([entry]))
}

#[test]
fn each_denial_and_warning_is_logged_and_all_reviews_are_counted() {
    let webhook = Webhook::start(&[]);
    review(&webhook, "/mutate", &trial::good_schedule("shop-good"));
    review(&webhook, "/validate", &trial::good_schedule("shop-good"));
    review(&webhook, "/validate", &trial::crashing_schedule("shop-bad"));
    review(&webhook, "/validate", &duplicate_days("shop-odd"));

    let lines = logged_reviews(&webhook);
    let summary = |line: &Value| {
        json!(["verdict", "operation", "kind", "namespace", "name", "user"].map(|key| &line[key]))
    };
    assert_eq!(
        lines.iter().map(summary).collect::<Value>(),
        json!([
            ["denied", "CREATE", "ScalingSchedule", "default", "shop-bad", "admin"],
            ["warned", "CREATE", "ScalingSchedule", "default", "shop-odd", "admin"],
        ])
    );
    assert_eq!(lines[0]["rules"], "missing-period");

    let page = scrape(&webhook.admin_url);
    let count = |name: &str, label| metric(&page, &format!("scaling_webhook_{name}"), &[label]);
    for verdict in ["patched", "allowed", "denied", "warned"] {
        assert_eq!(count("reviews_total", verdict), 1.0, "{verdict}\n{page}");
    }
    assert_eq!(count("review_duration_seconds_count", r#"route="validate""#), 3.0);
    assert_eq!(count("findings_total", r#"rule="missing-period",severity="error""#), 1.0);
    assert_eq!(count("findings_total", r#"severity="warning""#), 1.0);
    assert!(!page.contains("shop") && !page.contains("default"), "{page}");
}

#[test]
fn a_users_text_can_neither_break_out_of_its_log_line_nor_flood_it() {
    let webhook = Webhook::start(&[]);
    let name = format!("a\n\u{1b}[2J\u{9b}\u{202e}{}", "x".repeat(100_000));
    let mut object = trial::crashing_schedule(&name);
    object["spec"]["schedules"] = vec![object["spec"]["schedules"][0].clone(); 1_000].into();
    review(&webhook, "/validate", &object);

    assert_eq!(logged_reviews(&webhook).len(), 1);
    let log = webhook.process.log();
    assert!(!log.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{log}");
    assert!(log.len() < 8_000, "{}", log.len());
}
