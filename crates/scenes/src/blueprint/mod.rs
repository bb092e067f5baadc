//! Generates the benchmark scenes as plain data, so that every engine is given exactly the same one.
//!
//! ```
//! use tumult_scenes::blueprint::{AnyBlueprint, select};
//!
//! let generators = select(&["pyramid2d"]).unwrap();
//! let AnyBlueprint::D2(pyramid) = generators[0].sized(10) else { panic!("the name ends in 2d") };
//! assert_eq!(pyramid.bodies.len(), 10 + 1, "four rows of boxes, and the ground");
//! ```

mod catalogue;
mod games;
mod islands;
mod jointed;
mod levels;
mod parts;
mod piles;
mod ragdolls;
mod random;
mod scattered;
mod stacks;
mod terrain;

pub use catalogue::{CATALOGUE, Generator, Group, UnknownScene, select};
pub use islands::{boxes_on_floor, small_pyramids};
pub(crate) use random::Random;
pub use scattered::{MovingBox, moving_boxes, ray_scene};
pub use tumult_blueprint::*;
