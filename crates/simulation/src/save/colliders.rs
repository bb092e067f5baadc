//! Colliders, to and from their description.

use tumult_collide::{Collider, Geometry, Shape};
use tumult_core::Result;
use tumult_dynamics::ColliderRef;
use tumult_format::{self as format, Bits, Numbers, ObjectId};
use tumult_math::check;

use super::common::{bits, build_filter, build_pose, describe_filter, describe_pose, each};
use super::defaults;
use super::materials::{build_entry, build_material, describe_entry, describe_material};
use super::shapes::{SharedShapes, build_shape};
use super::values::{NumbersExt, unless, vector};

pub(super) fn describe_collider<S: Geometry>(
    collider: ColliderRef<S>,
    shared: &mut SharedShapes,
) -> Result<format::Collider> {
    let def = collider.to_def();
    let (format::Pose { position, rotation }, materials) = (describe_pose(def.get_pose()), def.get_part_materials());
    let format::Material { friction, restitution, rolling_resistance, friction_mix, restitution_mix, .. } =
        describe_material(def.get_material());
    let is_zone = def.get_water().is_some() || def.get_wind().is_some();
    Ok(format::Collider {
        shape: shared.describe(def.get_shape())?,
        id: Some(ObjectId::from(collider.id())),
        position,
        rotation,
        density: unless(def.get_density(), defaults::density::<S>()),
        friction,
        restitution,
        rolling_resistance,
        friction_mix,
        restitution_mix,
        filter: describe_filter(def.get_filter()),
        sensor: unless(def.is_sensor(), is_zone),
        conveyor: Numbers::unless_zero(def.get_conveyor()),
        one_way: def.get_one_way().map(Numbers::of),
        water_drag: def.get_water(),
        wind: def.get_wind().map(Numbers::of),
        wavy: unless(def.is_wavy(), false),
        hooked: unless(def.is_hooked(), false),
        max_impulse: unless(def.get_max_impulse(), f32::INFINITY),
        user_data: unless(def.get_user_data(), 0).map(Bits),
        palette: materials.iter().flat_map(|materials| &materials.palette).map(describe_entry).collect(),
        part_materials: materials.map_or(Vec::new(), |materials| materials.indices.clone()),
    })
}

pub(super) fn build_collider<S: Geometry>(described: &format::Collider, shared: &[Shape<S>]) -> Result<Collider<S>> {
    let format::Collider { density, friction, restitution, rolling_resistance, .. } = *described;
    let (friction_mix, restitution_mix) = (described.friction_mix.clone(), described.restitution_mix.clone());
    let relative_density = Some(density.unwrap_or(defaults::density::<S>()) / Collider::<S>::WATER_DENSITY);
    let material = build_material(&format::Material {
        relative_density,
        friction,
        restitution,
        rolling_resistance,
        friction_mix,
        restitution_mix,
    })?;
    let collider = Collider::new(build_shape(&described.shape, shared)?);
    let collider = match (described.water_drag, described.wind) {
        (Some(_), Some(_)) => return Err(check::invalid("collider", "it cannot be both water and wind")),
        (None, Some(pressure)) => collider.wind(pressure.get("wind")?),
        (Some(drag), None) => collider.water_with_drag(drag),
        (None, None) => collider,
    };
    let pose = build_pose::<S>(&format::Pose { position: described.position, rotation: described.rotation })?;
    let mut collider = (collider.at(pose.position()).rotation(pose.rotation()).material(material))
        .filter(build_filter(&described.filter))
        .conveyor(vector("conveyor", described.conveyor)?)
        .max_impulse(described.max_impulse.unwrap_or(f32::INFINITY))
        .user_data(bits(described.user_data));
    if described.wavy == Some(true) {
        collider = collider.wavy();
    }
    if described.hooked == Some(true) {
        collider = collider.hooked();
    }
    if !described.palette.is_empty() || !described.part_materials.is_empty() {
        collider = collider.part_materials(
            each("palette", &described.palette, build_entry)?,
            described.part_materials.iter().copied(),
        );
    }
    if let Some(sensor) = described.sensor {
        collider = if sensor { collider.sensor() } else { collider.solid() };
    }
    if let Some(side) = described.one_way {
        collider = collider.one_way(side.get("one_way")?);
    }
    collider.check().map(|()| collider)
}
