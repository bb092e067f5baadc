//! Colliders: their `data`, the `store` that keeps their proxies in the broad phase, and the `view` that users hold.

pub(crate) mod data;
pub(crate) mod reshape;
pub(crate) mod store;
pub(crate) mod terrain;
pub(crate) mod view;
