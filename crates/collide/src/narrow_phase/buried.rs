//! The contact of a piece that is buried in a solid of many pieces, where all its own contacts are on inner faces.

use tumult_math::{Pose, Vector};

use super::manifold::ContactManifold;
use crate::composite::line::way_out;
use crate::geometry::{Geometry, Piece};
use crate::shape::{ConvexPiece, PieceIndex, ShapeData};
use crate::tolerances::Tolerances;

/// The manifold that pushes `buried`, at `pose`, out of `solid` the short way from a `point` that is in both, and the piece that it
/// leaves by. The solid is the manifold's first shape, or if it `is_second` the other.
pub fn buried_manifold<S: Geometry>(
    (solid, is_second): (&S::ShapeData, bool),
    (buried, pose): (&Piece<S>, &Pose<S>),
    point: S::Vector,
    tolerances: &Tolerances,
) -> Option<(PieceIndex, ContactManifold<S>)> {
    let (piece, [normal, exit]) = way_out::<S>(solid, point, tolerances)?;
    let deepest = pose.transform_point(buried.support(pose.inverse_transform_vector(-normal)));
    let height = normal.dot(deepest - exit);
    // It is pushed under its middle. At a corner, the push would only turn it.
    let middle = buried.bounds(pose).center();
    let deepest = middle + normal * normal.dot(deepest - middle);
    let mut manifold = ContactManifold::new(normal, height - buried.radius());
    manifold.push(deepest - normal * (height + solid.piece(piece).radius()), deepest, pose);
    Some((piece, if is_second { manifold.flipped(&pose.inverse()) } else { manifold }))
}

/// The same for a whole shape of many pieces whose middle is in `solid`, or else a `sunken` point, as a contact of its `own` piece.
///
/// Pushed one piece at a time, it would only rock.
pub fn buried_whole_manifold<S: Geometry>(
    solid: &S::ShapeData,
    (buried, own, pose): (&S::ShapeData, PieceIndex, &Pose<S>),
    sunken: Option<S::Vector>,
    tolerances: &Tolerances,
) -> Option<(PieceIndex, ContactManifold<S>)> {
    let middle = pose.transform_point(buried.properties().mass_data.center);
    let (piece, [normal, exit]) =
        way_out::<S>(solid, middle, tolerances).or_else(|| way_out::<S>(solid, sunken?, tolerances))?;
    let (mut lowest, mut foot) = (f32::MAX, middle);
    buried.for_each_piece(|piece| {
        let point = pose.transform_point(piece.support(pose.inverse_transform_vector(-normal)));
        let height = normal.dot(point - middle) - piece.radius();
        if height < lowest {
            (lowest, foot) = (height, point);
        }
    });
    // A ring round a post has only its middle inside.
    way_out::<S>(solid, foot, tolerances).filter(|(_, [_, exit])| (*exit - foot).length() > tolerances.speculative)?;
    let deepest = middle + normal * (lowest + buried.piece(own).radius());
    let mut manifold = ContactManifold::new(normal, lowest + normal.dot(middle - exit));
    manifold.push(deepest - normal * (normal.dot(deepest - exit) + solid.piece(piece).radius()), deepest, pose);
    Some((piece, manifold))
}
