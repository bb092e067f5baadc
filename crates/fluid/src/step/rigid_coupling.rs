//! Two-way coupling with rigid bodies: moving their proxies, and summing the impulses that the fluid gives them.

use tumult_core::{Filter, Result};
use tumult_coupling::{BodyProxy, PlacedPrimitive, RigidProxies, SpatialVector, Surroundings};
use tumult_math::glam::Vec3;
use tumult_math::simd::{Simd, Wide, Wide3, WideSym3};
use tumult_math::{Aabb3, Rotation, Space};

use crate::caches::ProxyState;
use crate::state::State;
use crate::step::params::StepParams;
use crate::step::soft_coupling::{FacetImpulses, SoftBoundaries};
use crate::step::stabiliser::LightBodyStabiliser;

/// A body may be this many minimum distances from where its proxy ended, and simply be there. The rest of the way is
/// swept.
const JUMP: f32 = 0.25;
/// The proxy of a dynamic body that was stopped short comes back at no more than this many m/s, or it would fling
/// water.
const RETURN_SPEED: f32 = 1.5;
/// A body that is more steps at top speed than this from where its proxy ended was teleported, and leaves its water.
const TELEPORT: f32 = 1.0;
/// A particle strikes a body at over this many ripple speeds.
const BLOW: f32 = 2.0;

/// What a chunk did to the bodies and the soft bodies.
#[derive(Default)]
pub(crate) struct Reactions {
    pub(crate) on_bodies: Vec<Reaction>,
    pub(crate) on_facets: Vec<FacetImpulses>,
}

impl Reactions {
    pub(crate) fn clear(&mut self) {
        self.on_bodies.clear();
        self.on_facets.clear();
    }
}

/// What some particles did to a body, in the solver's units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reaction {
    body_index: usize,
    impulse: SpatialVector,
    /// How much of a change in the body's linear and angular velocity they would take back in one sub-step.
    gain: [f32; 2],
}

/// How a body looks to the particles, in the solver's units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProxyMotion {
    center: Vec3,
    velocity: SpatialVector,
    /// The furthest that any of it went in the last sub-step.
    pub(crate) travelled: f32,
    /// The speed of its fastest part, as the step began.
    pub(crate) speed: f32,
    pub(crate) is_dynamic: bool,
    /// Whether it is dynamic, and particles have touched it in this step.
    pub(crate) is_wet: bool,
    /// These are in world units. The first is the velocity that closes the gap between the proxy and the body.
    catch_up: SpatialVector,
    pub(crate) extent: f32,
    /// The force and torque that `settling` adds.
    pub(crate) top_up: SpatialVector,
    /// How far it may be from where the world expected it.
    strayed: f32,
    pending: Reaction,
    pub(crate) stabiliser: LightBodyStabiliser,
}

impl ProxyMotion {
    #[inline(always)]
    pub(crate) fn velocity_at<L: Simd>(&self, points: Wide3<L>) -> Wide3<L> {
        let simd = points.x.simd();
        let arm = points - Wide3::splat(simd, self.center);
        Wide3::splat(simd, self.velocity[0]) + Wide3::splat(simd, self.velocity[1]).cross(arm)
    }
}

/// The rigid and soft bodies that the fluid may meet in this step.
#[derive(Default)]
pub(crate) struct Obstacles {
    pub(crate) rigid: RigidProxies,
    pub(crate) filter: Filter,
    /// Whether any particle has been near one of them or its bounds.
    pub(crate) is_touched: bool,
    /// Whether any has been near its bounds, or a body that is not loose.
    pub(crate) is_held: bool,
    /// One for each body proxy.
    pub(crate) motions: Vec<ProxyMotion>,
    pub(crate) soft: SoftBoundaries,
}

