//! The soft body's half of its coupling with fluid, for the engine's other crates. See [`BoundaryMeshes`].

use tumult_coupling::{BoundaryMesh, BoundaryMeshes, FluidLoad};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb, Space};

use crate::body::SoftBody;
use crate::geometry::{faces_of, nearest_on_segment, nearest_on_triangle, volume};
use crate::state::State;
use crate::topology::TopologyKind;

/// Fluid's inertia wears off over this many seconds. If it came and went with each touch, it would feed in energy.
const ADDED_MASS_DECAY: f32 = 0.15;
/// With less than this share of a particle's own mass on every particle, a body is dry.
const MIN_ADDED_MASS: f32 = 0.01;

/// Fluid's force is that of the last step, which is a negative damping. This outweighs it, in 1/s, for a body that is far lighter than its fluid.
const WET_DAMPING: f32 = 10.0;
/// The share of its particles' radius that a solid keeps toward fluid.
const SOLID_SKIN: f32 = 0.05;

/// Adds its surface, as that moved through the last step, unless it is clear of `region`. Says whether it did.
pub fn append_boundary<S: Space>(body: &mut SoftBody<S>, boundaries: &mut BoundaryMeshes, region: &Aabb<S>) -> bool {
    let (radius, state) = (body.state.settings.particle_radius, &mut body.state);
    let bounds = Aabb::from_points(state.positions.iter().copied());
    let covered = bounds.union(&Aabb::from_points((0..state.positions.len()).map(|index| state.between(index, 0.0))));
    if state.positions.is_empty() || !covered.grown(radius).overlaps(region) {
        return false;
    }
    let (layout, first, facets) = (state.layout().clone(), boundaries.paths.len(), boundaries.facets.len());
    let fluid_facets = layout.exposed_facets(&state.topology, state.settings.is_2d);
    boundaries.facets.extend(fluid_facets.iter().map(|facet| facet.map(|corner| corner + first as u32)));
    let path = |index| [state.between(index, 0.0), state.positions[index]].map(S::lift);
    boundaries.paths.extend((0..state.positions.len()).map(path));
    boundaries.loads.resize(boundaries.paths.len(), FluidLoad::default());
    boundaries.meshes.push(BoundaryMesh {
        vertices: first..boundaries.paths.len(),
        facets: facets..boundaries.facets.len(),
        // A solid's mass is that of its cells, so it must displace no more than those.
        radius: if state.topology.kind == TopologyKind::Solid { SOLID_SKIN * radius } else { radius },
        size: S::lift(bounds.size()).max_element(),
        filter: state.settings.filter,
        owed: body.owed.take(),
    });
    true
}

/// How far a point is from a part of a soft body. Inside it, that is zero or less.
pub type Distance<'a, S> = &'a dyn Fn(<S as Space>::Vector) -> f32;

/// Visits the box of each part of it that takes up room, for a fill to skip. The gas in it is one.
pub fn visit_parts<S: Space>(body: &SoftBody<S>, visit: &mut dyn FnMut(Aabb<S>, Distance<'_, S>)) {
    let (topology, radius, positions) = (&body.state.topology, body.particle_radius(), body.positions());
    let at = |particle: u32| S::lift(positions[particle as usize]);
    let mut part = |corners: &[Vec3], distance: &dyn Fn(Vec3) -> f32| {
        let bounds = Aabb::from_points(corners.iter().map(|&corner| S::flatten(corner))).grown(radius);
        visit(bounds, &|point| distance(S::lift(point)) - radius);
    };
    let inside = |is_inside: bool| if is_inside { 0.0 } else { f32::MAX };
    let all: Vec<Vec3> = positions.iter().map(|&position| S::lift(position)).collect();
    all.iter().for_each(|&particle| part(&[particle], &|point| point.distance(particle)));
    for ends in topology.stretch.iter().map(|link| link.map(at)) {
        part(&ends, &|point| point.distance(nearest_on_segment(point, ends)));
    }
    for corners in topology.triangles.iter().map(|triangle| triangle.map(at)) {
        part(&corners, &|point| point.distance(nearest_on_triangle(point, corners)));
    }
    for corners in topology.tetrahedra.iter().map(|cell| cell.map(at)) {
        part(&corners, &|point| {
            inside(faces_of(corners).iter().all(|&[a, b, c]| volume([a, b, c, point]) * volume(corners) <= 0.0))
        });
    }
    if body.gas().is_some_and(|gas| gas > 0.0) {
        part(&all, &|point| inside(body.encloses(point)));
    }
}

/// Takes what fluid did to its boundary mesh, for its next step.
pub fn apply_loads<S: Space>(body: &mut SoftBody<S>, fluid_loads: &[FluidLoad]) {
    let own = &mut body.state.fluid_loads;
    if fluid_loads.iter().any(|load| load.added_mass > 0.0) {
        own.resize(fluid_loads.len(), FluidLoad::default());
        for (own, new) in own.iter_mut().zip(fluid_loads) {
            *own = FluidLoad { force: new.force, added_mass: own.added_mass.max(new.added_mass) };
        }
    }
}

impl<S: Space> State<S> {
    /// The mass whose weight is as great as the fluid's load.
    pub(crate) fn fluid_load_mass(&self, gravity: f32) -> f32 {
        self.fluid_loads.iter().map(|load| load.force).sum::<Vec3>().length() / gravity
    }

    /// How fast its deformation must die away for the fluid's late forces not to pump it up.
    pub(crate) fn wet_damping(&self) -> f32 {
        let added: f32 = self.fluid_loads.iter().map(|load| load.added_mass).sum();
        WET_DAMPING * added / (added + self.settings.particle_mass * self.positions.len().max(1) as f32)
    }

    /// Ends a step of `dt`, which the fluid's forces were for.
    pub(crate) fn decay_fluid_loads(&mut self, dt: f32) {
        let kept = ADDED_MASS_DECAY / (ADDED_MASS_DECAY + dt);
        self.fluid_loads
            .iter_mut()
            .for_each(|load| *load = FluidLoad { force: Vec3::ZERO, added_mass: load.added_mass * kept });
        if self.fluid_loads.iter().all(|load| load.added_mass < MIN_ADDED_MASS * self.settings.particle_mass) {
            self.fluid_loads.clear();
        }
    }
}
