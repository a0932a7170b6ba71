//! Go durations, quantities, label selectors, times on the command line and the adapter's flags.
#![no_main]

use scaling_adapter::Flags;
use scaling_manifest::LabelSelector;
use scaling_types::{GoDuration, Quantity, When};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(duration) = text.parse::<GoDuration>() {
        assert_eq!(duration.to_string().parse(), Ok(duration));
    }
    text.parse::<Quantity>().ok();
    text.parse::<LabelSelector>().ok();
    text.parse::<When>().ok();
    Flags::parse(&text.split(' ').map(str::to_owned).collect::<Vec<_>>()).settings();
});
