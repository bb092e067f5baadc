//! The shapes of soft bodies, to and from their description.

use tumult_core::Result;
use tumult_format::{self as format, Fabric, FabricKind, Numbers, SoftShape};
use tumult_math::glam::{Mat3, Vec2, Vec3};
use tumult_math::{Space, check};
use tumult_softbody::{Grid, SoftBodyDef, Spring, Stitch};
use tumult_softbody::{Topology, TopologyKind};

use super::common::unsupported;
use super::values::{NumbersExt, unless, vectors};

fn lifted<S: Space>(points: &[Numbers]) -> Result<Vec<Vec3>> {
    points.iter().map(|point| point.lifted::<S>("point")).collect()
}

/// About how many particles a shape has, worked out without making them.
pub(super) fn soft_particle_count<S: Space>(described: &SoftShape) -> f64 {
    match described {
        SoftShape::Grid(grid) => grid.cols as f64 * grid.rows as f64,
        SoftShape::Rope { links, .. } => *links as f64 + 1.0,
        SoftShape::Block { size, spacing } => {
            let cells = size.lifted::<S>("size").ok().filter(|_| *spacing > 0.0).map(|size| size / *spacing);
            (cells.unwrap_or_default().abs().round() + 1.0).as_dvec3().element_product()
        }
        SoftShape::Balloon { .. } => 162.0,
        SoftShape::Particles { points } | SoftShape::Outline { points } => points.len() as f64,
        SoftShape::Mesh { vertices, .. } | SoftShape::Solid { vertices, .. } => vertices.len() as f64,
        SoftShape::Fabric(fabric) => fabric.particles.len() as f64,
        _ => 0.0,
    }
}

pub(super) fn build_soft_shape<S: Space>(described: &SoftShape) -> Result<SoftBodyDef<S>> {
    Ok(match (described, S::DIMENSIONS) {
        (SoftShape::Grid(grid), _) => SoftBodyDef::grid(grid.cols, grid.rows, grid.spacing),
        (SoftShape::Rope { from, to, links }, _) => SoftBodyDef::rope(from.get("from")?, to.get("to")?, *links),
        (SoftShape::Block { size, spacing }, _) => SoftBodyDef::block(size.get("size")?, *spacing),
        (SoftShape::Balloon { radius }, _) => SoftBodyDef::balloon(*radius),
        (SoftShape::Particles { points }, _) => SoftBodyDef::particles(vectors("point", points)?),
        (SoftShape::Outline { points }, 2) => SoftBodyDef::from_surface(vectors("point", points)?, &[]),
        (SoftShape::Mesh { vertices, triangles }, 3) => {
            SoftBodyDef::from_surface(vectors("point", vertices)?, triangles)
        }
        (SoftShape::Solid { vertices, cells }, 2) => {
            SoftBodyDef::from_cells(vectors("point", vertices)?, &corners(cells)?, &[])
        }
        (SoftShape::Solid { vertices, cells }, _) => {
            SoftBodyDef::from_cells(vectors("point", vertices)?, &[], &corners(cells)?)
        }
        (SoftShape::Fabric(fabric), _) => SoftBodyDef::from_topology(build_fabric::<S>(fabric)?),
        _ => return Err(check::invalid("shape", format_args!("there is no such soft body in {}D", S::DIMENSIONS))),
    })
}

fn corners<const N: usize>(cells: &[Vec<u32>]) -> Result<Vec<[u32; N]>> {
    let sized = |cell: &Vec<u32>| {
        cell[..].try_into().map_err(|_| check::out_of_range("cell", cell, format_args!("{N} indices")))
    };
    cells.iter().map(sized).collect()
}

pub(super) fn describe_grid(grid: Grid) -> format::Grid {
    format::Grid { cols: grid.cols, rows: grid.rows, spacing: grid.spacing }
}

fn describe_spring((ends, spring): (&[u32; 2], &Spring)) -> format::Spring {
    let (stiffness, length) = (spring.stiffness(), spring.rest_length());
    let (damping, slack) = (spring.damping_coefficient(), spring.is_slack());
    format::Spring { ends: *ends, stiffness, length, damping: unless(damping, 0.0), slack: unless(slack, false) }
}

pub(super) fn build_spring(described: &format::Spring) -> Spring {
    let spring = described.stiffness.map_or(Spring::rod(), Spring::new).damping(described.damping.unwrap_or(0.0));
    described
        .length
        .into_iter()
        .fold(if described.slack == Some(true) { spring.slack() } else { spring }, Spring::length)
}

