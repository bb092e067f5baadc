//! Constraints, coloured and packed eight to a batch.

use tumult_math::Rot2;
use tumult_math::glam::vec2;
use tumult_math::simd::{LANES, Lanes};

use crate::geometry::{area, dihedral, volume};
use crate::layout::batch::{ConstraintBatch, REGION, padded, transpose};
use crate::layout::graph_colouring::greedy_colouring;
use crate::layout::tiles::{TileBatch, TileBuilder};
use crate::topology::{Topology, TopologyKind, hinges};

/// Painting makes nothing softer than this many times a stiffness of ½, whose cube is still safe to work with.
const MOST_SOFTENING: f32 = 1e4;

/// Softness is described in [`SoftBodySettings`](crate::settings::Settings).
#[derive(Debug, Default)]
pub(crate) struct ConstraintSet {
    /// Most of a grid's links and bends, which are then not in the lists below.
    pub(crate) tiles: Vec<TileBatch>,
    /// The length and the softness.
    pub(crate) stretch: Vec<ConstraintBatch<2, 2>>,
    pub(crate) shear: Vec<ConstraintBatch<2, 2>>,
    /// The length, the compliance, the damping, and 1 if it can push.
    pub(crate) springs: Vec<ConstraintBatch<2, 4>>,
    /// The length of the second difference, and the softness.
    pub(crate) bends: Vec<ConstraintBatch<3, 2>>,
    /// Twice the area or six times the volume, and the softness.
    pub(crate) triangles: Vec<ConstraintBatch<3, 2>>,
    pub(crate) tetrahedra: Vec<ConstraintBatch<4, 2>>,
    /// The cosine of the turn at rest.
    pub(crate) corners: Vec<ConstraintBatch<3, 1>>,
    /// The cosine and the sine of the dihedral angle at rest, the softness, and the wings' height squared.
    pub(crate) hinges: Vec<ConstraintBatch<4, 4>>,
    /// Whether the hinges resist bending, as well as limiting folds.
    pub(crate) hinges_bend: bool,
}

struct BatchBuilder<'a> {
    slots: &'a [u32],
    /// Each region's, then the seams'.
    sets: Vec<ConstraintSet>,
}

impl BatchBuilder<'_> {
    fn add<const N: usize, const V: usize>(
        &mut self,
        list: fn(&mut ConstraintSet) -> &mut Vec<ConstraintBatch<N, V>>,
        items: &[[u32; N]],
        values: impl FnMut(usize, [u32; N]) -> [f32; V],
    ) {
        self.add_except(list, items, values, |_, _, _| false);
    }

    /// As [`add`](Self::add), but for the items that `divert` takes, given their particles, colour and values.
    fn add_except<const N: usize, const V: usize>(
        &mut self,
        list: fn(&mut ConstraintSet) -> &mut Vec<ConstraintBatch<N, V>>,
        items: &[[u32; N]],
        mut values: impl FnMut(usize, [u32; N]) -> [f32; V],
        mut divert: impl FnMut([u32; N], u32, [f32; V]) -> bool,
    ) {
        let mut coloured = Vec::new();
        for (index, (&particles, colour)) in items.iter().zip(greedy_colouring(self.slots, items)).enumerate() {
            let (slots, values) = (particles.map(|particle| self.slots[particle as usize]), values(index, particles));
            if divert(particles, colour, values) {
                continue;
            }
            let region = slots[0] as usize / REGION;
            let (set, slots) = match slots.iter().all(|&slot| slot as usize / REGION == region) {
                true => (region, slots.map(|slot| slot % REGION as u32)),
                false => (self.sets.len() - 1, slots),
            };
            coloured.push(((set, colour), slots, values));
        }
        coloured.sort_by_key(|&(group, slots, _)| (group, slots[0]));
        for group in coloured.chunk_by(|a, b| a.0 == b.0) {
            let (set, colour) = group[0].0;
            for chunk in group.chunks(if colour < u64::BITS { LANES } else { 1 }) {
                debug_assert!(
                    (1..chunk.len()).all(|at| chunk[..at]
                        .iter()
                        .all(|other| other.1.iter().all(|slot| !chunk[at].1.contains(slot)))),
                    "two constraints of a batch share a particle"
                );
                let chunk = padded(chunk);
                let (slots, values) =
                    (transpose(chunk.map(|item| item.1)), transpose(chunk.map(|item| item.2)).map(Lanes));
                list(&mut self.sets[set]).push(ConstraintBatch { slots, values });
            }
        }
    }
}

