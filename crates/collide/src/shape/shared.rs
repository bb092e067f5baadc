//! The shape that users hold.

use std::sync::Arc;

use tumult_core::{Error, Result};
use tumult_math::{Vector, check};

use super::desc::ShapeDesc;
use crate::geometry::{Geometry, ShapeData};

/// Geometry with no place or material. Clones share their vertices, so one shape can serve many colliders.
///
/// Sizes are in world units, from 10⁻⁵ to 10⁶. A constructor never fails: a shape made from bad input keeps the
/// error, and gives it to the call that takes the shape, or to [`check`](Self::check).
#[derive(Clone, Debug)]
#[doc(alias = "SharedShape", alias = "ShapeRef")]
pub struct Shape<S: Geometry>(Result<S::ShapeData, Arc<Error>>);

impl<S: Geometry> Shape<S> {
    pub(crate) fn build<Kind: Into<S::ShapeData>>(make: impl FnOnce() -> Result<Kind>) -> Self {
        Self(make().map(Into::into).map_err(Arc::new))
    }

    /// Says what is wrong with the input that this shape was made from, if anything is.
    pub fn check(&self) -> Result<()> {
        self.data().map(drop)
    }

    /// The shape that `desc` describes. It is an error if this dimension has no such shape.
    pub fn from_desc(desc: ShapeDesc<'_, S>) -> Self {
        let absent = || Err(check::invalid("shape", format_args!("there is no such shape in {}D", S::DIMENSIONS)));
        Self::build(|| S::data_from_desc(desc).unwrap_or_else(absent))
    }

    /// The description from which [`from_desc`](Self::from_desc) makes the same shape again, bit for bit.
    ///
    /// A segment is described as a chain, and a polygon that is convex as a convex hull.
    pub fn desc(&self) -> Result<ShapeDesc<'_, S>> {
        self.data().map(ShapeData::desc)
    }

    /// The shape with its coordinates multiplied by `scale`, axis by axis. A negative factor mirrors it.
    ///
    /// A round shape that is scaled unevenly becomes a convex hull that is close to it. A mesh shares its triangles and its tree with
    /// its scaled copies, and a convex decomposition is not worked out again.
    #[must_use]
    #[doc(alias = "ScaledShape")]
    pub fn scaled(&self, scale: S::Vector) -> Self {
        match &self.0 {
            Ok(data) if scale != S::Vector::splat(1.0) => {
                Self::build(|| match check::finite("scale", scale)?.components().contains(&0.0) {
                    true => Err(check::invalid("scale", "a factor is zero")),
                    false => data.scaled(scale),
                })
            }
            _ => self.clone(),
        }
    }

    /// The mesh or the compound that this is a [scaled](Self::scaled) copy of, and the scale.
    pub fn unscaled(&self) -> Option<(Self, S::Vector)> {
        self.0.as_ref().ok()?.unscaled().map(|(base, scale)| (Self(Ok(base.clone())), scale))
    }

    /// How many triangles, links, convex pieces or cells it has. A shape that was made from bad input has none.
    pub fn part_count(&self) -> usize {
        self.0.as_ref().map_or(0, ShapeData::piece_count)
    }

    /// A number that this shape has in common with its clones and with no other living shape, if it has vertices.
    ///
    /// It is an address, so it differs from run to run. Use it to store or upload shared vertices only once.
    pub fn shared_id(&self) -> Option<usize> {
        self.0.as_ref().ok()?.shared_id()
    }

    /// Whether both shapes are valid, and either share their vertices or have none and are equal. It compares no
    /// vertices.
    pub fn is_same(&self, other: &Self) -> bool {
        let (Ok(a), Ok(b)) = (&self.0, &other.0) else { return false };
        a.shared_id() == b.shared_id() && (a.shared_id().is_some() || a.desc() == b.desc())
    }

    pub(crate) fn into_data(self) -> Result<S::ShapeData> {
        self.0.map_err(Arc::unwrap_or_clone)
    }

    pub(crate) fn data(&self) -> Result<&S::ShapeData> {
        self.0.as_ref().map_err(|error| Error::clone(error))
    }
}

/// The checked geometry of `shape`, or the error that it was made with.
pub fn shape_data<S: Geometry>(shape: &Shape<S>) -> Result<&S::ShapeData> {
    shape.data()
}

/// The shape whose checked geometry is `data`.
pub fn shape_from_data<S: Geometry>(data: S::ShapeData) -> Shape<S> {
    Shape(Ok(data))
}
