//! Turns a simulation into draw data, in the styles that its scene chose.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{UVec2, Vec3};
use tumult::dynamics::World;
use tumult::fields::FieldId;
use tumult::fluid::{Fluid, FluidSurface, Shading};
use tumult::math::{Color, DrawList, Figure, Pose};
use tumult::softbody::{Grid, SoftBody};
use tumult::{FluidId, Simulation, SoftBodyId};

use super::body_overlays::{BaseColors, collider_color};
use super::colors;
use super::data::{DrawData, ParticleBatch, SmoothMesh};
use super::layers::{Layer, Layers};
use crate::dimension::Dimension;

const WEAVE: Color = Color::rgb(0, 0, 0).with_alpha(40);
const SHORELINE: Color = Color::rgb(235, 244, 255).with_alpha(110);

/// How a soft body is drawn.
#[derive(Clone)]
pub enum SoftBodyStyle {
    /// A grid, with a colour for the column and row of each cell.
    Cells(Rc<dyn Fn(UVec2) -> Color>),
    /// Spheres of this radius, and their links, in these colours by turns.
    Spheres(f32, Vec<Color>),
    /// Dots of this radius, which are brightest at this speed.
    Tracers(f32, f32),
}

impl SoftBodyStyle {
    /// A grid, with the colour that `paint` gives the column and row of each cell.
    pub fn cells(paint: impl Fn(UVec2) -> Color + 'static) -> Self {
        Self::Cells(Rc::new(paint))
    }

    /// A grid in a check of two colours, whose squares are `cells` wide.
    pub fn chequered(cells: u32, colors: [Color; 2]) -> Self {
        Self::cells(move |cell| colors[(cell / cells).element_sum() as usize % 2])
    }
}

/// How a fluid is drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum FluidStyle {
    /// A ball for each particle.
    Particles(Shading),
    /// A smooth mesh.
    #[default]
    Surface,
}

/// What is not listed here is drawn in its own colour.
#[derive(Default)]
pub(crate) struct Styles {
    pub(crate) soft_bodies: HashMap<SoftBodyId, SoftBodyStyle>,
    #[cfg(feature = "gpu")]
    pub(crate) gpu_cloths: HashMap<tumult::GpuClothId, SoftBodyStyle>,
    pub(crate) fluids: HashMap<FluidId, FluidStyle>,
    pub(crate) field_names: HashMap<FieldId, &'static str>,
    pub(crate) hides_joints: bool,
}

impl Styles {
    /// Adds all of `simulation` to `data`, as it was `fraction` of the way through its last step.
    pub(crate) fn draw<S: Dimension>(
        &self,
        simulation: &Simulation<S>,
        layers: Layers,
        fraction: f32,
        data: &mut DrawData<S>,
    ) {
        draw_shapes(simulation.world(), layers, fraction, &mut data.list);
        let marks =
            layers.with(Layer::Shapes, false).with(Layer::Joints, layers.has(Layer::Joints) && !self.hides_joints);
        simulation.world().draw_between(&mut data.list, marks.draw_options(), fraction);
        for (id, body) in simulation.soft_bodies() {
            draw_soft_body(body, self.soft_bodies.get(&id), fraction, data);
        }
        #[cfg(feature = "gpu")]
        for (id, cloth) in simulation.gpu_cloths() {
            let colors = pattern(self.gpu_cloths.get(&id), cloth.grid(), cloth.color());
            data.smooth_meshes.push(SmoothMesh {
                vertices: cloth.positions().into(),
                triangles: cloth.triangles().into(),
                colors,
            });
        }
        for (id, fluid) in simulation.fluids() {
            draw_fluid(fluid, self.fluids.get(&id).copied().unwrap_or_default(), fraction, data);
        }
    }
}