/// The constraints within each region, and those between them.
pub(crate) fn build_batches(
    topology: &Topology,
    faces: &[[u32; 3]],
    is_2d: bool,
    slots: &[u32],
    regions: usize,
) -> (Vec<ConstraintSet>, ConstraintSet) {
    let hinges_bend = topology.kind == TopologyKind::Sheet;
    let sets = (0..=regions).map(|_| ConstraintSet { hinges_bend, ..ConstraintSet::default() }).collect();
    let mut builder = BatchBuilder { slots, sets };
    let share = |particles: &[u32]| {
        particles.iter().map(|&particle| topology.relative_masses[particle as usize]).sum::<f32>()
            / particles.len() as f32
    };

    // Painted constraints are solved as of stiffness ½, whose odds are one.
    let painted = |paint: &[f32], particles: &[u32]| match paint.is_empty() {
        true => 1.0,
        false => {
            let stiffness =
                particles.iter().map(|&particle| paint[particle as usize]).sum::<f32>() / particles.len() as f32;
            ((1.0 - stiffness) / stiffness).min(MOST_SOFTENING)
        }
    };
    let diagonal = |_, ends: [u32; 2]| {
        let length = topology.relaxed_length(ends);
        [length, length * length / share(&ends)]
    };
    let link = |index, ends: [u32; 2]| {
        let [length, softness] = diagonal(index, ends);
        [length, softness * painted(&topology.stiffness, &ends)]
    };
    let mut tiler = TileBuilder::new(topology, slots);
    let (stretch, shear) = (&topology.stretch, &topology.shear);
    builder.add_except(|set| &mut set.stretch, stretch, link, |a, b, c| tiler.take(|all| &mut all.stretch, a, b, c));
    builder.add_except(|set| &mut set.shear, shear, diagonal, |a, b, c| tiler.take(|all| &mut all.shear, a, b, c));
    let ends: Vec<_> = topology.springs.iter().map(|&(ends, _)| ends).collect();
    let spring = |index: usize, _| {
        let spring = topology.springs[index].1;
        let compliance = spring.stiffness.map_or(0.0, |stiffness| stiffness.recip().min(1e20));
        [spring.length.unwrap_or_default(), compliance, spring.damping, f32::from(!spring.slack)]
    };
    builder.add(|set| &mut set.springs, &ends, spring);

    let bend = |_, row: [u32; 3]| {
        let [a, b, c] = topology.at_rest(row);
        let (bow, square) = (topology.relaxed_bow(row), a.distance(b) * b.distance(c));
        let softness = square * square / share(&row) * painted(&topology.bend_stiffness, &row).powi(3);
        [if bow * bow > 1e-5 * square { bow } else { 0.0 }, softness]
    };
    let bends = &topology.bends;
    builder.add_except(|set| &mut set.bends, bends, bend, |a, b, c| tiler.take(|all| &mut all.bends, a, b, c));
    tiler.finish().for_each(|(region, tiles)| builder.sets[region].tiles.push(tiles));

    if topology.kind == TopologyKind::Solid {
        let cells = if is_2d { faces } else { &[] };
        let per_cell = topology.len() as f32 / (cells.len() + topology.tetrahedra.len()) as f32;
        let cell = |size: f32, corners: &[u32]| [size, size * size / (share(corners) * per_cell)];
        builder.add(|set| &mut set.triangles, cells, |_, at| cell(2.0 * area(topology.at_rest(at)), &at));
        let tetrahedron = |_, at: [u32; 4]| cell(6.0 * volume(topology.at_rest(at)), &at);
        builder.add(|set| &mut set.tetrahedra, &topology.tetrahedra, tetrahedron);
    } else if is_2d || faces.is_empty() {
        let turn = |_, row| {
            let [a, b, c] = topology.at_rest(row);
            [(b - a).normalize_or_zero().dot((c - b).normalize_or_zero())]
        };
        builder.add(|set| &mut set.corners, &topology.bends, turn);
    } else {
        let mut hinges = hinges(faces);
        hinges.retain(|&hinge| dihedral(topology.at_rest(hinge)).is_some());
        let hinge = |_, at: [u32; 4]| {
            let [cos, sin, height] = dihedral(topology.at_rest(at)).unwrap_or_default();
            let set = Rot2::from_angle(topology.set.folds.get(&at).copied().unwrap_or(0.0));
            let (angle, softening) = (set * vec2(cos, sin), painted(&topology.bend_stiffness, &at).powi(3));
            [angle.x, angle.y, height * height / share(&at) * softening, height * height]
        };
        builder.add(|set| &mut set.hinges, &hinges, hinge);
    }
    let cross_region = builder.sets.pop().unwrap_or_default();
    (builder.sets, cross_region)
}
