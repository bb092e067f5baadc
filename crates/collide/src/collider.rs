//! The definition of a collider, and the checked form in which the engine's crates keep it.

use std::sync::Arc;

use tumult_core::{Filter, Result};
use tumult_math::{Pose, Space, Vector, check};

use crate::geometry::{Geometry, ShapeData};
use crate::material::Material;
use crate::parts::PartMaterials;
use crate::shape::{Shape, ShapeClass, shape_from_data};

/// A shape with a place on its body, a material and a filter.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "Fixture", alias = "FixtureDef", alias = "ShapeDef", alias = "ColliderBuilder")]
pub struct Collider<S: Geometry> {
    shape: Shape<S>,
    settings: ColliderSettings<S>,
    materials: Option<Arc<PartMaterials>>,
}

/// All of a collider but its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderSettings<S: Space> {
    /// The pose in the body's coordinates.
    pub pose: Pose<S>,
    /// What it is made of.
    pub material: Material,
    /// The collision filter.
    pub filter: Filter,
    /// Whether it is a sensor.
    pub sensor: bool,
    /// The velocity of its surface, in its own axes.
    pub conveyor: S::Vector,
    /// The side from which it is solid, in its own axes, if that is only one.
    pub one_way: Option<S::Vector>,
    /// For a character's collider, its up in its own axes. The solver leaves ground contacts to the character
    /// controller.
    pub upright: Option<S::Vector>,
    /// What it does to bodies inside it, if it is a sensor.
    pub zone: Option<Zone<S>>,
    /// Whether the world's wave function gives its water's surface.
    pub wavy: bool,
    /// Whether the world's contact hook sees its contacts.
    pub hooked: bool,
    /// The most that one of its contacts passes on in a step, or infinity.
    pub max_impulse: f32,
    /// The user's number.
    pub user_data: u64,
}

tumult_core::archivable!([S: Space] ColliderSettings<S> { pose, material, one_way, upright } without {
    filter, sensor, conveyor, zone, wavy, hooked, max_impulse, user_data
});

/// What a sensor does to the bodies inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone<S: Space> {
    /// Floats them, and slows them at this rate in 1/s.
    Water(f32),
    /// Pushes them with this force for each metre or square metre that faces the wind, in its own axes.
    Wind(S::Vector),
}

impl<S: Space> ColliderSettings<S> {
    /// The density of water in kg/m² or kg/m³.
    pub const WATER: f32 = if S::DIMENSIONS == 2 { 1.0 } else { 1000.0 };

    /// These settings with their directions normalised, if they are valid.
    pub fn checked(mut self) -> Result<Self> {
        // In the units that it was given in, not as a multiple of water's.
        check::not_negative("density", self.density())?;
        self.material.check()?;
        self.pose = check::pose(self.pose)?;
        check::bounded("conveyor velocity", self.conveyor)?;
        check::within("greatest impulse", self.max_impulse, 0.0..=f32::INFINITY)?;
        self.one_way = self.one_way.map(|side| check::direction("one-way side", side)).transpose()?;
        match self.zone {
            Some(Zone::Water(drag)) => _ = check::not_negative("water drag", drag)?,
            Some(Zone::Wind(pressure)) => _ = check::bounded("wind pressure", pressure)?,
            None => {}
        }
        Ok(self)
    }

    /// Whether these settings suit a shape.
    pub fn check_shape(&self, kind: ShapeClass) -> Result<()> {
        match self.zone.is_some() && kind == ShapeClass::Surface {
            true => Err(check::invalid("zone", "water and wind need a solid shape, not a line or a surface")),
            false => Ok(()),
        }
    }

    /// Whether its contacts are gone over before each solve: by the hook, or to limit their impulses, as a character's are.
    #[inline]
    pub fn edits_contacts(&self) -> bool {
        self.hooked || self.max_impulse < f32::INFINITY || self.upright.is_some()
    }

    /// Whether a piece that is solid only from the side `one_way` pushes on something that lies along `normal`. Both are in its axes.
    #[inline]
    pub fn pushes_along(&self, one_way: Option<S::Vector>, normal: S::Vector) -> bool {
        // About 70°, so that a one-way platform holds a ball near its edge, and a character feels a slope as ground.
        const COSINE: f32 = 0.35;
        one_way.is_none_or(|side| side.dot(normal) >= COSINE) && self.upright.is_none_or(|up| up.dot(normal) > -COSINE)
    }

    /// The density in kg/m² or kg/m³.
    pub fn density(&self) -> f32 {
        self.material.relative_density() * Self::WATER
    }
}

impl<S: Geometry> Collider<S> {
    /// The density of water, which is the default: 1 kg/m² in 2D, and 1000 kg/m³ in 3D.
    pub const WATER_DENSITY: f32 = ColliderSettings::<S>::WATER;
    /// The drag of [`water`](Self::water), in 1/s.
    pub const WATER_DRAG: f32 = 2.0;