fn draw_shapes<S: Dimension>(world: &World<S, S::Solver>, layers: Layers, fraction: f32, list: &mut DrawList<S>) {
    let mut plain = DrawList::new();
    world.draw_between(&mut plain, layers.draw_options().joints(false).contacts(false).aabbs(false), fraction);
    // A world draws one figure for each collider of an enabled body, in the order of `colliders`.
    let colliders =
        world.colliders().filter_map(|collider| Some((collider.user_data(), world.body(collider.body()).ok()?)));
    let mut items = plain.items().iter();
    for ((user_data, body), item) in colliders.filter(|(_, body)| body.is_enabled()).zip(items.by_ref()) {
        let base = BaseColors { engine: item.color(), paint: colors::painted(user_data) };
        list.push(item.figure().clone(), item.pose(), collider_color(&body, base, layers));
    }
    // The rest are wheels.
    items.for_each(|item| list.push(item.figure().clone(), item.pose(), item.color()));
}

/// The colours of a cloth's triangles.
fn pattern(style: Option<&SoftBodyStyle>, grid: Option<Grid>, plain: Color) -> Vec<Color> {
    let (Some(SoftBodyStyle::Cells(paint)), Some(grid)) = (style, grid) else { return vec![plain] };
    let cells =
        (0..grid.rows as u32 - 1).flat_map(|row| (0..grid.cols as u32 - 1).map(move |col| UVec2::new(col, row)));
    cells.flat_map(|cell| [paint(cell); 2]).collect()
}

fn draw_soft_body<S: Dimension>(
    body: &SoftBody<S>,
    style: Option<&SoftBodyStyle>,
    fraction: f32,
    data: &mut DrawData<S>,
) {
    let positions: Vec<_> = body.positions_between(fraction).collect();
    match style {
        Some(SoftBodyStyle::Spheres(radius, colors)) => {
            for ends in body.links() {
                let link = Figure::Polyline(ends.map(|end| positions[end]).into());
                data.list.push(link, Pose::IDENTITY, colors[ends[1] % colors.len()]);
            }
            let particles = positions.into_iter().zip(colors.iter().copied().cycle()).collect();
            data.particle_batches.push(ParticleBatch { radius: *radius, particles });
        }
        Some(&SoftBodyStyle::Tracers(radius, brightest)) => {
            let speeds = body.velocities().iter().map(|&velocity| Vec3::length(S::lift(velocity)));
            let particles = positions.into_iter().zip(speeds.map(|speed| colors::sunset(speed / brightest))).collect();
            data.particle_batches.push(ParticleBatch { radius, particles });
        }
        _ if body.triangles().is_empty() => body.draw_between(&mut data.list, fraction),
        _ => {
            if S::DIMENSIONS == 2 {
                body.links().for_each(|[from, to]| data.list.line(positions[from], positions[to], WEAVE));
            }
            let colors = pattern(style, body.grid(), body.color());
            data.smooth_meshes.push(SmoothMesh { vertices: positions, triangles: body.triangles().into(), colors });
        }
    }
}

fn draw_fluid<S: Dimension>(fluid: &Fluid<S>, style: FluidStyle, fraction: f32, data: &mut DrawData<S>) {
    let FluidStyle::Particles(shading) = style else {
        let mut surface = FluidSurface::new();
        fluid.trace_surface_between(&mut surface, fraction);
        if S::DIMENSIONS == 2 {
            surface.draw(&mut data.list, SHORELINE);
        }
        let mesh = surface.mesh();
        let colors = mesh.triangles.iter().map(|&[first, ..]| mesh.colors[first as usize]).collect();
        let (vertices, triangles) = (mesh.vertices.clone(), mesh.triangles.clone());
        return data.smooth_meshes.push(SmoothMesh { vertices, triangles, colors });
    };
    let mut balls = DrawList::new();
    fluid.draw_between(&mut balls, shading, fraction);
    let particles = balls.items().iter().map(|ball| (ball.pose().position(), ball.color())).collect();
    data.particle_batches.push(ParticleBatch { radius: 0.6 * fluid.spacing(), particles });
}
