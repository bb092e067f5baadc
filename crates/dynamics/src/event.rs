//! What a step reports.

use std::sync::Arc;

use tumult_core::{BodyId, ColliderId, JointId};
use tumult_math::Space;

/// A collider that takes part in an event. The ids may be stale by the time that you read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Party {
    /// The collider's body.
    pub body: BodyId,
    /// The collider.
    pub collider: ColliderId,
    /// The body's user data.
    pub body_data: u64,
    /// The collider's user data.
    pub collider_data: u64,
}

impl Party {
    /// One whose ids name nothing.
    pub(crate) const NOBODY: Self = Self {
        body: BodyId::from_bits(u64::MAX),
        collider: ColliderId::from_bits(u64::MAX),
        body_data: 0,
        collider_data: 0,
    };

    /// The party of these ids, with the body's user data and the collider's.
    pub fn new(body: BodyId, collider: ColliderId, body_data: u64, collider_data: u64) -> Self {
        Self { body, collider, body_data, collider_data }
    }
}

/// Something that happened in a step, or in the edits before it.
///
/// Every beginning gets exactly one end, with the same parties in the same order, even if one of them is removed.
/// Falling asleep and waking report nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<S: Space> {
    /// Two colliders came within 2 cm of each other, or hit.
    #[non_exhaustive]
    ContactBegan {
        /// The one on the immovable or the larger body.
        a: Party,
        /// The other.
        b: Party,
    },
    /// Two colliders parted, or one of them was removed.
    #[non_exhaustive]
    ContactEnded {
        /// The one on the immovable or the larger body.
        a: Party,
        /// The other.
        b: Party,
    },
    /// Something entered a sensor.
    #[non_exhaustive]
    SensorEntered {
        /// The sensor.
        sensor: Party,
        /// What entered it.
        visitor: Party,
    },
    /// Something left a sensor, or one of them was removed.
    #[non_exhaustive]
    SensorLeft {
        /// The sensor.
        sensor: Party,
        /// What left it.
        visitor: Party,
    },
    /// Two colliders met at more than 1 m/s.
    #[non_exhaustive]
    Hit {
        /// The one on the immovable or the larger body.
        a: Party,
        /// The other.
        b: Party,
        /// Where, in world coordinates.
        point: S::Vector,
        /// The unit direction from `a` to `b`.
        normal: S::Vector,
        /// How fast they approached, in world units a second.
        speed: f32,
        /// The impulse along the normal in this step, in kg·units/s.
        impulse: f32,
    },
    /// A joint bore more than its [break force or torque](crate::JointDef::break_force), and was removed.
    #[non_exhaustive]
    JointBroke {
        /// The joint, whose id is now stale.
        joint: JointId,
        /// Its first body. A drag joint has none.
        body_a: Option<BodyId>,
        /// Its second body.
        body_b: BodyId,
        /// Its user data.
        user_data: u64,
        /// The force that it put on its second body, in kg·units/s².
        force: S::Vector,
        /// The torque that it put on its second body, in kg·units²/s².
        torque: S::Angular,
    },
    /// Something began to press a character against something else, with no way out. It stays in the level, and the game decides its fate.
    #[non_exhaustive]
    CharacterCrushed {
        /// The character.
        character: Party,
        /// What presses into it.
        by: Party,
        /// Where, in world coordinates.
        point: S::Vector,
        /// The unit direction in which that presses.
        normal: S::Vector,
    },
    /// A body's motion overflowed or left the range of coordinates. It is now disabled, at rest, at its last good pose.
    #[non_exhaustive]
    BodySetAside {
        /// The body.
        body: BodyId,
        /// Its user data.
        user_data: u64,
    },
}

/// Two colliders whose beginning has been reported, and whose end has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportedPair {
    /// The one on the immovable or the larger body, or the sensor.
    pub a: Party,
    /// The other.
    pub b: Party,
    /// Whether `a` is a sensor.
    pub is_sensor: bool,
}

impl ReportedPair {
    /// The pair of these two.
    pub fn new(a: Party, b: Party, is_sensor: bool) -> Self {
        Self { a, b, is_sensor }
    }

    /// The event of its beginning or its end.
    pub(crate) fn event<S: Space>(self, begins: bool) -> Event<S> {
        let Self { a, b, is_sensor } = self;
        match (is_sensor, begins) {
            (false, true) => Event::ContactBegan { a, b },
            (false, false) => Event::ContactEnded { a, b },
            (true, true) => Event::SensorEntered { sensor: a, visitor: b },
            (true, false) => Event::SensorLeft { sensor: a, visitor: b },
        }
    }
}

impl<S: Space> Event<S> {
    /// Measures its point, if it has one, from `origin`. Use it on events that you kept from before a
    /// [`shift_origin`](crate::World::shift_origin).
    pub fn shift_origin(&mut self, origin: S::Vector) {
        if let Self::Hit { point, .. } | Self::CharacterCrushed { point, .. } = self {
            *point -= origin;
        }
    }

    /// The pair that it begins (`true`) or ends.
    pub(crate) fn pair(&self) -> Option<(ReportedPair, bool)> {
        match *self {
            Self::ContactBegan { a, b } => Some((ReportedPair::new(a, b, false), true)),
            Self::ContactEnded { a, b } => Some((ReportedPair::new(a, b, false), false)),
            Self::SensorEntered { sensor, visitor } => Some((ReportedPair::new(sensor, visitor, true), true)),
            Self::SensorLeft { sensor, visitor } => Some((ReportedPair::new(sensor, visitor, true), false)),
            _ => None,
        }
    }
}

/// A user's predicate on pairs of colliders.
pub(crate) type PairFilter = Arc<dyn Fn(Party, Party) -> bool + Send + Sync>;

/// A user's wave function: the height of a water collider's surface over a point, at a time.
pub(crate) type Waves<S> = Arc<dyn Fn(Party, <S as Space>::Vector, f64) -> f32 + Send + Sync>;
