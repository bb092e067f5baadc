//! Two topologies as the pieces of one.

use tumult_core::Result;
use tumult_math::check;

use crate::topology::{MAX_PARTICLES, Stitch, Topology, TopologyKind};

/// Adds the particles and constraints of `other`, whose particles are `mass_ratio` times as heavy on average.
pub(crate) fn join(mut own: Topology, mut other: Topology, mass_ratio: f32, is_2d: bool) -> Result<Topology> {
    use TopologyKind::{Grid, Sheet, Solid, Strands};
    check::within("particle count", own.len() + other.len(), 0..=MAX_PARTICLES)?;
    own.kind = match (own.kind, other.kind) {
        (Solid, Solid) | (Strands, Strands) | (Grid(_), Grid(_) | Strands) => own.kind,
        (Solid, _) | (_, Solid) => return Err(check::invalid("piece", "a solid can be joined only to a solid")),
        _ if is_2d => return Err(check::invalid("piece", "in 2D, a grid must come before a rope")),
        _ => Sheet,
    };
    if own.kind == Sheet {
        // A sheet bends at its edges instead.
        [&mut own, &mut other].into_iter().filter(|piece| !piece.shear.is_empty()).for_each(|grid| grid.bends.clear());
    }
    let first = own.len() as u32;
    let renamed = |particle: u32| particle + first;
    own.rest.extend(other.rest);
    own.uvs.extend(other.uvs);
    own.relative_masses.extend(other.relative_masses.iter().map(|share| share * mass_ratio));
    own.weld_roots.extend(other.weld_roots.into_iter().map(renamed));
    own.stretch.extend(other.stretch.iter().map(|ends| ends.map(renamed)));
    own.shear.extend(other.shear.iter().map(|ends| ends.map(renamed)));
    own.outline.extend(other.outline.iter().map(|ends| ends.map(renamed)));
    own.bends.extend(other.bends.iter().map(|row| row.map(renamed)));
    own.triangles.extend(other.triangles.iter().map(|corners| corners.map(renamed)));
    own.tetrahedra.extend(other.tetrahedra.iter().map(|corners| corners.map(renamed)));
    own.springs.extend(other.springs.iter().map(|&(ends, spring)| (ends.map(renamed), spring)));
    own.stitches.extend(other.stitches.iter().map(|stitch| Stitch { ends: stitch.ends.map(renamed), ..*stitch }));
    // What is painted on a piece would leave the rest with nothing.
    if [&own.stiffness, &own.bend_stiffness, &other.stiffness, &other.bend_stiffness]
        .iter()
        .any(|paint| !paint.is_empty())
    {
        return Err(check::invalid("piece", "paint the whole, once all its pieces are joined"));
    }
    let mean = own.relative_masses.iter().sum::<f32>() / own.all_weld_roots().count() as f32;
    own.relative_masses.iter_mut().for_each(|share| *share /= mean);
    Ok(own)
}
