//! The adapter's command line, as found in its Deployment.

use std::str::FromStr;

use scaling_types::{GoDuration, Overrides};

/// How long the adapter keeps a value, unless `--metrics-ttl` says otherwise.
pub const DEFAULT_METRICS_TTL: GoDuration = GoDuration::from_secs(15 * 60);

/// The flags of a running adapter.
///
/// They may hold tokens, so this type prints nothing and hands out no free text.
#[derive(Clone, Default)]
pub struct Flags(Vec<Flag>);

#[derive(Clone)]
struct Flag {
    name: String,
    /// The text after `=`.
    attached: Option<String>,
    /// The next argument, which is the value only for a flag that is not a switch.
    following: Option<String>,
}

impl Flags {
    /// Reads a container's `command` and `args`.
    pub fn parse(args: &[String]) -> Self {
        let flags = args.iter().enumerate().filter_map(|(index, arg)| {
            let flag = arg.strip_prefix("--")?;
            let (name, attached) = flag.split_once('=').map_or((flag, None), |(n, v)| (n, Some(v)));
            Some(Flag {
                name: name.to_owned(),
                attached: attached.map(str::to_owned),
                following: args.get(index + 1).cloned(),
            })
        });
        Self(flags.collect())
    }

    /// The settings that the flags name, and the flags whose value could not be read.
    pub fn settings(&self) -> (Overrides, Vec<&'static str>) {
        let mut unreadable = Vec::new();
        let skipped = &mut unreadable;
        let overrides = Overrides {
            default_window: self.parsed("scaling-schedule-default-scaling-window", skipped),
            ramp_steps: self.parsed("scaling-schedule-ramp-steps", skipped),
            default_time_zone: self.parsed("scaling-schedule-default-time-zone", skipped),
            tolerance: self.parsed("horizontal-pod-autoscaler-tolerance", skipped),
            collection_interval: self.parsed::<GoDuration>("default-collection-interval", skipped),
        };
        (overrides, unreadable)
    }

    /// How long the adapter keeps a value. `None` if the flag's value could not be read.
    pub fn metrics_ttl(&self) -> Option<GoDuration> {
        self.values("metrics-ttl").last().map_or(Some(DEFAULT_METRICS_TTL), |ttl| ttl.parse().ok())
    }

    /// Whether the adapter serves schedules at all.
    pub fn serves_schedules(&self) -> bool {
        self.is_on("scaling-schedule")
    }

    /// Whether any of these flags is one that only this adapter has.
    pub fn are_the_adapters(&self) -> bool {
        const OWN: [&str; 8] = [
            "scaling-schedule",
            "prometheus-server",
            "skipper-",
            "external-rps-",
            "aws-external-metrics",
            "influxdb-",
            "zmon-",
            "nakadi-",
        ];
        self.0.iter().any(|flag| OWN.iter().any(|own| flag.name.starts_with(own)))
    }

    /// Whether a switch that is on by default has been turned off.
    pub fn is_off(&self, name: &str) -> bool {
        self.0.iter().any(|flag| flag.name == name) && !self.is_on(name)
    }

    /// Whether a switch is on. Only Go's spellings of false turn it off.
    pub(crate) fn is_on(&self, name: &str) -> bool {
        let off = |value: &str| matches!(value, "0" | "f" | "F" | "false" | "False" | "FALSE");
        let last = self.0.iter().rfind(|flag| flag.name == name);
        last.is_some_and(|flag| !flag.attached.as_deref().is_some_and(off))
    }

    /// Whether a flag has a value that is not empty.
    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.values(name).last().is_some_and(|value| !value.is_empty())
    }

    /// Whether a repeatable, comma-separated flag may list `item`, alone or as `item=value`.
    pub(crate) fn may_list(&self, name: &str, item: &str) -> bool {
        let listed = self.values(name).flat_map(|value| value.split(','));
        // The kubelet expands `$(VARIABLE)`, to what we cannot know.
        listed
            .filter_map(|pair| pair.split('=').next())
            .any(|key| key == item || key.contains("$("))
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(move |flag| flag.name == name);
        named.filter_map(|flag| flag.attached.as_deref().or(flag.following.as_deref()))
    }

    fn parsed<T: FromStr>(
        &self,
        name: &'static str,
        unreadable: &mut Vec<&'static str>,
    ) -> Option<T> {
        self.values(name).last()?.parse().inspect_err(|_| unreadable.push(name)).ok()
    }
}
