//! One soft body's part of a step: going into the solver, and coming out again.

use std::sync::Arc;

use tumult_core::BodyId;
use tumult_coupling::{ColliderProxy, Surroundings};
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Pack, dispatch, lanes_in};
use tumult_math::{Pose, STANDARD_GRAVITY, Space};

use crate::carrier::{Carrier, PinnedBody};
use crate::geodesics::Geodesics;
use crate::settings::{EasedSettings, FOLD_EASING, MAX_ITERATIONS, MAX_SPEED, SoftBodySettings};
use crate::solver::attachments::{BodyAttachment, Span, SpanEnd};
use crate::solver::gas::let_untangle;
use crate::solver::rigid_fit::RigidMotion;
use crate::solver::skin::PlaceSkin;
use crate::solver::soft_body::SolverSoftBody;
use crate::solver::substep::Workspace;
use crate::state::{Hold, State};
use crate::topology::{Topology, TopologyKind};

/// How fast a new fold limit closes in, in radians a second, and how fast gas flows, in fillings a second.
const EASING: EasedSettings = EasedSettings { fold_angle: FOLD_EASING, gas: 4.0 };
/// A rope's links bear its load until they have stretched to this many times their length.
const SPAN_SLACK: f32 = 1.003;

/// The step in hand.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a, S: Space> {
    pub(crate) world: Option<&'a dyn Surroundings<S>>,
    pub(crate) dt: f32,
    pub(crate) substeps: u32,
}

impl<S: Space> State<S> {
    /// Its settings, with the iterations that its load and its material need.
    pub(crate) fn working_settings(&mut self) -> SoftBodySettings {
        let (layout, settings) = (Arc::clone(self.layout()), self.settings);
        let for_sound = settings.young_modulus.map_or(0, |_| layout.elements(&self.topology).iterations(&settings));
        let iterations = self.adaptive_iterations.iterations(settings.iterations).max(for_sound.min(MAX_ITERATIONS));
        SoftBodySettings { iterations, ..settings }
    }

    /// Puts it in the solver, as the soft body of this number.
    pub(crate) fn load(&mut self, workspace: &mut Workspace, soft_body: usize, step: Step<'_, S>) {
        debug_assert_eq!(self.positions.len(), self.topology.len());
        debug_assert!(self.held.is_sorted_by(|a, b| a.particle < b.particle));
        let Step { world, dt, substeps } = step;
        let (mut settings, origin, staged) = (self.working_settings(), workspace.origin, &mut workspace.staged);
        if let Some(world) = world.filter(|_| !settings.own_gravity) {
            settings.gravity = S::lift(world.gravity());
        }
        let gas_flow = EASING.gas * dt * self.eased.gas.max(1.0);
        let eased = EasedSettings {
            gas: settings.gas.map_or(1.0, |gas| gas.clamp(self.eased.gas - gas_flow, self.eased.gas + gas_flow)),
            fold_angle: settings.max_fold_angle.max(self.eased.fold_angle - EASING.fold_angle * dt),
        };
        let exact = self.positions.iter().zip(&self.rounding_errors);
        staged.positions.clear();
        staged.positions.extend(exact.map(|(&at, &rounding_error)| (S::lift(at) - origin) + rounding_error));
        for held in &self.held {
            staged.positions[held.particle as usize] =
                (held.from - origin) + self.rounding_errors[held.particle as usize];
        }
        staged.velocities.clear();
        staged.velocities.extend(self.velocities.iter().map(|&velocity| S::lift(velocity)));

        let (shape, clock) = ((Arc::clone(&self.topology), Arc::clone(self.layout())), (self.time, self.steps));
        let mut joining =
            SolverSoftBody::new(shape, settings, eased, workspace.next_slot(), clock, dt / substeps as f32);
        joining.is_held = settings.bounds.is_some() || self.skin.is_some();
        joining.is_held |= self.held.iter().any(|held| !matches!(held.hold, Hold::Body(..)));
        if settings.young_modulus.is_some() {
            joining.viscosity = joining.layout.elements(&self.topology).viscosity(&joining);
        }
        let wearer = self.coming_wearer(step);
        if let (Some(skin), Some(wearer)) = (&self.skin, wearer) {
            let [velocity, spin] = wearer.velocity;
            let center = skin.carrier.pose.position() - origin;
            workspace.staged.lend_acceleration(center, [skin.carrier.velocity, wearer.velocity], skin.inertia, dt);
            joining.wearer = Some(RigidMotion { center: center + velocity * dt, velocity, spin });
        }
        workspace.add(joining, &self.accelerations);
        let_untangle(&mut workspace.soft_bodies[soft_body], &workspace.particles);

        for (fluid, &particle) in
            self.fluid_loads.iter().zip(&self.topology.weld_roots).filter(|(fluid, _)| fluid.added_mass > 0.0)
        {
            workspace.add_mass(soft_body, particle, fluid.added_mass);
            workspace.add_force(soft_body, particle, fluid.force);
        }
        let is_afloat = world.is_some_and(|world| self.load_water(workspace, soft_body, world, dt));
        workspace.soft_bodies[soft_body].is_afloat = is_afloat;
        workspace.soft_bodies[soft_body].wet_damping = self.wet_damping();
        if is_afloat || !self.fluid_loads.is_empty() {
            workspace.soft_bodies[soft_body].keep_dry_stiffness();
        }
        self.forces.iter().for_each(|&(particle, force)| workspace.add_force(soft_body, particle, force));
        if let Some(wearer) = wearer {
            self.load_skin(workspace, soft_body, wearer, dt);
        }
        for held in self.held.iter().filter(|held| world.is_none() || !matches!(held.hold, Hold::Body(..))) {
            let shift = S::lift(self.positions[held.particle as usize]) - held.from;
            let from = (held.from - origin) + self.rounding_errors[held.particle as usize];
            workspace.set_kinematic(soft_body, held.particle, from, shift / dt);
        }
    }

