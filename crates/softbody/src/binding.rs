//! A detailed mesh that follows a coarse soft body.

use std::marker::PhantomData;

use tumult_core::Result;
use tumult_math::glam::{Mat3, Quat, Vec3};
use tumult_math::{Aabb3, Space, check};

use crate::body::SoftBody;
use crate::box_tree::BoxTree;
use crate::geometry::{faces_of, nearest_on_triangle, volume};
use crate::topology::Topology;

/// Ties the vertices of a mesh that is only drawn to the nearest cells, triangles or links of a soft body.
///
/// Each keeps its place in that one's own axes, so it follows any stretch, turn or cut. It holds no state, and serves every body of the
/// same shape.
#[derive(Clone, Debug)]
#[doc(alias("embedding", "wrap", "cage"))]
pub struct MeshBinding<S: Space> {
    vertices: Vec<BoundVertex>,
    element_count: usize,
    space: PhantomData<S>,
}

#[derive(Clone, Copy, Debug)]
struct BoundVertex {
    element: usize,
    /// In the element's axes.
    position: Vec3,
    normal: Vec3,
}

impl<S: Space> MeshBinding<S> {
    /// Binds vertices to `body` as it is now. They are in world coordinates, with a normal for each or with none.
    pub fn new(body: &SoftBody<S>, vertices: &[S::Vector], normals: &[S::Vector]) -> Result<Self> {
        let (topology, at) = (body.topology(), |particle: u32| S::lift(body.positions()[particle as usize]));
        if !normals.is_empty() {
            check::within("count of normals", normals.len(), vertices.len()..=vertices.len())?;
        }
        let element_count = element_count(topology);
        let frames = (0..element_count).map(|element| (element, frame::<S>(topology, element, at)));
        let frames: Vec<_> = frames.filter(|(_, (_, axes))| axes.inverse().is_finite()).collect();
        let corners = |index: usize| corners(topology, frames[index].0).map(at);
        let tree = BoxTree::new((0..frames.len()).map(|index| Aabb3::from_points(corners(index))));
        let bind = |(index, &vertex): (usize, &S::Vector)| {
            let point = S::lift(check::bounded("vertex", vertex)?);
            let normal = S::lift(check::bounded("normal", normals.get(index).copied().unwrap_or_default())?);
            let nearest = tree.nearest(point, |index| distance(point, corners(index)));
            let nothing = || check::invalid("soft body", "it has no cell, triangle or link to bind a mesh to");
            let (element, (origin, axes)) = frames[nearest.ok_or_else(nothing)?];
            Ok(BoundVertex { element, position: axes.inverse() * (point - origin), normal: axes.transpose() * normal })
        };
        let vertices = vertices.iter().enumerate().map(bind).collect::<Result<_>>()?;
        Ok(Self { vertices, element_count, space: PhantomData })
    }

    /// Each vertex's position and unit normal, `fraction` (0 to 1) of the way through the body's last step.
    ///
    /// The normals are zero if none were given. A body of another shape is an error.
    pub fn vertices(
        &self,
        body: &SoftBody<S>,
        fraction: f32,
    ) -> Result<impl ExactSizeIterator<Item = (S::Vector, S::Vector)>> {
        let (topology, count) = (body.topology(), self.element_count);
        check::within("count of cells, triangles or links", element_count(topology), count..=count)?;
        let fraction = check::finite("fraction", fraction)?;
        Ok(self.vertices.iter().map(move |&BoundVertex { element, position, normal }| {
            let at = |particle: u32| S::lift(body.state.between(particle as usize, fraction));
            let (origin, axes) = frame::<S>(topology, element, at);
            let normal = (axes.inverse().transpose() * normal).normalize_or_zero();
            (S::flatten(origin + axes * position), S::flatten(normal))
        }))
    }
}

fn element_count(topology: &Topology) -> usize {
    if topology.cell_count() > 0 { topology.cell_count() } else { topology.stretch.len() }
}

/// A triangle or a link repeats its last.
fn corners(topology: &Topology, element: usize) -> [u32; 4] {
    if topology.cell_count() > 0 {
        return topology.cell(element);
    }
    let [a, b] = topology.stretch[element];
    [a, b, b, b]
}

fn distance(point: Vec3, corners: [Vec3; 4]) -> f32 {
    let faces = faces_of(corners);
    let is_inside = corners[2] != corners[3] && faces.iter().all(|&[a, b, c]| volume([a, b, c, point]) < 0.0);
    let gaps = faces.into_iter().map(|face| nearest_on_triangle(point, face).distance(point));
    if is_inside { 0.0 } else { gaps.fold(f32::INFINITY, f32::min) }
}

/// An element's first corner, and its edges from there. Unit vectors across it stand for those that it lacks.
fn frame<S: Space>(topology: &Topology, element: usize, at: impl Fn(u32) -> Vec3) -> (Vec3, Mat3) {
    let particles = corners(topology, element);
    let [a, b, c, d] = particles.map(at);
    let (second, third) = if !topology.tetrahedra.is_empty() {
        (c - a, d - a)
    } else if !topology.triangles.is_empty() {
        (c - a, if S::DIMENSIONS == 2 { Vec3::Z } else { (b - a).cross(c - a).normalize_or_zero() })
    } else if S::DIMENSIONS == 2 {
        (Vec3::Z.cross(b - a).normalize_or_zero(), Vec3::Z)
    } else {
        // A rope has no twist of its own, so it takes the shortest turn from its rest.
        let [from, to, ..] = topology.at_rest(particles);
        let along = (to - from).normalize_or(Vec3::X);
        let (turn, (across, other)) =
            (Quat::from_rotation_arc(along, (b - a).normalize_or(along)), along.any_orthonormal_pair());
        (turn * across, turn * other)
    };
    (a, Mat3::from_cols(b - a, second, third))
}
