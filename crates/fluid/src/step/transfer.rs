//! Copying particles between the fluid's state, packed records and clusters.

use tumult_math::Space;
use tumult_math::Vector;
use tumult_math::glam::Vec3;
use tumult_math::simd::Pack;
use tumult_math::simd::{LANES, Quad, Simd, Wide3, from_quads};

use crate::model::FluidModel;
use crate::state::{State, Stress, in_range};
use crate::step::chunk::Chunk;
use crate::step::cluster::{EMPTY_LANE, PackedParticle, PredictedPositions};
use crate::step::context::Solver;
use crate::step::grid::SortedGrid;
use crate::step::mixture::{Mixture, Substance};
use crate::step::params::StepParams;
use crate::step::passes::Pass;
use crate::step::roster::Roster;

/// Colours that change by less than this in a second, out of 255, have finished diffusing.
const SETTLED_DYE: f32 = 0.05;

/// Fills the clusters from the records, in the grid's order.
pub(crate) struct LoadClusters<'a> {
    pub(crate) grid: &'a SortedGrid,
    pub(crate) records: &'a [PackedParticle],
    pub(crate) roster: &'a Roster,
    pub(crate) mixture: &'a Mixture,
    pub(crate) lead: f32,
}

impl Pass for LoadClusters<'_> {
    type Output = PredictedPositions;

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, predicted: &mut [PredictedPositions]) {
        for (index, (cluster, predicted)) in chunk.clusters.iter_mut().zip(predicted).enumerate() {
            let members = self.grid.members(chunk.first + index);
            let (mut first, mut second) = ([Quad::default(); LANES], [Quad::default(); LANES]);
            for lane in 0..LANES {
                [first[lane], second[lane]] = self.records[members[lane.min(members.len() - 1)].record as usize];
                let entry = self.roster.entries[second[lane][3] as usize];
                (cluster.ids[lane], cluster.kinds[lane]) = (entry.id, entry.kind);
            }
            let [x, y, z, pressure] = from_quads(simd, first);
            let position = Wide3 { x, y, z };
            let [x, y, z, roster_index] = from_quads(simd, second);
            let velocity = Wide3 { x, y, z };
            cluster.position.store(position);
            cluster.velocity.store(velocity);
            cluster.pressure.store(pressure);
            cluster.roster_index.store(roster_index);
            cluster.roster_index.0[members.len()..].fill(EMPTY_LANE);
            (cluster.count, cluster.travelled, cluster.soft_clearance) = (members.len(), 0.0, 0.0);
            predicted.position.store(position + velocity * self.lead);
            predicted.reach.store(self.mixture.lanes(simd, &cluster.kinds, |own| 0.5 * own.size));
        }
    }
}

/// Writes the clusters out as records.
pub(crate) struct StoreRecords;

impl Pass for StoreRecords {
    type Output = [PackedParticle; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, records: &mut [Self::Output]) {
        for (cluster, records) in chunk.clusters.iter().zip(records) {
            *records = cluster.records(simd);
        }
    }
}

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
