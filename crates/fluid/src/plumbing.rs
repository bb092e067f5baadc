//! Nozzles and drains, which act at the end of each step.

use tumult_core::Result;
use tumult_math::glam::{IVec3, Vec3};
use tumult_math::{Aabb, Space, Vector, check};

use crate::def::checked_box;
use crate::fittings::{DrainId, Nozzle, NozzleId, Plumbing};
use crate::fluid::{Fluid, FluidSpace};
use crate::model::FluidModel;
use crate::sources::sites;
use crate::state::State;

/// In spacings.
const WIDEST_NOZZLE: f32 = 256.0;
/// In metres a second.
const FASTEST_NOZZLE: f32 = 200.0;

/// A nozzle stops at a back pressure of 1, and takes water back at this. What it last gave still spreads, and would burst a closed tank.
const BACKFLOW: f32 = 2.0;

impl<S: Space> Nozzle<S> {
    /// Where the particles of one layer are, from its position.
    fn mouth(self, spacing: f32) -> impl Iterator<Item = S::Vector> {
        let (along, across) =
            (S::lift(self.velocity).normalize_or(Vec3::Y), (self.width / spacing).round().clamp(1.0, WIDEST_NOZZLE));
        let (u, v) = if S::DIMENSIONS == 2 { (along.cross(Vec3::Z), Vec3::ZERO) } else { along.any_orthonormal_pair() };
        let sides = IVec3::new(across as i32, 1, if S::DIMENSIONS == 2 { 1 } else { across as i32 });
        let offsets = sites(sides).map(move |site| site.as_vec3() - (sides - 1).as_vec3() * 0.5);
        offsets.filter(move |at| at.length() <= 0.5 * across).map(move |at| S::flatten((u * at.x + v * at.z) * spacing))
    }
}

fn find<I: Ord + Copy + std::fmt::Debug, T, U>(all: &[(I, T, U)], id: I) -> Result<usize> {
    all.binary_search_by_key(&id, |entry| entry.0).map_err(|_| check::stale(id))
}

impl<S: FluidSpace> Fluid<S> {
    /// Adds a nozzle.
    pub fn add_nozzle(&mut self, nozzle: Nozzle<S>) -> Result<NozzleId> {
        let (nozzle, plumbing) = (self.state.check_nozzle(nozzle)?, &mut self.state.plumbing);
        let id = NozzleId(plumbing.next_id);
        plumbing.nozzles.push((id, nozzle, 0.5));
        plumbing.next_id += 1;
        Ok(id)
    }

    /// A nozzle.
    pub fn nozzle(&self, id: NozzleId) -> Result<Nozzle<S>> {
        find(&self.state.plumbing.nozzles, id).map(|index| self.state.plumbing.nozzles[index].1)
    }

    /// Each nozzle with its id.
    pub fn nozzles(&self) -> impl ExactSizeIterator<Item = (NozzleId, Nozzle<S>)> {
        self.state.plumbing.nozzles.iter().map(|&(id, nozzle, _)| (id, nozzle))
    }

    /// Moves, turns, opens or shuts a nozzle. Its stream stays even.
    pub fn set_nozzle(&mut self, id: NozzleId, nozzle: Nozzle<S>) -> Result<()> {
        let index = find(&self.state.plumbing.nozzles, id)?;
        self.state.check_nozzle(nozzle).map(|nozzle| self.state.plumbing.nozzles[index].1 = nozzle)
    }

    /// Removes a nozzle.
    pub fn remove_nozzle(&mut self, id: NozzleId) -> Result<()> {
        find(&self.state.plumbing.nozzles, id).map(|index| _ = self.state.plumbing.nozzles.remove(index))
    }

    /// Adds a box that removes each particle that enters or crosses it.
    #[doc(alias("sink", "kill_zone"))]
    pub fn add_drain(&mut self, region: Aabb<S>) -> Result<DrainId> {
        let (region, plumbing) = (checked_box("drain", region)?, &mut self.state.plumbing);
        let id = DrainId(plumbing.next_id);
        plumbing.drains.push((id, region, 0));
        plumbing.next_id += 1;
        Ok(id)
    }

    /// Each drain's box, with its id.
    pub fn drains(&self) -> impl ExactSizeIterator<Item = (DrainId, Aabb<S>)> {
        self.state.plumbing.drains.iter().map(|&(id, region, _)| (id, region))
    }

    /// How many particles a drain has taken in all.
    pub fn drained(&self, id: DrainId) -> Result<u64> {
        find(&self.state.plumbing.drains, id).map(|index| self.state.plumbing.drains[index].2)
    }

    /// Removes a drain.
    pub fn remove_drain(&mut self, id: DrainId) -> Result<()> {
        find(&self.state.plumbing.drains, id).map(|index| _ = self.state.plumbing.drains.remove(index))
    }
}

