//! Move-and-slide, for a game that writes its own character controller.

use arrayvec::ArrayVec;
use tumult_collide::shape::{ShapeData, shape_data};
use tumult_collide::{Geometry, Shape};
use tumult_core::Result;
use tumult_math::{Pose, Space, Vector, check};

use crate::character::data::Touch;
use crate::character::shape_cast::{CharacterShapeCast, SLIDES, along_surfaces};
use crate::query::filter::QueryFilter;
use crate::step::RigidSolver;
use crate::world::World;

/// Where a shape that was [moved and slid](World::move_and_slide) ended, and what it met.
#[derive(Clone, Debug, PartialEq)]
pub struct Slide<S: Space> {
    position: S::Vector,
    touches: ArrayVec<Touch<S>, SLIDES>,
}

impl<S: Space> Slide<S> {
    /// Where its origin ended, in world units.
    pub fn position(&self) -> S::Vector {
        self.position
    }

    /// The surfaces that turned it, in order.
    pub fn touches(&self) -> &[Touch<S>] {
        &self.touches
    }

    /// `velocity` without what goes into those surfaces, to carry into the next move.
    pub fn clip(&self, velocity: S::Vector) -> S::Vector {
        let normals = ArrayVec::<_, SLIDES>::from_iter(self.touches.iter().map(|touch| touch.normal));
        (1..=normals.len()).fold(velocity, |velocity, count| along_surfaces(velocity, &normals[..count]))
    }
}

/// The data of a shape that a character can have.
pub(crate) fn convex<S: Geometry>(shape: &Shape<S>) -> Result<&S::ShapeData> {
    let data = Some(shape_data(shape)?).filter(|data| data.class().is_convex() && data.properties().inner_radius > 0.0);
    data.ok_or_else(|| check::invalid("shape", "it must be one convex solid"))
}

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// Takes a convex `shape` from `pose` by `motion`, in world units, sliding along up to five surfaces. It changes nothing.
    ///
    /// The shape first leaves what it overlaps. It ends 5 mm off each surface, so that seams do not catch it, and obeys one-way colliders.
    #[doc(alias = "move_shape", alias = "collide_and_slide")]
    pub fn move_and_slide(
        &self,
        shape: &Shape<S>,
        pose: Pose<S>,
        motion: S::Vector,
        filter: QueryFilter,
    ) -> Result<Slide<S>> {
        let (state, shape, pose, motion) =
            (&self.state, convex(shape)?, check::pose(pose)?, check::bounded("motion", motion)?);
        let (bounds, mut obstacles) = (shape.bounds(&pose), Vec::new());
        let (mut position, mut touches) = (pose.position(), ArrayVec::new());
        let shape_cast = CharacterShapeCast::new(state, shape, pose.rotation());
        let (skin, sees) = (shape_cast.skin, |key| filter.sees(state, key));
        for _ in 0..4 {
            state.gather_obstacles(&bounds.translated(position - pose.position()).grown(skin), &mut obstacles, sees);
            let before = position;
            for obstacle in &obstacles {
                let hit = shape_cast.touch(obstacle, position).filter(|hit| hit.gap < 0.3 * skin);
                position += hit.map_or(S::Vector::ZERO, |hit| hit.normal * (skin - hit.gap));
            }
            if position == before {
                break;
            }
        }
        // Each slide keeps within the ball that has the motion as its diameter.
        let reach =
            bounds.translated(position - pose.position() + motion * 0.5).grown(0.75 * motion.length() + 4.0 * skin);
        state.gather_obstacles(&reach, &mut obstacles, sees);
        let position = CharacterShapeCast { obstacles: &obstacles, ..shape_cast }
            .slide(position, motion, |hit| touches.push(hit.touch(state, hit.normal)));
        Ok(Slide { position, touches })
    }
}
