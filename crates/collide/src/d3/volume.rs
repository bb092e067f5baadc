//! The mass properties of a closed triangle mesh.

use tumult_math::glam::{DMat3, DVec3, Mat3, Vec3};
use tumult_math::{D3, Inertia, Sym3};

use crate::mass::{MassData, inertia_of};

/// The volume inside closed triangles, wound either way, as a sum of signed tetrahedra.
///
/// The tetrahedron from the apex to a, b and c has a volume V = a·(b × c) / 6, a first moment V·s / 4 where
/// s = a + b + c, and a second moment V·(aaᵀ + bbᵀ + ccᵀ + ssᵀ) / 20. About the centroid that is the covariance C, and
/// the inertia is trace(C)·1 − C (Blow and Binstock, "How to find the inertia tensor of a 3D solid body", 2004).
pub(super) fn enclosed_volume(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Option<MassData<D3>> {
    let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let apex = DVec3::from(vertices[triangles.first()?[0] as usize]);
    let (mut volume, mut first_moment, mut second_moment) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| DVec3::from(vertices[index as usize]) - apex);
        let piece = a.dot(b.cross(c)) / 6.0;
        volume += piece;
        first_moment += (a + b + c) * (piece / 4.0);
        second_moment += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (piece / 20.0);
    }
    let center = first_moment / volume;
    let covariance = Sym3::from_mat3((second_moment / volume - outer(center)).as_mat3());
    let unit_inertia = inertia_of(covariance);
    let mass = MassData { mass: volume.abs() as f32, center: (center + apex).as_vec3(), unit_inertia };
    (mass.mass > 1e-9 * covariance.mean() * covariance.mean().sqrt() && unit_inertia.mean() > 0.0).then_some(mass)
}

/// The same solid with its coordinates multiplied by `scale`. Its covariance C, which is trace(I) / 2 · 1 − I, becomes S·C·S.
pub(super) fn scaled_volume(volume: MassData<D3>, scale: Vec3) -> MassData<D3> {
    let (inertia, stretch) = (volume.unit_inertia, Mat3::from_diagonal(scale));
    let covariance =
        Sym3::from_mat3(stretch * (Sym3::uniform(1.5 * inertia.mean()) + inertia * -1.0).to_mat3() * stretch);
    MassData {
        mass: volume.mass * scale.element_product().abs(),
        center: volume.center * scale,
        unit_inertia: inertia_of(covariance),
    }
}
