//! How firm each kind of row is, and how fast it closes an error.

use tumult_math::{STANDARD_GRAVITY, SimdLevel, Space};

use crate::contact::pair_context::slop_for;
use crate::mechanism::link::Link;
use crate::mechanism::spatial::{Spatial, trace};
use crate::settings::SolverSettings;
use crate::solver::softness::{LEAST_BOUNCE, SubStep};

/// An approach at this share of the bounce speed is gentle. A body on its own is cheap to strike, and has a lower limit.
const GENTLE: f32 = 0.1;
/// Errors close at this rate in 1/s, and angles no faster than this in rad/s. Any faster, and rounding shows in the forces.
const CLOSING_RATE: f64 = 60.0;
const CLOSING_SPIN: f64 = 10.0;
/// An elastic row closes a small error only at this rate, so that two hinges out of line do not bind.
const ELASTIC_RATE: f64 = 8.0;
/// A joint on a loop also closes at the full rate, but only up to so many slops a second. That is about twenty times its mechanism's
/// weight. So it is stiff under any ordinary load, however levers magnify its give, and yet yields to a contradiction.
const PRELOAD: f64 = 2.0;
/// On a loop, each radian a second at which levers turn adds this to that rate. An error that lasted from one dead centre of a linkage
/// to the next would grow, and in the end jam it.
const CLOSING_PER_TURN: f64 = 4.0;
/// No assembly makes more moves than this in a sixtieth of a second.
const MOST_MOVES: f64 = 512.0;

/// Where rows disagree, the firmer has its way.
#[derive(Clone, Copy)]
pub(crate) enum Firmness {
    Lock,
    Limit,
    Motor,
    /// A contact. It may contradict the rest, so it is a stiff spring. A row of weight w·m
    /// that is nearly contradicted can drive bodies √w / 2 times as fast as its target.
    Elastic,
    /// A lock or a limit on a loop. This many in a row give as much as one that is elastic.
    Looped(f64),
}

impl Firmness {
    /// No row weighs more than this many times what its lighter body answers with. `f64` then has four digits left for that body.
    pub(crate) const MOST_WEIGHT: f64 = 1e12;

    /// A spring with this share of a lock's weight has a hundredth of its assembly's mass, and follows its curvature.
    pub(crate) const STIFF_SPRING: f64 = 1e-8;

    /// Its weight, as a multiple of its whole assembly's mass. The speed that it lets by is the load's over this.
    pub(crate) fn multiple(self) -> f64 {
        match self {
            Self::Lock => 1e6,
            Self::Limit => 1e5,
            Self::Motor => 2e4,
            Self::Elastic => 64.0,
            Self::Looped(length) => (Self::Elastic.multiple() * length).min(Self::Limit.multiple()),
        }
    }
}

/// The inverses of an assembly's whole mass, and of a bound on its inertia.
pub(crate) struct Weigher {
    inverse_mass: f64,
    inverse_inertia: f64,
    movable: usize,
}

impl Weigher {
    pub(crate) fn new(movable: &[Link]) -> Self {
        let mass: f64 = movable.iter().map(|link| link.mass).sum();
        let center = movable.iter().map(|link| link.pose.center * link.mass).sum::<tumult_math::glam::DVec3>() / mass;
        let inertia = |link: &Link| 0.5 * trace(&link.inertia) + link.mass * link.pose.center.distance_squared(center);
        Self {
            inverse_mass: mass.recip(),
            inverse_inertia: movable.iter().map(inertia).sum::<f64>().recip(),
            movable: movable.len(),
        }
    }

    /// The assembly's radius of gyration.
    pub(crate) fn radius(&self) -> f64 {
        (self.inverse_mass / self.inverse_inertia).sqrt()
    }

    /// A row's weight, and the mass that its own bodies answer with.
    #[inline]
    pub(crate) fn weight<const N: usize>(
        &self,
        firmness: Firmness,
        jacobian: &[[f64; N]; 2],
        ends: [usize; 2],
        links: &[Link],
    ) -> [f64; 2] {
        let (mut of_whole, mut of_own) = (f64::INFINITY, 0.0_f64);
        for (&end, jacobian) in ends.iter().zip(jacobian).filter(|(end, _)| **end < self.movable) {
            let Spatial { linear, angular } = Spatial::unpack(jacobian);
            let (linear, angular) = (linear.length_squared(), angular.length_squared());
            of_whole = of_whole.min(linear * self.inverse_mass + angular * self.inverse_inertia);
            of_own = of_own.max(linear / links[end].mass + angular / links[end].least_inertia);
        }
        // A row may have no direction yet, as a pulley's at its ground.
        let [of_whole, of_own] = if of_own > 0.0 { [of_whole, of_own] } else { [self.inverse_mass; 2] };
        [(firmness.multiple() / of_whole).min(Firmness::MOST_WEIGHT / of_own), of_own.recip()]
    }
}

