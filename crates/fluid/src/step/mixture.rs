//! The materials of the fluids that step together, in the solver's units.
//!
//! Density is measured by the room that neighbours take up, and not by their masses, so no gap opens between two materials (Solenthaler
//! and Pajarola, 2008). A particle's mass then only divides the force on it. All are equally stiff, so sound is fastest in the lightest.
//!
//! Fluids of different spacings each keep their own support radius, and a pair uses the mean of the two.

use tumult_core::Filter;
use tumult_coupling::Surroundings;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Lanes, Simd, Wide, Wide3};
use tumult_math::{Aabb3, Space};

use crate::sph_kernel::volume;
use crate::state::State;
use crate::step::params::StepParams;
use crate::step::roster::Roster;

/// What a fluid with no bounds has for them.
const UNBOUNDED: f32 = 1e30;

/// The substance of each of a cluster's particles.
pub(crate) type Kinds = [u16; LANES];

/// One material of one fluid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substance {
    /// The index of its fluid.
    pub(crate) member: usize,
    /// Its own index.
    pub(crate) kind: f32,
    pub(crate) is_used: bool,
    /// Its support radius, which is 1 for the coarsest.
    pub(crate) size: f32,
    /// It is 1 for the lightest.
    pub(crate) density: f32,
    pub(crate) mass: f32,
    /// Kinematic.
    pub(crate) viscosity: f32,
    pub(crate) tension: f32,
    /// Its greatest shear stress over its pressure, which is the friction angle φ. Plane strain would give sin φ and simple shear tan φ, and
    /// a heap is between the two.
    pub(crate) friction: f32,
    pub(crate) gravity: Vec3,
    pub(crate) bounds: Aabb3,
    pub(crate) filter: Filter,
}

impl Substance {
    /// What its cohesion is multiplied by.
    #[inline(always)]
    pub(crate) fn stickiness(&self) -> f32 {
        if self.friction > 0.0 { 0.0 } else { self.density * self.size }
    }

    /// What a pressure in its fluid's state is multiplied by in the solver.
    pub(crate) fn pressure_scale(&self) -> f32 {
        self.density * self.size * self.size
    }
}

#[derive(Default)]
pub(crate) struct Mixture {
    pub(crate) substances: Vec<Substance>,
    /// The one substance in use, if there is only one.
    pub(crate) only: Option<Substance>,
    pub(crate) has_bounds: bool,
    pub(crate) has_sizes: bool,
    pub(crate) has_grains: bool,
    /// The least size in use.
    pub(crate) finest: f32,
}

impl Mixture {
    /// Fills the table, and returns the density of the lightest in use, over water's.
    pub(crate) fn fill<S: Space>(
        &mut self,
        (states, roster): (&[&mut State<S>], &Roster),
        world: Option<&dyn Surroundings<S>>,
        params: &StepParams,
    ) -> f32 {
        self.substances.clear();
        let (metre, local) = (params.metre, |corner| (S::lift(corner) - params.origin) / params.support_radius);
        for (member, state) in states.iter().enumerate() {
            let everywhere = Aabb3::new(Vec3::splat(-UNBOUNDED), Vec3::splat(UNBOUNDED));
            for material in state.all_materials() {
                self.substances.push(Substance {
                    member,
                    kind: self.substances.len() as f32,
                    is_used: false,
                    size: state.sizes.support_radius / params.support_radius,
                    density: material.density(),
                    mass: 0.0,
                    viscosity: material.viscosity_at(state.sizes.spacing / state.def.units_per_metre) * metre * metre,
                    tension: material.surface_tension() * metre * metre * metre,
                    friction: material.friction_angle(),
                    gravity: S::lift(state.gravity_in(world)) / params.support_radius,
                    bounds: state.def.bounds.map_or(everywhere, |own| Aabb3::new(local(own.min()), local(own.max()))),
                    filter: state.def.filter,
                });
            }
        }
        roster.entries.iter().for_each(|entry| self.substances[usize::from(entry.kind)].is_used = true);
        let lightest = self.used().fold(f32::MAX, |least, own| own.density.min(least));
        for substance in &mut self.substances {
            substance.density /= lightest;
            substance.mass = substance.density * volume(substance.size, S::DIMENSIONS);
        }
        let only = self.used().next().copied().filter(|_| self.used().count() == 1);
        self.only = only;
        self.has_bounds = self.greatest(|own| own.bounds.min().x + UNBOUNDED) > 0.0;
        self.has_grains = self.greatest(|own| own.friction) > 0.0;
        self.finest = self.used().fold(1.0, |least, own| own.size.min(least));
        self.has_sizes = self.finest < 1.0;
        lightest
    }

    pub(crate) fn used(&self) -> impl Iterator<Item = &Substance> {
        self.substances.iter().filter(|substance| substance.is_used)
    }

    /// Of those in use, and at least zero.
    pub(crate) fn greatest(&self, of: impl Fn(&Substance) -> f32) -> f32 {
        self.used().fold(0.0, |most, own| of(own).max(most))
    }

    /// A number for each of a cluster's particles.
    #[inline(always)]
    pub(crate) fn lanes<L: Simd>(&self, simd: L, kinds: &Kinds, of: impl Fn(&Substance) -> f32) -> Wide<L> {
        if let Some(only) = &self.only {
            return Wide::splat(simd, of(only));
        }
        let mut lanes = Lanes::default();
        for (lane, &kind) in lanes.0.iter_mut().zip(kinds) {
            *lane = of(&self.substances[usize::from(kind)]);
        }
        lanes.load(simd)
    }

    /// A vector for each.
    #[inline(always)]
    pub(crate) fn vectors<L: Simd>(&self, simd: L, kinds: &Kinds, of: impl Fn(&Substance) -> Vec3) -> Wide3<L> {
        Wide3 {
            x: self.lanes(simd, kinds, |own| of(own).x),
            y: self.lanes(simd, kinds, |own| of(own).y),
            z: self.lanes(simd, kinds, |own| of(own).z),
        }
    }
}

/// Finds the substances of a cluster's neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Neighbours<'a> {
    pub(crate) mixture: &'a Mixture,
    /// Of each lane of each cluster.
    pub(crate) kinds: &'a [u16],
}

impl Neighbours<'_> {
    #[inline(always)]
    pub(crate) fn substance(&self, other: u32) -> &Substance {
        &self.mixture.substances[usize::from(self.kinds[other as usize])]
    }

    /// How particles of these sizes stand to a neighbour. Unless `SIZED`, all sizes are 1, and the compiler drops the products.
    #[inline(always)]
    pub(crate) fn pair<S: Space, L: Simd, const SIZED: bool>(&self, size: Wide<L>, other: u32) -> Pair<L> {
        if SIZED {
            let other = self.substance(other).size;
            let scale = ((size + other) * 0.5).recip();
            let across = scale * other;
            Pair { scale, share: if S::DIMENSIONS == 2 { across * across } else { across * across * across } }
        } else {
            Pair { scale: Wide::splat(size.simd(), 1.0), share: Wide::splat(size.simd(), 1.0) }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<L: Simd> {
    /// One over their support radius.
    pub(crate) scale: Wide<L>,
    /// The neighbour's volume, over that of a particle with that radius.
    pub(crate) share: Wide<L>,
}
