//! Convex hulls, with coplanar triangles merged into faces.

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::{DVec3, Vec3, Vec4};
use tumult_math::{Aabb3, D3, Figure, check};

use super::polytope::{Edge, Face, FaceLanes, Polytope, Quad};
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
    pub(super) quads: Box<[Quad]>,
    pub(super) faces: Box<[Face]>,
    pub(super) face_lanes: Box<[FaceLanes]>,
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
        let (edges, loops) = trace_edges(&vertices, &triangles, &mut faces, &face_of);
        let inner_radius = faces.iter().map(|face| -face.height(volume.center)).fold(f32::MAX, f32::min);
        if inner_radius <= WELD * size {
            return Err(flat());
        }
        Ok(Self {
            quads: vertices.chunks(4).map(Quad::new).collect(),
            face_lanes: FaceLanes::of(&faces, &edges),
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
            quads: &self.quads,
            faces: &self.faces,
            face_lanes: &self.face_lanes,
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
    let mut order: Vec<(u32, u32)> =
        (0..triangles.len()).map(|triangle| (!(area(triangle).length() as f32).to_bits(), triangle as u32)).collect();
    order.sort_unstable();

    let mut faces: Vec<Face> = Vec::with_capacity(triangles.len());
    let mut face_of = vec![0; triangles.len()];
    for triangle in order.into_iter().map(|entry| entry.1 as usize) {
        let corners = corners(triangle);
        let quad = Quad::new(&corners);
        let holds = |face: &Face| (quad.along(face.normal) - face.offset).abs().cmple(Vec4::splat(detail)).all();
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
    let mut corners: Vec<Vec3> = Vec::with_capacity(vertices.len());
    for &vertex in vertices {
        if corners.iter().all(|corner| corner.distance_squared(vertex) > (4.0 * detail) * (4.0 * detail)) {
            corners.push(vertex);
        }
    }
    // Doubles go first, since each of them may hold only some of their corner's faces.
    if corners.len() < vertices.len() {
        return corners;
    }
    let mut faces_at = vec![([0; 3], 0); vertices.len()];
    for (triangle, &face) in triangles.iter().zip(face_of) {
        for &vertex in triangle {
            let (faces, count) = &mut faces_at[vertex as usize];
            if *count < 3 && !faces[..*count].contains(&face) {
                (faces[*count], *count) = (face, *count + 1);
            }
        }
    }
    corners.into_iter().zip(faces_at).filter(|(_, (_, count))| *count == 3).map(|(corner, _)| corner).collect()
}

/// Finds the edges between different faces and each face's loop of vertices, and makes each plane hold every vertex.
fn trace_edges(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    faces: &mut [Face],
    face_of: &[usize],
) -> (Vec<Edge>, Vec<u16>) {
    // The two sides of an edge sort together, as its ends and then the face on the left.
    let mut sides: Vec<u64> = Vec::with_capacity(3 * triangles.len());
    for (&[a, b, c], &face) in triangles.iter().zip(face_of) {
        let side = |[from, to]: [u32; 2]| {
            u64::from((from.min(to) << 17) | (from.max(to) << 1) | u32::from(from > to)) << 16 | face as u64
        };
        sides.extend([[a, b], [b, c], [c, a]].map(side));
    }
    sides.sort_unstable();
    let (mut edges, mut corners) = (Vec::with_capacity(sides.len() / 2), Vec::with_capacity(sides.len()));
    for &[forth, back] in sides.as_chunks::<2>().0.iter().filter(|[forth, back]| *forth as u16 != *back as u16) {
        let (mut ends, mut beside) = ([(forth >> 33) as u16, (forth >> 17) as u16], [forth as u16, back as u16]);
        corners.extend([0, 1].map(|side| (u32::from(beside[side]) << 16) | u32::from(ends[side])));
        if beside[0] > beside[1] {
            ends.reverse();
            beside.reverse();
        }
        edges.push(Edge { vertices: ends, faces: beside });
    }
    corners.sort_unstable();
    corners.dedup();

    let (mut loops, mut ring) = (Vec::with_capacity(corners.len()), Vec::with_capacity(16));
    for corners in corners.chunk_by(|a, b| a >> 16 == b >> 16) {
        let (face, at) = (&mut faces[corners[0] as usize >> 16], |corner: &u32| vertices[usize::from(*corner as u16)]);
        let middle = corners.iter().map(at).sum::<Vec3>() / corners.len() as f32;
        let (u, v) = (face.normal.any_orthonormal_vector(), face.normal);
        // This rises with the angle about the middle.
        let turn = |corner: &u32| {
            let [x, y] = [u, v.cross(u)].map(|axis| f64::from((at(corner) - middle).dot(axis)));
            (1.0 - x / (x.abs() + y.abs())).copysign(y)
        };
        ring.extend(corners.iter().map(|corner| (turn(corner), *corner as u16)));
        ring.sort_by(|a, b| a.0.total_cmp(&b.0));
        face.corner_range = [loops.len() as u16, corners.len() as u16];
        face.offset = vertices.iter().map(|vertex| face.normal.dot(*vertex)).fold(f32::MIN, f32::max);
        loops.extend(ring.drain(..).map(|corner| corner.1));
    }
    debug_assert!(loops.len() <= usize::from(u16::MAX), "`MAX_VERTICES` keeps every index within 16 bits");
    (edges, loops)
}
