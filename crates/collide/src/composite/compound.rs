//! Compounds: convex shapes, each at a pose, under one tree. Concave polygons and convex decompositions are compounds too.

use std::sync::{Arc, OnceLock};

use tumult_core::{Key, Result};
use tumult_math::glam::{DQuat, Vec3};
use tumult_math::{Aabb, Figure, Pose, Rotation, Vector, check};

use super::HalfSpace;
use crate::bvh::{BoxDistance, Bvh};
use crate::geometry::{DataOf, Geometry, Neighbours, Piece, PlacedPiece, ShapeData, figure_of};
use crate::mass::{MassData, ShapeProperties};
use crate::shape::scale::is_uniform;
use crate::shape::{ConvexPiece, PieceIndex, Shape, ShapeClass, ShapeDesc, input};

const MAX_PIECES: usize = 1 << 16;
/// With up to this many pieces, its bounds are those of the pieces. With more they are its own box, turned.
const FEW_PIECES: usize = 32;

/// What a compound was made from.
#[derive(Clone, Debug)]
pub(crate) enum Source<S: Geometry> {
    Pieces,
    /// 2D outlines as they were given, and the clean one if they make one polygon without holes.
    Outlines(Vec<Vec<S::Vector>>, Option<Arc<[S::Vector]>>),
    /// The closed mesh that it is the convex decomposition of.
    Mesh(DataOf<S>),
    /// The compound that it is a scaled copy of.
    Scaled(DataOf<S>, S::Vector),
}

/// A convex shape at a pose.
pub(crate) type Child<S> = (Pose<S>, DataOf<S>);

/// Convex pieces.
#[derive(Debug)]
pub struct Compound<S: Geometry> {
    children: Vec<Child<S>>,
    tree: Bvh<S>,
    bounds: Aabb<S>,
    properties: ShapeProperties<S>,
    rolling_radius: f32,
    has_curved_core: bool,
    pub(crate) source: Source<S>,
    figure: OnceLock<Figure<S>>,
}

impl<S: Geometry> Compound<S> {
    /// The compound of any solids. Those that have many pieces give all of them, in their order.
    pub(crate) fn of_solids(solids: impl IntoIterator<Item = (Pose<S>, Shape<S>)>) -> Result<Arc<Self>> {
        let mut children = Vec::new();
        for (pose, shape) in solids {
            let (pose, shape) = (check::pose(pose)?, shape.into_data()?);
            input::points("position in a compound", [pose.position()])?;
            if shape.class() == ShapeClass::Surface || shape.as_any().is::<HalfSpace<S>>() {
                return Err(check::invalid("compound", "its parts must be solids, not lines, surfaces or half-spaces"));
            }
            shape.for_each_piece(|piece| match piece {
                _ if children.len() > MAX_PIECES => {}
                Piece::Placed(inner) => children.push((pose * inner.pose, inner.shape.clone())),
                _ => children.push((pose, shape.clone())),
            });
            check::within("number of pieces in a compound", children.len(), 0..=MAX_PIECES)?;
        }
        check::within("number of pieces in a compound", children.len(), 1..=MAX_PIECES)?;
        Ok(Arc::new(Self::new(children, Source::Pieces)))
    }

    /// The compound of convex `children`, of which there may be none.
    pub(crate) fn new(children: Vec<Child<S>>, source: Source<S>) -> Self {
        let boxes = || children.iter().map(|(pose, shape)| shape.bounds(pose));
        let shapes = || children.iter().map(|child| &child.1);
        let masses = children.iter().map(|(pose, shape)| shape.properties().mass_data.transformed(pose));
        let inner_radius = shapes().map(|shape| shape.properties().inner_radius).reduce(f32::min).unwrap_or(0.0);
        Self {
            tree: Bvh::build((0..).zip(boxes())),
            bounds: boxes().reduce(|a, b| a.union(&b)).unwrap_or(Aabb::new(S::Vector::ZERO, S::Vector::ZERO)),
            properties: ShapeProperties {
                mass_data: masses.fold(MassData::default(), MassData::combined),
                inner_radius,
            },
            rolling_radius: shapes().map(ShapeData::rolling_radius).fold(0.0, f32::max),
            has_curved_core: shapes().any(ShapeData::has_curved_core),
            children,
            source,
            figure: OnceLock::new(),
        }
    }

