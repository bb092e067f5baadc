//! Convex hulls, with coplanar triangles merged into faces.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::{DVec3, Vec3};
use tumult_math::{Aabb3, D3, Figure, check};

use super::polytope::{Edge, Face, Polytope};
use super::quickhull::{is_flat, quickhull};
use super::volume::enclosed_volume;
use crate::mass::ShapeProperties;

const MAX_VERTICES: usize = 4096;

/// Detail smaller than this fraction of a hull is rounding.
const WELD: f32 = 1e-5;

/// A convex solid.
#[derive(Debug)]
pub struct Hull {
    pub(super) vertices: Arc<[Vec3]>,
    pub(super) faces: Box<[Face]>,
    pub(super) edges: Box<[Edge]>,
    pub(super) loops: Box<[u16]>,
    pub(super) properties: ShapeProperties<D3>,
    pub(super) triangles: Arc<[[u32; 3]]>,
    /// The points that it is the hull of. The hull of its corners might round or number them otherwise.
    pub(super) source: Box<[Vec3]>,
}

impl Hull {
    pub(super) fn new(points: &[Vec3]) -> Result<Self> {
        let flat = || check::invalid("convex hull", format_args!("its {} points enclose no volume", points.len()));
        let bounds = Aabb3::from_points(points.iter().copied());
        let (center, size) = (bounds.center(), bounds.size().max_element());
        if points.len() < 4 || size < 1e-5 || is_flat(points, size) {
            return Err(flat());
        }
        // Far from the origin, the points' own rounding is the coarser.
        let detail = (WELD * size).max(2.0 * f32::EPSILON * center.abs().max_element());
        let mut corners: Vec<Vec3> = points.iter().map(|&point| point - center).collect();
        let (vertices, triangles, mut faces, face_of) = loop {
            let (vertices, triangles) = quickhull(&corners, MAX_VERTICES, 0.0);
            check::within("number of hull corners", vertices.len(), 4..=MAX_VERTICES)?;
            let (faces, face_of) = merge_faces(&vertices, &triangles, detail);
            corners = true_corners(&vertices, &triangles, &face_of, detail);
            if corners.len() == vertices.len() {
                break (vertices, triangles, faces, face_of);
            } else if corners.len() < 4 || is_flat(&corners, size) {
                return Err(flat());
            }
        };
        let vertices: Vec<Vec3> = vertices.into_iter().map(|vertex| vertex + center).collect();

        let volume = enclosed_volume(&vertices, &triangles).ok_or_else(flat)?;
        let (edges, loops) = trace_edges(&vertices, &triangles, &mut faces, &face_of).ok_or_else(flat)?;
        let inner_radius = faces.iter().map(|face| -face.height(volume.center)).fold(f32::MAX, f32::min);
        if inner_radius <= WELD * size {
            return Err(flat());
        }
        Ok(Self {
            vertices: vertices.into(),
            faces: faces.into(),
            edges: edges.into(),
            loops: loops.into(),
            properties: ShapeProperties { mass_data: volume, inner_radius },
            triangles: triangles.into(),
            source: points.into(),
        })
    }

    #[inline]
    pub(super) fn polytope(&self) -> Polytope<'_> {
        Polytope {
            vertices: &self.vertices,
            faces: &self.faces,
            edges: &self.edges,
            loops: &self.loops,
            inner_radius: self.properties.inner_radius,
            inner_centers: [self.properties.mass_data.center; 2],
        }
    }

    pub(super) fn to_figure(&self) -> Figure<D3> {
        Figure::Mesh { vertices: self.vertices.clone(), triangles: self.triangles.clone() }
    }
}

