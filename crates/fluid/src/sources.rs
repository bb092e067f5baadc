//! Adding and removing particles.

use tumult_core::Result;
use tumult_coupling::{RigidProxies, Surroundings};
use tumult_math::glam::{IVec3, Vec3};
use tumult_math::simd::{Kernel, Simd, Wide3, dispatch};
use tumult_math::{Aabb, Aabb3, SimdLevel, Space, Vector, check};

use crate::def::checked_box;
use crate::fluid::{Fluid, FluidSpace};
use crate::material::ParticleDef;
use crate::model::FluidModel;
use crate::state::ParticleId;

/// The most places that one fill may look at.
const MAX_SITES: f64 = (1 << 26) as f64;
/// A site is filled if it is this many spacings clear of solids. It is under a half, to forgive rounding.
const CLEARANCE: f32 = 0.45;

impl<S: FluidSpace> Fluid<S> {
    /// Adds `count` particles in a block about `point`, at `velocity` world units a second. Returns how many fitted.
    ///
    /// The block is moved to lie within the bounds. Particles that land among others make room for themselves calmly.
    #[doc(alias("add_particles", "spawn"))]
    pub fn emit(&mut self, point: S::Vector, count: usize, velocity: S::Vector) -> Result<usize> {
        self.emit_as(ParticleDef::default(), point, count, velocity)
    }

    /// As [`emit`](Self::emit), with a material or a [`ParticleDef`].
    pub fn emit_as(
        &mut self,
        particle: impl Into<ParticleDef>,
        point: S::Vector,
        count: usize,
        velocity: S::Vector,
    ) -> Result<usize> {
        let particle = particle.into();
        self.state.check_material(particle.material())?;
        check::bounded("point", point)?;
        check::bounded("velocity", velocity)?;
        let (count, spacing) = (count.min(self.state.room()), self.spacing());
        let sides = block_sides(count, S::DIMENSIONS);
        let size = S::flatten((sides - 1).as_vec3() * spacing);
        let inner = self.state.inner_bounds();
        let corner =
            inner.map_or(point - size * 0.5, |inner| (point - size * 0.5).lower(inner.max() - size).upper(inner.min()));
        // A block too big for the bounds is squeezed.
        let size = inner.map_or(size, |inner| size.lower(inner.max() - corner));
        let pitch = S::lift(size) / (sides - 1).max(IVec3::ONE).as_vec3();
        for site in sites(sides).take(count) {
            self.state.add(corner + S::flatten(site.as_vec3() * pitch), velocity, particle);
        }
        Ok(count)
    }

    /// Fills a region with particles at rest, from the bottom up, and returns how many were added.
    ///
    /// It skips what is outside the bounds or already holds fluid. If the capacity has no room for all the rest, that is an error.
    pub fn fill(&mut self, region: Aabb<S>) -> Result<usize> {
        self.fill_as(ParticleDef::default(), region)
    }

    /// As [`fill`](Self::fill), with a material or a [`ParticleDef`].
    pub fn fill_as(&mut self, particle: impl Into<ParticleDef>, region: Aabb<S>) -> Result<usize> {
        self.fill_sites(particle.into(), region, None, &mut |_| {})
    }

    /// As [`fill`](Self::fill), but also skips the solids of `world`. A mesh or a chain has no inside to skip.
    pub fn fill_around(&mut self, region: Aabb<S>, world: &impl Surroundings<S>) -> Result<usize> {
        self.fill_around_as(ParticleDef::default(), region, world, |_| {})
    }

    /// As [`fill_around`](Self::fill_around), with a material or a [`ParticleDef`]. It also skips what `take` marks.
    pub fn fill_around_as(
        &mut self,
        particle: impl Into<ParticleDef>,
        region: Aabb<S>,
        world: &impl Surroundings<S>,
        mut take: impl FnMut(&mut FillSites<S>),
    ) -> Result<usize> {
        self.fill_sites(particle.into(), region, Some(world), &mut take)
    }

