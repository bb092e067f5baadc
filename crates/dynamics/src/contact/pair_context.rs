//! Two colliders as the coming step finds them, and the manifolds of their convex pieces.

use std::ops::Sub;

use tumult_collide::Geometry;
use tumult_collide::material::CombinedMaterial;
use tumult_collide::narrow_phase::{ContactManifold, PieceManifold};
use tumult_collide::shape::{ConvexPiece, PieceIndex, ShapeClass, ShapeData};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_collide::tolerances::Tolerances;
use tumult_core::Result;
use tumult_math::{Pose, Vector};

use crate::collider::data::ColliderData;
use crate::contact::data::{CachedRelativePose, Manifold};
use crate::contact::recycling::cache_between;
use crate::keys::BodyKey;
use crate::solver::body_access::{BodyAccess, Side};
use crate::state::State;

/// Pieces that overlap by this many slops on an inner face are not merely sliding over a seam.
const BURIED: f32 = 4.0;

/// A manifold, and what else was learnt while finding it.
#[derive(Clone, Copy)]
pub(crate) struct NewManifold<S: Geometry> {
    pub(crate) manifold: Manifold<S>,
    /// Whether it is that of a later moment in the step.
    pub(crate) speculative: bool,
    pub(crate) distance: f32,
}

/// Two parts that do not touch.
pub(crate) struct Separation<S: Geometry> {
    /// In the first body's axes.
    pub(crate) normal: S::Vector,
    /// How much nearer they may come before another look.
    pub(crate) slack: f32,
    /// Their gap, and a point of each, if they overlap deeply on a face that is inside a solid of many pieces.
    pub(crate) inner: Option<(f32, [S::Vector; 2])>,
    /// Whether one is on its way through the other, which is one-way.
    pub(crate) is_passing: bool,
}

pub(crate) struct PairContext<'a, S: Geometry> {
    pub(crate) colliders: [&'a ColliderData<S>; 2],
    /// The motions of the centres of mass.
    bodies: [Sweep<S>; 2],
    /// The motions of the colliders.
    pub(crate) sweeps: [Sweep<S>; 2],
    /// The world's, with a slop that suits these two.
    pub(crate) tolerances: Tolerances,
    /// An overlap in passing that is shallower than this is no touch.
    pub(crate) graze: f32,
}

/// The inner radius of the thinner of two colliders. A surface has none, and does not count.
#[inline]
pub(crate) fn thinnest<S: Geometry>(colliders: [&ColliderData<S>; 2]) -> f32 {
    let [a, b] = colliders.map(|collider| collider.inner_radius);
    if a > 0.0 && b > 0.0 { a.min(b) } else { a.max(b) }
}

/// The slop between colliders of which the thinner has this inner radius. The world's would swallow a small one's features.
#[inline]
pub(crate) fn slop_for(thinnest: f32, tolerances: &Tolerances) -> f32 {
    (0.1 * thinnest).clamp(0.05 * tolerances.slop, tolerances.slop)
}

/// The share of their slop by which two colliders may overlap in passing, and not touch.
///
/// A seam must not catch a body that has sagged past its top, but round things make none, and a thin cut is a hit. A drum that sank
/// into each face of a smooth valley before it saw that would be lifted out for free.
#[inline]
pub(crate) fn graze_share<S: Geometry>([a, b]: [&ColliderData<S>; 2]) -> f32 {
    let is_drum = || S::DIMENSIONS == 3 && b.shape.rolling_radius() > 0.0 && !b.shape.is_ball();
    if a.shape.class() == ShapeClass::Surface && is_drum() {
        0.02
    } else if !a.shape.class().is_convex() || !b.shape.class().is_convex() {
        1.0
    } else {
        std::hint::select_unpredictable(a.radius.lower(b.radius) > 0.0, 0.02, 0.2)
    }
}

/// How far colliders may move against each other while their manifolds are reused.
#[inline]
pub(crate) fn reuse_for(thinnest: f32, tolerances: &Tolerances) -> f32 {
    tolerances.recycle.min(0.1 * thinnest)
}

/// How much nearer colliders may come before another look. It is half the speculative distance short of their `gap`, so that a pair
/// hovering just outside that is not collided on every step.
#[inline(always)]
pub fn slack_for<T: Sub<f32, Output = T>>(gap: T, tolerances: &Tolerances) -> T {
    gap - 0.5 * tolerances.speculative
}

