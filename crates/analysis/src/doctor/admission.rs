//! What the API server makes of our trial objects, in dry runs that store nothing.

use scaling_types::Kind;
use serde_json::json;

use super::{
    api::{Api, DryRun},
    certificates::NAMES,
    check::{Checked, Problem, failed, skipped, warning},
    registration::{INSTALL, VALIDATE_HPAS, VALIDATE_SCHEDULES},
};

const NOT_CALLED: &str = "check that the webhook is installed, and that no selector in its \
     configuration leaves this namespace out";
const NO_REPLICA: &str = "get a replica running; to unblock schedules until then, run `kubectl \
     delete mutatingwebhookconfiguration,validatingwebhookconfiguration \
     -l app.kubernetes.io/name=scaling-webhook`";

/// Words in the API server's account of a failed call, and what to do about them.
const CALL_FAILURES: [(&[&str], &str); 6] = [
    (&["no endpoints"], NO_REPLICA),
    (&["service \""], INSTALL),
    (&["certificate is valid for"], NAMES),
    (&["certificate has expired"], "renew the serving certificate, and look at the replicas' log"),
    (
        &["x509:", "root certificates"],
        "the caBundle must vouch for the replicas' certificate; if that has just been reissued, \
         wait for the kubelet to update their files, or restart them",
    ),
    (
        &["deadline exceeded", "i/o timeout", "Client.Timeout"],
        "let the control plane reach port 8443 of the replicas, in firewalls and NetworkPolicies",
    ),
];

/// How bad a trial object is.
#[derive(Clone, Copy)]
enum Fault {
    /// Only our webhook refuses this, and only where it enforces.
    Ordinary,
    /// This is refused in any mode, though the crash guard may be first.
    Crashing,
}

pub fn bad_schedule(api: &Api<'_>) -> Checked {
    refuses("a bad schedule", VALIDATE_SCHEDULES, NOT_CALLED, |fault| {
        let period = match fault {
            Fault::Ordinary => json!({"days": [], "startTime": "09:00", "timezone": "Nowhere"}),
            Fault::Crashing => json!(null),
        };
        let entry =
            json!({"type": "Repeating", "period": period, "durationMinutes": 1, "value": 1});
        api.dry_run(Kind::ScalingSchedule, json!({}), json!({"schedules": [entry]}))
    })
}

pub fn bad_hpa(api: &Api<'_>) -> Checked {
    let fix = format!("HPAs fail open, so mend any failure above first; else {NOT_CALLED}");
    refuses("a bad HPA", VALIDATE_HPAS, &fix, |fault| {
        // With no selector, the first is never collected, and the second's collector panics.
        let name = match fault {
            Fault::Ordinary => "prometheus-query",
            Fault::Crashing => "flux-query",
        };
        let key = |setting| format!("metric-config.external.{name}.doctor/{setting}");
        let annotations = json!({key("query-name"): "query", key("query"): "up"});
        let target = json!({"type": "AverageValue", "averageValue": "1"});
        let metric = json!({"metric": {"name": name}, "target": target});
        let spec = json!({
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "doctor"},
            "maxReplicas": 1,
            "metrics": [{"type": "External", "external": metric}],
        });
        api.dry_run(Kind::HorizontalPodAutoscaler, annotations, spec)
    })
}

/// The minutes that a schedule without a window is given.
pub fn default_window(api: &Api<'_>, is_turned_off: impl Fn() -> bool) -> Checked<i64> {
    match api.dry_run(Kind::ScalingSchedule, json!({}), json!({"schedules": []}))? {
        DryRun::Admitted(object) => match object["spec"]["scalingWindowDurationMinutes"].as_i64() {
            Some(minutes) => Ok(minutes),
            None if is_turned_off() => Err(skipped("the config file has `defaulting: false`")),
            None => Err(failed("a schedule without a window is given none", NOT_CALLED)),
        },
        DryRun::Refused(message) => Err(no_verdict(&message)),
    }
}

fn refuses(
    what: &str,
    webhook: &str,
    fix: &str,
    send: impl Fn(Fault) -> Checked<DryRun>,
) -> Checked {
    match send(Fault::Ordinary)? {
        DryRun::Refused(message) if message.contains(&format!("\"{webhook}\" denied")) => {
            Ok(format!("{what} is refused"))
        }
        DryRun::Refused(message) => Err(no_verdict(&message)),
        DryRun::Admitted(_) => Err(match send(Fault::Crashing)? {
            DryRun::Refused(_) => warning(
                format!("{what} is refused only if it would crash the adapter"),
                "when you are ready, set `mode: enforce`, without this namespace in warnOnlyNamespaces",
            ),
            DryRun::Admitted(_) => failed(format!("{what} is admitted unchecked"), fix),
        }),
    }
}

/// Why a trial object was refused, if not by our verdict.
fn no_verdict(message: &str) -> Problem {
    let Some((_, call)) = message.split_once("failed calling webhook \"schedules.") else {
        let fix = "mend any failure above, or choose with -n a namespace that allows this object";
        return failed(format!("the trial object did not reach the webhook: {message}"), fix);
    };
    let cause = call.split_once("failed to call webhook: ").map_or(call, |(_, cause)| cause);
    let known = CALL_FAILURES.iter().find(|(words, _)| words.iter().any(|it| cause.contains(it)));
    failed(
        format!("the API server cannot call the webhook, so no schedule can be changed: {cause}"),
        known.map_or(NO_REPLICA, |(_, fix)| fix),
    )
}
