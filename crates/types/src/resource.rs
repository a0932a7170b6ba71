//! The two schedule kinds as kube resources, for use with `kube::Api`.

use std::borrow::Cow;

use kube::core::{ClusterResourceScope, NamespaceResourceScope, ObjectMeta, Resource};
use serde::Deserialize;

use crate::{Kind, schedule::ScheduleSpec};

macro_rules! schedule_resource {
    ($(#[$doc:meta])* $kind:ident, $scope:ty) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Deserialize)]
        pub struct $kind {
            /// The standard metadata.
            pub metadata: ObjectMeta,
            /// The entries and the window.
            pub spec: ScheduleSpec,
        }

        impl Resource for $kind {
            type DynamicType = ();
            type Scope = $scope;

            fn kind(_: &()) -> Cow<'_, str> {
                Kind::$kind.name().into()
            }

            fn group(_: &()) -> Cow<'_, str> {
                Kind::$kind.group().into()
            }

            fn version(_: &()) -> Cow<'_, str> {
                Kind::$kind.version().into()
            }

            fn plural(_: &()) -> Cow<'_, str> {
                Kind::$kind.plural().into()
            }

            fn meta(&self) -> &ObjectMeta {
                &self.metadata
            }

            fn meta_mut(&mut self) -> &mut ObjectMeta {
                &mut self.metadata
            }
        }
    };
}

schedule_resource! {
    /// A schedule for the HPAs of one namespace.
    ScalingSchedule, NamespaceResourceScope
}

schedule_resource! {
    /// A schedule for the HPAs of any namespace.
    ClusterScalingSchedule, ClusterResourceScope
}
