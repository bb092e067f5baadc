//! Plasticity. After a step, whatever is strained past its yield takes the excess into its shape at rest (return mapping).
//!
//! In bending, the strain is that of the surface, a particle's radius from the middle.

use std::f32::consts::{PI, TAU};

use tumult_math::Space;
use tumult_math::glam::{Mat3, Vec3};

use crate::geometry::{bow, dihedral};
use crate::state::State;
use crate::topology::{PermanentSet, Topology, TopologyKind, hinges, sorted};

/// Each unit of plastic strain raises the yield by this share. Otherwise a steady load would draw the material out for ever.
const HARDENING: f32 = 2.0;
/// An excess under this share of the yield is left, so that flow comes to an end.
const LEAST_EXCESS: f32 = 0.05;
/// The most plastic strain.
const MOST_STRAIN: f32 = 2.0;

/// How much of an elastic strain flows, in material that has already flowed by `plastic`.
fn flow(strain: f32, plastic: f32, yield_strain: f32) -> Option<f32> {
    let limit = yield_strain * (1.0 + HARDENING * plastic.abs());
    (strain.abs() > (1.0 + LEAST_EXCESS) * limit && plastic.abs() < MOST_STRAIN)
        .then(|| strain - limit.copysign(strain))
}

impl<S: Space> State<S> {
    pub(crate) fn yield_plastically(&mut self) {
        let Some(limit) = self.settings.yield_strain else { return };
        let (topology, mut changes) = (&*self.topology, PermanentSet::default());
        let at = |particle: u32| S::lift(self.positions[particle as usize]);
        if self.settings.young_modulus.is_some() {
            yield_cells(topology, at, limit, &mut changes);
        } else {
            yield_links(topology, at, limit, &mut changes);
            yield_bends(topology, at, [limit, self.settings.particle_radius], &mut changes);
        }
        if changes != PermanentSet::default() {
            let set = &mut self.structure_mut().set;
            set.lengths.append(&mut changes.lengths);
            set.bows.append(&mut changes.bows);
            set.folds.append(&mut changes.folds);
            set.cells.append(&mut changes.cells);
        }
    }
}

fn yield_links(topology: &Topology, at: impl Fn(u32) -> Vec3, limit: f32, changes: &mut PermanentSet) {
    for &ends @ [a, b] in topology.stretch.iter().chain(&topology.shear) {
        let (first, relaxed) = (topology.rest_length(ends), topology.relaxed_length(ends));
        let strain = at(a).distance(at(b)) / relaxed - 1.0;
        if let Some(excess) = flow(strain, relaxed / first - 1.0, limit) {
            changes.lengths.insert(sorted(ends), (relaxed / first * (1.0 + excess)).clamp(0.2, 1.0 + MOST_STRAIN));
        }
    }
}

fn yield_bends(topology: &Topology, at: impl Fn(u32) -> Vec3, [limit, radius]: [f32; 2], changes: &mut PermanentSet) {
    for &row in &topology.bends {
        // The curvature is the bow over the square of the spacing.
        let scale = radius / (topology.rest_length([row[0], row[1]]) * topology.rest_length([row[1], row[2]]));
        let relaxed = topology.relaxed_bow(row);
        let plastic = (relaxed - bow(topology.at_rest(row))) * scale;
        if let Some(excess) = flow((bow(row.map(&at)) - relaxed) * scale, plastic, limit) {
            changes.bows.insert(row, (relaxed + excess / scale).max(0.0));
        }
    }
    if topology.kind != TopologyKind::Sheet {
        return;
    }
    for hinge in hinges(&topology.faces()) {
        let (Some([cos, sin, height]), Some(now)) = (dihedral(topology.at_rest(hinge)), dihedral(hinge.map(&at)))
        else {
            continue;
        };
        let (scale, set) = (radius / height, topology.set.folds.get(&hinge).copied().unwrap_or(0.0));
        let bent = (libm::atan2f(now[1], now[0]) - libm::atan2f(sin, cos) - set + PI).rem_euclid(TAU) - PI;
        if let Some(excess) = flow(bent * scale, set * scale, limit) {
            changes.folds.insert(hinge, set + excess / scale);
        }
    }
}

/// Von Mises flow, which keeps the volume. The elastic part of the deformation gradient is F·F_p⁻¹.
fn yield_cells(topology: &Topology, at: impl Fn(u32) -> Vec3, limit: f32, changes: &mut PermanentSet) {
    let is_2d = topology.tetrahedra.is_empty();
    let (axes, dimensions) = if is_2d { (Vec3::new(1.0, 1.0, 0.0), 2.0) } else { (Vec3::ONE, 3.0) };
    // The strain without its change of size, and the stretch along one axis that it is as great as.
    let distortion = |gradient: Mat3| {
        let in_use = gradient * Mat3::from_diagonal(axes);
        let stretch = in_use.transpose() * in_use;
        let mean = (stretch.x_axis.x + stretch.y_axis.y + stretch.z_axis.z) / dimensions;
        let strain = (stretch / mean - Mat3::from_diagonal(axes)) * 0.5;
        let square: f32 = strain.to_cols_array().iter().map(|entry| entry * entry).sum();
        (strain, (square * (dimensions - 1.0) / dimensions).sqrt())
    };
    for cell in 0..topology.cell_count() {
        let elastic = topology.cell_edges(cell, &at) * topology.relaxed_edges(cell).inverse();
        let plastic = topology.set.cells.get(&(cell as u32)).copied().unwrap_or(Mat3::IDENTITY);
        let (strain, size) = distortion(elastic);
        let so_far = (plastic - Mat3::IDENTITY).to_cols_array().iter().fold(0.0, |most, entry| entry.abs().max(most));
        if let Some(excess) = flow(size, so_far, limit).filter(|_| elastic.determinant() > 0.0) {
            let flowed = (Mat3::IDENTITY + strain * (excess / size)) * plastic;
            let scale = libm::powf(flowed.determinant(), -dimensions.recip());
            changes.cells.insert(cell as u32, flowed * Mat3::from_diagonal(axes * scale + (Vec3::ONE - axes)));
        }
    }
}