impl<'a, S: Geometry> PairContext<'a, S> {
    #[inline]
    pub(crate) fn new(
        colliders: [&'a ColliderData<S>; 2],
        (access, lane): (&BodyAccess<S>, usize),
        tolerances: &Tolerances,
        dt: f32,
    ) -> Self {
        Self::moving(
            colliders,
            [access.body(Side::A, lane).ahead(dt), access.body(Side::B, lane).ahead(dt)],
            tolerances,
        )
    }

    /// For bodies whose centres of mass move like this.
    #[inline]
    pub(crate) fn moving(
        colliders @ [a, b]: [&'a ColliderData<S>; 2],
        bodies: [Sweep<S>; 2],
        tolerances: &Tolerances,
    ) -> Self {
        // A point foreseen on a rolling cylinder would be on its way down now, and be taken for a hit.
        let sweeps = [a.shape.without_axial_spin(a.sweep(&bodies[0])), b.shape.without_axial_spin(b.sweep(&bodies[1]))];
        let slop = slop_for(thinnest(colliders), tolerances);
        Self {
            colliders,
            bodies,
            sweeps,
            tolerances: Tolerances { slop, ..*tolerances },
            graze: graze_share(colliders) * slop,
        }
    }

    /// Collides two parts. `hint` is their last normal or zero, and `held` lists the pieces of its old contacts that have about a normal.
    #[inline]
    pub(crate) fn collide<Held: IntoIterator<Item = [PieceIndex; 2]>>(
        &self,
        pieces: [PieceIndex; 2],
        hint: S::Vector,
        held: impl FnOnce(S::Vector) -> Held,
    ) -> Result<PieceManifold<S>, Separation<S>> {
        let ([a, b], sweeps, tolerances) = (self.colliders, self.sweeps.each_ref(), &self.tolerances);
        let toi = ToiInput::<S> { pieces: [a.piece(pieces[0]), b.piece(pieces[1])], sweeps, tolerances };
        let (mut collision, time) = toi.speculative_manifold(a.vector_from_body(hint), self.graze);
        let rims = [a.shape.has_curved_core(), b.shape.has_curved_core()];
        if collision.count > 0 && time == 0.0 && rims != [false; 2] {
            collision = toi.rolling_manifold(collision, rims);
        }
        let normal = a.vector_on_body(collision.normal);
        let was_held = || held(normal).into_iter().any(|old| self.are_level(old, pieces));
        let is_passing = self.is_one_way(pieces) && collision.distance < -tolerances.speculative && !was_held();
        if collision.count > 0 && !is_passing && a.repels(b, pieces, sweeps, collision.normal) {
            return Ok(self.found(pieces, collision, time));
        }
        let gap = if time == 0.0 { collision.distance } else { 0.0 };
        let is_inner = collision.count == 0 && gap < -BURIED * tolerances.slop && !self.is_one_way(pieces);
        let inner = is_inner.then(|| (gap, [collision.points.as_ref()[0].on_a, collision.points.as_ref()[0].on_b]));
        Err(Separation { normal, slack: slack_for(gap, tolerances), inner, is_passing })
    }

    #[inline]
    pub(crate) fn found(&self, pieces: [PieceIndex; 2], manifold: ContactManifold<S>, time: f32) -> PieceManifold<S> {
        let likeness = |side: usize| match self.colliders[side] {
            collider if collider.has_parts => collider.parts().likeness(pieces[side]),
            _ => 0,
        };
        PieceManifold { pieces, manifold, time, likeness: [likeness(0), likeness(1)] }
    }

    #[inline]
    fn is_one_way(&self, [a, b]: [PieceIndex; 2]) -> bool {
        self.colliders[0].one_way_of(a).is_some() || self.colliders[1].one_way_of(b).is_some()
    }

    /// Whether what stood on the `old` pieces stands on the `new`. It does not on the next rung of a ladder of one-way cells.
    fn are_level(&self, old: [PieceIndex; 2], new: [PieceIndex; 2]) -> bool {
        self.colliders.iter().zip(old.into_iter().zip(new)).filter(|(collider, _)| collider.has_seams()).all(
            |(collider, (old, new))| {
                collider.one_way_of(new).is_none_or(|up| {
                    let [old, new] = [old, new].map(|piece| collider.shape.piece(piece).bounds(&Pose::IDENTITY));
                    up.dot(new.center() - old.center()) < 0.5 * up.upper(-up).dot(new.size())
                })
            },
        )
    }

    /// Whether `pieces` are a floor that `passing` are on their way through, and another piece of the shape that passes.
    pub(crate) fn is_same_passage(&self, passing: [PieceIndex; 2], pieces: [PieceIndex; 2]) -> bool {
        (0..2).any(|side| {
            let floor = self.colliders[side];
            let is_level = || floor.has_seams() && self.are_level(passing, pieces) && self.are_level(pieces, passing);
            floor.one_way_of(pieces[side]).is_some()
                && passing[1 - side] != pieces[1 - side]
                && (passing[side] == pieces[side] || is_level())
        })
    }

    #[inline]
    pub(crate) fn cache(&self, normal: S::Vector, slack: f32) -> CachedRelativePose<S> {
        cache_between(&self.bodies, normal, self.colliders[1].arm, slack)
    }

    /// Whether any normal is as good as another.
    #[inline]
    pub(crate) fn are_concentric_balls(&self) -> bool {
        self.sweeps[0].start.position() == self.sweeps[1].start.position()
            && self.colliders.iter().all(|collider| collider.shape.is_ball())
    }

    /// The first body's rotation.
    #[inline]
    pub(crate) fn axes(&self) -> S::Rotation {
        self.bodies[0].start.rotation()
    }

    /// How far the colliders may move against each other while their manifolds are reused.
    #[inline]
    pub(crate) fn reuse(&self) -> f32 {
        reuse_for(thinnest(self.colliders), &self.tolerances)
    }

    /// Puts a finding in the bodies' coordinates, with the materials.
    #[inline]
    pub(crate) fn touch(
        &self,
        &PieceManifold { manifold: collision, time, pieces, .. }: &PieceManifold<S>,
    ) -> NewManifold<S> {
        let ([a, b], sweeps) = (self.colliders, &self.sweeps);
        // Three points are on a cylinder's cap, which does not roll.
        let rolls = collision.count < 3 && (a.shape.has_curved_core() || b.shape.has_curved_core());
        let slack = if time == 0.0 && !rolls { self.reuse() } else { f32::NEG_INFINITY };
        let mut points = collision.points;
        for point in &mut points.as_mut()[..collision.count] {
            (point.on_a, point.on_b) = (a.point_on_body(point.on_a), b.point_on_body(point.on_b));
        }
        let mixed = CombinedMaterial::new(&a.material_of(pieces[0]), &b.material_of(pieces[1]));
        let mut conveyor = a.settings.conveyor;
        if b.settings.conveyor != S::Vector::ZERO {
            conveyor -= sweeps[0].start.inverse_transform_vector(sweeps[1].start.transform_vector(b.settings.conveyor));
        }
        let manifold = Manifold {
            cache: self.cache(a.vector_on_body(collision.normal), slack),
            axes: self.axes(),
            count: collision.count as f32,
            radii: [a.radius_of(pieces[0]), b.radius_of(pieces[1])],
            has_corners: (!b.shape.has_curved_core()).into(),
            is_ball: b.shape.is_ball().into(),
            friction: mixed.friction,
            restitution: mixed.restitution,
            rolling: mixed.rolling_resistance * a.shape.rolling_radius().max(b.shape.rolling_radius()),
            push_speed: self.tolerances.push_speed,
            conveyor: a.vector_on_body(conveyor),
            points,
        };
        NewManifold { manifold, speculative: time > 0.0, distance: collision.distance }
    }
}

impl<S: Geometry> State<S> {
    /// Wakes the bodies that a new touch would move.
    pub(crate) fn wake_for_manifold(&mut self, touch: &NewManifold<S>, bodies: [BodyKey; 2]) {
        // Sleepers that are merely found touching, as when a level is loaded asleep, sleep on.
        let would_move = touch.distance < -self.tolerances.slop || touch.manifold.conveyor != S::Vector::ZERO;
        if would_move || self.either_awake(bodies) {
            self.wake_sleeping_dynamic(bodies);
        }
    }
}