impl Obstacles {
    pub(crate) fn gather<S: Space>(
        &mut self,
        world: Option<&dyn Surroundings<S>>,
        (state, filter): (&State<S>, Filter),
        params: &StepParams,
        dt: f32,
    ) -> Result<()> {
        self.rigid.clear();
        self.motions.clear();
        (self.filter, self.is_touched, self.is_held) = (filter, false, false);
        let Some(world) = world else { return Ok(()) };
        let travel = params.top_speed * dt * params.support_radius;
        self.rigid.gather(world, (params.origin, &params.reachable(dt)), (filter, dt), &state.proxy_history)?;

        let RigidProxies { colliders, bodies: proxies, .. } = &mut self.rigid;
        let motion = |proxy: &BodyProxy| ProxyMotion {
            center: proxy.center / params.support_radius,
            is_dynamic: proxy.is_dynamic(),
            ..ProxyMotion::default()
        };
        self.motions.extend(proxies.iter().map(motion));
        for collider in colliders {
            let (center, motion) = (proxies[collider.body_index].center, &mut self.motions[collider.body_index]);
            let corner = (collider.bounds.min() - center).abs().max((collider.bounds.max() - center).abs());
            motion.extent = motion.extent.max(corner.length());
        }
        for (proxy, motion) in proxies.iter_mut().zip(&mut self.motions) {
            motion.speed =
                (proxy.velocity[0].length() + proxy.velocity[1].length() * motion.extent) / params.support_radius;
            let Ok(index) = state.proxy_states.binary_search_by_key(&proxy.body, |last| last.body) else { continue };
            let last = state.proxy_states[index];
            (motion.stabiliser, motion.top_up) = (last.stabiliser, last.top_up);
            let shift = last.center - proxy.start.center;
            let turn = last.rotation.compose(Rotation::inverse(proxy.rotation)).to_turn();
            let (gap, jump) =
                (shift.length() + turn.length() * motion.extent, JUMP * params.min_distance * params.support_radius);
            if gap > jump && gap < TELEPORT * travel {
                let swept = [shift, turn].map(|part| part * (1.0 - jump / gap));
                proxy.displace(swept);
                let fastest =
                    if motion.is_dynamic { RETURN_SPEED * params.metre * params.support_radius } else { f32::MAX };
                let rate = dt.recip().min(fastest / (gap - jump));
                (motion.catch_up, motion.strayed) = (swept.map(|part| -part * rate), gap);
                motion.center = proxy.center / params.support_radius;
            }
        }
        Ok(())
    }

    /// The greatest speed of the colliders that will sweep through the particles' box.
    pub(crate) fn fastest_near(&self, params: &StepParams) -> f32 {
        let near = self
            .rigid
            .colliders
            .iter()
            .filter(|collider| collider.bounds.overlaps(&params.covered.grown(params.support_radius)));
        near.fold(0.0, |most, collider| self.motions[collider.body_index].speed.max(most))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.motions.is_empty()
    }

    /// Whether a collider may meet a box, which is in world units from the origin.
    #[inline]
    pub(crate) fn may_meet(&self, collider: usize, covered: &Aabb3) -> bool {
        let collider = &self.rigid.colliders[collider];
        collider.bounds.grown(self.motions[collider.body_index].strayed).overlaps(covered)
    }

    pub(crate) fn colliders_in(&self, covered: &Aabb3) -> impl Iterator<Item = usize> {
        (0..self.rigid.colliders.len()).filter(|&collider| self.may_meet(collider, covered))
    }