    /// A collider of `shape` at its body's origin, with the default material and filter.
    pub fn new(shape: Shape<S>) -> Self {
        let settings = ColliderSettings {
            pose: Pose::IDENTITY,
            material: Material::default(),
            filter: Filter::default(),
            sensor: false,
            conveyor: S::Vector::ZERO,
            one_way: None,
            upright: None,
            zone: None,
            wavy: false,
            hooked: false,
            max_impulse: f32::INFINITY,
            user_data: 0,
        };
        Self { shape, settings, materials: None }
    }

    /// Gives it another shape.
    pub fn shape(self, shape: Shape<S>) -> Self {
        Self { shape, ..self }
    }

    /// Places it in its body's coordinates, in world units.
    #[doc(alias = "translation", alias = "position", alias = "offset")]
    pub fn at(mut self, position: S::Vector) -> Self {
        self.settings.pose = Pose::new(position, self.settings.pose.rotation());
        self
    }

    /// Turns it against its body: by an angle in radians in 2D, by a quaternion in 3D.
    pub fn rotation(mut self, rotation: impl Into<S::Rotation>) -> Self {
        self.settings.pose = Pose::new(self.settings.pose.position(), rotation.into());
        self
    }

    /// Sets the whole material, in place of any density, friction or restitution set before.
    pub fn material(mut self, material: Material) -> Self {
        self.settings.material = material;
        self
    }

    /// Gives each triangle, link or convex piece of its shape a material and user data from a `palette`.
    ///
    /// There is one of `indices` for each [part](Shape::part_count). A height field has two to a cell, row by row.
    #[doc(alias = "materialIndices", alias = "PhysicsMaterialList")]
    pub fn part_materials(
        self,
        palette: impl IntoIterator<Item = (Material, u64)>,
        indices: impl IntoIterator<Item = u32>,
    ) -> Self {
        let materials =
            PartMaterials { palette: palette.into_iter().collect(), indices: indices.into_iter().collect() };
        Self { materials: Some(Arc::new(materials)), ..self }
    }

    /// Takes away its [`part_materials`](Self::part_materials).
    pub fn without_part_materials(self) -> Self {
        Self { materials: None, ..self }
    }

    /// Sets the density in kg/m² (2D) or kg/m³ (3D), at any unit scale. The default is water's: 1 or 1000.
    pub fn density(self, density: f32) -> Self {
        let material = self.settings.material.with_relative_density(density / ColliderSettings::<S>::WATER);
        self.material(material)
    }

    /// Sets the coefficient of friction. The default is 0.5.
    pub fn friction(self, friction: f32) -> Self {
        let material = self.settings.material.with_friction(friction);
        self.material(material)
    }

    /// Sets the fraction of an impact's speed that comes back. The default is 0.
    #[doc(alias = "bounciness")]
    pub fn restitution(self, restitution: f32) -> Self {
        let material = self.settings.material.with_restitution(restitution);
        self.material(material)
    }

    /// Sets the [rolling resistance](Material::rolling_resistance). The default is 0.
    pub fn rolling_resistance(self, rolling_resistance: f32) -> Self {
        let material = self.settings.material.with_rolling_resistance(rolling_resistance);
        self.material(material)
    }

    /// Sets the collision filter, which says which other colliders it collides with.
    #[doc(alias = "collision_groups", alias = "CollisionGroup", alias = "categoryBits", alias = "maskBits")]
    pub fn filter(mut self, filter: Filter) -> Self {
        self.settings.filter = filter;
        self
    }

    /// Makes it a sensor, which reports what is inside it, never pushes, and adds no mass.
    #[doc(alias = "trigger", alias = "isSensor")]
    pub fn sensor(mut self) -> Self {
        self.settings.sensor = true;
        self
    }

    /// Makes it solid again, after [`sensor`](Self::sensor), [`water`](Self::water) or [`wind`](Self::wind).
    ///
    /// It keeps its water or wind, which acts only while it is a sensor.
    pub fn solid(mut self) -> Self {
        self.settings.sensor = false;
        self
    }

    /// Makes it a sensor full of fluid, which floats the dynamic bodies inside it and drags on them.
    ///
    /// The fluid has this collider's density, and flows at its [`conveyor`](Self::conveyor) velocity.
    #[doc(alias = "buoyancy")]
    pub fn water(self) -> Self {
        self.water_with_drag(Self::WATER_DRAG)
    }

    /// Makes it [`water`](Self::water) in which a body of the same density slows at `drag` a second. The default is 2.
    pub fn water_with_drag(mut self, drag: f32) -> Self {
        self.settings.zone = Some(Zone::Water(drag));
        self.sensor()
    }

    /// Has its water end at the surface that the world's wave function gives. It should reach above the crests.
    pub fn wavy(mut self) -> Self {
        self.settings.wavy = true;
        self
    }

    /// Makes it a sensor that pushes each dynamic body inside it, in proportion to the size that the body shows.
    ///
    /// `pressure` is in its own axes: a force in kg·units/s² for each metre of width (2D) or square metre of area (3D).
    pub fn wind(mut self, pressure: S::Vector) -> Self {
        self.settings.zone = Some(Zone::Wind(pressure));
        self.sensor()
    }

