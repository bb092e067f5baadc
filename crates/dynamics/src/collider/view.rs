//! Reading and editing one collider.

use std::ops::Deref;
use std::sync::Arc;

use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::collider::{CheckedCollider, ColliderSettings, Zone, collider_data, collider_from_data};
use tumult_collide::shape::{ShapeData, shape_from_data};
use tumult_collide::{Collider, Geometry, Material, Part, PartMaterials, Shape};
use tumult_core::{BodyId, ColliderId, Filter, Result};
use tumult_math::{Aabb, Pose, Space, Vector, check};

use crate::contact::data::{ContactState, Pair};
use crate::event::Party;
use crate::keys::ContactKey;
use crate::state::State;

/// A collider, borrowed from its world to read.
#[doc(alias = "Fixture")]
pub type ColliderRef<'a, S> = ColliderView<&'a State<S>>;
/// A collider, borrowed from its world to read and edit. An edit updates its body's mass, and wakes what it touches.
pub type ColliderMut<'a, S> = ColliderView<&'a mut State<S>>;

/// What [`ColliderRef`] and [`ColliderMut`] have in common. Name it only through those.
#[derive(Clone, Copy)]
pub struct ColliderView<W> {
    pub(crate) state: W,
    pub(crate) key: ColliderKey,
}

/// One point at which a collider touches another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<S: Space> {
    /// The collider whose contact it is.
    pub collider: ColliderId,
    /// The triangle, link, piece or cell of that one which is deepest in the contact.
    pub part: Part<S>,
    /// What it touches.
    pub other: Party,
    /// The part of that.
    pub other_part: Part<S>,
    /// Where, in world coordinates.
    pub point: S::Vector,
    /// The unit direction in which the other pushes this collider.
    pub normal: S::Vector,
    /// The gap in world units: up to 2 cm, and negative if they overlap.
    pub separation: f32,
    /// The mean force along the normal in the last step, in kg·units/s².
    pub force: f32,
}

impl<S: Geometry> State<S> {
    /// The points at which a collider touches others.
    pub(crate) fn contacts_of_collider(&self, key: ColliderKey) -> impl Iterator<Item = Contact<S>> {
        self.pairs_of.of(key).flat_map(move |pair| {
            let side = usize::from(self.pairs[pair].colliders[1] == key);
            self.contacts_of.of(pair).flat_map(move |contact| self.contact_points(contact, side))
        })
    }