    /// Takes the properties of the solid that its pieces were cut from. Slivers among those say nothing of how thick that is.
    pub(crate) fn with_properties(self, properties: ShapeProperties<S>) -> Self {
        Self { properties, ..self }
    }

    pub(crate) fn children(&self) -> &[Child<S>] {
        &self.children
    }

    pub(crate) fn own_properties(&self) -> ShapeProperties<S> {
        self.properties
    }

    /// The mesh that it stands for, if it is a convex decomposition.
    fn mesh(&self) -> Result<Option<DataOf<S>>> {
        Ok(match &self.source {
            Source::Mesh(mesh) => Some(mesh.clone()),
            Source::Scaled(base, scale) => {
                let base = base.as_any().downcast_ref::<Arc<Self>>().map(|base| base.mesh()).transpose()?;
                base.flatten().map(|mesh| mesh.scaled(*scale)).transpose()?
            }
            _ => None,
        })
    }

    #[inline]
    fn placed(&self, index: PieceIndex) -> PlacedPiece<'_, S> {
        let (pose, shape) = &self.children[index.index()];
        PlacedPiece { shape, pose: *pose, whole: Some((self, index)) }
    }
}

/// A child after its compound is scaled. One that is turned against an uneven scale is sheared, and becomes a hull.
fn scaled_child<S: Geometry>((pose, shape): &Child<S>, scale: S::Vector) -> Result<Child<S>> {
    let (position, sizes) = (pose.position() * scale, scale.upper(-scale));
    if pose.rotation() == S::Rotation::IDENTITY || shape.is_ball() {
        return Ok((Pose::at(position), shape.scaled(scale)?));
    } else if sizes.components().iter().all(|&size| is_uniform(size, sizes.largest())) {
        // With the mirror F, F·R = (F·R·F)·F, and F·R·F turns about the axis det(F)·F·a.
        let (turn, signs) = (S::lift_rotation(pose.rotation()), Vec3::ONE.copysign(S::lift(scale)));
        let axis = (turn.xyz() * signs * signs.element_product()).as_dvec3();
        let rotation = S::flatten_rotation(DQuat::from_xyzw(axis.x, axis.y, axis.z, turn.w.into()));
        return Ok((Pose::new(position, rotation), shape.scaled(scale)?));
    }
    let mut points = Vec::new();
    Piece::placed(shape, *pose).facets(|facet| points.extend(facet.iter().map(|&point| point * scale)));
    Ok((Pose::IDENTITY, Shape::<S>::from_desc(ShapeDesc::ConvexHull(&points)).into_data()?))
}

impl<S: Geometry> Neighbours<S> for Compound<S> {
    fn any_in(&self, own: PieceIndex, bounds: &Aabb<S>, test: &dyn Fn(&PlacedPiece<S>) -> bool) -> bool {
        let mut found = false;
        self.tree.query(bounds, |leaf| {
            found = found || (leaf as usize != own.index() && test(&self.placed(PieceIndex::new(leaf as usize))));
        });
        found
    }
}