    /// Makes its surface carry things along at `velocity`, in its own axes and world units a second.
    #[doc(alias = "tangent_speed", alias = "tangentSpeed", alias = "surface_velocity")]
    pub fn conveyor(mut self, velocity: S::Vector) -> Self {
        self.settings.conveyor = velocity;
        self
    }

    /// Makes it solid only to things that arrive on the side to which `side` points, in its own axes.
    #[doc(alias = "one_way_platform", alias = "one_sided")]
    pub fn one_way(mut self, side: S::Vector) -> Self {
        self.settings.one_way = Some(side);
        self
    }

    /// Has the world's contact hook see each of its contacts before the solve.
    #[doc(alias = "active_hooks", alias = "enablePreSolveEvents")]
    pub fn hooked(mut self) -> Self {
        self.settings.hooked = true;
        self
    }

    /// Lets it pass on no more than `impulse` to any one collider in a step, in kg·units/s. What hits it harder goes on into it.
    ///
    /// On a dynamic body it does not hold against fixed and kinematic ones, so the ground still bears that.
    pub fn max_impulse(mut self, impulse: f32) -> Self {
        self.settings.max_impulse = impulse;
        self
    }

    /// Attaches a number of your own, which events repeat.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.settings.user_data = user_data;
        self
    }

    /// Says what is wrong with its shape or its settings, if anything is. The call that takes a collider does the same.
    pub fn check(&self) -> Result<()> {
        collider_data(self).map(drop)
    }
}

/// Reading a definition. Each `get_` method gives what the builder of the same name was given, or the default.
impl<S: Geometry> Collider<S> {
    /// Its shape.
    pub fn get_shape(&self) -> &Shape<S> {
        &self.shape
    }

    /// Its pose in its body's coordinates, as [`at`](Self::at) and [`rotation`](Self::rotation) set it.
    pub fn get_pose(&self) -> Pose<S> {
        self.settings.pose
    }

    /// Its material, which holds its friction, restitution and rolling resistance.
    pub fn get_material(&self) -> Material {
        self.settings.material
    }

    /// Its density in kg/m² (2D) or kg/m³ (3D).
    pub fn get_density(&self) -> f32 {
        self.settings.density()
    }

    /// Its collision filter.
    pub fn get_filter(&self) -> Filter {
        self.settings.filter
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.settings.sensor
    }

    /// The drag of the [water](Self::water) in it, in 1/s, if it has any.
    pub fn get_water(&self) -> Option<f32> {
        if let Some(Zone::Water(drag)) = self.settings.zone { Some(drag) } else { None }
    }

    /// The pressure of the [wind](Self::wind) in it, in the units that it was given in, if it has any.
    pub fn get_wind(&self) -> Option<S::Vector> {
        if let Some(Zone::Wind(pressure)) = self.settings.zone { Some(pressure) } else { None }
    }

    /// The velocity of its surface, in its own axes and world units a second.
    pub fn get_conveyor(&self) -> S::Vector {
        self.settings.conveyor
    }

    /// The side from which it is solid, in its own axes, if it is one-way.
    pub fn get_one_way(&self) -> Option<S::Vector> {
        self.settings.one_way
    }

    /// The palette and the indices of its parts' materials, if it has any.
    pub fn get_part_materials(&self) -> Option<&PartMaterials> {
        self.materials.as_deref()
    }

    /// Whether the wave function gives its water's surface.
    pub fn is_wavy(&self) -> bool {
        self.settings.wavy
    }

    /// Whether the contact hook sees its contacts.
    pub fn is_hooked(&self) -> bool {
        self.settings.hooked
    }

    /// The most that one of its contacts passes on in a step, in kg·units/s, or infinity.
    pub fn get_max_impulse(&self) -> f32 {
        self.settings.max_impulse
    }

    /// Your number.
    pub fn get_user_data(&self) -> u64 {
        self.settings.user_data
    }
}

impl<S: Geometry> From<Shape<S>> for Collider<S> {
    fn from(shape: Shape<S>) -> Self {
        Self::new(shape)
    }
}

/// All that a definition holds, once it has been checked.
#[derive(Clone, Debug)]
pub struct CheckedCollider<S: Geometry> {
    /// Its geometry.
    pub shape: S::ShapeData,
    /// Its settings.
    pub settings: ColliderSettings<S>,
    /// The materials of its parts.
    pub materials: Option<Arc<PartMaterials>>,
}

/// The checked form of `collider`, or what is wrong with it.
pub fn collider_data<S: Geometry>(collider: &Collider<S>) -> Result<CheckedCollider<S>> {
    let shape = collider.shape.data()?;
    collider.settings.check_shape(shape.class())?;
    collider.materials.iter().try_for_each(|materials| materials.check::<S>(shape))?;
    Ok(CheckedCollider {
        shape: shape.clone(),
        settings: collider.settings.checked()?,
        materials: collider.materials.clone(),
    })
}

/// The definition of a checked collider.
pub fn collider_from_data<S: Geometry>(
    CheckedCollider { shape, settings, materials }: CheckedCollider<S>,
) -> Collider<S> {
    Collider { shape: shape_from_data(shape), settings, materials }
}