    /// Where its wearer will end the step, and the mean velocity that takes it there.
    fn coming_wearer(&self, Step { world, dt, .. }: Step<'_, S>) -> Option<Carrier> {
        let skin = self.skin.as_ref()?;
        let of_body = |body| Some(Carrier::of_body(&world?.motion(body, dt).ok()?));
        let pose = match skin.wearer.map(of_body) {
            Some(Some(found)) if found.velocity == <[_; 2]>::default() => found.pose,
            Some(Some(found)) => found.ahead(dt),
            Some(None) => skin.carrier.pose,
            None => skin.next_pose,
        };
        Some(Carrier::new(pose, skin.carrier.way_to(&pose).map(|way| way / dt)))
    }

    /// The geodesics from some anchors, which are found again only when those change.
    fn geodesics(
        cache: &mut Option<Arc<Geodesics>>,
        topology: &Topology,
        anchors: impl Iterator<Item = u32> + Clone,
    ) -> Arc<Geodesics> {
        cache.take_if(|known| !known.anchors.iter().copied().eq(anchors.clone()));
        Arc::clone(cache.get_or_insert_with(|| Arc::new(Geodesics::new(topology, anchors.collect()))))
    }

    fn load_skin(&mut self, workspace: &mut Workspace, soft_body: usize, wearer: Carrier, dt: f32) {
        let Some(skin) = &self.skin else { return };
        // A skin's anchors change only with it or the topology, which drop these.
        let geodesics = skin.long_range_attachments.then(|| {
            let anchors = self.topology.all_weld_roots().filter(|&at| skin.particles[at as usize].max_distance == 0.0);
            Arc::clone(
                self.geodesics.get_or_insert_with(|| Arc::new(Geodesics::new(&self.topology, anchors.collect()))),
            )
        });
        let poses =
            [skin.carrier.pose, wearer.pose].map(|pose| Pose::new(pose.position() - workspace.origin, pose.rotation()));
        let (joining, first) = (&mut workspace.soft_bodies[soft_body], workspace.skin_blocks.len());
        let (layout, blocks) = (&*joining.layout, &mut workspace.skin_blocks);
        dispatch(joining.settings.simd, PlaceSkin { skin, poses, layout, geodesics: geodesics.as_deref(), blocks });
        (joining.skin_blocks, joining.has_tethers) = (first..workspace.skin_blocks.len(), geodesics.is_some());
        let layout = Arc::clone(&joining.layout);
        for (block, particles) in (first..).zip(&layout.particles) {
            let is_anchor = |lane: &usize| workspace.skin_blocks[block].max_distance.0[*lane] == 0.0;
            let anchors = (0..LANES).filter(is_anchor).fold(0, |bits, lane| bits | 1 << lane);
            for lane in lanes_in(anchors) {
                let [from, shift] = workspace.skin_blocks[block].target.map(|lanes| Vec3::get(&lanes, lane));
                workspace.set_kinematic(soft_body, particles[lane], from, shift / dt);
            }
        }
    }