    /// Removes the particles in a region, and returns how many there were.
    pub fn remove_in(&mut self, region: Aabb<S>) -> Result<usize> {
        let region = checked_box("region", region)?;
        Ok(self.retain(|_, position| !region.contains_point(position)))
    }

    /// Keeps the particles for whose id and position `keep` holds, and returns how many were removed.
    pub fn retain(&mut self, mut keep: impl FnMut(ParticleId, S::Vector) -> bool) -> usize {
        self.state.retain(|state, index| keep(state.ids[index], state.positions[index]))
    }

    /// Removes every particle.
    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }

    fn fill_sites(
        &mut self,
        particle: ParticleDef,
        region: Aabb<S>,
        world: Option<&dyn Surroundings<S>>,
        take: &mut dyn FnMut(&mut FillSites<S>),
    ) -> Result<usize> {
        self.state.check_material(particle.material())?;
        let (region, spacing) = (checked_box("region", region)?, self.spacing());
        let bounds = self.bounds().unwrap_or(region);
        let [low, high] = [region.min().upper(bounds.min()), region.max().lower(bounds.max())].map(S::lift);
        let mut sides = ((high - low) / spacing + 0.5 - CLEARANCE).max(Vec3::ZERO).floor();
        sides.z = if S::DIMENSIONS == 2 { 1.0 } else { sides.z };
        if sides.as_dvec3().element_product() > MAX_SITES {
            return Err(check::out_of_range("region", region, format_args!("at most {MAX_SITES} particles in size")));
        } else if sides.min_element() < 1.0 {
            return Ok(0);
        }

        // Rows are stacked against gravity, and centred across it.
        let gravity = self.state.gravity_in(world);
        let (falls_up, half) = (S::lift(gravity).y > 0.0, (sides - 1.0) * (0.5 * spacing));
        let mut first = (low + high) * 0.5 - half;
        first.y = if falls_up { high.y - 0.5 * spacing - 2.0 * half.y } else { low.y + 0.5 * spacing };
        // A margin of sites, which are never filled, tells whether something holds the fill.
        let margin = S::lift(S::flatten(Vec3::ONE));
        let (first, sides) = (first - margin * spacing, sides + margin * 2.0);
        let taken = vec![false; sides.as_ivec3().element_product() as usize];
        let mut lattice = FillSites { first: S::flatten(first), spacing, sides: sides.as_ivec3(), taken };
        self.positions().iter().for_each(|&position| lattice.take_ball(position, CLEARANCE * spacing));
        take(&mut lattice);
        if let Some(world) = world {
            let mut rigid = RigidProxies::default();
            let covered = Aabb3::new(Vec3::ZERO, (sides - 1.0) * spacing).grown(spacing);
            rigid.gather(world, (first, &covered), (self.filter(), 1.0 / 60.0), &[])?;
            dispatch(SimdLevel::Best, MarkInsideColliders { lattice: &mut lattice, rigid: &rigid });
        }

        let (before, top) = (self.particle_count(), lattice.sides.y - 1);
        let (margin, up) = (margin.as_ivec3(), if falls_up { IVec3::NEG_Y } else { IVec3::Y });
        let upward = sites(lattice.sides - margin * 2).map(|site| site + margin);
        let upward = upward.map(|site| if falls_up { site.with_y(top - site.y) } else { site });
        let free = upward.filter(|&site| !lattice.taken[lattice.index(site)]);
        let needed = before + free.clone().count();
        if needed > self.capacity() {
            return Err(check::out_of_range(
                "capacity",
                self.capacity(),
                format_args!("at least {needed} for this fill"),
            ));
        }
        let place = |site: IVec3| S::flatten(first + site.as_vec3() * spacing);
        let is_open = |site: IVec3| {
            (site.cmplt(margin) | site.cmpge(lattice.sides - margin)).any()
                && !lattice.taken[lattice.index(site)]
                && self.bounds().is_none_or(|bounds| bounds.contains_point(place(site)))
        };
        let ways = [-up, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];
        let is_held = matches!(self.model(), FluidModel::Water(_))
            && free.clone().all(|site| !ways[..2 * S::DIMENSIONS - 1].iter().any(|&way| is_open(site + way)));
        for site in free {
            self.state.add(place(site), S::Vector::ZERO, particle);
            if is_held {
                let depth = ((if falls_up { site.y } else { top - site.y }) as f32 - 0.5) * spacing;
                self.state.bed_in_last(depth * S::lift(gravity).y.abs());
            }
        }
        Ok(self.particle_count() - before)
    }
}

