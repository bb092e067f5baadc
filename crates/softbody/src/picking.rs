//! Ray casts against particles, links and triangles, for the engine's other crates. Games call `Simulation::pick`.

use tumult_math::glam::Vec3;
use tumult_math::{Ray, Space};

use crate::geometry::line_through_triangle;

/// Where a ray meets a soft body.
#[derive(Clone, Copy, Debug)]
pub struct ParticleHit {
    /// How far along the ray.
    pub distance: f32,
    /// The unit normal, toward the ray's origin.
    pub normal: Vec3,
    /// The nearest particle of what was met.
    pub particle: usize,
}

/// The first of `triangles` (in 3D), of `links` or of the particles that a checked ray meets.
pub fn cast_ray<S: Space>(
    ray: &Ray<S>,
    (positions, radius): (&[S::Vector], f32),
    triangles: &[[u32; 3]],
    links: impl Iterator<Item = [usize; 2]>,
) -> Option<ParticleHit> {
    let (origin, direction) = (S::lift(ray.origin()), S::lift(ray.direction()));
    let at = |particle: usize| S::lift(positions[particle]) - origin;
    let nearest = |corners: &[usize], (distance, normal): (f32, Vec3)| {
        let gap = |corner: &&usize| at(**corner).distance_squared(direction * distance);
        corners.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|&particle| ParticleHit {
            distance,
            normal,
            particle,
        })
    };
    let has_surface = S::DIMENSIONS == 3 && !triangles.is_empty();
    let faces = triangles.iter().filter(|_| has_surface).map(|corners| corners.map(|corner| corner as usize));
    let faces = faces.filter_map(|corners| nearest(&corners, ray_triangle(direction, corners.map(at))?));
    let strands = links.chain((0..positions.len()).map(|particle| [particle; 2])).filter(|_| !has_surface);
    let strands = strands.filter_map(|ends| nearest(&ends, ray_link(direction, ends.map(at), radius)?));
    let on_ray = faces.chain(strands).filter(|hit| (0.0..=ray.length()).contains(&hit.distance));
    on_ray.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// For a line through the origin, with the normal that faces it.
fn ray_triangle(direction: Vec3, corners: [Vec3; 3]) -> Option<(f32, Vec3)> {
    line_through_triangle(direction, corners)
        .map(|(distance, normal)| (distance, normal * -normal.dot(direction).signum()))
}

/// The same for a link, as the ball on it that comes nearest to the line.
fn ray_link(direction: Vec3, [a, b]: [Vec3; 2], radius: f32) -> Option<(f32, Vec3)> {
    let [from, along] = [a, b - a].map(|vector| vector.reject_from_normalized(direction));
    let center = a.lerp(b, (-from.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0));
    let depth_squared = radius * radius - center.reject_from_normalized(direction).length_squared();
    let distance = center.dot(direction) - depth_squared.sqrt();
    (depth_squared >= 0.0).then(|| (distance, (direction * distance - center).normalize_or(-direction)))
}
