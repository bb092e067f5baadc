//! Checking a definition, and filling in the defaults that depend on its shape.

use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{Aabb, D3, Pose, Rotation, STANDARD_GRAVITY, Space, check};

use super::{DefShape, Overrides, SoftBodyDef};
use crate::build::grid;
use crate::geometry::{area, volume};
use crate::settings::SoftBodySettings;
use crate::topology::{Grid, Stitch, Topology, TopologyKind};

/// The default iterations are chosen so that a sheet of stiffness 1 hangs about this much too long.
const NUMERICAL_STRAIN: f32 = 0.0095;

/// A checked definition of a grid.
#[derive(Clone, Debug)]
pub struct GridDef<S: Space> {
    /// Its layout.
    pub grid: Grid,
    /// What places the positions of [`Grid::rest`] in the world.
    pub pose: Pose<S>,
    /// Its settings, with the defaults filled in.
    pub settings: SoftBodySettings,
    /// Its pinned particles, in order.
    pub pins: Vec<u32>,
}

impl<S: Space> GridDef<S> {
    /// The inverse of [`SoftBodyDef::to_grid_def`].
    pub fn to_def(&self) -> SoftBodyDef<S> {
        let def = SoftBodyDef { pose: self.pose, ..SoftBodyDef::of(self.grid.checked().map(DefShape::Grid)) };
        def.with_exactly(self.settings, &self.pins)
    }
}

/// A checked definition.
pub(crate) struct CheckedDef<S: Space> {
    pub(crate) topology: Topology,
    pub(crate) pose: Pose<S>,
    pub(crate) settings: SoftBodySettings,
    pub(crate) pins: Vec<u32>,
}

impl<S: Space> SoftBodyDef<S> {
    /// Fills in the defaults of a body of `count` particles that are `spacing` apart, and `length` from end to end.
    fn resolved(&self, count: usize, [spacing, length]: [f32; 2], mass: Option<f32>) -> Result<SoftBodySettings> {
        let (mut settings, overrides, metre) = (self.settings, self.overrides, self.settings.units_per_metre);
        if !settings.own_gravity {
            settings.gravity = Vec3::NEG_Y * (STANDARD_GRAVITY * metre);
        }
        // A link under the weight of n particles gives by about n·g·h², and half as many hang from the average link.
        let h = (2.0 * NUMERICAL_STRAIN * spacing * spacing / (length * STANDARD_GRAVITY * metre)).sqrt();
        settings.self_collision = overrides.self_collision.unwrap_or(settings.self_collision);
        // Contacts pull on the links as well.
        let needed = (60.0 * h).recip().min(22.0) * if settings.self_collision { 1.2 } else { 1.0 };
        settings.iterations = overrides.iterations.unwrap_or((needed.round() as u32).max(16));
        settings.particle_radius = overrides.particle_radius.unwrap_or((0.1 * metre).min(0.3 * spacing));
        let shared = |total: f32| total / count.max(1) as f32;
        let total = overrides.total_mass.map(|total| check::positive("total mass", total)).transpose()?;
        settings.particle_mass = total.map(shared).or(overrides.particle_mass).or(mass.map(shared)).unwrap_or(0.1);
        settings.check().map(|()| settings)
    }

    /// The settings that a body made from it would have, with the defaults filled in, or what is wrong with them.
    pub fn settings(&self) -> Result<SoftBodySettings> {
        match self.shape.clone()? {
            DefShape::Grid(grid) => self.grid_def(grid).map(|def| def.settings),
            DefShape::Built(topology) => self.settings_for(&topology),
        }
    }

    /// Replaces every setting and every pin, and leaves nothing to a default.
    pub(crate) fn with_exactly(self, settings: SoftBodySettings, pins: &[u32]) -> Self {
        let overrides = Overrides {
            iterations: Some(settings.iterations),
            particle_radius: Some(settings.particle_radius),
            particle_mass: Some(settings.particle_mass),
            total_mass: None,
            density: None,
            self_collision: Some(settings.self_collision),
        };
        Self { settings, overrides, pins_top_row: false, pins: pins.iter().map(|&pin| pin as usize).collect(), ..self }
    }

