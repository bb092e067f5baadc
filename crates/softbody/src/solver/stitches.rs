//! Stitches: threads that only pull, and that are drawn in at a steady speed.

use crate::solver::points::{PackedPoint, apply_correction, position};
use crate::solver::soft_body::SolverSoftBody;
use crate::topology::Stitch;

/// A stitch closes to this many radii, so that it does not fight self-collision. Edges that rest nearer than that close further.
const SEAM: f32 = 2.1;

/// Solves a soft body's stitches at the end of the sub-step of this `index`.
pub(crate) fn solve_stitches(soft_body: &SolverSoftBody, points: &mut [PackedPoint], index: u32) {
    let SolverSoftBody { settings, topology, layout, clock, h, .. } = soft_body;
    let drawn_in =
        (clock.0 + f64::from(*h) * f64::from(index + 1)) * f64::from(Stitch::SPEED * settings.units_per_metre);
    for &Stitch { ends, thread } in &topology.stitches {
        let length = ((thread - drawn_in) as f32).max(topology.rest_length(ends).min(SEAM * settings.particle_radius));
        let [a, b] = ends.map(|end| layout.slots[end as usize] as usize);
        let (direction, distance) = (position(points[b]) - position(points[a])).normalize_and_length();
        let inv_mass = points[a][3] + points[b][3];
        if distance > length && inv_mass > 0.0 {
            let pull = direction * ((distance - length) * soft_body.stretch.scale / inv_mass);
            apply_correction(&mut points[a], pull);
            apply_correction(&mut points[b], -pull);
        }
    }
}
