//! The finite elements of a solid that has a Young's modulus.
//!
//! Linear cells lock: a beam two cells thick is about twice too stiff, and worse if it keeps its volume. The mean strain of the cells
//! about each particle errs the other way, and does not lock. So each cell resists a share of the shear, and each particle's
//! neighbourhood the rest of it and all the change of volume (Liu, Nguyen-Thoi and Lam, "A Novel Alpha Finite Element Method", 2008; Bonet
//! and Burton, "A Simple Average Nodal Pressure Tetrahedral Element", 1998).

use std::collections::BTreeMap;
use std::ops::Range;

use tumult_math::glam::{Mat3, Vec3};
use tumult_math::simd::{LANES, Lanes, Lanes3, Pack};

use crate::topology::Topology;

/// The cells' share of the shear. Both errors go as the square of the spacing, so the share at which they cancel does not depend on that.
/// It was chosen on cantilevers two and four cells thick.
const CELL_SHARE: f32 = 0.3;
/// Power iteration comes from below, and after these rounds is within the margin.
const POWER_ROUNDS: usize = 16;
const POWER_MARGIN: f32 = 1.15;

/// A region of one strain. Its deformation gradient is F = Σ xᵢ ⊗ gᵢ.
#[derive(Default)]
struct Domain {
    /// Each particle, and its g.
    gradients: Vec<(u32, Vec3)>,
    /// The volumes over which it has Lamé's μ and λ.
    volumes: [f32; 2],
}

#[derive(Debug)]
pub(crate) struct ElementBatch {
    pub(crate) corners: Range<usize>,
    pub(crate) volumes: [Lanes; 2],
}

/// The domains, eight to a batch. Lanes and corners that are padding have no gradient.
#[derive(Debug, Default)]
pub(crate) struct Elements {
    pub(crate) batches: Vec<ElementBatch>,
    pub(crate) corners: Vec<([u32; LANES], Lanes3)>,
    /// The square of the highest frequency, for a particle mass of one, with μ = 1 alone and with λ = 1 alone.
    pub(crate) frequencies_squared: [f32; 2],
}

impl Elements {
    pub(crate) fn new(topology: &Topology, slots: &[u32]) -> Self {
        let mut domains = domains(topology);
        let frequencies_squared = [0, 1].map(|modulus| highest_frequency_squared(topology, &domains, modulus));
        domains.sort_by_key(|domain| (domain.gradients.len(), slots[domain.gradients[0].0 as usize]));
        let mut elements = Self { frequencies_squared, ..Self::default() };
        for chunk in domains.chunks(LANES) {
            let (first, mut volumes) = (elements.corners.len(), [Lanes::default(); 2]);
            elements.corners.resize(first + chunk[chunk.len() - 1].gradients.len(), Default::default());
            for (lane, domain) in chunk.iter().enumerate() {
                [volumes[0].0[lane], volumes[1].0[lane]] = domain.volumes;
                for (corner, &(particle, gradient)) in elements.corners[first..].iter_mut().zip(&domain.gradients) {
                    corner.0[lane] = slots[particle as usize];
                    gradient.set(&mut corner.1, lane);
                }
            }
            elements.batches.push(ElementBatch { corners: first..elements.corners.len(), volumes });
        }
        elements
    }
}

fn domains(topology: &Topology) -> Vec<Domain> {
    let mut around = vec![(BTreeMap::<u32, Vec3>::new(), 0.0); topology.len()];
    let mut domains = Vec::new();
    for cell in 0..topology.cell_count() {
        let particles = &topology.cell(cell)[..topology.corners_of_a_cell()];
        let rows = topology.relaxed_edges(cell).inverse().transpose();
        let others = &[rows.x_axis, rows.y_axis, rows.z_axis][..particles.len() - 1];
        let gradients = std::iter::once(-others.iter().sum::<Vec3>()).chain(others.iter().copied());
        let gradients: Vec<_> = particles.iter().copied().zip(gradients).collect();
        let painted = |&particle: &u32| topology.stiffness.get(particle as usize).copied().unwrap_or(1.0);
        let part =
            topology.cell_size(cell) * particles.iter().map(painted).sum::<f32>() / particles.len().pow(2) as f32;
        for &particle in particles {
            let (sums, volume) = &mut around[particle as usize];
            gradients.iter().for_each(|&(corner, gradient)| *sums.entry(corner).or_default() += gradient * part);
            *volume += part;
        }
        domains.push(Domain { gradients, volumes: [CELL_SHARE * part * particles.len() as f32, 0.0] });
    }
    domains.extend(around.into_iter().filter(|(_, volume)| *volume > 0.0).map(|(sums, volume)| Domain {
        gradients: sums.into_iter().map(|(particle, sum)| (particle, sum / volume)).collect(),
        volumes: [(1.0 - CELL_SHARE) * volume, volume],
    }));
    domains
}

/// The greatest eigenvalue of M⁻¹·K at rest, by power iteration, where K is that of one `modulus` alone.
fn highest_frequency_squared(topology: &Topology, domains: &[Domain], modulus: usize) -> f32 {
    let noise = |seed: u32| (seed.wrapping_mul(seed).wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32 - 0.5;
    let mut mode: Vec<_> =
        (0..topology.len() as u32).map(|at| Vec3::from([1, 2, 3].map(|axis| noise(3 * at + axis)))).collect();
    let mut growth = 0.0;
    for _ in 0..POWER_ROUNDS {
        let mut forces = vec![Vec3::ZERO; mode.len()];
        for Domain { gradients, volumes } in domains.iter().filter(|domain| domain.volumes[modulus] > 0.0) {
            let outer = |&(particle, g): &(u32, Vec3)| {
                let shift = mode[particle as usize];
                Mat3::from_cols(shift * g.x, shift * g.y, shift * g.z)
            };
            let strain: Mat3 = gradients.iter().map(outer).sum();
            let dilation = strain.x_axis.x + strain.y_axis.y + strain.z_axis.z;
            let stress = if modulus == 0 { strain + strain.transpose() } else { Mat3::IDENTITY * dilation };
            gradients.iter().for_each(|&(particle, g)| forces[particle as usize] += stress * g * volumes[modulus]);
        }
        forces.iter_mut().zip(&topology.relative_masses).for_each(|(force, share)| *force /= share.max(1e-18));
        growth = forces.iter().map(|force| force.as_dvec3().length_squared()).sum::<f64>().sqrt() as f32;
        mode = forces.into_iter().map(|force| force / growth.max(f32::MIN_POSITIVE)).collect();
    }
    POWER_MARGIN * growth
}
