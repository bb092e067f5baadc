//! Reading the fluids' states into the solver, and writing them back.

use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Pack};
use tumult_math::{Space, Vector};

use crate::caches::CflState;
use crate::model::FluidModel;
use crate::state::{State, Stress, in_range};
use crate::step::cluster::EMPTY_LANE;
use crate::step::context::Solver;
use crate::step::mixture::Substance;
use crate::step::params::StepParams;
use crate::step::roster::Entry;

/// Colours that change by less than this in a second, out of 255, have finished diffusing.
const SETTLED_DYE: f32 = 0.05;

impl Solver {
    pub(crate) fn read_state<S: Space>(&mut self, params: &StepParams, states: &[&mut State<S>]) {
        let (entries, scale) = (&self.roster.entries, params.support_radius.recip());
        self.records.clear();
        self.records.resize(entries.len().div_ceil(LANES), [[[0.0, 0.0, 0.0, EMPTY_LANE]; 2]; LANES]);
        self.stresses.clear();
        for (roster_index, (record, entry)) in self.records.as_flattened_mut().iter_mut().zip(entries).enumerate() {
            let (substance, index) = (&self.mixture.substances[usize::from(entry.kind)], entry.index as usize);
            let state = &states[substance.member];
            let (position, stress_scale) =
                ((S::lift(state.positions[index]) - params.origin) * scale, pressure_scale(state, substance));
            let velocity = (S::lift(state.velocities[index]) * scale).clamp_length_max(params.top_speed);
            *record = [
                position.extend(state.pressures[index] * stress_scale).into(),
                velocity.extend(roster_index as f32).into(),
            ];
            if self.mixture.has_grains {
                self.stresses
                    .push(state.stresses.get(index).copied().unwrap_or_default().map(|part| part * stress_scale));
            }
        }
    }

    pub(crate) fn write_state<S: Space>(&mut self, params: &StepParams, states: &mut [&mut State<S>], dt: f32) {
        debug_assert_eq!(self.chunks.clusters().map(|cluster| cluster.count).sum::<usize>(), self.roster.entries.len());
        self.is_diffusing = false;
        for (number, cluster) in self.chunks.clusters().enumerate() {
            for lane in 0..cluster.count {
                let roster_index = cluster.roster_index.0[lane] as usize;
                let substance = &self.mixture.substances[usize::from(cluster.kinds[lane])];
                let (state, index) = (&mut *states[substance.member], self.roster.entries[roster_index].index as usize);
                let (local, velocity) = (Vec3::get(&cluster.position, lane), Vec3::get(&cluster.velocity, lane));
                if !(local + velocity + cluster.density.0[lane] + cluster.pressure.0[lane]).is_finite() {
                    // Only a collider of absurd size or speed does this. The particle stops where it was.
                    (state.displacements[index], state.velocities[index], state.pressures[index]) = Default::default();
                    continue;
                }
                let position = in_range(S::flatten(local * params.support_radius + params.origin));
                // Far from the origin, rounding could carry a particle past its minimum distance.
                let position =
                    state.def.bounds.map_or(position, |bounds| position.upper(bounds.min()).lower(bounds.max()));
                let is_water = matches!(state.def.model, FluidModel::Water(_));
                let (rest_density, scale) =
                    (state.rest_density_of(state.material_ids[index]), pressure_scale(state, substance).recip());
                state.displacements[index] = position - std::mem::replace(&mut state.positions[index], position);
                state.velocities[index] = S::flatten(velocity * params.support_radius);
                state.densities[index] = cluster.density.0[lane] * if is_water { rest_density } else { 1.0 };
                state.pressures[index] = cluster.pressure.0[lane] * scale;
                if substance.friction > 0.0 {
                    state.stresses.resize(state.ids.len(), Stress::default());
                    let stress = self.stresses[roster_index].map(|part| part * scale);
                    state.stresses[index] =
                        if stress.iter().all(|part| part.is_finite()) { stress } else { Stress::default() };
                }
                if let Some((dye, diffused)) = state.dyes.get_mut(index).zip(self.dyes[0].get(number)) {
                    self.is_diffusing |=
                        dye.iter().zip(diffused[lane]).any(|(old, new)| (old - new).abs() > SETTLED_DYE * dt);
                    *dye = diffused[lane];
                }
            }
        }
    }
}

/// What a particle of relaxation keeps is no pressure, and has no units.
fn pressure_scale<S: Space>(state: &State<S>, substance: &Substance) -> f32 {
    if matches!(state.def.model, FluidModel::Water(_)) { substance.pressure_scale() } else { 1.0 }
}

/// A fluid keeps the usual pressure in the units of its own material.
impl Solver {
    fn own_substances(&self) -> impl Iterator<Item = &Substance> {
        self.mixture.substances.chunk_by(|a, b| a.member == b.member).map(|own| &own[0])
    }

    /// The CFL state to start a step with. New particles have no pressure yet, so the hydrostatic one stands in.
    pub(crate) fn read_cfl<S: Space>(&self, params: &StepParams, states: &[&mut State<S>]) -> CflState {
        let (mut usual, mut sum, mut mass, mut lowest) = (0.0_f32, 0.0, 0.0, f32::MIN);
        for ((state, own), range) in states.iter().zip(self.own_substances()).zip(&self.roster.members) {
            usual = usual.max(if range.is_empty() { 0.0 } else { state.cfl.usual_pressure * own.pressure_scale() });
            let is_new = |entry: &&Entry| state.ids[entry.index as usize].to_bits() >= state.cfl.first_new;
            for entry in self.roster.entries[range.clone()].iter().rev().take_while(is_new) {
                let head = (S::lift(state.positions[entry.index as usize]) - params.origin).dot(own.gravity)
                    / params.support_radius;
                let density = f64::from(self.mixture.substances[usize::from(entry.kind)].density);
                (sum, mass, lowest) = (sum + f64::from(head) * density, mass + density, lowest.max(head));
            }
        }
        let foreseen = (f64::from(lowest) * mass - sum) as f32 / self.roster.entries.len() as f32;
        let loose = states.iter().fold(0.0, |most, state| state.cfl.loose.max(most));
        CflState { usual_pressure: usual.max(foreseen), loose, ..CflState::default() }
    }

    pub(crate) fn write_cfl<S: Space>(&self, cfl: &CflState, states: &mut [&mut State<S>]) {
        for (state, own) in states.iter_mut().zip(self.own_substances()) {
            (state.cfl.usual_pressure, state.cfl.loose) = (cfl.usual_pressure / own.pressure_scale(), cfl.loose);
        }
    }
}
