//! The triangles around a cloud of points, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! It works in `f64`, which tells the sides of a plane apart for `f32` points. parry's works in `f32`, and loses
//! corners when many points are nearly in one plane, as on the cap of a prism.

use std::collections::{BTreeMap, BTreeSet};

use tumult_math::glam::{DVec3, Vec3};

/// A triangle, anticlockwise from outside, with the points that it has yet to enclose.
struct Facet {
    corners: [usize; 3],
    normal: DVec3,
    offset: f64,
    outside: Vec<usize>,
}

impl Facet {
    fn new(corners: [usize; 3], points: &[DVec3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        Self { corners, normal, offset: normal.dot(a), outside: Vec::new() }
    }

    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// The corners and triangles of the hull of `points`, which are about the origin and not all in one plane.
///
/// It stops short as soon as it has more than `max_vertices` corners, and leaves out points that are within `detail` of it.
pub(super) fn quickhull(points: &[Vec3], max_vertices: usize, detail: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    let margin = 1e-11 * points.iter().map(|point| point.length()).fold(0.0, f64::max);
    let assign = |orphans: &mut dyn Iterator<Item = usize>, facets: &mut [Facet]| {
        for orphan in orphans {
            if let Some(facet) =
                facets.iter_mut().find(|facet| facet.height(points[orphan]) > margin.max(detail.into()))
            {
                facet.outside.push(orphan);
            }
        }
    };
    let mut facets = Vec::from(tetrahedron(&points));
    assign(&mut (0..points.len()), &mut facets);

    // A closed surface of triangles has two for each corner, less four.
    while let Some(facet) =
        facets.iter().find(|facet| !facet.outside.is_empty()).filter(|_| facets.len() + 4 <= 2 * max_vertices)
    {
        let tip = highest(facet.outside.iter().copied(), |index| facet.height(points[index]));
        let seen: Vec<Facet> = facets.extract_if(.., |facet| facet.height(points[tip]) > margin).collect();
        let edges: BTreeSet<[usize; 2]> =
            seen.iter().flat_map(|&Facet { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]).collect();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        let mut fan: Vec<Facet> = horizon.map(|&[from, to]| Facet::new([from, to, tip], &points)).collect();
        assign(&mut seen.into_iter().flat_map(|facet| facet.outside).filter(|&index| index != tip), &mut fan);
        facets.append(&mut fan);
    }

    let (mut corners, mut numbers) = (Vec::new(), BTreeMap::new());
    let mut number = |index: usize| {
        *numbers.entry(index).or_insert_with(|| {
            corners.push(points[index].as_vec3());
            corners.len() as u32 - 1
        })
    };
    let triangles = facets.iter().map(|facet| facet.corners.map(&mut number)).collect();
    (corners, triangles)
}

/// Whether the points lie in one plane, to a part in 10⁴ of `size`.
pub(super) fn is_flat(points: &[Vec3], size: f32) -> bool {
    let mut offsets: Vec<Vec3> = points.iter().map(|&point| (point - points[0]) / size).collect();
    (0..3).any(|_| {
        let longest = offsets.iter().copied().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let longest = longest.unwrap_or_default();
        let axis = longest.normalize_or_zero();
        offsets.iter_mut().for_each(|offset| *offset -= axis * offset.dot(axis));
        longest.length() < 1e-4
    })
}

fn highest(indices: impl Iterator<Item = usize>, score: impl Fn(usize) -> f64) -> usize {
    indices.max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or_default()
}

/// Four facets on corners that are each as far as can be from the point, line or plane of those before.
fn tetrahedron(points: &[DVec3]) -> [Facet; 4] {
    let furthest = |distance: &dyn Fn(DVec3) -> f64| highest(0..points.len(), |index| distance(points[index]));
    let a = furthest(&|point| point.length_squared());
    let b = furthest(&|point| point.distance_squared(points[a]));
    let c = furthest(&|point| (point - points[a]).cross(points[b] - points[a]).length_squared());
    let base = Facet::new([a, b, c], points);
    let d = furthest(&|point| base.height(point).abs());
    let (b, c) = if base.height(points[d]) > 0.0 { (c, b) } else { (b, c) };
    [[a, b, c], [a, d, b], [b, d, c], [c, d, a]].map(|corners| Facet::new(corners, points))
}