    /// The bodies that it is pinned to, or is worn by.
    pub(crate) fn holding_bodies(&self) -> impl Iterator<Item = BodyId> {
        let pinned =
            self.held.iter().filter_map(|held| if let Hold::Body(body, _) = held.hold { Some(body) } else { None });
        pinned.chain(self.skin.as_ref().and_then(|skin| skin.wearer))
    }

    /// Ties it to the gathered bodies, among which are those that hold it.
    pub(crate) fn attach(&mut self, workspace: &mut Workspace, soft_body: usize, world: &dyn Surroundings<S>, dt: f32) {
        let Workspace { rigid, loads, attachments, particles, soft_bodies, .. } = workspace;
        soft_bodies[soft_body].is_held |= rigid.bodies.iter().any(|proxy| !proxy.is_dynamic());
        let (own, first) = (&soft_bodies[soft_body], attachments.len());
        // A rope that is tied inside a collider could never get out of it.
        let is_tied_inside = |collider: &ColliderProxy| {
            let proxy = &rigid.bodies[collider.body_index];
            self.topology.kind == TopologyKind::Strands
                && self.held.iter().any(|held| {
                    let Hold::Body(body, anchor) = held.hold else { return false };
                    let pin = proxy.center + proxy.rotation * (anchor - proxy.start.local_center);
                    body == proxy.body && rigid.placed(collider).distance_to(pin) < -self.settings.particle_radius
                })
        };
        let excluded = (0..rigid.colliders.len()).filter(|&near| {
            let collider = &rigid.colliders[near];
            !world.allows(collider.key.0, self.settings.user_data) || is_tied_inside(collider)
        });
        loads.excluded.extend(excluded.map(|collider| (soft_body, collider)));
        let proxy_of = |body| rigid.bodies.iter().position(|proxy| proxy.body == body);
        let wearers = self.skin.iter().flat_map(|skin| skin.wearer.iter().chain(&skin.worn_over));
        wearers.filter_map(|&body| proxy_of(body)).for_each(|proxy| loads.get_mut(soft_body, proxy).is_spared = true);
        for held in &self.held {
            let Hold::Body(body, anchor) = held.hold else { continue };
            let Some(index) = proxy_of(body) else { continue };
            let (proxy, load) = (&rigid.bodies[index], loads.get_mut(soft_body, index));
            // What is pinned to a character is its clothing.
            load.is_spared |= proxy.start.walker.is_some();
            let slot = own.first + own.layout.slots[held.particle as usize] as usize;
            attachments.push(BodyAttachment::new(
                (soft_body, held.particle),
                (slot, &mut particles.points[slot]),
                (index, proxy, proxy.is_dynamic() && !load.is_spared),
                (anchor, 0.5 * MAX_SPEED * self.settings.units_per_metre * dt),
            ));
        }
        if self.is_inextensible_rope() && attachments[first..].iter().any(|attachment| attachment.pulls) {
            let geodesics =
                Self::geodesics(&mut self.geodesics, &self.topology, self.held.iter().map(|held| held.particle));
            let end = |particle: u32| match attachments[first..].iter().position(|pin| pin.particle == particle) {
                Some(index) => SpanEnd::Attachment(first + index),
                None => SpanEnd::Pin(own.first + own.layout.slots[particle as usize] as usize),
            };
            let spans =
                geodesics.spans.iter().map(|&(ends, length)| Span { ends: ends.map(end), length: length * SPAN_SLACK });
            workspace.spans.extend(spans);
        }
    }

