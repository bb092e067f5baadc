//! Asking where a soft body is.

use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{Ray, Space, check};

use crate::body::SoftBody;
use crate::geometry::{line_through_triangle, nearest_on_triangle, upright};
use crate::picking::{self, ParticleHit};
use crate::topology::TopologyKind;

/// A place on a soft body that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftHit<S: Space> {
    /// The index of the particle that is nearest there.
    pub particle: usize,
    /// Where, in world coordinates.
    pub point: S::Vector,
    /// The unit normal, toward where the query came from.
    pub normal: S::Vector,
    /// How far along the ray, or from the point, in world units.
    pub distance: f32,
    /// Whether the point, or the ray's origin, is [inside it](SoftBody::contains_point).
    pub inside: bool,
}

/// A query sees the triangles of a 3D surface, which have no thickness, and else links and particles, which have its radius. It costs a
/// test for each of those.
impl<S: Space> SoftBody<S> {
    /// The first place where `ray` meets it.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray<S>) -> Result<Option<SoftHit<S>>> {
        ray.check()?;
        let hit = picking::cast_ray(&ray, (self.positions(), self.particle_radius()), self.triangles(), self.links());
        Ok(hit.map(|ParticleHit { distance, normal, particle }| SoftHit {
            particle,
            point: ray.point_at(distance),
            normal: S::flatten(normal),
            distance,
            inside: self.encloses(S::lift(ray.origin())),
        }))
    }

    /// Whether a point is inside a solid, or in a balloon's gas. Nothing else has an inside.
    pub fn contains_point(&self, point: S::Vector) -> Result<bool> {
        Ok(self.encloses(S::lift(check::bounded("point", point)?)))
    }

    /// A ray from inside crosses the surface an odd number of times. It is aslant, so as not to run along an edge.
    pub(crate) fn encloses(&self, point: Vec3) -> bool {
        let (topology, at) = (self.topology(), |particle: u32| S::lift(self.positions()[particle as usize]) - point);
        let along = S::lift(S::flatten(Vec3::new(0.8017, 0.5345, 0.2673))).normalize();
        let faces = topology.triangles.iter().filter(|_| S::DIMENSIONS == 3).map(|triangle| triangle.map(at));
        let walls = topology.outline.iter().map(|edge| upright(edge.map(at))).chain(faces);
        let crosses = |wall: &[Vec3; 3]| line_through_triangle(along, *wall).is_some_and(|(ahead, _)| ahead > 0.0);
        (topology.kind == TopologyKind::Solid || self.gas().is_some_and(|gas| gas > 0.0))
            && walls.filter(crosses).count() % 2 == 1
    }

    /// Its nearest point to `point`, unless it has no particle. Of a solid, that is on the surface even from inside.
    #[doc(alias = "project_point")]
    pub fn closest_point(&self, point: S::Vector) -> Result<Option<SoftHit<S>>> {
        let (point, topology) = (S::lift(check::bounded("point", point)?), self.topology());
        let at = |particle: u32| S::lift(self.positions()[particle as usize]);
        let has_surface = S::DIMENSIONS == 3 && !topology.triangles.is_empty();
        let is_solid = topology.kind == TopologyKind::Solid;
        let links = if is_solid { &topology.outline } else { &topology.stretch }.iter().map(|&[a, b]| [a, b, b]);
        let loose = (0..topology.len() as u32).filter(|_| !is_solid).map(|particle| [particle; 3]);
        let facets = topology.triangles.iter().copied().filter(|_| has_surface).chain(links).chain(loose);
        let nearest = facets.map(|facet| (facet, nearest_on_triangle(point, facet.map(at))));
        let nearest = nearest.min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point)));
        Ok(nearest.map(|(facet, found)| {
            let nearer =
                |best: u32, next: u32| if at(next).distance(found) < at(best).distance(found) { next } else { best };
            let (normal, distance) = (point - found).normalize_and_length();
            let radius = if has_surface { 0.0 } else { self.particle_radius().min(distance) };
            SoftHit {
                particle: facet.into_iter().fold(facet[0], nearer) as usize,
                point: S::flatten(found + normal * radius),
                normal: S::flatten(normal),
                distance: distance - radius,
                inside: self.encloses(point),
            }
        }))
    }
}
