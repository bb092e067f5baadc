//! Breaks rigid bodies into pieces, in 2D and 3D. Use it through `tumult-rigid2d`, `tumult-rigid3d` or `tumult`.
//!
//! A body's convex pieces are clipped to cells: the two sides of a plane, or the `voronoi` cells of some seeds. That leaves `scraps`,
//! which are sorted into `groups` that hang together and are no dust. Each group is then made a body, in `divide`.

#![forbid(unsafe_code)]

mod divide;
mod groups;
mod hole;
mod polytope;
mod projectiles;
mod remains;
mod scraps;
mod voronoi;

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_dynamics::{RigidSolver, World};
use tumult_math::{Vector, check};

pub use self::divide::{Face, Fragment};
use self::projectiles::Projectile;
use self::scraps::Whole;
pub use self::voronoi::Fracture;

/// By default, no piece has less area or volume than a square or a cube of this many metres.
pub const LEAST_SIZE: f32 = 0.01;

mod sealed {
    pub trait Sealed {}
    impl<S: super::Geometry, K: super::RigidSolver<S>> Sealed for super::World<S, K> {}
}

/// Gives a world the methods that break a body. The preludes bring it into scope.
///
/// The pieces keep their materials, filters and user data, and move as those parts did, so mass and momentum are kept. A round shape
/// is cut as a polyhedron of the same volume, and a closed mesh as its convex decomposition. Sensors, open surfaces and joints go to
/// the nearest piece. A collider that is cut or moved gets a new id.
///
/// Each method returns the pieces, or nothing if the body stays whole. The first piece is the body itself.
pub trait Break<S: Geometry>: sealed::Sealed {
    /// Shatters a body into Voronoi cells, which are smallest near the blow. The pieces are dynamic, whatever the body was.
    #[doc(alias = "shatter", alias = "voronoi", alias = "destruction")]
    fn fracture(&mut self, body: BodyId, fracture: Fracture<S>) -> Result<Vec<Fragment<S>>>;

    /// Cuts a body by the plane through a world `point` with this `normal`, which in 2D is an endless line.
    ///
    /// The pieces are of the body's type. One that would be smaller than [`LEAST_SIZE`] is left on its neighbour.
    #[doc(alias = "cut", alias = "split")]
    fn slice_body(&mut self, body: BodyId, point: S::Vector, normal: S::Vector) -> Result<Vec<Fragment<S>>>;
}

impl<S: Geometry, K: RigidSolver<S>> Break<S> for World<S, K> {
    fn fracture(&mut self, body: BodyId, fracture: Fracture<S>) -> Result<Vec<Fragment<S>>> {
        let (whole, blow) = (Whole::of(self, body)?, fracture.checked_point()?);
        let least = fracture.least_size.unwrap_or(LEAST_SIZE * self.units_per_metre());
        let mut scraps = fracture.clip(&whole, self.body(body)?.pose().inverse_transform_point(blow), least);
        remains::loosen_severed(self, body, &mut scraps, least)?;
        let projectiles = Projectile::through(self, body, blow)?;
        let fragments = divide::divide(self, &whole, groups::group(scraps, least), true)?;
        for projectile in projectiles {
            projectile.strike(self, fragments.iter().map(|fragment| fragment.body).collect())?;
        }
        Ok(fragments)
    }

    fn slice_body(&mut self, body: BodyId, point: S::Vector, normal: S::Vector) -> Result<Vec<Fragment<S>>> {
        let (whole, pose) = (Whole::of(self, body)?, self.body(body)?.pose());
        let point = pose.inverse_transform_point(check::bounded("point of the cut", point)?);
        let normal = pose.inverse_transform_vector(check::direction("normal of the cut", normal)?);
        let mut scraps = Vec::new();
        for (cell, normal) in [normal, -normal].into_iter().enumerate() {
            for piece in 0..whole.pieces.len() {
                let mut polytope = whole.pieces[piece].polytope.clone();
                polytope.clip((normal, normal.dot(point)), whole.slack, &mut Default::default());
                scraps.extend(whole.scrap(piece, Some(cell), polytope));
            }
        }
        divide::divide(self, &whole, groups::group(scraps, LEAST_SIZE * self.units_per_metre()), false)
    }
}