pub(super) fn describe_fabric<S: Space>(structure: &Topology) -> Fabric {
    let Topology {
        kind,
        rest,
        relative_masses: shares,
        weld_roots: leaders,
        uvs,
        stretch,
        shear,
        bends,
        springs,
        triangles,
        tetrahedra,
        outline,
        stiffness,
        bend_stiffness,
        stitches,
        severed,
        set,
        ..
    } = structure.clone();
    Fabric {
        kind: match kind {
            TopologyKind::Grid(grid) => FabricKind::Grid(describe_grid(grid)),
            TopologyKind::Sheet => FabricKind::Sheet,
            TopologyKind::Solid => FabricKind::Solid,
            _ => FabricKind::Strands,
        },
        particles: rest.into_iter().map(|rest| Numbers::of(S::flatten(rest))).collect(),
        relative_masses: if shares.iter().all(|&share| share == 1.0) { Vec::new() } else { shares },
        welds: (0..).zip(leaders).filter(|(particle, leader)| particle != leader).map(Into::into).collect(),
        uvs: if uvs.iter().all(|&uv| uv == Vec2::ZERO) {
            Vec::new()
        } else {
            uvs.into_iter().map(Into::into).collect()
        },
        links: stretch,
        diagonals: shear,
        bends,
        springs: springs.iter().map(|(ends, spring)| describe_spring((ends, spring))).collect(),
        triangles,
        tetrahedra,
        outline,
        stiffness,
        bend_stiffness,
        stitches: stitches.iter().map(|stitch| format::Stitch::new(stitch.ends, stitch.thread)).collect(),
        severed: severed.into_iter().collect(),
        set_lengths: set.lengths.into_iter().collect(),
        set_bows: set.bows.into_iter().collect(),
        set_folds: set.folds.into_iter().collect(),
        set_cells: set.cells.iter().map(|(&cell, plastic)| (cell, plastic.to_cols_array())).collect(),
    }
}

/// The topology is checked later, when a soft body is made from it.
pub(super) fn build_fabric<S: Space>(described: &Fabric) -> Result<Topology> {
    let kind = match &described.kind {
        FabricKind::Grid(grid) => TopologyKind::Grid(Grid::new(grid.cols, grid.rows, grid.spacing)?),
        FabricKind::Sheet => TopologyKind::Sheet,
        FabricKind::Strands => TopologyKind::Strands,
        FabricKind::Solid => TopologyKind::Solid,
        other => return Err(unsupported(other)),
    };
    let (rest, count) = (lifted::<S>(&described.particles)?, described.particles.len());
    let (mut leaders, mut shares): (Vec<u32>, _) = ((0..count as u32).collect(), vec![1.0; count]);
    for &[particle, leader] in &described.welds {
        let missing = || check::out_of_range("welded particle", particle, format_args!("below {count}"));
        *leaders.get_mut(particle as usize).ok_or_else(missing)? = leader;
        shares[particle as usize] = 0.0;
    }
    let spring = |given: &format::Spring| match given.length {
        Some(_) => Ok((given.ends, build_spring(given))),
        None => Err(check::invalid("spring", "in a fabric, it needs a length")),
    };
    let mut topology = Topology::default();
    (topology.kind, topology.rest, topology.weld_roots) = (kind, rest, leaders);
    topology.relative_masses =
        if described.relative_masses.is_empty() { shares } else { described.relative_masses.clone() };
    topology.uvs = if described.uvs.is_empty() {
        vec![Vec2::ZERO; count]
    } else {
        described.uvs.iter().map(|&uv| uv.into()).collect()
    };
    (topology.stretch, topology.shear) = (described.links.clone(), described.diagonals.clone());
    (topology.bends, topology.outline) = (described.bends.clone(), described.outline.clone());
    (topology.triangles, topology.tetrahedra) = (described.triangles.clone(), described.tetrahedra.clone());
    topology.springs = described.springs.iter().map(spring).collect::<Result<_>>()?;
    (topology.stiffness, topology.bend_stiffness) = (described.stiffness.clone(), described.bend_stiffness.clone());
    topology.stitches = described.stitches.iter().map(|stitch| Stitch::new(stitch.ends, stitch.thread)).collect();
    topology.severed.extend(&described.severed);
    topology.set.lengths.extend(described.set_lengths.iter().copied());
    topology.set.bows.extend(described.set_bows.iter().copied());
    topology.set.folds.extend(described.set_folds.iter().copied());
    topology
        .set
        .cells
        .extend(described.set_cells.iter().map(|(cell, plastic)| (*cell, Mat3::from_cols_array(plastic))));
    Ok(topology)
}