    fn is_inextensible_rope(&self) -> bool {
        let SoftBodySettings { stiffness, stretch_compliance, tear_strain, yield_strain, .. } = self.settings;
        let is_plain =
            self.topology.stiffness.is_empty() && self.topology.set.lengths.is_empty() && self.skin.is_none();
        (self.topology.kind, stiffness, stretch_compliance.or(tear_strain).or(yield_strain))
            == (TopologyKind::Strands, 1.0, None)
            && is_plain
    }

    /// Takes the result of the soft body of this number out of the solver.
    pub(crate) fn store(&mut self, workspace: &mut Workspace, soft_body: usize, step: Step<'_, S>, is_free: bool) {
        let Step { world, dt, substeps } = step;
        let is_supported = workspace.stage_results(soft_body, dt);
        if is_free {
            self.add_to_ledger(workspace, soft_body, dt);
        }
        let near_mass = workspace.mass_near(soft_body);
        let solved = &workspace.soft_bodies[soft_body];
        (self.settings.gravity, self.eased) = (solved.settings.gravity, solved.eased);
        let mass = self.settings.particle_mass * self.positions.len() as f32;
        let gravity = STANDARD_GRAVITY * self.settings.units_per_metre;
        let fluid_load = self.fluid_load_mass(gravity) / mass;
        self.adaptive_iterations.adapt(
            near_mass / mass,
            solved.supported_load / (dt * mass * gravity) + fluid_load,
            dt,
        );
        self.adaptive_iterations.note_fluid_load(fluid_load, dt);
        self.decay_fluid_loads(dt);
        (self.time, self.steps, self.substeps) = (self.time + f64::from(dt), self.steps + 1, substeps);

        self.store_particles(workspace, world.is_some());
        self.held.retain_mut(|held| {
            held.from = S::lift(self.positions[held.particle as usize]);
            !matches!((held.hold, world), (Hold::Body(body, _), Some(world)) if world.motion(body, dt).is_err())
        });
        self.pinned_bodies.clear();
        for attachment in workspace.attachments.iter().filter(|attachment| attachment.soft_body == soft_body) {
            let proxy = &workspace.rigid.bodies[attachment.proxy];
            if self.pinned_bodies.iter().all(|pinned| pinned.body != proxy.body) {
                self.pinned_bodies
                    .push(PinnedBody { body: proxy.body, carrier: Carrier::of_proxy(proxy, workspace.origin) });
            }
        }
        if let (Some(wearer), Some(skin)) = (self.coming_wearer(step), &mut self.skin) {
            (skin.carrier, skin.next_pose) = (wearer, wearer.pose);
            skin.targets.clone_from(&skin.next_targets);
            skin.wearer.take_if(|&mut body| world.is_some_and(|world| world.motion(body, dt).is_err()));
        }
        self.forces.clear();
        self.accelerations.clear();
        self.events.clear();
        self.time_stillness(is_supported, dt);
        self.tear();
        self.yield_plastically();
        let position = |particle: u32| S::lift(self.positions[particle as usize]);
        self.layout.take_if(|layout| layout.has_scattered(position));
        self.layout();
    }

    fn store_particles(&mut self, Workspace { staged, origin, .. }: &Workspace, has_world: bool) {
        let is_carried = |hold: Hold| !has_world || !matches!(hold, Hold::Body(..));
        let carried = || self.held.iter().filter(|held| is_carried(held.hold));
        self.displacements.copy_from_slice(&self.positions);
        carried().for_each(|held| self.displacements[held.particle as usize] = S::flatten(held.from));
        let mut carried = carried().map(|held| held.particle as usize).peekable();
        for (index, (&at, &velocity)) in staged.positions.iter().zip(&staged.velocities).enumerate() {
            let weld_root = self.topology.weld_roots[index] as usize;
            if weld_root != index {
                for vectors in [&mut self.positions, &mut self.velocities, &mut self.displacements] {
                    vectors[index] = vectors[weld_root];
                }
                continue;
            }
            // What is carried ends exactly where it was put, and not where its sub-steps rounded to.
            if carried.next_if_eq(&index).is_none() {
                let rounded: Vec3 = at + *origin;
                (self.positions[index], self.rounding_errors[index]) = (S::flatten(rounded), at - (rounded - *origin));
            }
            self.velocities[index] = S::flatten(velocity);
            self.displacements[index] = self.positions[index] - self.displacements[index];
        }
    }
}
