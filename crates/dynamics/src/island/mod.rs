//! Islands: the sets of dynamic bodies that contacts and joints link. Each sleeps, and is sub-stepped, as one.
//!
//! `store` merges and splits them, and `groups` packs them for the solver. A `review` finds which have parted, by
//! `union_find`, and measures their `load`, from which, and from `foresight`, `effort` chooses sub-steps.
//! `stillness`, `sleep` and `wake` do the sleeping.

pub(crate) mod data;
pub(crate) mod effort;
pub(crate) mod foresight;
pub(crate) mod groups;
pub(crate) mod load;
pub(crate) mod review;
pub(crate) mod sleep;
pub(crate) mod stillness;
pub(crate) mod store;
pub(crate) mod union_find;
pub(crate) mod wake;