impl<S: Space> State<S> {
    fn check_nozzle(&self, nozzle: Nozzle<S>) -> Result<Nozzle<S>> {
        check::bounded("position of a nozzle", nozzle.position)?;
        let speed = check::bounded("velocity of a nozzle", nozzle.velocity)?.length();
        check::within("speed of a nozzle", speed, 0.0..=FASTEST_NOZZLE * self.def.units_per_metre)?;
        check::within(
            "width of a nozzle",
            check::positive("width of a nozzle", nozzle.width)?,
            0.0..=WIDEST_NOZZLE * self.sizes.spacing,
        )?;
        self.check_material(nozzle.particle.material()).map(|_| nozzle)
    }

    /// Takes plumbing from a save state.
    pub(crate) fn set_plumbing(&mut self, plumbing: Plumbing<S>) -> Result<()> {
        let Plumbing { nozzles, drains, next_id } = &plumbing;
        let mut least = 0;
        for &(NozzleId(id), nozzle, progress) in nozzles {
            least = check::within("id of a nozzle", id, least..=u64::MAX / 2)? + 1;
            self.check_nozzle(nozzle).map(drop)?;
            check::within("progress of a nozzle", progress, 0.0..=1.0)?;
        }
        let mut least_drain = 0;
        for &(DrainId(id), region, drained) in drains {
            least_drain = check::within("id of a drain", id, least_drain..=u64::MAX / 2)? + 1;
            checked_box("drain", region)?;
            check::within("count of drained particles", drained, 0..=u64::MAX / 2)?;
        }
        check::within("next id of a nozzle or drain", *next_id, least.max(least_drain)..=u64::MAX / 2 + 1)?;
        self.plumbing = plumbing;
        Ok(())
    }

    /// For a nozzle that is open and under water, the water's mean pressure over what its depth and the jet explain.
    fn back_pressure(&self, nozzle: &Nozzle<S>) -> f32 {
        let radius = self.sizes.support_radius;
        let is_pressed = |index: usize| self.pressures[index] > 0.0 && self.is_in_mouth(nozzle, index);
        if nozzle.velocity == S::Vector::ZERO
            || !matches!(self.def.model, FluidModel::Water(_))
            || !(0..self.ids.len()).any(is_pressed)
        {
            return 0.0;
        }
        let heads = || self.positions.iter().map(|at| at.dot(self.gravity));
        let usual =
            heads().fold(f32::MIN, f32::max) - heads().fold(f32::MAX, f32::min) + nozzle.velocity.length_squared();
        self.pressures.iter().sum::<f32>() * radius * radius / (usual * self.ids.len() as f32)
    }

    fn is_in_mouth(&self, nozzle: &Nozzle<S>, index: usize) -> bool {
        (self.positions[index] - nozzle.position).length() < 0.5 * nozzle.width.max(self.sizes.support_radius)
    }

    /// Drains what the last step of `dt` brought, and pours what was due in it.
    pub(crate) fn run_plumbing(&mut self, dt: f32) {
        let mut plumbing = std::mem::take(&mut self.plumbing);
        for (_, region, drained) in &mut plumbing.drains {
            let stays =
                |state: &Self, index: usize| !crosses(region, state.positions[index], -state.displacements[index]);
            *drained += self.retain(stays) as u64;
        }
        let (spacing, inner) = (self.sizes.spacing, self.inner_bounds());
        for (_, nozzle, progress) in &mut plumbing.nozzles {
            let back_pressure = self.back_pressure(nozzle);
            if back_pressure > BACKFLOW {
                self.retain(|state, index| !state.is_in_mouth(nozzle, index));
            }
            if back_pressure > 1.0 {
                continue;
            }
            let rate = nozzle.velocity.length() / spacing;
            let gone = *progress + rate * dt;
            *progress = gone.fract();
            // Each layer is put where it would be if it had left on time.
            for age in (0..gone as u32).map(|layer| (gone - 1.0 - layer as f32) / rate).filter(|age| age.is_finite()) {
                if self.room() == 0 {
                    break;
                }
                let (middle, velocity) =
                    (nozzle.position + nozzle.velocity * age, nozzle.velocity + self.gravity * age);
                for at in nozzle.mouth(spacing).map(|offset| middle + offset).take(self.room()) {
                    self.add(
                        inner.map_or(at, |inner| at.upper(inner.min()).lower(inner.max())),
                        velocity,
                        nozzle.particle,
                    );
                }
            }
        }
        self.plumbing = plumbing;
    }
}

/// Whether the segment that goes `along` from `start` meets a box, by the slab test.
fn crosses<S: Space>(region: &Aabb<S>, start: S::Vector, along: S::Vector) -> bool {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for (axis, (&from, &by)) in start.components().iter().zip(along.components()).enumerate() {
        let [low, high] = [region.min(), region.max()].map(|corner| corner.components()[axis] - from);
        if by == 0.0 && (low > 0.0 || high < 0.0) {
            return false;
        } else if by != 0.0 {
            (enters, leaves) = (enters.max((low / by).min(high / by)), leaves.min((low / by).max(high / by)));
        }
    }
    enters <= leaves
}
