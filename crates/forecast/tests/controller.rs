//! Single syncs of the controller, and short runs of them.
#![allow(clippy::unwrap_used)]

mod common;

use common::{average, hpa};
use scaling_forecast::{Controller, InvalidHpa, Model, Scale, Target};
use scaling_vectors::vectors;
use serde_json::{Value, json};

#[test]
fn agrees_with_every_decision_of_the_real_controller() {
    // The flag that the decisions were recorded with.
    let model = Model { downscale_stabilization: 0, ..Model::default() };
    let cases = vectors("hpa_replicas");
    assert!(!cases.is_empty());
    for case in cases {
        let number = |key: &str| case[key].as_i64().unwrap();
        let spec = hpa(number("min"), number("max"), case["behavior"].clone());
        let amount = json!({"type": case["targetType"], "value": case["target"], "averageValue": case["target"]});
        let target = Target::new(&serde_json::from_value(amount).unwrap()).unwrap();
        let [current, status, ready] =
            ["currentReplicas", "statusReplicas", "readyPods"].map(|key| number(key) as i32);

        let scale = Scale { spec: current, status, ready };
        let mut controller = Controller::new(&spec, &model).unwrap();
        let desired = controller.sync(0, scale, &[Some((target, number("metric")))]);
        assert_eq!(i64::from(desired), number("desiredReplicas"), "{case}");
    }
}

/// The replicas after each of some syncs 15 s apart, in which the metric asks for these counts.
fn run(behavior: Value, mut replicas: i32, asked: &[i64]) -> Vec<i32> {
    let mut controller = Controller::new(&hpa(1, 500, behavior), &Model::default()).unwrap();
    let syncs = (0..).step_by(15).zip(asked).map(|(now, &value)| {
        replicas = controller.sync(now, Scale::settled(replicas), &[Some((average("1"), value))]);
        replicas
    });
    syncs.collect()
}

#[test]
fn the_default_limits_differ_with_and_without_behavior() {
    assert_eq!(run(Value::Null, 1, &[30; 4]), [4, 8, 16, 30]);
    assert_eq!(run(json!({}), 1, &[30; 4]), [5, 10, 20, 30]);
}

#[test]
fn policies_count_from_the_start_of_their_period() {
    let policies = json!([
        {"type": "Pods", "value": 3, "periodSeconds": 30},
        {"type": "Percent", "value": 50, "periodSeconds": 30},
    ]);
    let up = |select| json!({"scaleUp": {"policies": policies, "selectPolicy": select}});
    assert_eq!(run(up("Max"), 10, &[100; 5]), [15, 15, 23, 23, 35]);
    assert_eq!(run(up("Min"), 10, &[100; 5]), [13, 13, 16, 16, 19]);
    assert_eq!(run(up("Disabled"), 10, &[100; 2]), [10, 10]);

    let down = json!({"scaleDown": {"policies": policies, "stabilizationWindowSeconds": 0}});
    assert_eq!(run(down, 15, &[1; 5]), [7, 7, 3, 3, 1]);
}

#[test]
fn stabilization_waits_until_a_recommendation_has_held() {
    let up = json!({"scaleUp": {"stabilizationWindowSeconds": 45}});
    assert_eq!(run(up, 10, &[10, 20, 15, 20, 20, 20]), [10, 10, 10, 15, 15, 20]);

    let falling = run(Value::Null, 10, &[2; 21]);
    assert_eq!(falling[19..], [10, 2], "five minutes by default");
}

#[test]
fn an_hpa_can_have_a_tolerance_for_each_direction() {
    let behavior = json!({
        "scaleUp": {"tolerance": "0.02"},
        "scaleDown": {"tolerance": "0.5", "stabilizationWindowSeconds": 0},
    });
    assert_eq!(run(behavior, 100, &[102, 103, 60, 50]), [100, 103, 103, 50]);
}

#[test]
fn the_highest_metric_decides_and_a_failing_one_only_blocks_scaling_down() {
    let model = Model { downscale_stabilization: 0, ..Model::default() };
    let sync = |values: [Option<i64>; 2]| {
        let metrics = values.map(|value| Some((average("1"), value?)));
        let mut controller = Controller::new(&hpa(1, 500, Value::Null), &model).unwrap();
        controller.sync(0, Scale::settled(10), &metrics)
    };
    assert_eq!(sync([Some(3), Some(5)]), 5);
    assert_eq!(sync([None, Some(15)]), 15);
    assert_eq!(sync([None, Some(5)]), 10);
    assert_eq!(sync([None, None]), 10);
}

#[test]
fn refuses_what_the_api_server_refuses() {
    let error =
        |min, max, behavior| Controller::new(&hpa(min, max, behavior), &Model::default()).err();
    assert_eq!(error(5, 4, Value::Null), Some(InvalidHpa::Bounds));
    assert_eq!(error(0, 0, Value::Null), Some(InvalidHpa::Bounds));
    let up = |rules| error(1, 5, json!({"scaleUp": rules}));
    assert_eq!(
        up(json!({"stabilizationWindowSeconds": 3601})),
        Some(InvalidHpa::StabilizationWindow)
    );
    assert_eq!(up(json!({"policies": []})), Some(InvalidHpa::Policies));
    assert_eq!(up(json!({"tolerance": "-1"})), Some(InvalidHpa::Tolerance));
}
