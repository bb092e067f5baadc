//! What a body keeps: its cold data, and its lane in the solver. Its pose and velocity are in `records`.

use tumult_collide::broad_phase::BroadPhaseLayer;
use tumult_collide::mass::MassData;
use tumult_core::BodyId;
use tumult_math::{Pose, Space, packed};

use crate::body::def::{BodySettings, BodyType};
use crate::island::load::BodyLoad;

/// All of a body that the solver does not need on every sub-step.
#[derive(Clone, Debug)]
pub(crate) struct Body<S: Space> {
    pub(crate) settings: BodySettings<S>,
    /// In the body's coordinates. Zero, and centred on the origin, unless it is dynamic.
    pub(crate) mass: MassData<S>,
    /// How far its surface reaches from its centre of mass.
    pub(crate) extent: f32,
    /// Never true of a static or disabled body.
    pub(crate) awake: bool,
    /// Whether it was awake at the end of the last step, or when it was enabled.
    pub(crate) was_awake: bool,
    /// Whether its colliders have changed since `mass` was worked out.
    pub(crate) mass_is_stale: bool,
    /// Up to this step, it is one of a crowd that was made at one place.
    pub(crate) crowded_until: u64,
    /// Whether it is in the list of edited bodies.
    pub(crate) edited: bool,
    /// Whether it is in the list of those whose mechanisms have been edited.
    pub(crate) is_unsurveyed: bool,
    pub(crate) kinematic_mode: KinematicMode<S>,
}

/// The mass of some colliders by their densities, and at a density of 1.
#[derive(Clone, Copy, Default)]
pub(crate) struct MassSums<S: Space> {
    pub(crate) weighed: MassData<S>,
    pub(crate) bulk: MassData<S>,
}

/// How a kinematic body gets its velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KinematicMode<S: Space> {
    Velocity,
    /// It is to be here after the next step.
    Toward(Pose<S>),
    /// It reached its target in the last step, and stops unless it is given another.
    Arrived,
}

impl<S: Space> Body<S> {
    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.settings.body_type == BodyType::Dynamic
    }

    #[inline]
    pub(crate) fn is_fixed(&self) -> bool {
        self.settings.body_type == BodyType::Fixed
    }

    pub(crate) fn layer(&self) -> Option<BroadPhaseLayer> {
        self.settings.enabled.then_some(match self.settings.body_type {
            BodyType::Fixed => BroadPhaseLayer::Static,
            BodyType::Kinematic => BroadPhaseLayer::Kinematic,
            BodyType::Dynamic if self.awake => BroadPhaseLayer::Awake,
            BodyType::Dynamic => BroadPhaseLayer::Asleep,
        })
    }

    pub(crate) fn fresh_rest_time(&self) -> f32 {
        if self.settings.can_sleep { 0.0 } else { f32::NEG_INFINITY }
    }
}

packed! {
    /// Where a body has lately stayed.
    pub struct Stillness / StillnessLanes<S: Space> {
        /// The place of its centre of mass as it came there.
        pub center: S::Vector,
        /// Its rotation then.
        pub rotation: S::Rotation,
        /// For how many seconds it has stayed.
        pub time: f32,
    }
}

packed! {
    /// A body that can move.
    pub struct BodyState / BodyLanes<S: Space> {
        /// The force for the coming step.
        pub force: S::Vector,
        /// The torque for the coming step.
        pub torque: S::Angular,
        /// In 1/s.
        pub linear_damping: f32,
        /// In 1/s.
        pub angular_damping: f32,
        /// How far its surface reaches from its centre.
        pub extent: f32,
        /// Moving further than this in a step, it could pass through something. Infinite if it is not to be checked.
        pub safe_travel: f32,
        /// Its inner radius, with a collider of many pieces taken as a whole.
        pub girth: f32,
        /// How much further it can move before its broad-phase boxes must be looked at.
        pub room: f32,
        /// For how many seconds it has been slow. Minus infinity if it may not sleep.
        pub rest_time: f32,
        /// 1 if its inertia differs from axis to axis, or else 0.
        pub uneven: f32,
        /// 1 for each world axis that it can turn about, or else 0.
        pub free: S::Angular,
        /// Its inertia in its own axes.
        pub inertia: S::Inertia,
        /// The least sub-steps that it asks for.
        pub min_substeps: f32,
        /// In a mechanism, how far the spin of the inertia that it is lent lags its own.
        pub spin_lag: S::Angular,
        /// In a mechanism, its share of the energy that moves have lately lost, and may gain back.
        pub energy_credit: f32,
        /// For how many more seconds it counts as pinched.
        pub pinch_memory: f32,
        /// What it has lately borne.
        pub load: BodyLoad,
        /// Where it has lately stayed.
        pub stillness: Stillness<S>,
        /// A place that it has stayed near, though it may have moved about.
        pub haunt: S::Vector,
        /// For how many seconds.
        pub haunt_time: f32,
    }
}

impl<S: Space> BodyLanes<S> {
    /// The inner radius of a dynamic body's thinnest collider.
    #[inline]
    pub(crate) fn inner_radius(&self, lane: usize) -> f32 {
        2.0 * self.safe_travel.0[lane]
    }
}

/// A linear quantity with its angular one.
pub(crate) type Spatial<S> = (<S as Space>::Vector, <S as Space>::Angular);

/// A body that particles push, or pushed when it fell asleep.
#[derive(Clone, Debug)]
pub(crate) struct ParticleImpulse<S: Space> {
    pub(crate) body: BodyId,
    pub(crate) impulse: Spatial<S>,
    pub(crate) lead: Spatial<S>,
    pub(crate) bearing: S::Vector,
    pub(crate) twist: S::Angular,
    /// The force and torque that it is used to.
    pub(crate) usual: Spatial<S>,
    /// The impulses beyond those, while it slept.
    pub(crate) ignored: Spatial<S>,
}

tumult_core::archivable!([S: Space] ParticleImpulse<S> { body, impulse, lead, bearing, twist, usual, ignored });