    /// The points of a contact as the collider on `side` of its pair feels them.
    pub(crate) fn contact_points(&self, key: ContactKey, side: usize) -> impl Iterator<Item = Contact<S>> {
        let Pair { colliders, bodies, .. } = self.pairs[self.contacts[key].pair];
        let ContactState { manifold, impulse, .. } =
            self.touching.get(key).filter(|_| self.contacts[key].counted).unwrap_or_default();
        // The points have the forces of the last sub-step, but a lift or a blow gives its push in the first.
        let last: f32 = manifold.points.as_ref()[..manifold.count as usize].iter().map(|point| point.force).sum();
        let mean = if self.either_awake(bodies) { impulse / self.dt } else { last };
        let [a, b] = bodies.map(|body| self.solver_bodies.frames[body].pose());
        let normal = a.transform_vector(manifold.cache.normal);
        let [part, other_part] =
            [side, 1 - side].map(|side| self.colliders[colliders[side]].parts().part(self.contacts[key].pieces[side]));
        (0..manifold.count as usize).map(move |index| {
            let point = manifold.points.as_ref()[index];
            let on_a = a.transform_point(point.on_a) + normal * manifold.radii[0];
            let on_b = b.transform_point(point.on_b) - normal * manifold.radii[1];
            let separation = normal.dot(on_b - on_a);
            let (other, normal) = (self.party(colliders[1 - side]), if side == 0 { -normal } else { normal });
            Contact {
                collider: self.colliders.id(colliders[side]),
                part,
                other,
                other_part,
                point: (on_a + on_b) * 0.5,
                normal,
                separation,
                force: mean * if last > 0.0 { point.force / last } else { manifold.count.recip() },
            }
        })
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> std::fmt::Debug for ColliderView<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Collider").field("id", &self.id()).field("body", &self.body()).finish_non_exhaustive()
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> ColliderView<W> {
    fn settings(&self) -> ColliderSettings<S> {
        self.state.colliders[self.key].settings
    }

    /// Its id.
    pub fn id(&self) -> ColliderId {
        self.state.colliders.id(self.key)
    }

    /// The body that it is on.
    pub fn body(&self) -> BodyId {
        self.state.bodies.id(self.state.colliders[self.key].body)
    }

    /// Its shape, shared.
    pub fn shape(&self) -> Shape<S> {
        shape_from_data(self.state.colliders[self.key].shape.clone())
    }

    /// A definition of a collider like it.
    pub fn to_def(&self) -> Collider<S> {
        collider_from_data(self.state.colliders[self.key].definition())
    }

    /// Whether a world point is inside it or on it.
    pub fn contains_point(&self, point: S::Vector) -> Result<bool> {
        let (probe, pose) = self.state.probe(self.key);
        Ok(probe.closest_point(pose.inverse_transform_point(check::bounded("point", point)?), 0.0).is_some())
    }

    /// Its triangle, link, piece or cell that is nearest to a world point, such as that of a hit. A shape that is empty has none.
    pub fn part_at(&self, point: S::Vector) -> Result<Option<Part<S>>> {
        let (probe, pose) = self.state.probe(self.key);
        let nearest = probe.closest_point(pose.inverse_transform_point(check::bounded("point", point)?), f32::MAX);
        Ok(nearest.map(|nearest| self.state.colliders[self.key].parts().part(nearest.piece)))
    }

    /// Its pose in its body's coordinates.
    pub fn local_pose(&self) -> Pose<S> {
        self.settings().pose
    }

    /// Its pose in the world.
    pub fn pose(&self) -> Pose<S> {
        self.state.collider_pose(self.key)
    }

    /// The box around it, in world units.
    pub fn aabb(&self) -> Aabb<S> {
        self.state.colliders[self.key].shape.bounds(&self.pose())
    }

    /// What it is made of.
    pub fn material(&self) -> Material {
        self.settings().material
    }

    /// Its density in kg/m² (2D) or kg/m³ (3D).
    pub fn density(&self) -> f32 {
        self.settings().density()
    }

    /// Whom it meets.
    pub fn filter(&self) -> Filter {
        self.settings().filter
    }

    /// Whether it only detects.
    pub fn is_sensor(&self) -> bool {
        self.settings().sensor
    }

    /// The velocity of its surface, in its own axes and world units a second.
    pub fn conveyor(&self) -> S::Vector {
        self.settings().conveyor
    }

    /// The side from which it is solid, in its own axes, if it is one-way.
    pub fn one_way(&self) -> Option<S::Vector> {
        self.settings().one_way
    }

    /// The pressure of the [wind](Collider::wind) in it, in the units that it was given in.
    pub fn wind(&self) -> Option<S::Vector> {
        if let Some(Zone::Wind(pressure)) = self.settings().zone { Some(pressure) } else { None }
    }

    /// The drag of the [water](Collider::water) in it, in 1/s.
    pub fn water(&self) -> Option<f32> {
        if let Some(Zone::Water(drag)) = self.settings().zone { Some(drag) } else { None }
    }

    /// The materials of its parts, if it was [given any](Collider::part_materials).
    pub fn part_materials(&self) -> Option<&PartMaterials> {
        self.state.colliders[self.key].materials.as_deref()
    }

    /// Whether the contact hook sees its contacts.
    pub fn is_hooked(&self) -> bool {
        self.settings().hooked
    }

    /// The most that one of its contacts passes on in a step, in kg·units/s, or infinity.
    pub fn max_impulse(&self) -> f32 {
        self.settings().max_impulse
    }

    /// Whether the wave function gives its water's surface.
    pub fn is_wavy(&self) -> bool {
        self.settings().wavy
    }

    /// Your number.
    pub fn user_data(&self) -> u64 {
        self.settings().user_data
    }

    /// For a sensor, the colliders that were inside it at the end of the last step, asleep or not, and still exist.
    pub fn visitors(&self) -> impl Iterator<Item = Party> {
        let pairs = self.state.pairs_of.of(self.key).map(|pair| &self.state.pairs[pair]);
        let inside = pairs.filter(|pair| pair.sensing && pair.touching > 0 && pair.colliders[0] == self.key);
        inside.map(|pair| self.state.party(pair.colliders[1]))
    }

    /// The points at which it touched other colliders in the last step.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<S>> {
        self.state.contacts_of_collider(self.key)
    }
}

impl<S: Geometry> ColliderMut<'_, S> {
    /// Gives it another shape. This is how to resize it. If it has materials for its parts, the shape must have as many parts.
    ///
    /// A character keeps its feet where they are.
    pub fn set_shape(&mut self, shape: &Shape<S>) -> Result<()> {
        let collider =
            CheckedCollider { settings: self.settings(), ..collider_data(&self.to_def().shape(shape.clone()))? };
        let (body, shift) =
            (self.state.colliders[self.key].body, self.state.shift_for_shape(self.key, &collider.shape));
        self.state.refit_collider(self.key, collider, true);
        if let Some(shift) = shift {
            self.state.refresh_if_stale(body);
            self.state.teleport(body, Pose::at(shift) * self.state.pose(body));
        }
        Ok(())
    }

