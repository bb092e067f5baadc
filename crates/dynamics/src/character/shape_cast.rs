//! Shape casts against the obstacles around a character.
//!
//! A character keeps a thin skin from everything, but counts as hitting only what it would come within half of that.
//! So a seam in a floor or a wall, which is a whole skin away, is never a hit.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::narrow_phase::{CollideSettings, ContactManifold};
use tumult_collide::shape::{ConvexPiece, Piece, PieceIndex, ShapeData};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_math::{Aabb, Pose, Vector};

use crate::character::data::Touch;
use crate::character::obstacles::Obstacle;
use crate::keys::BodyKey;
use crate::state::State;

/// The most surfaces that one motion slides along.
pub(crate) const SLIDES: usize = 5;
/// The least sine of the angle at which a motion is taken to meet a surface, when the moments of two hits are compared.
const GLANCING: f32 = 0.05;

/// Where a character meets an obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Hit<S: Geometry> {
    pub(crate) key: ColliderKey,
    pub(crate) piece: PieceIndex,
    /// How far the character can go first.
    pub(crate) distance: f32,
    /// The gap that is left there.
    pub(crate) gap: f32,
    /// From the obstacle to the character.
    pub(crate) normal: S::Vector,
    pub(crate) point: S::Vector,
}

impl<S: Geometry> Hit<S> {
    pub(crate) fn touch(&self, state: &State<S>, normal: S::Vector) -> Touch<S> {
        Touch { other: state.party(self.key), point: self.point, normal }
    }
}

pub(crate) struct CharacterShapeCast<'a, S: Geometry> {
    pub(crate) state: &'a State<S>,
    pub(crate) obstacles: &'a [Obstacle<S>],
    pub(crate) shape: &'a S::ShapeData,
    pub(crate) rotation: S::Rotation,
    /// Its bounds about its origin.
    pub(crate) bounds: Aabb<S>,
    pub(crate) inner_radius: f32,
    pub(crate) skin: f32,
    /// A body that is not felt.
    pub(crate) ignored: Option<BodyKey>,
    /// Nor is what a cast starts deeper in than this, nor any one-way piece while it `is_dropping`.
    pub(crate) deepest: f32,
    pub(crate) is_dropping: bool,
    pub(crate) up: Option<S::Vector>,
}

impl<S: Geometry> Clone for CharacterShapeCast<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Geometry> Copy for CharacterShapeCast<'_, S> {}

/// How far under its origin the lowest point of a convex shape is.
pub(crate) fn sole_depth<S: Geometry>(shape: &S::ShapeData, pose: &Pose<S>, up: S::Vector) -> f32 {
    let (piece, down) = (shape.piece(PieceIndex::default()), pose.inverse_transform_vector(-up));
    down.dot(piece.support(down)) + piece.radius()
}

/// `motion` without any part that goes into the last of `normals`, or then into an earlier one.
pub(crate) fn along_surfaces<V: Vector>(motion: V, normals: &[V]) -> V {
    let Some((&last, earlier)) = normals.split_last() else { return motion };
    let enters = |motion: V, normal: V| motion.dot(normal) < -1e-3 * motion.length();
    let on_last = motion - last * motion.dot(last).min(0.0);
    let Some(&other) = earlier.iter().find(|&&normal| enters(on_last, normal)) else { return on_last };
    let Some((across, _)) = (other - last * other.dot(last)).direction().filter(|across| across.1 > 1e-3) else {
        return V::ZERO;
    };
    let in_crease = on_last - across * on_last.dot(across);
    if earlier.iter().any(|&normal| enters(in_crease, normal)) { V::ZERO } else { in_crease }
}

impl<'a, S: Geometry> CharacterShapeCast<'a, S> {
    /// For a convex shape, with no obstacles yet.
    pub(crate) fn new(state: &'a State<S>, shape: &'a S::ShapeData, rotation: S::Rotation) -> Self {
        let inner_radius = shape.properties().inner_radius;
        Self {
            state,
            obstacles: &[],
            shape,
            rotation,
            bounds: shape.bounds(&Pose::new(S::Vector::ZERO, rotation)),
            inner_radius,
            skin: state.tolerances.slop.min(0.1 * inner_radius),
            ignored: None,
            deepest: f32::INFINITY,
            is_dropping: false,
            up: None,
        }
    }

