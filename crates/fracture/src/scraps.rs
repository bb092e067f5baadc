//! A body as convex pieces, and what is left of those in each cell. All is in the body's coordinates.

use tumult_collide::collider::collider_data;
use tumult_collide::parts::Parts;
use tumult_collide::shape::{ConvexPiece, Piece, PieceIndex, ShapeData, shape_data, shape_from_data};
use tumult_collide::{Collider, Geometry, Material, Shape, ShapeDesc};
use tumult_core::{BodyId, ColliderId, Result};
use tumult_dynamics::{RigidSolver, World};
use tumult_math::{Aabb, Pose, Vector, check};

use crate::polytope::Polytope;

const MAX_PIECES: usize = 4096;

/// A convex piece of a collider.
pub(crate) struct Solid<S: Geometry> {
    /// Its collider's place among the body's.
    pub(crate) collider: usize,
    pub(crate) polytope: Polytope<S>,
    pub(crate) material: (Material, u64),
    shape: (Pose<S>, Shape<S>),
}

/// A body that is about to be broken.
pub(crate) struct Whole<S: Geometry> {
    pub(crate) body: BodyId,
    pub(crate) colliders: Vec<(ColliderId, Collider<S>)>,
    pub(crate) pieces: Vec<Solid<S>>,
    /// What rounding may move a corner by.
    pub(crate) slack: f32,
}

/// The part of one piece that is in one cell.
pub(crate) struct Scrap<S: Geometry> {
    pub(crate) piece: usize,
    /// Its cell, unless it is to stay on the body.
    pub(crate) cell: Option<usize>,
    pub(crate) polytope: Polytope<S>,
    pub(crate) bounds: Aabb<S>,
    pub(crate) shape: (Pose<S>, Shape<S>),
    pub(crate) center: S::Vector,
    pub(crate) volume: f32,
    pub(crate) inner_radius: f32,
}

impl<S: Geometry> Scrap<S> {
    pub(crate) fn is_cut(&self) -> bool {
        self.polytope.sides.iter().any(|side| side.is_new)
    }
}

impl<S: Geometry> Whole<S> {
    pub(crate) fn of<K: RigidSolver<S>>(world: &World<S, K>, body: BodyId) -> Result<Self> {
        let (ids, mut pieces) = (world.body(body)?.colliders().collect::<Vec<_>>(), Vec::new());
        if world.character(body).is_ok() {
            return Err(check::invalid("body", "a character cannot be broken"));
        }
        let colliders = ids.into_iter().map(|id| Ok((id, world.collider(id)?.to_def()))).collect::<Result<Vec<_>>>()?;
        for (collider, (_, def)) in colliders.iter().enumerate().filter(|(_, (_, def))| !def.is_sensor()) {
            let checked = collider_data(def)?;
            if checked.shape.properties().volume() == 0.0 {
                continue;
            }
            let solid = checked.shape.stand_in().unwrap_or(&checked.shape);
            check::within(
                "number of convex pieces in a body to break",
                pieces.len() + solid.piece_count(),
                0..=MAX_PIECES,
            )?;
            let materials = checked.materials.as_deref().filter(|_| checked.shape.stand_in().is_none());
            let parts = Parts::<S> { shape: solid, material: &checked.settings.material, materials };
            solid.pieces_in(&solid.bounds(&Pose::IDENTITY), |index: PieceIndex| {
                let (part, (pose, shape)) = match solid.piece(index) {
                    Piece::Placed(placed) => (parts.part(index), (def.get_pose() * placed.pose, placed.shape)),
                    _ => (parts.part(index), (def.get_pose(), solid)),
                };
                let (polytope, material) = (polytope_of::<S>(shape, &pose), (part.material, part.user_data));
                pieces.push(Solid { collider, polytope, material, shape: (pose, shape_from_data(shape.clone())) });
            });
        }
        let reach =
            pieces.iter().flat_map(|piece| &piece.polytope.corners).map(|corner| corner.largest()).fold(0.0, f32::max);
        Ok(Self { body, colliders, pieces, slack: 1e-6 * reach })
    }

    /// The scrap that `polytope` is of a piece, unless it is too thin to be a shape. A piece that is not cut keeps its own shape.
    pub(crate) fn scrap(&self, piece: usize, cell: Option<usize>, polytope: Polytope<S>) -> Option<Scrap<S>> {
        let shape = if polytope.sides.iter().any(|side| side.is_new) {
            let mut points: Vec<S::Vector> = Vec::with_capacity(polytope.corners.len());
            for corner in &polytope.corners {
                if !points.contains(corner) {
                    points.push(*corner);
                }
            }
            (Pose::IDENTITY, Shape::from_desc(ShapeDesc::ConvexHull(&points)))
        } else {
            polytope.sides.first().map(|_| self.pieces[piece].shape.clone())?
        };
        let properties = shape_data(&shape.1).ok()?.properties();
        let (bounds, volume, inner_radius) = (polytope.bounds(), properties.volume(), properties.inner_radius);
        let center = shape.0.transform_point(properties.mass_data.center);
        Some(Scrap { piece, cell, polytope, bounds, shape, center, volume, inner_radius })
    }
}

/// The facets of a convex shape at a pose. Those of a round one are moved out until they hold its volume.
fn polytope_of<S: Geometry>(shape: &S::ShapeData, pose: &Pose<S>) -> Polytope<S> {
    let (mut polytope, mut volume, mass_data) = (Polytope::<S>::default(), 0.0, shape.properties().mass_data);
    shape.piece(PieceIndex::default()).facets(|facet| polytope.add_facet(facet));
    polytope.simplices(|_, size| volume += size);
    // Round shapes are short by a few percent at most, and Newton's method soon has the root.
    let (ratio, power) = (mass_data.mass / volume, S::DIMENSIONS as f32);
    let step = |scale: f32, _| scale + (ratio / if S::DIMENSIONS == 2 { scale } else { scale * scale } - scale) / power;
    let scale = if ratio > 1.000_01 { (0..4).fold(1.0, step) } else { 1.0 };
    for corner in &mut polytope.corners {
        *corner = pose.transform_point(*corner + (*corner - mass_data.center) * (scale - 1.0));
    }
    polytope.sides.iter_mut().for_each(|side| side.normal = pose.transform_vector(side.normal));
    polytope
}
