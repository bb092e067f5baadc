//! The triangles around a cloud of points, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! It rounds the points to a grid as fine as `f32` is at the furthest of them, on which it tells the sides of a plane apart exactly. With
//! any tolerance instead, many points in nearly one plane, as on the cap of a prism, can lose corners or fold the surface.

use tumult_core::ArrayMapExt;
use tumult_math::glam::{DVec3, Vec3};

const NONE: u32 = u32::MAX;

/// A triangle, anticlockwise from outside.
#[derive(Clone, Copy)]
struct Facet {
    corners: [u32; 3],
    origin: DVec3,
    /// The cross product of two sides. Whole coordinates under 2²⁴ keep it under 2⁵¹, so it is exact.
    normal: DVec3,
    /// The first of a linked list of the points that it has yet to enclose.
    outside: u32,
}

impl Facet {
    fn new(corners: [u32; 3], points: &[DVec3]) -> Self {
        let [a, b, c] = corners.each(|corner| points[corner as usize]);
        Self { corners, origin: a, normal: (b - a).cross(c - a), outside: NONE }
    }

    /// The height of a point times the length of the normal, with the right sign.
    #[inline]
    fn height(&self, point: DVec3) -> f64 {
        // Three products under 2⁷⁶ are rounded by less than this in all.
        const DOUBT: f64 = (1 << 27) as f64;
        let offset = point - self.origin;
        let height = self.normal.dot(offset);
        let exact = |axis: usize| i128::from(self.normal[axis] as i64) * i128::from(offset[axis] as i64);
        if height.abs() > DOUBT { height } else { (0..3).map(exact).sum::<i128>() as i64 as f64 }
    }
}

/// The corners and triangles of the hull of some points, which are about the origin and not all in one plane.
///
/// It stops short as soon as it has more than `max_vertices` corners, and leaves out points that are within `detail` of it.
pub(super) fn quickhull(source: &[Vec3], max_vertices: usize, detail: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let reach = source.iter().map(|point| point.abs().max_element()).fold(0.0, f32::max);
    let scale = libm::scalbn(1.0, 24 - libm::frexpf(reach).1);
    let points: Vec<DVec3> = source.iter().map(|point| (point.as_dvec3() * scale).as_ivec3().as_dvec3()).collect();
    let (detail, mut next) = (f64::from(detail) * scale, vec![NONE; points.len()]);
    let assign = |orphan: u32, facets: &mut [Facet], next: &mut [u32]| {
        let is_beyond = |facet: &&mut Facet| {
            let height = facet.height(points[orphan as usize]);
            height > 0.0 && height * height >= detail * detail * facet.normal.length_squared()
        };
        if let Some(facet) = facets.iter_mut().find(is_beyond) {
            next[orphan as usize] = std::mem::replace(&mut facet.outside, orphan);
        }
    };
    let mut facets = Vec::with_capacity(64);
    facets.extend(tetrahedron(&points));
    (0..points.len() as u32).for_each(|point| assign(point, &mut facets, &mut next));

    let (mut edges, mut orphans) = (Vec::<u64>::with_capacity(32), Vec::with_capacity(32));
    // A closed surface of triangles has two for each corner, less four.
    while let Some(facet) =
        facets.iter().find(|facet| facet.outside != NONE).filter(|_| facets.len() + 4 <= 2 * max_vertices)
    {
        let tip = highest(list(facet.outside, &next), |index| facet.height(points[index as usize]));
        facets.retain(|facet| {
            let (is_seen, [a, b, c]) = (facet.height(points[tip as usize]) > 0.0, facet.corners);
            if is_seen {
                let key = |from: u32, to: u32| {
                    u64::from(from.min(to)) << 33 | u64::from(from.max(to)) << 1 | u64::from(from > to)
                };
                edges.extend([key(a, b), key(b, c), key(c, a)]);
                orphans.extend(list(facet.outside, &next).filter(|&index| index != tip));
            }
            !is_seen
        });
        // An edge of the horizon belongs to just one of the facets that the tip sees.
        edges.sort_unstable();
        let (fan, horizon) = (facets.len(), edges.chunk_by(|a, b| a >> 1 == b >> 1).filter(|twins| twins.len() == 1));
        facets.extend(horizon.map(|edge| {
            let [low, high] = [(edge[0] >> 33) as u32, (edge[0] >> 1) as u32];
            Facet::new(if edge[0] & 1 == 0 { [low, high, tip] } else { [high, low, tip] }, &points)
        }));
        edges.clear();
        orphans.drain(..).for_each(|orphan| assign(orphan, &mut facets[fan..], &mut next));
    }

    let (mut corners, mut numbers) = (Vec::with_capacity(facets.len() / 2 + 2), next);
    numbers.fill(NONE);
    let mut number = |index: u32| {
        if numbers[index as usize] == NONE {
            numbers[index as usize] = corners.len() as u32;
            corners.push(source[index as usize]);
        }
        numbers[index as usize]
    };
    let triangles: Vec<_> = facets.iter().map(|facet| facet.corners.each(&mut number)).collect();
    debug_assert_eq!(triangles.len() + 4, 2 * corners.len(), "exact tests keep the surface a sphere");
    (corners, triangles)
}

fn list(first: u32, next: &[u32]) -> impl Iterator<Item = u32> {
    let link = |index: u32| (index != NONE).then_some(index);
    std::iter::successors(link(first), move |&index| link(next[index as usize]))
}

/// Whether the points lie in one plane, to a part in 10⁴ of `size`.
pub(super) fn is_flat(points: &[Vec3], size: f32) -> bool {
    let mut axes = [Vec3::ZERO; 3];
    (0..3).any(|found| {
        let across = |&point: &Vec3| {
            axes[..found].iter().fold(point - points[0], |offset, axis| offset - *axis * offset.dot(*axis))
        };
        let longer = |a: Vec3, b: Vec3| std::hint::select_unpredictable(b.length_squared() > a.length_squared(), b, a);
        let longest = points.iter().map(across).fold(Vec3::ZERO, longer) / size;
        axes[found] = longest.normalize_or_zero();
        longest.length() < 1e-4
    })
}

fn highest(indices: impl Iterator<Item = u32>, score: impl Fn(u32) -> f64) -> u32 {
    indices.map(|index| (score(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}

/// Four facets on corners that are each as far as can be from the point, line or plane of those before.
fn tetrahedron(points: &[DVec3]) -> [Facet; 4] {
    let (all, at) = (0..points.len() as u32, |index: u32| points[index as usize]);
    let a = highest(all.clone(), |index| at(index).length_squared());
    let b = highest(all.clone(), |index| at(index).distance_squared(at(a)));
    let c = highest(all.clone(), |index| (at(index) - at(a)).cross(at(b) - at(a)).length_squared());
    let base = Facet::new([a, b, c], points);
    let d = highest(all, |index| base.height(at(index)).abs());
    let (b, c) = if base.height(at(d)) > 0.0 { (c, b) } else { (b, c) };
    [[a, b, c], [a, d, b], [b, d, c], [c, d, a]].map(|corners| Facet::new(corners, points))
}
