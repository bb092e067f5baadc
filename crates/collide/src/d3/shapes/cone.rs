//! Cones.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use tumult_math::glam::{Vec3, vec3};
use tumult_math::{D3, Sym3};

use super::generic::support_map_shape;
use crate::d3::support_map::SupportMap;
use crate::mass::{MassData, ShapeProperties};
use crate::shape::scale::is_uniform;
use crate::shape::{ShapeDesc, constructors, input};

constructors! {
    D3;

    /// A cone that points along +Y, of full `height` and with a base of `radius`. Its origin is halfway up.
    fn cone(height: f32, radius: f32) {
        support_map_shape(Cone { height: input::size("height", height)?, radius: input::size("radius", radius)? }).into_data()
    }
}

#[derive(Debug)]
struct Cone {
    height: f32,
    radius: f32,
}

impl Cone {
    /// The unit direction across the axis that is nearest to `direction`.
    fn outward(direction: Vec3) -> Vec3 {
        direction.with_y(0.0).normalize_or(Vec3::X)
    }
}

impl SupportMap for Cone {
    fn support(&self, direction: Vec3) -> Vec3 {
        let (tip, rim) =
            (Vec3::Y * (0.5 * self.height), (Self::outward(direction) * self.radius).with_y(-0.5 * self.height));
        if direction.dot(tip - rim) > 0.0 { tip } else { rim }
    }

    /// The base is an octagon with a corner toward `direction`.
    fn support_face(&self, direction: Vec3, corner: &mut dyn FnMut(Vec3)) -> Option<Vec3> {
        let (outward, base) = (Self::outward(direction), Vec3::Y * (-0.5 * self.height));
        if (outward * self.height).with_y(self.radius).normalize().dot(direction) > -direction.y {
            [base + outward * self.radius, -base].into_iter().for_each(corner);
            return None;
        }
        let (u, v) = (outward * self.radius, outward.cross(Vec3::Y) * self.radius);
        let (p, q) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
        [u, p, v, q, -u, -p, -v, -q].into_iter().for_each(|rim| corner(base + rim));
        Some(Vec3::NEG_Y)
    }

    /// Its centroid is a quarter of the way up. About that, the means of x² and z² are 3r² / 20, and that of y² is 3h² / 80.
    fn properties(&self) -> ShapeProperties<D3> {
        let Self { height: h, radius: r } = *self;
        let across = 0.15 * r * r + 0.0375 * h * h;
        let unit_inertia = Sym3::from_diagonal(vec3(across, 0.3 * r * r, across));
        ShapeProperties {
            mass_data: MassData { mass: PI * r * r * h / 3.0, center: Vec3::Y * (-0.25 * h), unit_inertia },
            inner_radius: (0.25 * h).min(0.75 * h * r / (h * h + r * r).sqrt()),
        }
    }

    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Cone { height: self.height, radius: self.radius }
    }

    fn rolling_radius(&self) -> f32 {
        self.radius
    }

    fn is_revolved(&self) -> bool {
        true
    }

    fn scaled(&self, scale: Vec3) -> Option<ShapeDesc<'_, D3>> {
        let (height, radius) = (self.height * scale.y, self.radius * scale.x.abs());
        (scale.y > 0.0 && is_uniform(scale.x.abs(), scale.z.abs())).then_some(ShapeDesc::Cone { height, radius })
    }
}