    /// In world units from the origin.
    #[inline]
    pub(crate) fn placed(&self, collider: usize) -> PlacedPrimitive<'_> {
        self.rigid.placed(&self.rigid.colliders[collider])
    }

    /// The reaction to `impulses` given to particles at `points`, which resist along `normal` with `stiffness`.
    #[inline(always)]
    pub(crate) fn reaction<L: Simd>(
        &self,
        body_index: usize,
        [points, impulses, normal]: [Wide3<L>; 3],
        stiffness: Wide<L>,
    ) -> Reaction {
        let (simd, proxy) = (stiffness.simd(), &self.rigid.bodies[body_index]);
        let arm = points - Wide3::splat(simd, self.motions[body_index].center);
        let lever = arm.cross(normal);
        let turning = WideSym3::splat(simd, proxy.inverse_inertia()).apply(lever).dot(lever);
        let gain = [stiffness.sum() * proxy.start.inverse_mass, (stiffness * turning).sum()];
        Reaction { body_index, impulse: [-impulses.sum(), -arm.cross(impulses).sum()], gain }
    }

    /// How many times as much as particles of these `masses` a body would give way, if they all struck it at once. It is at least one.
    ///
    /// A particle is stopped as by a wall that does not give. So one that outweighs the body would get more energy than that has. Those that
    /// only lean on it, at `speeds` that gravity gives among neighbours, do not count.
    #[inline(always)]
    pub(crate) fn give<L: Simd>(
        &self,
        body_index: usize,
        [points, normal]: [Wide3<L>; 2],
        [masses, speeds]: [Wide<L>; 2],
        params: &StepParams,
    ) -> f32 {
        let strikes = speeds.gt(BLOW * params.ripple_speed());
        if !strikes.any() {
            return 1.0;
        }
        let [linear, angular] = self.reaction(body_index, [points, normal, normal], strikes.select(masses, 0.0)).gain;
        ((linear + angular * params.support_radius.powi(2)) * params.mass).max(1.0)
    }

    pub(crate) fn add(&mut self, reaction: Reaction) {
        let ProxyMotion { pending, is_wet, .. } = &mut self.motions[reaction.body_index];
        *is_wet = true;
        for part in 0..2 {
            pending.impulse[part] += reaction.impulse[part];
            pending.gain[part] += reaction.gain[part];
        }
    }

    /// Takes every body through a sub-step of `h`, under the impulses that were added since the last.
    pub(crate) fn advance(&mut self, params: &StepParams, h: f32) {
        debug_assert_eq!(self.motions.len(), self.rigid.bodies.len());
        self.soft.advance(h);
        for (proxy, motion) in self.rigid.bodies.iter_mut().zip(&mut self.motions) {
            take_pending(proxy, motion, params, h);
            if motion.top_up != SpatialVector::default() {
                proxy.apply_impulse(motion.top_up.map(|part| part * h));
            }
            motion.center = proxy.center / params.support_radius;
            proxy.advance(h);
            if motion.catch_up != SpatialVector::default() {
                proxy.displace(motion.catch_up.map(|part| part * h));
            }
            let [linear, angular] = [0, 1].map(|part| proxy.velocity[part] + motion.catch_up[part]);
            let distance = |[linear, angular]: SpatialVector| (linear.length() + angular.length() * motion.extent) * h;
            motion.velocity = [linear / params.support_radius, angular];
            motion.travelled = distance([linear, angular]) / params.support_radius;
            motion.strayed += distance([0, 1].map(|part| proxy.velocity[part] - proxy.start.velocity[part]));
        }
    }

    /// Gives the bodies the impulses that were added since they advanced, which balance `h` seconds of other forces.
    pub(crate) fn flush_impulses(&mut self, params: &StepParams, h: f32) {
        for (proxy, motion) in self.rigid.bodies.iter_mut().zip(&mut self.motions) {
            take_pending(proxy, motion, params, h);
        }
    }

    pub(crate) fn apply_reactions<S: Space>(
        &self,
        world: Option<&mut dyn Surroundings<S>>,
        states: &mut [&mut State<S>],
        params: &StepParams,
    ) {
        let (state, others) = states.split_first_mut().expect("there is a fluid");
        match world {
            Some(world) => self.rigid.apply_reactions(world, &mut state.proxy_history),
            None => state.proxy_history.clear(),
        }
        let last = |(proxy, motion): (&BodyProxy, &ProxyMotion)| ProxyState {
            body: proxy.body,
            center: proxy.center + params.origin,
            rotation: proxy.rotation,
            stabiliser: motion.stabiliser,
            top_up: motion.top_up,
        };
        state.proxy_states.clear();
        state.proxy_states.extend(self.rigid.bodies.iter().zip(&self.motions).map(last));
        state
            .proxy_states
            .retain(|last| (last.center + last.top_up[0] + last.top_up[1]).is_finite() && last.rotation.is_finite());
        state.proxy_states.sort_unstable_by_key(|last| last.body);
        for other in others {
            other.proxy_history.clone_from(&state.proxy_history);
            other.proxy_states.clone_from(&state.proxy_states);
        }
    }
}

/// Pushes a body before a sub-step of `h`.
fn take_pending(proxy: &mut BodyProxy, motion: &mut ProxyMotion, params: &StepParams, h: f32) {
    let Reaction { impulse, gain, .. } = std::mem::take(&mut motion.pending);
    let (unit, support_radius) = (params.mass * params.support_radius, params.support_radius);
    let shares = motion.stabiliser.update([gain[0] * params.mass, gain[1] * unit * support_radius], h);
    if impulse == SpatialVector::default() {
        return;
    }
    proxy.apply_scaled_impulse([impulse[0] * unit, impulse[1] * (unit * support_radius)], shares, h);
}
