//! Makes the separate shells of a closed mesh agree on which side is out. A mirrored part of a model is often wound the other way.

use tumult_math::glam::{DVec3, Vec3};
use tumult_math::{Aabb3, D3};

use crate::bvh::Bvh;

/// Reverses each shell that is wound against the largest, unless it is a cavity: inside what is wound like that one.
///
/// `tree` holds the triangles' bounds.
pub(super) fn turn_shells_outward(vertices: &[Vec3], triangles: &mut [[u32; 3]], tree: &Bvh<D3>) {
    let mut parents: Vec<u32> = (0..vertices.len() as u32).collect();
    for &[a, b, c] in &*triangles {
        let [a, b, c] = [a, b, c].map(|vertex| root(&mut parents, vertex));
        (parents[b], parents[c]) = (a as u32, a as u32);
    }
    let shells: Vec<usize> = triangles.iter().map(|triangle| root(&mut parents, triangle[0])).collect();
    let corners =
        |triangle: [u32; 3], from: Vec3| triangle.map(|index| vertices[index as usize].as_dvec3() - from.as_dvec3());
    let mut volumes = vec![0.0; vertices.len()];
    for (&triangle, &shell) in triangles.iter().zip(&shells) {
        let [a, b, c] = corners(triangle, vertices[shell]);
        volumes[shell] += a.dot(b.cross(c));
    }
    let sign = volumes
        .iter()
        .fold(0.0_f64, |largest, &volume| if volume.abs() > largest.abs() { volume } else { largest })
        .signum();

    // The crossings of a ray up from inside a solid add up to one.
    let is_enclosed = |point: Vec3| {
        let mut crossings = 0;
        tree.query(&Aabb3::new(point, point.with_y(f32::MAX)), |leaf| {
            if volumes[shells[leaf as usize]] * sign > 0.0 {
                crossings += crossing(corners(triangles[leaf as usize], point));
            }
        });
        crossings != 0
    };
    // A part that is stuck into another is partly outside it.
    let mut is_reversed = vec![false; vertices.len()];
    for (triangle, &shell) in triangles.iter().zip(&shells).filter(|(_, shell)| volumes[**shell] * sign < 0.0) {
        let [a, b, c] = triangle.map(|index| vertices[index as usize]);
        is_reversed[shell] = is_reversed[shell] || !is_enclosed(a + (b - a) * 0.3137 + (c - a) * 0.2719);
    }
    triangles
        .iter_mut()
        .zip(shells)
        .filter(|(_, shell)| is_reversed[*shell])
        .for_each(|(triangle, _)| triangle.swap(1, 2));
}

fn root(parents: &mut [u32], vertex: u32) -> usize {
    let mut vertex = vertex as usize;
    while parents[vertex] as usize != vertex {
        parents[vertex] = parents[parents[vertex] as usize];
        vertex = parents[vertex] as usize;
    }
    vertex
}

/// 1 or −1, by the way that it faces, if the ray up from the origin goes through a triangle. An edge belongs to just one of its two.
fn crossing([a, b, c]: [DVec3; 3]) -> i32 {
    let side = |from: DVec3, to: DVec3| {
        [from.cross(to).y, from.z - to.z, to.x - from.x]
            .into_iter()
            .find(|turn| *turn != 0.0)
            .map_or(0, |turn| turn.signum() as i32)
    };
    let facing = side(a, b);
    if facing == side(b, c) && facing == side(c, a) && a.dot(b.cross(c)) * f64::from(facing) > 0.0 { facing } else { 0 }
}