/// The times and tolerances of a move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Timing {
    /// Its length, and the reciprocal.
    pub(crate) h: f64,
    pub(crate) rate: f64,
    /// The length of the step, and what was left of that as the move began.
    pub(crate) dt: f64,
    pub(crate) left: f64,
    /// The shortest that a move may be.
    pub(crate) least_h: f64,
    /// The shortest that the move in hand can be made, which near the end of a sub-step is all that is left.
    pub(crate) shortest: f64,
    /// The length of a sub-step, and of the moves in which the links fly at their present spins.
    pub(crate) substep: f64,
    pub(crate) flight: f64,
    /// That of its solve group's sub-steps, in which its links fly before and after this step. It may be shorter than its own.
    pub(crate) group_substep: f64,
    /// The world's, or less for small links.
    pub(crate) slop: f64,
    standard_gravity: f64,
    pub(crate) bounce_speed: f64,
    /// Without a bounce, an approach that is slower than this is left to the move that follows.
    pub(crate) gentle_speed: f64,
    push_speed: f64,
    /// How many such moves make a sub-step. Errors close that many times as fast, since they also arise in each move.
    pub(crate) haste: f64,
    /// How fast the fastest lever turned as the move began.
    pub(crate) turn_rate: f64,
    /// The greatest [strain](crate::mechanism::joint::DirectJoint::motor_strain) of a motor, if there are loops.
    pub(crate) strain: f64,
    /// The greatest speed and spin.
    pub(crate) most_speeds: [f64; 2],
    pub(crate) level: SimdLevel,
}

impl Timing {
    /// For an assembly of these movable links. Its moves, summed over those, stay within an island's work.
    pub(crate) fn new<S: Space>(
        step: &SubStep<S>,
        settings: &SolverSettings,
        level: SimdLevel,
        links: &[Link],
    ) -> Self {
        let (h, dt, tolerances) = (f64::from(step.h), f64::from(step.dt), &step.tolerances);
        let least_h = h.min(1.0 / 60.0 / (f64::from(settings.island_work()) / links.len() as f64).min(MOST_MOVES));
        Self {
            h,
            rate: h.recip(),
            dt,
            left: dt,
            least_h,
            shortest: least_h,
            substep: h,
            flight: h,
            group_substep: h,
            standard_gravity: (STANDARD_GRAVITY * tolerances.metre).into(),
            slop: slop_for(links.iter().map(|link| link.extent).fold(f32::INFINITY, f32::min), tolerances).into(),
            bounce_speed: tolerances.bounce_speed.into(),
            gentle_speed: (tolerances.bounce_speed * if links.len() == 1 { LEAST_BOUNCE } else { GENTLE }).into(),
            push_speed: tolerances.push_speed.into(),
            most_speeds: [
                tolerances.max_speed.into(),
                (f64::from(settings.max_turn()) / least_h).max(step.max_spin.into()),
            ],
            haste: 1.0,
            turn_rate: 0.0,
            strain: 0.0,
            level,
        }
    }

    /// The least approach at which a contact bounces, if forces close it with this acceleration.
    #[inline]
    pub(crate) fn bounce_speed_under(&self, pull: f64) -> f64 {
        self.bounce_speed * (pull / self.standard_gravity).max(LEAST_BOUNCE.into()).min(1.0)
    }

    #[inline]
    pub(crate) fn least_bounce_speed(&self) -> f64 {
        self.bounce_speed * f64::from(LEAST_BOUNCE)
    }

    /// The speed that closes a joint's error. If the joint is on a loop, `loop_scale` makes a length of that.
    #[inline]
    pub(crate) fn closing_speed(&self, error: f64, is_linear: bool, loop_scale: Option<f64>) -> f64 {
        let rate = loop_scale.map_or(self.haste * CLOSING_RATE, |scale| {
            let preload = (PRELOAD * self.slop / (error * scale).abs()).min(CLOSING_RATE);
            self.elastic_rate(error * scale) + preload + CLOSING_PER_TURN * self.turn_rate
        });
        let most = self.haste * if is_linear { self.push_speed } else { CLOSING_SPIN };
        (-error * rate.min(0.5 * self.rate)).clamp(-most, most)
    }

    /// How many times firmer than usual the joints of a loop of this `length` are. A motor that jams a linkage would otherwise
    /// pull it apart, so they harden until that stalls.
    #[inline]
    pub(crate) fn hardening(&self, length: f64) -> f64 {
        let usual = Firmness::Looped(length).multiple();
        (self.strain * length / (usual * self.slop)).max(1.0).min(Firmness::Lock.multiple() / usual)
    }

    /// The speed that pushes a contact with this `slop` out of an overlap.
    #[inline]
    pub(crate) fn pushing_speed(&self, depth: f64, slop: f64) -> f64 {
        (depth * self.elastic_rate(depth * self.slop / slop).min(0.5 * self.rate)).min(self.haste * self.push_speed)
    }

    /// An elastic row stiffens as it opens, so that a heavy load cannot open it far.
    #[inline]
    fn elastic_rate(&self, gap: f64) -> f64 {
        let open = gap / (0.5 * self.slop);
        ELASTIC_RATE * (1.0 + open * open)
    }
}
