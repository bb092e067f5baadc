//! Half-spaces.

use std::marker::PhantomData;

use tumult_core::Result;
use tumult_math::{Figure, Pose, Vector, check};

use crate::geometry::{DataOf, Geometry, Piece, ShapeData, figure_of};
use crate::mass::ShapeProperties;
use crate::shape::{PieceIndex, Shape, ShapeDesc};

/// All that is under the plane Y = 0.
#[derive(Clone, Debug, Default)]
pub struct HalfSpace<S>(PhantomData<S>);

impl<S: Geometry> ShapeData<S> for HalfSpace<S> {
    fn desc(&self) -> ShapeDesc<'_, S> {
        ShapeDesc::HalfSpace
    }

    fn properties(&self) -> ShapeProperties<S> {
        ShapeProperties::hollow(S::Vector::ZERO)
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, S> {
        Piece::HalfSpace
    }

    fn extent_from(&self, point: S::Vector) -> (f32, f32) {
        (point.length() + 2.0 * Piece::<S>::HALF_SPACE_REACH, 0.0)
    }

    fn scaled(&self, scale: S::Vector) -> Result<DataOf<S>> {
        check::positive("a half-space's scale along Y", scale.components()[1])?;
        Shape::<S>::half_space().into_data()
    }

    /// A slab that is wide enough to look endless, and that a renderer's `f32` can still place.
    fn figure(&self) -> Figure<S> {
        const SHOWN: f32 = 2e3;
        let slab = S::cuboid_data(S::Vector::splat(SHOWN));
        let pose = Pose::<S>::at(S::Vector::axis(1) * -SHOWN);
        figure_of(|visit| Piece::placed(&slab, pose).fill(visit))
    }
}
