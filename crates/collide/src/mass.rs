//! Mass properties.

use tumult_math::{Inertia, Pose, Space, Sym3, Vector};

/// A mass, its centre and its inertia. For a shape, the mass is that at unit density: its area or volume.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "MassProperties")]
pub struct MassData<S: Space> {
    /// The mass.
    pub mass: f32,
    /// The centre of mass.
    pub center: S::Vector,
    /// The inertia about the centre, for each unit of mass.
    pub unit_inertia: S::Inertia,
}

tumult_core::archivable!([S: Space] MassData<S> { mass, center, unit_inertia });

impl<S: Space> MassData<S> {
    /// The same mass, moved by `pose`.
    pub fn transformed(&self, pose: &Pose<S>) -> Self {
        Self {
            center: pose.transform_point(self.center),
            unit_inertia: self.unit_inertia.rotated(pose.rotation()),
            ..*self
        }
    }

    /// The same distribution, with `factor` times the mass.
    pub fn scaled(&self, factor: f32) -> Self {
        Self { mass: self.mass * factor, ..*self }
    }

    /// The inertia about `point`, for each unit of mass, by the parallel axis theorem: I + |d|²·1 − d·dᵀ.
    pub fn unit_inertia_about(&self, point: S::Vector) -> S::Inertia {
        self.unit_inertia + S::Inertia::of_point(self.center - point)
    }

    /// The sum of two masses. Their inertias are moved to the common centre, and averaged by mass.
    pub fn combined(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        if self.mass == 0.0 || other.mass == 0.0 {
            return if self.mass == 0.0 && other.mass != 0.0 { other } else { self };
        }
        let share = other.mass / mass;
        let center = self.center + (other.center - self.center) * share;
        let unit_inertia =
            self.unit_inertia_about(center) * (self.mass / mass) + other.unit_inertia_about(center) * share;
        Self { mass, center, unit_inertia }
    }
}

/// The inertia, for each unit of mass, of a body whose points have the covariance C. It is trace(C)·1 − C.
pub(crate) fn inertia_of(covariance: Sym3) -> Sym3 {
    Sym3::uniform(3.0 * covariance.mean()) + covariance * -1.0
}

/// The mass properties of a shape at unit density, and its inner radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShapeProperties<S: Space> {
    /// Its mass is the area or volume, in world units. Zero for lines and open surfaces.
    pub mass_data: MassData<S>,
    /// About half its least thickness. A ball of this radius fits inside a convex shape. Zero for lines and surfaces.
    pub inner_radius: f32,
}

impl<S: Space> ShapeProperties<S> {
    /// The area (2D) or volume (3D), in world units.
    pub fn volume(&self) -> f32 {
        self.mass_data.mass
    }

    /// Half the thickness of a box whose mass is spread as widely, or the inner radius if that is more. A mug's is far more than its wall's.
    pub fn girth(&self) -> f32 {
        let inertia = S::lift_inertia(self.mass_data.unit_inertia);
        // A box of half sizes h has the covariance h² / 3. In 2D there is only its trace, so the area gives the thickness.
        let girth = match S::DIMENSIONS {
            2 => self.volume() / (48.0 * inertia.diagonal.z).sqrt(),
            _ => (3.0 * (Sym3::uniform(1.5 * inertia.mean()) + inertia * -1.0).least()).sqrt(),
        };
        self.inner_radius.max(girth)
    }

    /// The properties of a solid that is centred on its origin.
    pub fn centered(volume: f32, unit_inertia: S::Inertia, inner_radius: f32) -> Self {
        Self { mass_data: MassData { mass: volume, center: S::Vector::ZERO, unit_inertia }, inner_radius }
    }

    /// The properties of something with no inside.
    pub(crate) fn hollow(center: S::Vector) -> Self {
        Self { mass_data: MassData { center, ..MassData::default() }, inner_radius: 0.0 }
    }
}
