//! What an explosion does to a soft body.

use std::f32::consts::PI;

use tumult_math::Space;
use tumult_math::glam::Vec3;

use crate::body::SoftBody;
use crate::settings::MAX_SPEED;
use crate::topology::TopologyKind;

impl<S: Space> SoftBody<S> {
    /// Throws it outward from `center`, by the area that it shows to that. `blast` gives the impulse on a unit of area at a point, as a world's
    /// `blast` does. A `Simulation`'s `explode` calls this.
    pub fn take_blast(&mut self, center: S::Vector, blast: impl Fn(S::Vector) -> f32) {
        let strengths: Vec<f32> = self.positions().iter().map(|&at| blast(at)).collect();
        if strengths.iter().all(|&strength| strength == 0.0) {
            return;
        }
        let state = &mut self.state;
        let layout = state.layout().clone();
        let (topology, settings) = (&state.topology, &state.settings);
        let at = |particle: u32| S::lift(state.positions[particle as usize] - center);
        // A closed shape is covered twice over by its surface. It takes the push as a whole, or its skin would be driven through the rest.
        let is_grid = matches!(topology.kind, TopologyKind::Grid(_));
        let is_closed =
            topology.kind == TopologyKind::Solid || layout.closed_surface.is_some() || (settings.is_2d && is_grid);
        let part = |particle: u32| if is_closed { layout.pieces.of[particle as usize] } else { particle } as usize;
        // The area that each part shows, its mass, and the moment of that.
        let mut parts = vec![(0.0, 0.0, Vec3::ZERO); topology.len()];
        for particle in topology.all_weld_roots() {
            let mass = topology.relative_masses[particle as usize] * settings.particle_mass;
            let (_, sum, moment) = &mut parts[part(particle)];
            (*sum, *moment) = (*sum + mass, *moment + at(particle) * mass);
        }
        for &facet in layout.exposed_facets(topology, settings.is_2d) {
            let along = parts[part(facet[0])].2.try_normalize().unwrap_or(Vec3::Y);
            let area = shown_area(facet.map(at), along, settings.particle_radius, settings.is_2d);
            let shares = if facet[1] == facet[2] { [0.5, 0.5, 0.0] } else { [1.0 / 3.0; 3] };
            for (corner, share) in facet.into_iter().zip(shares) {
                parts[part(corner)].0 += area * share * if is_closed { 0.5 } else { 1.0 };
            }
        }
        let fastest = MAX_SPEED * settings.units_per_metre;
        for (index, &root) in topology.weld_roots.iter().enumerate() {
            let (area, mass, _) = parts[part(root)];
            let gain = at(root).normalize_or_zero() * (strengths[root as usize] * area / mass).clamp(-fastest, fastest);
            if gain.is_finite() && state.held.binary_search_by_key(&root, |held| held.particle).is_err() {
                state.velocities[index] =
                    S::flatten((S::lift(state.velocities[index]) + gain).clamp_length_max(fastest));
            }
        }
        self.wake();
    }
}

/// The width (2D) or area that a triangle, an edge or a particle shows along a unit direction.
fn shown_area([a, b, c]: [Vec3; 3], along: Vec3, radius: f32, is_2d: bool) -> f32 {
    match (a == b, b == c, is_2d) {
        (true, true, true) => 2.0 * radius,
        (true, true, false) => PI * radius * radius,
        (_, true, true) => (b - a).cross(along).length(),
        (_, true, false) => (b - a).cross(along).length() * 2.0 * radius,
        _ => 0.5 * (b - a).cross(c - a).dot(along).abs(),
    }
}