/// Groups triangles by plane, largest first so that a sliver's poor normal never defines a face.
fn merge_faces(vertices: &[Vec3], triangles: &[[u32; 3]], detail: f32) -> (Vec<Face>, Vec<usize>) {
    let corners = |triangle: usize| triangles[triangle].map(|index| vertices[index as usize]);
    let area = |triangle: usize| {
        let [a, b, c] = corners(triangle).map(DVec3::from);
        (b - a).cross(c - a)
    };
    let mut order: Vec<usize> = (0..triangles.len()).collect();
    order.sort_by(|&a, &b| area(b).length_squared().total_cmp(&area(a).length_squared()));

    let mut faces: Vec<Face> = Vec::new();
    let mut face_of = vec![0; triangles.len()];
    for triangle in order {
        let corners = corners(triangle);
        let holds = |face: &Face| corners.iter().all(|&corner| face.height(corner).abs() <= detail);
        face_of[triangle] = faces.iter().position(holds).unwrap_or_else(|| {
            let normal = area(triangle).normalize_or_zero().as_vec3();
            faces.push(Face { normal, offset: normal.dot(corners[0]), corner_range: [0; 2] });
            faces.len() - 1
        });
    }
    (faces, face_of)
}

/// The vertices where three faces meet, without those that double another.
///
/// The rest are rounding. An edge between two of them points anywhere, and would clip away a face's contact points.
fn true_corners(vertices: &[Vec3], triangles: &[[u32; 3]], face_of: &[usize], detail: f32) -> Vec<Vec3> {
    let mut corners: Vec<Vec3> = Vec::new();
    for &vertex in vertices {
        if corners.iter().all(|corner| corner.distance_squared(vertex) > (4.0 * detail) * (4.0 * detail)) {
            corners.push(vertex);
        }
    }
    // Doubles go first, since each of them may hold only some of their corner's faces.
    if corners.len() < vertices.len() {
        return corners;
    }
    let mut faces_at = vec![BTreeSet::new(); vertices.len()];
    for (triangle, &face) in triangles.iter().zip(face_of) {
        triangle.iter().for_each(|&vertex| _ = faces_at[vertex as usize].insert(face));
    }
    corners.into_iter().zip(faces_at).filter(|(_, faces)| faces.len() >= 3).map(|(corner, _)| corner).collect()
}

/// Finds the edges between different faces and each face's loop of vertices, and makes each plane hold every vertex.
fn trace_edges(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    faces: &mut [Face],
    face_of: &[usize],
) -> Option<(Vec<Edge>, Vec<u16>)> {
    let mut face_left_of = BTreeMap::new();
    for (&[a, b, c], &face) in triangles.iter().zip(face_of) {
        face_left_of.extend([((a, b), face), ((b, c), face), ((c, a), face)]);
    }
    let mut edges = Vec::new();
    let mut corners = vec![Vec::new(); faces.len()];
    for (&(from, to), &left) in &face_left_of {
        let right = *face_left_of.get(&(to, from))?;
        if left != right {
            corners[left].push(from as u16);
        }
        if left < right {
            let secant = 2.0 / (faces[left].normal + faces[right].normal).length();
            edges.push(Edge { vertices: [from as u16, to as u16], faces: [left as u16, right as u16], secant });
        }
    }

    let mut loops = Vec::new();
    for (face, mut corners) in faces.iter_mut().zip(corners) {
        let at = |corner: &u16| vertices[usize::from(*corner)];
        let middle = corners.iter().map(at).sum::<Vec3>() / corners.len() as f32;
        let (u, v) = (face.normal.any_orthonormal_vector(), face.normal);
        let angle = |corner: &u16| libm::atan2f((at(corner) - middle).dot(v.cross(u)), (at(corner) - middle).dot(u));
        corners.dedup();
        corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        face.corner_range = [loops.len() as u16, corners.len() as u16];
        face.offset = vertices.iter().map(|vertex| face.normal.dot(*vertex)).fold(f32::MIN, f32::max);
        loops.extend(corners);
    }
    debug_assert!(loops.len() <= usize::from(u16::MAX), "`MAX_VERTICES` keeps every index within 16 bits");
    Some((edges, loops))
}