    /// The checked definition as a plain grid, as GPU cloth takes it. Any other shape, or anything added, is an error.
    pub fn to_grid_def(&self) -> Result<GridDef<S>> {
        match self.shape.clone()? {
            DefShape::Grid(grid)
                if self.springs.is_empty()
                    && self.stitches.is_empty()
                    && self.uvs.is_none()
                    && self.paint == [None, None] =>
            {
                self.grid_def(grid)
            }
            _ => Err(check::invalid(
                "grid cloth",
                "it must be a grid, with no springs, stitches, paint or texture coordinates added",
            )),
        }
    }

    fn grid_def(&self, grid: Grid) -> Result<GridDef<S>> {
        let (count, length) = (grid.cols * grid.rows, grid.spacing * grid.cols.max(grid.rows) as f32);
        let pins = self.pins.iter().map(|&pin| check::within("particle index", pin, 0..=count - 1));
        let pins = pins.chain((0..grid.cols).filter(|_| self.pins_top_row).map(Ok)).map(|pin| Ok(pin? as u32));
        let (pose, settings) = (check::pose(self.pose)?, self.resolved(count, [grid.spacing, length], None)?);
        Ok(GridDef { grid, pose, settings, pins: in_order(pins)? })
    }

    pub(crate) fn checked(&self) -> Result<CheckedDef<S>> {
        let (mut topology, settings, pins) = match self.shape.clone()? {
            DefShape::Grid(layout) => {
                let GridDef { settings, pins, .. } = self.grid_def(layout)?;
                (grid::build(layout, settings.is_2d)?, settings, pins)
            }
            DefShape::Built(topology) => {
                let pins = in_order(self.pins.iter().map(|&pin| topology.weld_root(pin)))?;
                (Topology::clone(&topology), self.settings_for(&topology)?, pins)
            }
        };
        let pose = check::pose(self.pose)?;
        topology.rest.iter_mut().for_each(|rest| *rest = S::lift(pose.rotation().rotate(S::flatten(*rest))));
        for &(ends, spring) in &self.springs {
            let spring = topology.spring(ends, spring, |a, b| topology.rest[a].distance(topology.rest[b]))?;
            topology.springs.push(spring);
        }
        if let Some(uvs) = &self.uvs {
            check::within("count of texture coordinates", uvs.len(), topology.len()..=topology.len())?;
            topology.uvs = uvs.iter().map(|&uv| check::finite("texture coordinates", uv)).collect::<Result<_>>()?;
        }
        for &ends in &self.stitches {
            let ends = topology.ends("stitch", ends)?;
            topology.stitches.push(Stitch { ends, thread: topology.rest_length(ends).into() });
        }
        let count = topology.len();
        for (paint, given) in [&mut topology.stiffness, &mut topology.bend_stiffness].into_iter().zip(&self.paint) {
            if let Some(given) = given {
                check::within("count of painted stiffnesses", given.len(), count..=count)?;
                *paint = given
                    .iter()
                    .map(|&own| check::within("painted stiffness", own, 0.0..=1.0))
                    .collect::<Result<_>>()?;
            }
        }
        if self.overrides.density.is_some() && topology.kind != TopologyKind::Solid {
            return Err(check::invalid("density", "only a solid has one"));
        }
        Ok(CheckedDef { topology, pose, settings, pins })
    }

    fn settings_for(&self, topology: &Topology) -> Result<SoftBodySettings> {
        let (metre, water) = (self.settings.units_per_metre, if S::DIMENSIONS == 2 { 1.0 } else { 1000.0 });
        let density = check::positive("density", self.overrides.density.unwrap_or(water))?;
        let mass = (topology.kind == TopologyKind::Solid).then(|| {
            density
                * match S::DIMENSIONS {
                    2 => topology
                        .triangles
                        .iter()
                        .map(|&cell| area(topology.at_rest(cell).map(|at| at / metre)))
                        .sum::<f32>(),
                    _ => topology
                        .tetrahedra
                        .iter()
                        .map(|&cell| volume(topology.at_rest(cell).map(|at| at / metre)))
                        .sum(),
                }
        });
        let length = Aabb::<D3>::from_points(topology.rest.iter().copied()).size().max_element();
        let count = topology.relative_masses.iter().filter(|&&share| share > 0.0).count();
        self.resolved(count, [topology.spacing().unwrap_or(f32::INFINITY), length], mass)
    }
}

fn in_order(pins: impl Iterator<Item = Result<u32>>) -> Result<Vec<u32>> {
    let mut pins = pins.collect::<Result<Vec<_>>>()?;
    pins.sort_unstable();
    pins.dedup();
    Ok(pins)
}