    pub(crate) fn piece(&self) -> Piece<'a, S> {
        self.shape.piece(PieceIndex::default())
    }

    /// Whether it is a ball or a capsule.
    pub(crate) fn is_round(&self) -> bool {
        self.piece().radius() > 0.99 * self.inner_radius
    }

    fn hit(
        &self,
        obstacle: &Obstacle<S>,
        position: S::Vector,
        distance: f32,
        collision: &ContactManifold<S>,
    ) -> Option<Hit<S>> {
        let (&Obstacle { key, piece, .. }, collider) = (obstacle, &self.state.colliders[obstacle.key]);
        let one_way = collider.one_way_of(piece);
        let is_inside = self.is_dropping || collision.distance < -self.skin - obstacle.leeway;
        if one_way.is_some() && (is_inside || !collider.settings.pushes_along(one_way, collision.normal)) {
            return None;
        }
        let (normal, pose) =
            (obstacle.pose.transform_vector(collision.normal), Pose::<S>::new(position, self.rotation));
        let core = pose.transform_point(self.piece().support(pose.inverse_transform_vector(-normal)));
        let point = core - normal * (self.piece().radius() + collision.distance);
        let point = if self.is_round() { point } else { self.shared_point(obstacle, &pose, point, normal) };
        Some(Hit { key, piece, distance, gap: collision.distance, normal, point })
    }

    /// A point at which a flat side meets an obstacle, as near its middle as may be. Its `corner` may be over nothing.
    fn shared_point(&self, obstacle: &Obstacle<S>, pose: &Pose<S>, corner: S::Vector, normal: S::Vector) -> S::Vector {
        let (dot, settings) = (S::ball_data(0.0), CollideSettings::distance(&self.state.tolerances, f32::MAX));
        let project = |(shape, index): (&S::ShapeData, PieceIndex), at: &Pose<S>, point: S::Vector| {
            let from = Pose::at(at.inverse_transform_point(point));
            let found = S::collide(&shape.piece(index), &dot.piece(PieceIndex::default()), &from, &settings);
            point - at.transform_vector(found.normal) * found.distance.max(0.0)
        };
        let piece = (&self.state.colliders[obstacle.key].shape, obstacle.piece);
        let is_near = |a: S::Vector, b: S::Vector| (a - b).length() < 2.5 * self.skin;
        // A flat side that leans on a loose thing keeps that from tipping, as a push through its centre of mass does.
        let body = self.state.colliders[obstacle.key].body;
        let is_leaning = self.state.bodies[body].is_dynamic() && self.up.is_some_and(|up| up.dot(normal).abs() < 0.5);
        let aim = if is_leaning {
            project((self.shape, PieceIndex::default()), pose, self.state.solver_bodies.frames[body].center)
        } else {
            pose.position()
        };
        let middle = project(piece, &obstacle.pose, aim - normal * normal.dot(aim - corner));
        let own = project((self.shape, PieceIndex::default()), pose, middle);
        match () {
            () if is_near(middle, own) => middle,
            () if is_near(project(piece, &obstacle.pose, corner), corner) => corner,
            () => project(piece, &obstacle.pose, own),
        }
    }

    /// The gap to an obstacle, or a bound below it if that is over its skin.
    pub(crate) fn gap_to(&self, obstacle: &Obstacle<S>, position: S::Vector) -> ContactManifold<S> {
        let piece = self.state.colliders[obstacle.key].shape.piece(obstacle.piece);
        let pose = Pose::new(position, self.rotation).relative_to(&obstacle.pose);
        S::collide(&piece, &self.piece(), &pose, &CollideSettings::distance(&self.state.tolerances, self.skin))
    }

    /// How the character stands to an obstacle, if that is within its skin.
    pub(crate) fn touch(&self, obstacle: &Obstacle<S>, position: S::Vector) -> Option<Hit<S>> {
        let is_near = self.bounds.translated(position).grown(self.skin).overlaps(&obstacle.bounds);
        let collision = is_near.then(|| self.gap_to(obstacle, position)).filter(|found| found.distance < self.skin)?;
        self.hit(obstacle, position, 0.0, &collision)
    }

    /// Where `motion` ends if it slides along all that it meets. It visits those.
    pub(crate) fn slide(
        &self,
        mut position: S::Vector,
        mut motion: S::Vector,
        mut visit: impl FnMut(Hit<S>),
    ) -> S::Vector {
        let mut normals = ArrayVec::<S::Vector, SLIDES>::new();
        while !normals.is_full() {
            let Some(hit) = self.cast(position, motion) else { return position + motion };
            let done = hit.distance / motion.length();
            position += motion * done;
            visit(hit);
            normals.push(hit.normal);
            motion = along_surfaces(motion * (1.0 - done), &normals);
        }
        position
    }

    /// The first thing in the way of `motion`. Of several at once, the one that it meets most squarely.
    pub(crate) fn cast(&self, from: S::Vector, motion: S::Vector) -> Option<Hit<S>> {
        let (direction, length) = motion.direction()?;
        let (skin, slack) = (self.skin, 0.02 * self.skin + 2e-7 * from.largest());
        // It looks a little further than it goes, so that a slow approach is seen before it has eaten into the skin.
        let sight = length + 2.0 * skin;
        let path = Sweep::linear(Pose::new(from, self.rotation), direction * sight);
        // A sharp corner meets the edge of a seam just after the face beside that, at a normal that is far from the face's.
        let at_once = skin * if self.is_round() { 0.2 } else { 1e-4 };
        let arrival = |hit: &Hit<S>| {
            hit.distance + (hit.gap - skin).clamp(-slack, slack) / (-hit.normal.dot(direction)).max(GLANCING)
        };
        let mut first: Option<Hit<S>> = None;
        let swept = self.bounds.translated(from).swept(direction * sight).grown(skin);
        for obstacle in self.obstacles.iter().filter(|obstacle| obstacle.bounds.overlaps(&swept)) {
            let collider = &self.state.colliders[obstacle.key];
            let sweeps = [&Sweep::linear(obstacle.pose, S::Vector::ZERO), &path];
            let toi = ToiInput::<S> {
                pieces: [collider.shape.piece(obstacle.piece), self.piece()],
                sweeps,
                tolerances: &self.state.tolerances,
            };
            // What is further off than this cannot be met as soon as the first so far.
            let furthest =
                first.map_or(f32::INFINITY, |first| arrival(&first) + at_once + skin + slack / GLANCING + 2.0 * slack);
            let target =
                |gap: f32| (gap > -self.deepest && gap <= furthest).then(|| (0.5 * skin).min(gap - 0.1 * skin));
            if self.ignored == Some(collider.body) || toi.time_of_impact(target, slack).is_none() {
                continue;
            }
            let Some((time, collision)) = toi.time_of_impact(|_| Some(skin), slack) else { continue };
            let distance = time * sight;
            let is_better = |hit: &Hit<S>, first: Hit<S>| match (arrival(hit) - arrival(&first)).abs() <= at_once {
                true => hit.normal.dot(direction) < first.normal.dot(direction),
                false => arrival(hit) < arrival(&first),
            };
            let hit = self.hit(obstacle, from + direction * distance, distance, &collision);
            if distance <= length && hit.is_some_and(|hit| first.is_none_or(|first| is_better(&hit, first))) {
                first = hit;
            }
        }
        first
    }

    /// Whether anything is within `depth` of `from`, straight along `down`.
    pub(crate) fn has_floor(&self, from: S::Vector, down: S::Vector, depth: f32) -> bool {
        self.obstacles.iter().any(|Obstacle { key, piece, pose, .. }| {
            let (origin, down) = (pose.inverse_transform_point(from), pose.inverse_transform_vector(down));
            let span = self.state.colliders[*key].shape.ray_interval(*piece, origin, down);
            span.is_some_and(|span| (0.0..=depth).contains(&span.entry.distance))
        })
    }

    /// The normal of the face just behind the edge that was hit, as seen from above.
    pub(crate) fn face_behind(&self, hit: &Hit<S>, up: S::Vector) -> Option<S::Vector> {
        let (outward, _) = (hit.normal - up * up.dot(hit.normal)).direction()?;
        let origin = hit.point + (up * 4.0 - outward) * self.skin;
        let ((probe, pose), mut normal) = (self.state.probe(hit.key), None);
        probe.cast_ray(
            pose.inverse_transform_point(origin),
            pose.inverse_transform_vector(-up),
            8.0 * self.skin,
            |found| {
                normal = (!found.inside).then(|| pose.transform_vector(found.normal));
                found.distance
            },
        );
        normal
    }
}
