//! A fluid's nozzles and drains, to and from their description.

use tumult_core::Result;
use tumult_fluid::{DrainId, FluidMaterialId, Nozzle, NozzleId, ParticleDef, Plumbing};
use tumult_format::{self as format, Numbers};
use tumult_math::Color;

use super::common::{build_bounds, color, describe_bounds, each};
use super::values::{NumbersExt, unless};
use crate::Dimension;

/// One past the greatest id in use.
pub(super) fn next_plumbing_id<S: Dimension>(plumbing: &Plumbing<S>) -> u64 {
    let nozzles = plumbing.nozzles.iter().map(|nozzle| nozzle.0.to_bits());
    nozzles.chain(plumbing.drains.iter().map(|drain| drain.0.to_bits())).max().map_or(0, |last| last.saturating_add(1))
}

pub(super) fn describe_nozzles<S: Dimension>(plumbing: &Plumbing<S>) -> Vec<format::Nozzle> {
    let describe = |&(id, nozzle, progress): &(NozzleId, Nozzle<S>, f32)| format::Nozzle {
        position: Numbers::of(nozzle.position),
        velocity: Numbers::of(nozzle.velocity),
        width: nozzle.width,
        id: Some(id.to_bits()),
        material: unless(nozzle.particle.material().to_bits(), 0),
        color: nozzle.particle.color().map(Color::to_array),
        user_data: unless(nozzle.particle.user_data(), 0).map(format::Bits),
        progress: unless(progress, 0.5),
    };
    plumbing.nozzles.iter().map(describe).collect()
}

pub(super) fn describe_drains<S: Dimension>(plumbing: &Plumbing<S>) -> Vec<format::Drain> {
    let drains = plumbing.drains.iter();
    drains
        .map(|&(id, region, drained)| format::Drain {
            region: describe_bounds(region),
            id: Some(id.to_bits()),
            drained: unless(drained, 0),
        })
        .collect()
}

/// Gives each id that is written, or else the next.
fn counter() -> impl FnMut(Option<u64>) -> u64 {
    let mut next = 0;
    move |written| {
        let id = written.unwrap_or(next);
        next = id.saturating_add(1);
        id
    }
}

pub(super) fn build_plumbing<S: Dimension>(described: &format::Fluid) -> Result<Plumbing<S>> {
    let (mut plumbing, mut nozzle_id, mut drain_id) = (Plumbing::default(), counter(), counter());
    plumbing.nozzles = each("nozzles", &described.nozzles, |nozzle| {
        let particle = ParticleDef::from(FluidMaterialId::from_bits(nozzle.material.unwrap_or(0)));
        let particle = particle.with_user_data(nozzle.user_data.map_or(0, |bits| bits.0));
        let particle = nozzle.color.map_or(particle, |own| particle.with_color(color(Some(own), Color::rgb(0, 0, 0))));
        let built = Nozzle::new(nozzle.position.get("position")?, nozzle.velocity.get("velocity")?, nozzle.width);
        Ok((NozzleId::from_bits(nozzle_id(nozzle.id)), built.pouring(particle), nozzle.progress.unwrap_or(0.5)))
    })?;
    plumbing.drains = each("drains", &described.drains, |drain| {
        Ok((DrainId::from_bits(drain_id(drain.id)), build_bounds(&drain.region)?, drain.drained.unwrap_or(0)))
    })?;
    plumbing.next_id = described.next_plumbing_id.unwrap_or(next_plumbing_id(&plumbing));
    Ok(plumbing)
}
