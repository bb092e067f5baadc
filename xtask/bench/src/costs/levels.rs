//! What it costs to shatter a hull, beside a step of a pile of hulls, and to edit voxels in a small and a large block.

use std::time::Instant;

use tumult::d3::prelude::*;
use tumult_scenes::blueprint::{AnyBlueprint, select};
use tumult_scenes::blueprint_world::body_def;
use tumult_timing::BoxError;

use super::{Measurements, Trial, note_growth};
use crate::backend::Backend;
use crate::measure::Accuracy;
use crate::runner::{Measurement, compare, medians};

const PIECES: usize = 50;
const ROUNDS: u32 = 200;

/// The pile has `hulls` bodies, and the blocks have these `sides`.
pub(super) fn measure(trial: &Trial, backends: &[Backend], hulls: Option<u32>, sides: [i32; 2]) -> Measurements {
    let generator = select(&["hull_pile3d"])?[0];
    let scene = generator.sized(hulls.unwrap_or(generator.full_size));
    let AnyBlueprint::D3(pile) = &scene else { return Err("the pile is not in 3D".into()) };
    let mut rows = compare(trial.name, &scene, &backends[..1], trial.threads, trial.runs)?;
    let step = rows[0].ms_per_step;
    rows[0].note = "a step of hull_pile3d".into();
    rows.extend(medians(&[()], trial.runs, |()| {
        let (row, pieces) = shatter(trial, &body_def(&pile.bodies[1]))?;
        Ok(Measurement {
            note: format!("fracture: {pieces} pieces, in {:.3} of that step", row.ms_per_step / step),
            ..row
        })
    })?);
    let mut edits = medians(&sides, trial.runs, |&side| dig(trial, side))?;
    note_growth(&mut edits, "");
    rows.extend(edits);
    Ok(rows)
}

/// The error is the greatest share of the mass that is lost or gained. It also returns the fewest pieces.
fn shatter(trial: &Trial, hull: &BodyDef) -> Result<(Measurement, usize), BoxError> {
    let (mut world, mut times, mut error, mut fewest) =
        (World::new(WorldDef::default())?, Vec::new(), 0.0f32, usize::MAX);
    for seed in 0..ROUNDS {
        let body = world.add_body(hull.clone())?;
        let (mass, blow) = (world.body(body)?.mass(), world.body(body)?.position() + Vec3::X * 0.2);
        let start = Instant::now();
        let pieces = world.fracture(body, Fracture::at(blow).pieces(PIECES).seed(seed.into()))?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let mut left = mass;
        for piece in &pieces {
            left -= world.body(piece.body)?.mass();
            world.remove_body(piece.body)?;
        }
        (error, fewest) = (error.max(left.abs() / mass), fewest.min(pieces.len()));
    }
    Ok((Measurement::new(trial.name, "tumult", false, 1, &times, Accuracy::from_fraction(error)), fewest))
}

/// Each round empties a voxel on the top of a solid block, looks for loose parts, steps and takes a checkpoint. The error is the share
/// that a ray finds to be still there.
fn dig(trial: &Trial, side: i32) -> Result<Measurement, BoxError> {
    let (mut world, mut times, mut missed) = (World::new(WorldDef::default())?, Vec::new(), 0.0);
    let ground = world.add_body(BodyDef::fixed())?;
    let block = world.add_collider(ground, Shape::voxels(Vec3::ONE, [CellKind::full()], []))?;
    world.collider_mut(block)?.fill_cells(ivec3(0, -side, 0), ivec3(side - 1, -1, side - 1), 1)?;
    let mut checkpoint = world.checkpoint();
    for round in 0..ROUNDS.cast_signed() {
        let (cell, start) = (ivec3(round * 7 % side, -1, round * 11 / 3 % side), Instant::now());
        world.collider_mut(block)?.set_cell(cell, 0)?;
        world.split_loose_cells(block, cell, cell)?;
        world.step(1.0 / 60.0)?;
        world.checkpoint_into(&mut checkpoint);
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let hit =
            world.cast_ray(Ray::new(cell.as_vec3() + vec3(0.5, 2.0, 0.5), Vec3::NEG_Y), QueryFilter::default())?;
        missed += f32::from(hit.is_none_or(|hit| hit.point.y > -0.5)) / ROUNDS as f32;
    }
    let row = Measurement::new(trial.name, "tumult", false, 1, &times, Accuracy::from_fraction(missed));
    Ok(Measurement { note: format!("set_cell: {side}³ voxels"), ..row })
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::in_process_backends;

    #[test]
    fn a_fracture_keeps_its_mass_and_every_edit_is_seen() {
        let trial = Trial { name: "levels", threads: NonZeroUsize::MIN, runs: NonZeroUsize::MIN };
        let rows = measure(&trial, &in_process_backends(), Some(8), [8, 32]).unwrap();
        assert!(rows[1].note.contains("50 pieces") && rows[3].note.contains("times"), "{rows:?}");
        assert!(rows[1..].iter().all(|row| row.accuracy.error < 1e-4), "{rows:?}");
    }
}
