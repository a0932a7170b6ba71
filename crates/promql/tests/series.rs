//! Which queries plainly yield many series. The labels are model-labelled.

use scaling_promql::analyze;

#[test]
fn a_query_that_asks_for_many_series_says_so() {
    for query in [
        "sum by (pod) (queue_lag)",
        "SUM(rate(x{job='web'}[1m])) BY (pod)",
        "sum by (job, pod) (x{job='web'})",
        "sum by (pod) (x{pod=~'web-.*'})",
        "sum by (pod) (x{pod!='web'})",
        "sum by (pod) (a / b)",
        "-ceil((sum by (pod) (x)) / 60)",
        "sum by (pod) (x) / scalar(sum(y{pod='a'}))",
        "sum by (pod) (a) / sum by (pod) (b)",
        "sum by (pod) (x) > bool 0",
        "sum by (pod) (x) or vector(0)",
        "sum without (code) (sum by (pod, code) (x))",
        "max_over_time(sum by (pod) (x)[5m:])",
        "histogram_quantile(0.9, sum by (le, pod) (rate(x[1m])))",
        "topk(5, x)",
        "bottomk(2, sum by (pod) (x))",
        "topk by (zone) (1, x)",
    ] {
        assert!(analyze(query).unwrap().yields_many_series(), "{query}");
    }
}

#[test]
fn a_query_that_may_yield_one_series_by_design_does_not() {
    for query in [
        "x",
        "rate(x{job=~'a|b'}[1m])",
        "sum(x)",
        "sum by () (x)",
        "sum without (pod) (x)",
        "sum by (pod) (x{pod='a'})",
        "sum by (pod) (x{pod=''})",
        "sum by (pod) (x{pod=~'web-0'})",
        "sum by ('a.b') ({'x', \"a.b\"='c'})",
        "sum by (__name__) (x)",
        "sum by (pod) (a / b{pod='a'})",
        "sum by (pod) (sum(x))",
        "sum by (pod) (sum by (zone) (x))",
        "sum by (pod) (x and on (pod) topk(1, y))",
        "sum by (pod) (x * on (pod) group_left y{pod='a'})",
        "sum by (app) (label_replace(x, 'app', 'web', '', ''))",
        "sum by (pod) (a) / sum by (pod) (b{pod='a'})",
        "sum by (pod) (a) * on (pod) leader",
        "sum by (pod) (leader) == 1",
        "sum by (pod) (x) unless standby",
        "sum by (pod) (x)[5m:]",
        "sum without (pod) (sum by (pod) (x))",
        "max(sum by (pod) (x))",
        "scalar(sum by (pod) (x))",
        "vector(scalar(topk(5, x)))",
        "absent(sum by (pod) (x))",
        "sort_desc(sum by (pod) (x))",
        "histogram_quantile(0.9, sum by (le) (rate(x[1m])))",
        "histogram_quantile(0.9, sum by (le, job) (rate(x{job='web'}[1m])))",
        "sum(x) or vector(0)",
        "topk(1, sum by (pod) (x))",
        "topk by (zone) (1, x{zone='a'})",
        "topk(5, sum(x))",
        "topk(5, sum by (pod) (x{pod='a'}))",
        "topk(5 - 4, x)",
        "avg(topk(5, x))",
    ] {
        assert!(!analyze(query).unwrap().yields_many_series(), "{query}");
    }
}
