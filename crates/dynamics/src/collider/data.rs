//! A collider on its body, and the fat boxes that it needs in the broad phase.

use std::sync::Arc;

use tumult_collide::collider::{CheckedCollider, ColliderSettings};
use tumult_collide::parts::{Parts, grid_of};
use tumult_collide::shape::{ConvexPiece, Grid, Piece, PieceIndex, ShapeClass, ShapeData};
use tumult_collide::toi::Sweep;
use tumult_collide::tolerances::Tolerances;
use tumult_collide::{Geometry, Material, PartMaterials};
use tumult_math::{Aabb, Pose, Vector};

use crate::keys::BodyKey;

/// A box is made to last this many steps at its collider's present velocity.
pub(crate) const FAT_AABB_STEPS: f32 = 4.0;

/// A collider on its body.
#[derive(Clone, Debug)]
pub(crate) struct ColliderData<S: Geometry> {
    pub(crate) shape: S::ShapeData,
    pub(crate) body: BodyKey,
    /// Its pose as seen from the body's centre of mass, unless it is right on it.
    offset: Option<Pose<S>>,
    /// How far its core reaches from the body's centre of mass.
    pub(crate) arm: f32,
    /// The radius around its core.
    pub(crate) radius: f32,
    pub(crate) inner_radius: f32,
    /// Whether its pieces may differ in material, radius or solidity.
    pub(crate) has_parts: bool,
    pub(crate) settings: ColliderSettings<S>,
    pub(crate) materials: Option<Arc<PartMaterials>>,
}

tumult_core::archivable!([S: Geometry] ColliderData<S> { offset, arm, radius, settings } without { shape, body, inner_radius, has_parts, materials });

impl<S: Geometry> ColliderData<S> {
    pub(crate) fn new(
        body: BodyKey,
        CheckedCollider { shape, settings, materials }: CheckedCollider<S>,
        center: S::Vector,
    ) -> Self {
        let inner_radius = shape.properties().inner_radius;
        let mut data = Self {
            shape,
            body,
            offset: None,
            arm: 0.0,
            radius: 0.0,
            inner_radius,
            has_parts: false,
            settings,
            materials,
        };
        data.has_parts = !data.parts().are_alike();
        data.center_on(center);
        data
    }

    pub(crate) fn definition(&self) -> CheckedCollider<S> {
        CheckedCollider { shape: self.shape.clone(), settings: self.settings, materials: self.materials.clone() }
    }