/// The smallest near-cubic block that holds `count`.
fn block_sides(count: usize, dimensions: usize) -> IVec3 {
    let mut sides = IVec3::ONE;
    for axis in [0, 2, 1].into_iter().filter(|&axis| axis < dimensions).cycle() {
        if sides.element_product() as usize >= count {
            break;
        }
        sides[axis] += 1;
    }
    sides
}

/// The sites of a block, layer by layer along Y.
pub(crate) fn sites(sides: IVec3) -> impl Iterator<Item = IVec3> + Clone {
    (0..sides.y).flat_map(move |y| (0..sides.z).flat_map(move |z| (0..sides.x).map(move |x| IVec3::new(x, y, z))))
}

/// The places that a fill could use.
#[derive(Debug)]
pub struct FillSites<S: Space> {
    first: S::Vector,
    spacing: f32,
    sides: IVec3,
    taken: Vec<bool>,
}

impl<S: Space> FillSites<S> {
    /// Skips the places in `region` where `is_taken` holds. It is given each, and how far that must be from a surface.
    pub fn take_where(&mut self, region: Aabb<S>, mut is_taken: impl FnMut(S::Vector, f32) -> bool) {
        let [low, high] = [region.min(), region.max()].map(|corner| S::lift(corner - self.first));
        for site in self.sites_in(Aabb3::new(low, high).grown(CLEARANCE * self.spacing)) {
            let (index, at) = (self.index(site), self.first + S::flatten(site.as_vec3() * self.spacing));
            self.taken[index] = self.taken[index] || is_taken(at, CLEARANCE * self.spacing);
        }
    }

    /// Skips the places where a particle would touch a ball.
    pub fn take_ball(&mut self, center: S::Vector, radius: f32) {
        let region = Aabb::new(center, center).grown(radius);
        self.take_where(region, |at, clearance| (at - center).length() < radius + clearance);
    }

    fn index(&self, site: IVec3) -> usize {
        ((site.y * self.sides.z + site.z) * self.sides.x + site.x) as usize
    }

    fn sites_in(&self, region: Aabb3) -> impl Iterator<Item = IVec3> + use<S> {
        let low = (region.min() / self.spacing).ceil().as_ivec3().clamp(IVec3::ZERO, self.sides);
        let high = (region.max() / self.spacing).floor().as_ivec3().clamp(IVec3::NEG_ONE, self.sides - 1);
        sites(high + 1 - low).map(move |site| site + low)
    }
}

struct MarkInsideColliders<'a, S: Space> {
    lattice: &'a mut FillSites<S>,
    rigid: &'a RigidProxies,
}

impl<S: Space> Kernel for MarkInsideColliders<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { lattice, rigid } = self;
        for collider in &rigid.colliders {
            let placed = rigid.placed(collider);
            for site in lattice.sites_in(collider.bounds.grown(lattice.spacing)) {
                let clearance = placed.signed_distance(Wide3::splat(simd, site.as_vec3() * lattice.spacing));
                let index = lattice.index(site);
                lattice.taken[index] |= clearance.distance.lt(CLEARANCE * lattice.spacing).any();
            }
        }
    }
}
