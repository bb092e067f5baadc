//! Time of impact (TOI) and speculative contacts: the geometry of continuous collision detection (CCD).
//!
//! Both use conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996). Let the
//! pieces be a distance d apart along the normal n. No point of `b` closes on the plane between them faster than
//!
//! ```text
//! rate = −v·n + |ω|·r
//! ```
//!
//! where v and ω are the motion of `b` as seen from `a`, and r is its extent. So they cannot touch for a time of
//! d / rate. Advance by that, measure d and n again, and repeat. With no rotation this is Newton's method on a convex
//! function of time, and takes a few iterations.

use tumult_core::Key;
use tumult_math::{Pose, SimdLevel, Vector};

use crate::geometry::{Geometry, Piece, ShapeData};
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::shape::{ConvexPiece, PieceIndex, ShapeClass};
use crate::sweep::relative_motion;
pub use crate::sweep::{RelativeSweep, Sweep};
use crate::tolerances::Tolerances;

/// The solver looks this many steps ahead for a contact's plane.
pub(crate) const LOOK_AHEAD: f32 = 1.3;
/// A gap under this share of a graze is closed already.
pub(crate) const CLOSED: f32 = 0.2;

/// Two pieces in motion. The bounds are tightest if `a` is the larger.
#[doc(alias = "CCD", alias = "TOIInput")]
pub struct ToiInput<'piece, 'a, S: Geometry> {
    /// The pieces.
    pub pieces: [Piece<'piece, S>; 2],
    /// Their motions.
    pub sweeps: [&'a Sweep<S>; 2],
    /// The world's tolerances.
    pub tolerances: &'a Tolerances,
}

/// What a shape meets one of the `other` class as, and the index of that one's first piece among its own.
#[inline]
pub(crate) fn facing<S: Geometry>(shape: &S::ShapeData, other: ShapeClass) -> (&S::ShapeData, usize) {
    let stand_in = (other == ShapeClass::Surface).then(|| shape.stand_in()).flatten();
    stand_in.map_or((shape, 0), |solid| (solid, shape.piece_count()))
}

/// The pieces at one time.
struct Sample<S: Geometry> {
    time: f32,
    manifold: ContactManifold<S>,
    /// The rate at which the pivot of `b` closes the gap, in distance a step.
    approach: f32,
    /// How much that rate may grow in a step, as the first piece turns toward it.
    swerve: f32,
}

impl<S: Geometry> Sample<S> {
    /// No less than how far the gap closes in the rest of the step, if rotation moves the second piece by `angular_travel` in a whole one.
    #[inline]
    fn reach(&self, angular_travel: f32) -> f32 {
        let left = 1.0 - self.time;
        (self.approach + angular_travel + 0.5 * self.swerve * left) * left
    }

    /// The earliest time at which it could have closed by `gap`. It is the root of a quadratic.
    #[inline]
    fn time_to_close(&self, gap: f32, angular_travel: f32) -> f32 {
        let rate = self.approach + angular_travel;
        (self.time + 2.0 * gap / (rate + (rate * rate + 2.0 * self.swerve * gap).sqrt())).lower(1.0)
    }
}

impl<S: Geometry> ToiInput<'_, '_, S> {
    /// Visits each pair of pieces of two moving shapes that may come within `margin` of each other. Of two surfaces, the second takes part
    /// as its stand-in.
    pub fn for_each_piece_pair(
        [shape_a, shape_b]: [&S::ShapeData; 2],
        [a, b]: [&Sweep<S>; 2],
        margin: f32,
        mut visit: impl FnMut([PieceIndex; 2]),
    ) {
        let sweep = RelativeSweep::of(b, a, margin);
        let mut with_piece_of_b = |index_b: PieceIndex| {
            let bounds = sweep.swept_aabb(shape_b.piece(index_b).bounds(&sweep.start));
            shape_a.pieces_in(&bounds, |index_a| visit([index_a, index_b]));
        };
        if shape_b.class().is_convex() {
            with_piece_of_b(PieceIndex::default());
        } else {
            let back = RelativeSweep::of(a, b, margin);
            let (solid, first) = facing::<S>(shape_b, shape_a.class());
            solid.pieces_in(&back.swept_aabb(shape_a.bounds(&Pose::IDENTITY).transformed(&back.start)), |index| {
                with_piece_of_b(PieceIndex::new(first + index.index()))
            });
        }
    }

    /// Lists the same pairs, but for those that a closer look shows to stay clear.
    pub fn list_piece_pairs(
        shapes: [&S::ShapeData; 2],
        sweeps: [&Sweep<S>; 2],
        (margin, level): (f32, SimdLevel),
        pieces: &mut Vec<[PieceIndex; 2]>,
    ) {
        pieces.clear();
        Self::for_each_piece_pair(shapes, sweeps, margin, |pair| pieces.push(pair));
        S::cull_piece_pairs(shapes, RelativeSweep::of(sweeps[1], sweeps[0], margin), level, pieces);
    }

    #[inline]
    fn at(&self, time: f32, settings: &CollideSettings<S>) -> Sample<S> {
        debug_assert!(time >= 0.0 || time.is_nan(), "conservative advancement went back before the start");
        let [a, b] = self.sweeps;
        let (pose_a, pose_b) = if time == 0.0 { (a.start, b.start) } else { (a.pose_at(time), b.pose_at(time)) };
        let manifold = S::collide(&self.pieces[0], &self.pieces[1], &pose_b.relative_to(&pose_a), settings);
        let travel = relative_motion(a, b, time).0;
        let swerve = if a.max_extent == 0.0 { 0.0 } else { a.rotation.length() * travel.length() };
        Sample { time, manifold, approach: -travel.dot(pose_a.transform_vector(manifold.normal)), swerve }
    }

    /// Whether a plane with this normal, in the first one's axes, that parts the pieces at the start still does at the end and between.
    ///
    /// A point strays from the chord of its path by an eighth of its acceleration at most.
    fn stays_apart_along(&self, normal: S::Vector) -> bool {
        let ([a, b], [piece_a, piece_b]) = (self.sweeps, &self.pieces);
        let (turn_a, turn_b, shift) =
            (a.rotation.length(), b.rotation.length(), (b.translation - a.translation).length());
        let reach = (b.pivot - a.pivot).length() + shift;
        let stray =
            0.125 * (turn_a * (turn_a * reach + 2.0 * shift) + (turn_a + turn_b) * (turn_a + turn_b) * b.max_extent);
        let top = normal.dot(piece_a.support(normal)) + piece_a.radius() + piece_b.radius() + stray;
        [b.start.relative_to(&a.start), b.pose_at(1.0).relative_to(&a.pose_at(1.0))]
            .iter()
            .all(|pose| normal.dot(pose.transform_point(piece_b.support(pose.inverse_transform_vector(-normal)))) > top)
    }

    /// Whether the solver would stop a point of the `first` manifold, and it is not plain that the pieces would overlap otherwise.
    ///
    /// Conservative advancement takes many iterations over what tumbles. But mostly that only pivots on its points, or is found deep in
    /// the other soon after they have crossed the plane.
    fn may_be_stopped_wrongly(&self, first: &Sample<S>, graze: f32, settings: &CollideSettings<S>) -> bool {
        let ([a, b], radii) = (self.sweeps, self.pieces[0].radius() + self.pieces[1].radius());
        let spin = b.rotation - if a.max_extent == 0.0 { S::Angular::ZERO } else { a.rotation };
        let (normal, mut soonest) = (a.start.transform_vector(first.manifold.normal), f32::INFINITY);
        for point in first.manifold.points() {
            let on_b = b.start.transform_point(point.on_b);
            let gap = normal.dot(on_b - a.start.transform_point(point.on_a)) - radii;
            let approach = first.approach - normal.dot(S::orbit(spin, on_b - b.pivot));
            let closes = if gap < CLOSED * graze { approach > graze } else { LOOK_AHEAD * approach > gap };
            if closes {
                soonest = soonest.lower((gap.upper(0.0) + 4.0 * graze) / approach);
            }
        }
        let settings =
            CollideSettings { contact_distance: f32::NEG_INFINITY, cached_axis: S::Vector::ZERO, ..*settings };
        soonest.is_finite() && self.at(soonest.lower(1.0), &settings).manifold.distance >= -graze
    }

    /// The speculative manifold for the coming step, and the time at which it holds.
    ///
    /// Pieces that are apart now but would overlap within the step get the manifold of that later moment, so the
    /// solver can stop them at the surface. Pieces that would overlap by less than `graze` get none, which is what lets
    /// a fast body pass a corner or a seam untouched.
    #[inline]
    pub fn speculative_manifold(&self, cached_axis: S::Vector, graze: f32) -> (ContactManifold<S>, f32) {
        const MAX_ITERATIONS: usize = 8;
        let (translation, angular_travel) = relative_motion(self.sweeps[0], self.sweeps[1], 0.0);
        let settings = CollideSettings {
            cached_axis,
            ..CollideSettings::manifold(self.tolerances, translation.length() + angular_travel)
        };
        let overlaps_later =
            |now: &Sample<S>, angular_travel: f32| now.reach(angular_travel) > now.manifold.distance.upper(0.0) + graze;
        // The first plane that parts two pieces is usually enough, and far quicker to find than the best.
        let mut first = self.at(0.0, &CollideSettings { max_distance: settings.contact_distance, ..settings });
        if first.manifold.distance > settings.contact_distance {
            if !overlaps_later(&first, angular_travel) || self.stays_apart_along(first.manifold.normal) {
                return (first.manifold, 0.0);
            }
            first = self.at(0.0, &settings);
        }
        let touching = first.manifold.count > 0;
        let (distance, approach) = (first.manifold.distance, first.approach);
        let may_pass_by =
            (CLOSED * graze..LOOK_AHEAD * approach).contains(&distance) && translation.length() > 1.02 * approach;
        // The solver would stop it at this plane, which it looks for a little beyond the step. But it may be passing a corner.
        let is_in_doubt = distance >= -graze
            && match touching {
                true => {
                    (may_pass_by || overlaps_later(&first, 0.0))
                        && self.may_be_stopped_wrongly(&first, graze, &settings)
                }
                false => overlaps_later(&first, angular_travel) && !self.stays_apart_along(first.manifold.normal),
            };
        if !is_in_doubt {
            return (first.manifold, 0.0);
        }

        let start = first.manifold;
        let mut now = first;
        for _ in 0..MAX_ITERATIONS {
            let time = now.time_to_close(now.manifold.distance.upper(0.0) + 2.0 * graze, angular_travel);
            now = self.at(time, &CollideSettings { cached_axis: S::Vector::ZERO, ..settings });
            if now.manifold.distance < -graze {
                break;
            }
            if !overlaps_later(&now, angular_travel) {
                // Still on course for the same face: a slow landing, not a graze.
                let same_face = now.manifold.normal.dot(start.normal) > 0.9999;
                return (if same_face { start } else { ContactManifold { count: 0, ..start } }, 0.0);
            }
        }
        if touching {
            return (start, 0.0);
        }
        if now.manifold.distance > settings.contact_distance {
            // A fast spin has used up the iterations. The plane found so far still keeps the pieces apart.
            now = self.at(now.time, &CollideSettings { contact_distance: settings.max_distance, ..settings });
        }
        if now.manifold.count > 0 { (now.manifold, now.time) } else { (start, 0.0) }
    }

    /// The manifold to solve with for a rim that rolls on what it touches, given that at the `start` of the step.
    ///
    /// A wobbling barrel's lowest point runs round its rim far faster than the barrel turns. Held on the point where it began, it would
    /// dip the rim ahead into the ground, be lifted out, and wobble for ever. So it is held on the point that is lowest later on.
    ///
    /// `rims` says which of the pieces have one.
    pub fn rolling_manifold(&self, start: ContactManifold<S>, rims: [bool; 2]) -> ContactManifold<S> {
        /// The middle of the step, and half of one of its four sub-steps, by which velocities lead.
        const LEAD: f32 = 0.625;
        /// Under this share of the slop, a tilt in a step is only a shiver.
        const LEAST_TRAVEL: f32 = 1e-3;
        let ([a, b], slop) = (self.sweeps, self.tolerances.slop);
        let tilts = [a, b].map(|sweep| S::orbit(sweep.rotation, a.start.transform_vector(start.normal)).length());
        let side = usize::from(tilts[1] >= tilts[0]);
        if !rims[side] || tilts[side] * self.sweeps[side].max_extent < LEAST_TRAVEL * slop || start.distance > slop {
            return start;
        }
        let (translation, angular_travel) = relative_motion(a, b, 0.0);
        let settings = CollideSettings::manifold(self.tolerances, translation.length() + angular_travel);
        // It is tilted on the spot. Moved on as well, a sliding puck would be partly off the tile that bears it, and tip.
        let up = a.start.transform_vector(start.normal);
        let b = &Sweep { translation: a.translation + up * up.dot(b.translation - a.translation), ..*b };
        let mut later = ToiInput { sweeps: [a, b], ..*self }.at(LEAD, &settings).manifold;
        if later.count == 0 || later.normal.dot(start.normal) < 0.999 || (later.distance - start.distance).abs() > slop
        {
            return start;
        }
        // The other piece may turn meanwhile. Its points are put back beside those of the rim.
        let (pose, normal) = (b.start.relative_to(&a.start), later.normal);
        for point in &mut later.points.as_mut()[..later.count] {
            let apart = pose.transform_point(point.on_b) - point.on_a;
            let slide = apart - normal * normal.dot(apart);
            if side == 1 { point.on_a += slide } else { point.on_b -= pose.inverse_transform_vector(slide) }
        }
        ContactManifold { distance: start.distance, ..later }
    }

    /// The time of impact: the first time at which the gap falls to within `tolerance` of the target, with the manifold
    /// at that time.
    ///
    /// `target` makes the target gap from the gap at the start, or gives up.
    pub fn time_of_impact(
        &self,
        target: impl FnOnce(f32) -> Option<f32>,
        tolerance: f32,
    ) -> Option<(f32, ContactManifold<S>)> {
        const MAX_ITERATIONS: usize = 64;
        let (translation, angular_travel) = relative_motion(self.sweeps[0], self.sweeps[1], 0.0);
        let settings = CollideSettings::distance(self.tolerances, translation.length() + angular_travel + tolerance);
        let mut now = self.at(0.0, &settings);
        let target = target(now.manifold.distance)?;
        for _ in 0..MAX_ITERATIONS {
            let gap = (now.manifold.distance - target).upper(0.0);
            if now.reach(angular_travel) <= gap {
                return None;
            }
            now = self.at(if gap > 0.0 { now.time_to_close(gap, angular_travel) } else { now.time }, &settings);
            if now.manifold.distance <= target + tolerance {
                return Some((now.time, now.manifold));
            }
        }
        // Only a fast spin gets here. If the path alone leads in, stop at the last time known to be safe.
        (now.approach * (1.0 - now.time) > now.manifold.distance - target).then_some((now.time, now.manifold))
    }
}
