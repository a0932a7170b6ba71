//! The verdict on each object that was put to the real adapter.

mod support;

use scaling_rules::{Object, Severity};
use scaling_types::Kind;
use support::{findings, schedule, vectors, worst};

#[test]
fn schedules() {
    for case in vectors("schedule_verdicts") {
        let findings = findings(&schedule(case["spec"].clone()));
        let agrees = match case["expect"].as_str().unwrap() {
            "deny" => worst(&findings) == Some(Severity::Error),
            "warn" => worst(&findings) == Some(Severity::Warning),
            "allow" => worst(&findings) != Some(Severity::Error),
            other => other == "any",
        };
        assert!(agrees, "{case}\n{findings:#?}");
        assert_eq!(findings.iter().any(|it| it.rule.crashes), case["adapter"] == "panic", "{case}");
    }
}

#[test]
fn hpas() {
    for case in vectors("hpa_verdicts") {
        let findings =
            findings(&Object::manifest(Kind::HorizontalPodAutoscaler, case["hpa"].clone()));
        let expected = match case["expect"].as_str().unwrap() {
            "deny" => Some(Severity::Error),
            "any" => worst(&findings),
            "warn" if case["lintOnly"] != true => Some(Severity::Warning),
            _ => None,
        };
        assert_eq!(worst(&findings), expected, "{case}\n{findings:#?}");
        let panics = case["adapter"] == "panic" || case["collect"].to_string().contains("panic");
        assert_eq!(findings.iter().any(|it| it.rule.crashes), panics, "{case}");
    }
}
