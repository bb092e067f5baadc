//! The shape of what a blow breaks out: a bowl in a thick body, and a cone through a wall.
//!
//! Pieces that fit with no play jam, and plug their hole. So in a wall the seeds lie on a sphere, whose Voronoi cells are cones from its
//! centre. That *apex* is in front of the wall, as that of Hertz's cone is, so a piece that is pushed on draws away from all the others.

use tumult_collide::Geometry;
use tumult_math::Vector;

use crate::polytope::Polytope;
use crate::scraps::Whole;

/// No loose cell reaches past this many radii.
const OUTER: f32 = 1.3;
/// The apex is this many radii in front of a wall.
const APEX: f32 = 2.5;

/// All is in the body's coordinates.
pub(crate) struct Hole<S: Geometry> {
    pub(crate) blow: S::Vector,
    pub(crate) radius: f32,
    /// Whether any of the body is beyond the radius.
    pub(crate) has_rim: bool,
    cone: Option<Cone<S::Vector>>,
}

struct Cone<V> {
    apex: V,
    /// The wall's unit normal, away from the blow.
    axis: V,
    /// From the apex to the back of the wall, where the hole has its full radius.
    height: f32,
}

impl<S: Geometry> Hole<S> {
    pub(crate) fn new(whole: &Whole<S>, blow: S::Vector, radius: f32) -> Self {
        let mut corners = whole.pieces.iter().flat_map(|piece| &piece.polytope.corners);
        let bowl = Self { blow, radius, has_rim: corners.any(|&corner| (corner - blow).length() > radius), cone: None };
        Self { cone: bowl.has_rim.then(|| bowl.cone_through(whole)).flatten(), ..bowl }
    }

    /// The cone, if what is near the blow is a wall that is no thicker than the radius.
    fn cone_through(&self, whole: &Whole<S>) -> Option<Cone<S::Vector>> {
        let near = || whole.pieces.iter().map(|piece| &piece.polytope).filter(|polytope| self.is_near(polytope));
        let nearest = near().min_by(|a, b| a.height(self.blow).total_cmp(&b.height(self.blow)))?;
        let offsets: Vec<_> = near().flat_map(|polytope| &polytope.corners).map(|&corner| corner - self.blow).collect();
        let span = |axis: S::Vector| {
            let depths = offsets.iter().map(|&offset| axis.dot(offset));
            (axis, depths.clone().fold(f32::MAX, f32::min), depths.fold(f32::MIN, f32::max))
        };
        let (axis, front, back) =
            nearest.sides.iter().map(|side| span(side.normal)).min_by(|a, b| (a.2 - a.1).total_cmp(&(b.2 - b.1)))?;
        let (axis, front, back) = if front + back < 0.0 { (-axis, -back, -front) } else { (axis, front, back) };
        let top = front - APEX * self.radius;
        (back - front <= self.radius).then_some(Cone { apex: self.blow + axis * top, axis, height: back - top })
    }

    fn is_near(&self, solid: &Polytope<S>) -> bool {
        solid.height(self.blow) < OUTER * self.radius
    }

    /// Cones have no end, so they are kept from whatever stands behind the wall.
    pub(crate) fn may_break(&self, solid: &Polytope<S>) -> bool {
        self.cone.is_none() || self.is_near(solid)
    }

    /// The part of an offset from the blow that leads toward the rim.
    pub(crate) fn across(&self, offset: S::Vector) -> S::Vector {
        self.cone.as_ref().map_or(offset, |cone| offset - cone.axis * cone.axis.dot(offset))
    }

    /// Whether a loose cell may not reach as far as this corner.
    pub(crate) fn excludes(&self, corner: S::Vector) -> bool {
        self.across(corner - self.blow).length() > OUTER * self.radius
    }

    /// The seed of the cell that is at this offset from the blow.
    pub(crate) fn seed(&self, offset: S::Vector) -> S::Vector {
        self.cone.as_ref().map_or(self.blow + offset, |cone| {
            let ray = cone.axis * cone.height + self.across(offset);
            cone.apex + ray * (cone.height / ray.length())
        })
    }
}
