//! What settings and ids have in common.

/// Gives each setting a getter and a builder.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident / $with:ident: $kind:ty;)+) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $kind {
            self.$name
        }

        #[doc = concat!("The same with another [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $with(self, $name: $kind) -> Self {
            Self { $name, ..self }
        }
    )+};
}
pub(crate) use settings;

macro_rules! counted_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u64);

        impl $name {
            /// The id as a number, for storing where a type cannot go.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The id that [`to_bits`](Self::to_bits) turned into `bits`.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    };
}
pub(crate) use counted_id;