    /// Sets [its parts' materials](Collider::part_materials), or with `None` takes them away.
    pub fn set_part_materials(&mut self, materials: impl Into<Option<PartMaterials>>) -> Result<()> {
        let collider = CheckedCollider {
            materials: materials.into().map(Arc::new),
            ..self.state.colliders[self.key].definition()
        };
        collider.materials.iter().try_for_each(|materials| materials.check::<S>(&collider.shape))?;
        self.state.refit_collider(self.key, collider, false);
        Ok(())
    }

    /// Sets whether the [contact hook](crate::World::set_contact_hook) sees its contacts.
    pub fn set_hooked(&mut self, hooked: bool) {
        self.replace(ColliderSettings { hooked, ..self.settings() });
    }

    /// Sets the [most that one of its contacts passes on](Collider::max_impulse) in a step, in kg·units/s, or infinity.
    pub fn set_max_impulse(&mut self, max_impulse: f32) -> Result<()> {
        self.apply(ColliderSettings { max_impulse, ..self.settings() })
    }

    /// Sets whether the [wave function](crate::World::set_waves) gives its water's surface.
    pub fn set_wavy(&mut self, wavy: bool) {
        self.replace(ColliderSettings { wavy, ..self.settings() });
    }

    /// Moves it on its body.
    pub fn set_local_pose(&mut self, pose: Pose<S>) -> Result<()> {
        self.apply(ColliderSettings { pose, ..self.settings() })
    }

    /// Sets what it is made of.
    pub fn set_material(&mut self, material: Material) -> Result<()> {
        self.apply(ColliderSettings { material, ..self.settings() })
    }

    /// Sets its density in kg/m² (2D) or kg/m³ (3D).
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.set_material(self.material().with_relative_density(density / ColliderSettings::<S>::WATER))
    }

    /// Sets the velocity of its surface, in its own axes and world units a second.
    pub fn set_conveyor(&mut self, conveyor: S::Vector) -> Result<()> {
        self.apply(ColliderSettings { conveyor, ..self.settings() })
    }

    /// Makes it solid only from `side`, in its own axes, or with `None` from all sides.
    pub fn set_one_way(&mut self, side: impl Into<Option<S::Vector>>) -> Result<()> {
        self.apply(ColliderSettings { one_way: side.into(), ..self.settings() })
    }

    /// Makes it a sensor with this [wind](Collider::wind) in it.
    pub fn set_wind(&mut self, pressure: S::Vector) -> Result<()> {
        self.apply(ColliderSettings { sensor: true, zone: Some(Zone::Wind(pressure)), ..self.settings() })
    }

    /// Makes it a sensor full of [water](Collider::water_with_drag), with this drag in 1/s.
    pub fn set_water(&mut self, drag: f32) -> Result<()> {
        self.apply(ColliderSettings { sensor: true, zone: Some(Zone::Water(drag)), ..self.settings() })
    }

    /// Takes the water or the wind out of it. It stays a sensor.
    pub fn clear_zone(&mut self) {
        // While the zone is still there, this wakes what it holds up.
        self.state.invalidate_collider(self.key);
        self.replace(ColliderSettings { zone: None, ..self.settings() });
    }

    /// Sets whom it meets.
    pub fn set_filter(&mut self, filter: Filter) {
        self.replace(ColliderSettings { filter, ..self.settings() });
    }

    /// Makes it a sensor, or solid.
    pub fn set_sensor(&mut self, sensor: bool) {
        self.replace(ColliderSettings { sensor, ..self.settings() });
    }

    /// Sets your number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.state.colliders[self.key].settings.user_data = user_data;
    }

    fn apply(&mut self, settings: ColliderSettings<S>) -> Result<()> {
        settings.check_shape(self.state.colliders[self.key].shape.class())?;
        self.replace(settings.checked()?);
        Ok(())
    }

    fn replace(&mut self, settings: ColliderSettings<S>) {
        if settings != self.settings() {
            self.state.refit_collider(
                self.key,
                CheckedCollider { settings, ..self.state.colliders[self.key].definition() },
                false,
            );
        }
    }
}
