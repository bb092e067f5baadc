//! Shape casts against the obstacles around a character.
//!
//! A character keeps a thin skin from everything, but counts as hitting only what it would come within half of that.
//! So a seam in a floor or a wall, which is a whole skin away, is never a hit.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::narrow_phase::{CollideSettings, ContactManifold};
use tumult_collide::shape::{ConvexPiece, Piece, PieceIndex, ShapeData};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_math::{Pose, Vector};

use crate::keys::BodyKey;
use crate::state::State;

/// One convex piece near a character.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<S: Geometry> {
    pub(crate) key: ColliderKey,
    pub(crate) piece: PieceIndex,
    pub(crate) pose: Pose<S>,
}

/// Where a character meets an obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Hit<S: Geometry> {
    pub(crate) key: ColliderKey,
    /// How far the character can go first.
    pub(crate) distance: f32,
    /// The gap that is left there.
    pub(crate) gap: f32,
    /// From the obstacle to the character.
    pub(crate) normal: S::Vector,
    pub(crate) point: S::Vector,
}

pub(crate) struct CharacterShapeCast<'a, S: Geometry> {
    pub(crate) state: &'a State<S>,
    pub(crate) obstacles: &'a [Obstacle<S>],
    pub(crate) shape: Piece<'a, S>,
    pub(crate) rotation: S::Rotation,
    pub(crate) skin: f32,
    /// A body that is not felt.
    pub(crate) ignored: Option<BodyKey>,
}

impl<S: Geometry> CharacterShapeCast<'_, S> {
    fn hit(
        &self,
        obstacle: &Obstacle<S>,
        position: S::Vector,
        distance: f32,
        collision: &ContactManifold<S>,
    ) -> Option<Hit<S>> {
        let collider = &self.state.colliders[obstacle.key];
        let one_way = collider.one_way_of(obstacle.piece);
        let is_passing = one_way.is_some()
            && (collision.distance < -self.skin || !collider.settings.pushes_along(one_way, collision.normal));
        let (normal, pose) =
            (obstacle.pose.transform_vector(collision.normal), Pose::<S>::new(position, self.rotation));
        let core = pose.transform_point(self.shape.support(pose.inverse_transform_vector(-normal)));
        let point = core - normal * (self.shape.radius() + collision.distance);
        (!is_passing).then_some(Hit { key: obstacle.key, distance, gap: collision.distance, normal, point })
    }

    /// How the character stands to an obstacle, if that is within its skin.
    pub(crate) fn touch(&self, obstacle: &Obstacle<S>, position: S::Vector) -> Option<Hit<S>> {
        let piece = self.state.colliders[obstacle.key].shape.piece(obstacle.piece);
        let pose = Pose::new(position, self.rotation).relative_to(&obstacle.pose);
        let collision =
            S::collide(&piece, &self.shape, &pose, &CollideSettings::distance(&self.state.tolerances, self.skin));
        self.hit(obstacle, position, 0.0, &collision).filter(|hit| hit.gap < self.skin)
    }

    /// The first thing in the way of `motion`. Of several at once, the one that it meets most squarely.
    pub(crate) fn cast(&self, from: S::Vector, motion: S::Vector) -> Option<Hit<S>> {
        let (direction, length) = motion.direction()?;
        let (skin, slack) = (self.skin, 0.02 * self.skin + 2e-7 * from.largest());
        // It looks a little further than it goes, so that a slow approach is seen before it has eaten into the skin.
        let sight = length + 2.0 * skin;
        let path = Sweep::linear(Pose::new(from, self.rotation), direction * sight);
        let mut first: Option<Hit<S>> = None;
        for obstacle in self.obstacles {
            let collider = &self.state.colliders[obstacle.key];
            let sweeps = [&Sweep::linear(obstacle.pose, S::Vector::ZERO), &path];
            let toi = ToiInput::<S> {
                pieces: [collider.shape.piece(obstacle.piece), self.shape],
                sweeps,
                tolerances: &self.state.tolerances,
            };
            if self.ignored == Some(collider.body)
                || toi.time_of_impact(|gap| Some((0.5 * skin).min(gap - 0.1 * skin)), slack).is_none()
            {
                continue;
            }
            let Some((time, collision)) = toi.time_of_impact(|_| Some(skin), slack) else { continue };
            let distance = time * sight;
            let is_better = |hit: &Hit<S>, first: Hit<S>| match (hit.distance - first.distance).abs() <= 0.2 * skin {
                true => hit.normal.dot(direction) < first.normal.dot(direction),
                false => hit.distance < first.distance,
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
        self.obstacles.iter().any(|Obstacle { key, piece, pose }| {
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
