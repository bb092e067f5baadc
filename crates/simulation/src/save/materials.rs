//! Materials and palettes, to and from their description.

use tumult_collide::{CellKind, Geometry, Material, Mix};
use tumult_core::Result;
use tumult_format::{self as format, Bits, Numbers};
use tumult_math::check;

use super::common::{bits, enum_conversions};
use super::values::{NumbersExt, unless, vectors};

enum_conversions!(describe_mix, build_mix, Mix: Standard, GeometricMean, Average, Min, Multiply, Max);

pub(super) fn describe_material(material: Material) -> format::Material {
    let mix = |mix| describe_mix(&unless(mix, Mix::Standard)?);
    format::Material {
        relative_density: unless(material.relative_density(), 1.0),
        friction: unless(material.friction(), 0.5),
        restitution: unless(material.restitution(), 0.0),
        rolling_resistance: unless(material.rolling_resistance(), 0.0),
        friction_mix: mix(material.friction_mix()),
        restitution_mix: mix(material.restitution_mix()),
    }
}

pub(super) fn build_material(described: &format::Material) -> Result<Material> {
    let mix = |given: &Option<format::Mix>| given.as_ref().map_or(Ok(Mix::Standard), build_mix);
    let density = described.relative_density.unwrap_or(1.0);
    Ok(Material::new(density, described.friction.unwrap_or(0.5), described.restitution.unwrap_or(0.0))
        .with_rolling_resistance(described.rolling_resistance.unwrap_or(0.0))
        .with_friction_mix(mix(&described.friction_mix)?)
        .with_restitution_mix(mix(&described.restitution_mix)?))
}

pub(super) fn describe_entry(&(material, user_data): &(Material, u64)) -> format::PaletteEntry {
    let material = unless(describe_material(material), format::Material::default());
    format::PaletteEntry { material, user_data: unless(user_data, 0).map(Bits), ..Default::default() }
}

pub(super) fn build_entry(described: &format::PaletteEntry) -> Result<(Material, u64)> {
    if described.points.is_some() || described.one_way.is_some() {
        return Err(check::invalid("palette", "only that of voxels or tiles may have `points` or `one_way`"));
    }
    Ok((build_material(&described.material.clone().unwrap_or_default())?, bits(described.user_data)))
}

pub(super) fn describe_cell_kind<S: Geometry>(kind: &CellKind<S>) -> format::PaletteEntry {
    format::PaletteEntry {
        material: kind.get_material().map(describe_material),
        points: kind.get_points().map(Numbers::all),
        one_way: kind.get_one_way().map(Numbers::of),
        user_data: unless(kind.get_user_data(), 0).map(Bits),
    }
}

pub(super) fn build_cell_kind<S: Geometry>(described: &format::PaletteEntry) -> Result<CellKind<S>> {
    let points = described.points.as_ref().map(|points| vectors("point", points)).transpose()?;
    let mut kind = points.map_or_else(CellKind::full, CellKind::convex_hull).user_data(bits(described.user_data));
    if let Some(material) = &described.material {
        kind = kind.material(build_material(material)?);
    }
    if let Some(side) = described.one_way {
        kind = kind.one_way(side.get("one_way")?);
    }
    Ok(kind)
}