impl<S: Geometry> ShapeData<S> for Arc<Compound<S>> {
    fn desc(&self) -> ShapeDesc<'_, S> {
        match &self.source {
            Source::Pieces => {
                ShapeDesc::Compound(self.children.iter().map(|(pose, shape)| (*pose, shape.desc())).collect())
            }
            Source::Outlines(outlines, _) => match outlines.as_slice() {
                [outline] => ShapeDesc::Polygon(outline),
                _ => ShapeDesc::Outlines(outlines),
            },
            Source::Mesh(mesh) => ShapeDesc::ConvexDecomposition(Box::new(mesh.desc())),
            Source::Scaled(base, scale) => ShapeDesc::Scaled { shape: Box::new(base.desc()), scale: *scale },
        }
    }

    fn properties(&self) -> ShapeProperties<S> {
        self.properties
    }

    #[inline]
    fn piece(&self, index: PieceIndex) -> Piece<'_, S> {
        Piece::Placed(self.placed(index))
    }

    fn extent_from(&self, point: S::Vector) -> (f32, f32) {
        let reaches = self.children.iter().map(|(pose, shape)| shape.extent_from(pose.inverse_transform_point(point)));
        (reaches.map(|(core, radius)| core + radius).fold(0.0, f32::max), 0.0)
    }

    fn scaled(&self, scale: S::Vector) -> Result<DataOf<S>> {
        match &self.source {
            Source::Scaled(base, first) => base.scaled(*first * scale),
            Source::Outlines(outlines, _) => {
                let is_mirrored = scale.components().iter().product::<f32>() < 0.0;
                let mut outlines = outlines.clone();
                outlines.iter_mut().flatten().for_each(|point| *point = *point * scale);
                outlines.iter_mut().filter(|_| is_mirrored).for_each(|outline| outline.reverse());
                let desc = if let [outline] = &*outlines {
                    ShapeDesc::Polygon(outline)
                } else {
                    ShapeDesc::Outlines(&outlines)
                };
                Shape::<S>::from_desc(desc).into_data()
            }
            Source::Pieces | Source::Mesh(_) => {
                let children = self.children.iter().map(|child| scaled_child(child, scale));
                let source = Source::Scaled(S::data_from_any(self.clone()), scale);
                let mut scaled = Compound::new(children.collect::<Result<_>>()?, source);
                if let Some(mesh) = scaled.mesh()? {
                    scaled.properties = ShapeProperties { inner_radius: mesh.thickness(), ..mesh.properties() };
                }
                Ok(S::data_from_any(Arc::new(scaled)))
            }
        }
    }

    fn unscaled(&self) -> Option<(&DataOf<S>, S::Vector)> {
        if let Source::Scaled(base, scale) = &self.source { Some((base, *scale)) } else { None }
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Compound
    }

    fn piece_count(&self) -> usize {
        self.children.len()
    }

    #[inline]
    fn pieces_in(&self, bounds: &Aabb<S>, mut visit: impl FnMut(PieceIndex)) {
        self.tree.query(bounds, |leaf| visit(PieceIndex::new(leaf as usize)));
    }

    #[inline]
    fn search(&self, limit: f32, from: &impl BoxDistance<S>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        self.tree.search(limit, from, |leaf, limit| visit(PieceIndex::new(leaf as usize), limit));
    }

    fn for_each_piece<'a>(&'a self, visit: impl FnMut(Piece<'a, S>)) {
        (0..self.children.len()).map(|index| self.piece(PieceIndex::new(index))).for_each(visit);
    }

    #[inline]
    fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        if pose.rotation() == S::Rotation::IDENTITY || !(1..=FEW_PIECES).contains(&self.children.len()) {
            return self.bounds.transformed(pose);
        }
        self.children.iter().fold(Aabb::empty(), |all, (place, shape)| all.union(&shape.bounds(&(*pose * *place))))
    }

    fn figure(&self) -> Figure<S> {
        let build = || match (&self.source, self.mesh()) {
            (Source::Outlines(_, Some(outline)), _) => Figure::Polygon(outline.clone()),
            (_, Ok(Some(mesh))) => mesh.figure(),
            _ => figure_of(|visit| self.for_each_piece(|piece| piece.fill(&mut *visit))),
        };
        self.figure.get_or_init(build).clone()
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.rolling_radius
    }

    #[inline]
    fn has_curved_core(&self) -> bool {
        self.has_curved_core
    }
}
