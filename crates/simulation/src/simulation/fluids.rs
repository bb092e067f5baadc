//! A simulation's fluids.

use smallvec::SmallVec;
use tumult_core::{ColliderId, Filter, Result};
use tumult_coupling::Environment;
use tumult_fluid::{FillSites, Fluid, FluidDef, FluidHit, FluidSurface, MAX_TOGETHER, ParticleDef};
use tumult_math::{Aabb, Ray};

use super::groups::{Member, step_groups};
use super::solver_arena::accessors;
use super::{Dimension, Simulation};

tumult_core::define_id! {
    /// Names a fluid in its simulation.
    FluidId
}

impl<S: Dimension> Simulation<S> {
    /// Adds a fluid with no particles yet, at the simulation's unit scale. It acts on the others that it [can](Fluid::can_step_with).
    pub fn add_fluid(&mut self, def: FluidDef<S>) -> Result<FluidId> {
        let fluid = Fluid::new(def.units_per_metre(self.world.units_per_metre()))?;
        Ok(self.state.fluids.add(fluid))
    }

    accessors!("fluid", FluidId, Fluid, state.fluids, fluid, fluid_mut, fluids, fluids_mut, remove_fluid);

    /// Fills a region with a fluid, as [`Fluid::fill_around`] does. It also skips soft bodies, the gas in them, and other fluids.
    pub fn fill_fluid(&mut self, id: FluidId, region: Aabb<S>) -> Result<usize> {
        self.fill_fluid_as(id, ParticleDef::default(), region)
    }

    /// The same, with a material or a [`ParticleDef`].
    pub fn fill_fluid_as(&mut self, id: FluidId, particle: impl Into<ParticleDef>, region: Aabb<S>) -> Result<usize> {
        let filter = self.fluid(id)?.filter();
        let (own, others): (Vec<_>, Vec<_>) = self.state.fluids.iter_mut().partition(|(other, _)| *other == id);
        let take = |sites: &mut FillSites<S>| {
            for (_, other) in others.iter().filter(|(_, other)| other.filter().meets(filter)) {
                other.positions().iter().for_each(|&at| sites.take_ball(at, 0.45 * other.spacing()));
            }
            #[cfg(feature = "softbody")]
            for (_, body) in self.state.soft_bodies.iter().filter(|(_, body)| body.filter().meets(filter)) {
                tumult_softbody::fluid_coupling::visit_parts(body, &mut |bounds, distance| {
                    sites.take_where(bounds, |at, clearance| distance(at) < clearance);
                });
            }
        };
        let particle = particle.into();
        own.into_iter().map(|(_, fluid)| fluid.fill_around_as(particle, region, &self.world, take)).sum()
    }

    /// The first place where `ray` meets the surface of a fluid that a collider with the filter would meet.
    pub fn cast_ray_at_fluids(&self, ray: Ray<S>, filter: Filter) -> Result<Option<(FluidId, FluidHit<S>)>> {
        ray.check()?;
        let seen = self.fluids().filter(|(_, fluid)| fluid.filter().meets(filter));
        let hits = seen.filter_map(|(id, fluid)| Some((id, fluid.cast_ray(ray).ok()??)));
        Ok(hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance)))
    }

    /// The particles whose centres are in a collider, which is usually a sensor, by fluid and then by index. Its filter applies.
    pub fn fluid_particles_in(&self, collider: ColliderId) -> Result<impl Iterator<Item = (FluidId, usize)>> {
        let collider = self.world.collider(collider)?;
        let (bounds, filter) = (collider.aabb(), collider.filter());
        let seen = self.fluids().filter(move |(_, fluid)| fluid.filter().meets(filter));
        let particles =
            seen.flat_map(|(id, fluid)| fluid.positions().iter().enumerate().map(move |(index, &at)| (id, index, at)));
        let inside =
            particles.filter(move |&(.., at)| bounds.contains_point(at) && collider.contains_point(at) == Ok(true));
        Ok(inside.map(|(id, index, _)| (id, index)))
    }

    /// Replaces `surface` by a fluid's, as it is to be drawn in this frame.
    pub fn drawn_fluid_surface(&self, id: FluidId, surface: &mut FluidSurface<S>) -> Result<()> {
        self.fluid(id).map(|fluid| fluid.trace_surface_between(surface, self.fraction()))
    }

    /// Where to draw a fluid's particles in this frame, in world units. See [`drawn_pose`](Self::drawn_pose).
    pub fn drawn_fluid_particles(&self, id: FluidId) -> Result<impl ExactSizeIterator<Item = S::Vector>> {
        Ok(self.fluid(id)?.positions_between(self.fraction()))
    }

    /// Steps the fluids against the boundary meshes of the soft bodies, which take the load in their next step.
    pub(super) fn step_fluids(&mut self, dt: f32) -> Result<()> {
        #[cfg(feature = "softbody")]
        self.build_boundary_meshes(dt);
        let is_alone = self.fluids().nth(1).is_none();
        let members = self.state.fluids.iter_mut().map(|(_, solver)| {
            let swept_bounds = if is_alone { Aabb::empty() } else { solver.swept_bounds(dt) };
            Member { swept_bounds, filter: solver.filter(), solver }
        });
        let fits = |group: &[Member<S, Fluid<S>>], fluid: &Fluid<S>| {
            group.len() < MAX_TOGETHER && group.iter().all(|member| member.solver.can_step_with(fluid))
        };
        step_groups(&mut members.collect::<SmallVec<[_; 8]>>(), fits, |group| {
            let mut environment = Environment::from((&mut self.world, &self.state.fields));
            environment.boundaries = Some(&mut self.scratch.boundaries);
            Fluid::step_together(group, dt, environment).map(drop)
        })?;
        #[cfg(feature = "softbody")]
        debug_assert_eq!(self.scratch.boundary_owners.len(), self.scratch.boundaries.meshes.len());
        #[cfg(feature = "softbody")]
        for (&id, mesh) in self.scratch.boundary_owners.iter().zip(&self.scratch.boundaries.meshes) {
            let loads = &self.scratch.boundaries.loads[mesh.vertices.clone()];
            tumult_softbody::fluid_coupling::apply_loads(self.state.soft_bodies.get_mut(id)?, loads);
        }
        Ok(())
    }

    #[cfg(feature = "softbody")]
    fn build_boundary_meshes(&mut self, dt: f32) {
        self.scratch.boundaries.clear();
        self.scratch.boundary_owners.clear();
        let has_fluid = self.fluids().any(|(_, fluid)| fluid.particle_count() > 0);
        if has_fluid && self.soft_bodies().next().is_some() {
            let region = self.fluids().fold(Aabb::empty(), |region, (_, fluid)| region.union(&fluid.swept_bounds(dt)));
            for (id, body) in self.state.soft_bodies.iter_mut() {
                self.scratch.boundary_owners.extend(
                    tumult_softbody::fluid_coupling::append_boundary(body, &mut self.scratch.boundaries, &region)
                        .then_some(id),
                );
            }
        }
    }
}
