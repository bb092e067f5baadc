//! Tells a body that only shivers from one that is slow but gets somewhere, such as a long pendulum at the end of its swing.

use tumult_collide::Geometry;
use tumult_math::simd::Pack;
use tumult_math::{Inertia, Rotation, Vector};

use crate::body::data::{BodyLanes, Stillness};
use crate::body::finalize::RIM;
use crate::body::records::SolverBody;
use crate::keys::BodyKey;
use crate::state::State;

/// A body is still if it stays within what the sleep speed covers in this many seconds. That is half a millimetre.
const STILL_TIME: f32 = 0.01;
/// Under weak gravity g it is g times this, in s². That is half of how far it would fall in a quarter of a second, so it is not still
/// even at the top of a throw.
const STILL_FALL: f32 = 1.0 / 64.0;
/// Each contact of an island that stands lets its bodies stray this many times as far.
const SHIVER: f32 = 4.0;
/// A body hangs plumb to within this many radians.
const PLUMB: f32 = 0.001;
/// However small a body is, it is not still once it has turned by this many radians.
const ROCKING: f32 = 1.0;
/// A body has stopped under this share of the sleep speed, and is then watched for no more than so many seconds.
const STOPPED: f32 = 0.01;
const LONGEST_WAIT: f32 = 2.0;

/// A body loiters once it has been astir for so many seconds within its extent of one place, or within what the sleep speed covers in a second.
/// It then does until it has been still for as long.
const LOITERING_TIME: f32 = 3.0;
/// It is astir at over this share of the sleep speed.
const ASTIR: f32 = 0.1;

impl<S: Geometry> BodyLanes<S> {
    /// Takes note of where a body is, after touching something for `elapsed` seconds since its last review.
    #[inline]
    pub(crate) fn review_haunt(&mut self, lane: usize, body: SolverBody<S>, sleep_speed: f32, elapsed: f32) {
        let (SolverBody { frame, motion }, extent, time) = (body, self.extent.0[lane], &mut self.haunt_time.0[lane]);
        if (frame.center - Pack::get(&self.haunt, lane)).length() > extent.upper(sleep_speed) {
            frame.center.set(&mut self.haunt, lane);
            *time = 0.0;
        } else if motion.linear.length() + motion.angular.length() * extent > ASTIR * sleep_speed {
            *time = if *time > LOITERING_TIME { 2.0 * LOITERING_TIME } else { *time + elapsed };
        } else {
            *time = (*time - elapsed).upper(0.0);
        }
    }

    /// Whether a body has long been going nowhere, and yet is not coming to rest.
    ///
    /// The kernels push out of overlaps for free, and pass a load slowly between contacts that are nearly alike. Either can keep a ball in a
    /// pit or a drum on a seam rocking for ever. The direct solver does neither.
    #[inline]
    pub(crate) fn is_loitering(&self, lane: usize) -> bool {
        self.haunt_time.0[lane] > LOITERING_TIME
    }
}

impl<S: Geometry> State<S> {
    /// Takes note of where a body is, `elapsed` seconds after its last review, and returns whether it may sleep. `footing` is the number
    /// of its island's contacts, if that stands on something.
    #[inline]
    pub(crate) fn review_rest(
        &self,
        key: BodyKey,
        (lanes, lane): (&mut BodyLanes<S>, usize),
        SolverBody { frame, motion }: SolverBody<S>,
        footing: u32,
        elapsed: f32,
    ) -> bool {
        let (rest_time, sleep_time) = (lanes.rest_time.0[lane], self.settings.solver.sleep_time());
        if rest_time <= 0.0 {
            return false;
        }
        let inertia = S::Inertia::get(&lanes.inertia, lane).rotated(frame.rotation);
        let rim = RIM * (motion.turn.dot(inertia.apply(motion.turn)) * frame.inverse_mass).upper(0.0).sqrt();
        let speed = (motion.shift.length() + rim.lower(motion.turn.length() * lanes.extent.0[lane])) / self.dt;
        // Its time of rest outlasts a twitch. A push out of an overlap counts for half.
        let is_slow = speed < 2.0 * self.tolerances.sleep_speed;
        // Cloth and fluid keep what they bear astir for as long as it is awake. But what they pull aside is at the end of a swing.
        if let Ok(index) = self.particle_impulses.binary_search_by_key(&self.bodies.id(key), |entry| entry.body) {
            let (pull, gravity) = (self.particle_impulses[index].usual.0 * frame.inverse_mass, self.settings.gravity);
            let is_plumb = S::cross(pull, gravity).length() <= PLUMB * gravity.dot(gravity);
            if (footing > 0 || is_plumb) && rest_time > sleep_time && is_slow {
                return true;
            }
        }
        let (gravity, stray) =
            ((self.settings.gravity * frame.gravity_scale).length(), STILL_TIME * self.tolerances.sleep_speed);
        let stray = if gravity > 0.0 { stray.lower(STILL_FALL * gravity) } else { stray };
        // The longer it has been slow, the longer it is watched and the further it may stray, so that a rocking body sleeps in the end.
        let (leeway, patience) =
            (stray * (SHIVER * footing as f32).upper(1.0) * rest_time.upper(1.0), (0.5 * rest_time).upper(sleep_time));

        // One that has crept for long, and has now stopped on something, need not be watched for as long again.
        let has_stopped = footing > 0 && speed < STOPPED * self.tolerances.sleep_speed;
        let elapsed = if has_stopped { elapsed * (patience / LONGEST_WAIT).upper(1.0) } else { elapsed };

        let Stillness { center, rotation, time } = Stillness::<S>::get(&lanes.stillness, lane);
        let reach = (frame.arm + lanes.inner_radius(lane)).lower(lanes.extent.0[lane]);
        let turn = frame.rotation.compose(rotation.inverse()).to_turn().length();
        let stillness = if (frame.center - center).length() + turn * reach <= leeway && turn < ROCKING {
            Stillness { center, rotation, time: time + elapsed }
        } else {
            Stillness::<S> { center: frame.center, rotation: frame.rotation, time: 0.0 }
        };
        stillness.set(&mut lanes.stillness, lane);
        rest_time.lower(stillness.time) > patience && is_slow
    }
}