    #[inline]
    pub(crate) fn parts(&self) -> Parts<'_, S> {
        Parts { shape: &self.shape, material: &self.settings.material, materials: self.materials.as_deref() }
    }

    #[inline]
    pub(crate) fn material_of(&self, piece: PieceIndex) -> Material {
        if self.has_parts { self.parts().part(piece).material } else { self.settings.material }
    }

    /// A piece, to make contacts with. The hook may drop those of its neighbours, which then cover none of its faces.
    #[inline]
    pub(crate) fn piece(&self, index: PieceIndex) -> Piece<'_, S> {
        let piece = self.shape.piece(index);
        if self.settings.hooked { piece.alone() } else { piece }
    }

    /// Whether some of its pieces may meet flush without covering each other, as separate colliders do.
    #[inline]
    pub(crate) fn has_seams(&self) -> bool {
        (self.settings.hooked && self.shape.class() == ShapeClass::Compound)
            || (self.has_parts && grid_of::<S>(&self.shape).is_some_and(Grid::has_one_way))
    }

    /// The radius around a piece's core.
    #[inline]
    pub(crate) fn radius_of(&self, piece: PieceIndex) -> f32 {
        if self.shape.class().is_convex() { self.radius } else { self.shape.piece(piece).radius() }
    }

    /// The side from which alone a piece is solid, if that is only one.
    #[inline]
    pub(crate) fn one_way_of(&self, piece: PieceIndex) -> Option<S::Vector> {
        self.has_parts.then(|| self.parts().one_way(piece)).flatten().or(self.settings.one_way)
    }

    /// Its one piece, if it is convex and its contacts need nothing but its material.
    #[inline(always)]
    pub(crate) fn plain_piece(&self) -> Option<S::Convex<'_>> {
        let is_plain = !self.has_parts & self.settings.one_way.is_none() & (self.settings.conveyor == S::Vector::ZERO);
        match self.shape.piece(PieceIndex::default()) {
            Piece::Convex(piece) if is_plain => Some(piece),
            _ => None,
        }
    }

    /// Takes note of where its body's centre of mass is.
    pub(crate) fn center_on(&mut self, center: S::Vector) {
        let pose = self.settings.pose;
        self.offset =
            Some(Pose::new(pose.position() - center, pose.rotation())).filter(|offset| *offset != Pose::IDENTITY);
        (self.arm, self.radius) = self.shape.extent_from(pose.inverse_transform_point(center));
    }

    /// Its pose as seen from its body's centre of mass.
    #[inline]
    pub(crate) fn offset(&self) -> Pose<S> {
        self.offset.unwrap_or(Pose::IDENTITY)
    }

    /// Its pose, given that of its body's centre of mass.
    #[inline]
    pub(crate) fn pose(&self, body: &Pose<S>) -> Pose<S> {
        self.offset.map_or(*body, |offset| *body * offset)
    }

    /// Its motion, given that of its body's centre of mass.
    #[inline]
    pub(crate) fn sweep(&self, body: &Sweep<S>) -> Sweep<S> {
        Sweep { start: self.pose(&body.start), max_extent: self.arm, ..*body }
    }

    /// One of its points, as seen from its body's centre of mass.
    #[inline]
    pub(crate) fn point_on_body(&self, point: S::Vector) -> S::Vector {
        self.offset.map_or(point, |offset| offset.transform_point(point))
    }

    /// One of its directions, in its body's axes.
    #[inline]
    pub(crate) fn vector_on_body(&self, vector: S::Vector) -> S::Vector {
        self.offset.map_or(vector, |offset| offset.transform_vector(vector))
    }

    /// A direction of its body, in its own axes.
    #[inline]
    pub(crate) fn vector_from_body(&self, vector: S::Vector) -> S::Vector {
        self.offset.map_or(vector, |offset| offset.inverse_transform_vector(vector))
    }

    /// Whether it and `other` are on different bodies, and their filters meet.
    #[inline]
    pub(crate) fn could_meet(&self, other: &Self) -> bool {
        self.body != other.body && self.settings.filter.meets(other.settings.filter)
    }

    /// Whether a piece of it and one of `other` both push, when `normal` leads from it to `other` in its own axes.
    #[inline]
    pub(crate) fn repels(
        &self,
        other: &Self,
        pieces: [PieceIndex; 2],
        sweeps: [&Sweep<S>; 2],
        normal: S::Vector,
    ) -> bool {
        let back = || sweeps[1].start.inverse_transform_vector(sweeps[0].start.transform_vector(-normal));
        let side = other.one_way_of(pieces[1]);
        self.settings.pushes_along(self.one_way_of(pieces[0]), normal)
            && (side.is_none() || other.settings.pushes_along(side, back()))
    }

    /// The box that it needs now, the one that it needs for the coming step, and a roomier one that will last.
    #[inline]
    pub(crate) fn boxes(&self, body: &Sweep<S>, tolerances: &Tolerances) -> (Aabb<S>, Aabb<S>, Aabb<S>) {
        let sweep = self.sweep(body);
        // Each of a pair brings half the speculative distance.
        let tight = self.shape.bounds(&sweep.start).grown(0.5 * tolerances.speculative);
        let needed = sweep.swept_aabb(&tight);
        let reach = self.arm + self.radius;
        let ahead = (FAT_AABB_STEPS - 1.0).min(reach / sweep.translation.length().max(tolerances.slop));
        let margin = tolerances.margin.min(0.25 * reach) + sweep.angular_travel().min(0.1 * reach);
        (tight, needed, needed.swept(sweep.translation * ahead).grown(margin))
    }
}

/// Whether a collider can keep `bounds`: they hold what it needs, and are not left over from when it was fast.
#[inline]
pub(crate) fn fits<S: Geometry>(bounds: &Aabb<S>, needed: &Aabb<S>, roomy: &Aabb<S>) -> bool {
    bounds.contains(needed) && bounds.size().all_le(roomy.size() * 1.25)
}
