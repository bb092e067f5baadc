//! The direct solver: of mechanisms, which are sets of dynamic bodies that joints link, and of impacts among a few bodies.
//!
//! Iterating passes a force along by one body a sweep, so it fails where a light body carries a heavy one or a lever is long. Here all
//! of an assembly's joints and contacts are solved at once, in `f64`, with fresh geometry.
//!
//! 1. `survey` finds the mechanisms, and leaves to iteration those whose `elimination` fills in too much, and each limp `ragdoll`. `springs`,
//!    `gear_trains` and `suspension` tune them.
//! 2. In each step, `gather` makes an `assembly` of each with what it touches, and of any few bodies whose step is `eventful`. `group`
//!    fits those into their solve group's sub-steps.
//! 3. `advance` splits a sub-step into moves. Between those, `surroundings` collides afresh and `impact` resolves what meets.
//! 4. An assembly has `link`s, and its `joint`s and `contact`s write the rows of a `system`, whose `matrix` is factored. `jacobian`
//!    measures a joint, and `conservation` takes out the errors in energy and momentum.

pub(crate) mod advance;
pub(crate) mod assembly;
pub(crate) mod conservation;
pub(crate) mod contact;
pub(crate) mod dimension;
pub(crate) mod elimination;
pub(crate) mod eventful;
pub(crate) mod gather;
pub(crate) mod gear_trains;
pub(crate) mod group;
pub(crate) mod impact;
pub(crate) mod jacobian;
pub(crate) mod joint;
pub(crate) mod link;
pub(crate) mod loops;
pub(crate) mod matrix;
pub(crate) mod ragdoll;
pub(crate) mod rejoin;
pub(crate) mod spatial;
pub(crate) mod springs;
pub(crate) mod surroundings;
pub(crate) mod survey;
pub(crate) mod suspension;
pub(crate) mod system;
pub(crate) mod walk;
pub(crate) mod weights;
