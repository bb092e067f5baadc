//! Seeded damage to files and to caches. Whatever still loads must be sound, and must step.

use serde_json::{Value, json};
use tumult::Simulation;
use tumult::math::internal::Tape;

use super::{description, load, played};
use crate::jumble::Whole;
use crate::support::*;

in_both!(damaged_descriptions_never_panic, damaged_caches_never_panic);

/// Changes one value, at any depth.
fn damage(value: &mut Value, random: &mut Random, depth: usize) {
    let stops = depth > 1 && random.below(8) == 0;
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            // At the top, the lists are where the interest is.
            let keys: Vec<_> =
                entries.iter().filter(|(_, value)| depth > 0 || value.is_array()).map(|(key, _)| key.clone()).collect();
            let key = &keys[random.below(keys.len())];
            if stops { drop(entries.remove(key)) } else { damage(&mut entries[key], random, depth + 1) }
        }
        Value::Array(items) if !items.is_empty() => {
            let [index, other] = [(); 2].map(|()| random.below(items.len()));
            match (stops, random.below(2)) {
                (true, 0) => drop(items.remove(index)),
                (true, _) => items[index] = items[other].clone(),
                _ => damage(&mut items[index], random, depth + 1),
            }
        }
        _ => {
            let others = json!([
                0,
                1,
                2,
                3,
                7,
                40,
                -1,
                0.5,
                1e-30,
                -3e4,
                1e8,
                3e38,
                4294967295_u32,
                true,
                false,
                null,
                "1v1",
                "solid",
                "strands",
                "sheet",
                "fixed",
                "kinematic",
                "wheel",
                []
            ]);
            *value = others[random.below(others.as_array().unwrap().len())].clone();
        }
    }
}

fn exercise<S: Whole>(mut simulation: Simulation<S>) {
    // Values that are each allowed can still make a step give up, but never panic.
    let _ = (0..2).try_for_each(|_| simulation.tick());
    simulation.draw(&mut Default::default(), Default::default());
}

fn damaged_descriptions_never_panic<S: Whole>() {
    let (sound, mut random): (Value, _) = (serde_json::from_str(&description(&played::<S>(60))).unwrap(), Random(1));
    let loads = (0..1200).filter(|round| {
        let mut value = sound.clone();
        (0..=round % 2).for_each(|_| damage(&mut value, &mut random, 0));
        let loaded = load::<S>(value.to_string()).inspect(|simulation| simulation.validate().unwrap());
        loaded.map(exercise).is_ok()
    });
    let loads = loads.count();
    assert!((100..1100).contains(&loads), "{loads} loaded, so the damage is too mild or too harsh to tell");
}

/// As if the checksum had been forged to match.
fn damaged_caches_never_panic<S: Whole>() {
    let (mut simulation, mut random) = (played::<S>(60), Random(2));
    let pass = |simulation: &mut Simulation<S>, mut tape: Tape| {
        simulation.world_mut().pass_caches(&mut tape);
        simulation.soft_bodies_mut().for_each(|(_, body)| body.pass_caches(&mut tape));
        simulation.fluids_mut().for_each(|(_, fluid)| fluid.pass_caches(&mut tape));
        tape.finish()
    };
    let mut described = load::<S>(description(&simulation)).unwrap();
    let (sound, blank) = (pass(&mut simulation, Tape::blank()).unwrap(), described.checkpoint());
    assert!(pass(&mut described, Tape::of(sound.clone())).is_some());
    let taken = (0..1200).filter(|_| {
        let (mut bytes, mut copy) = (sound.clone(), Simulation::new(WorldDef::default()).unwrap());
        for _ in 0..3 {
            bytes[random.below(sound.len())] ^= 1 << random.below(8);
        }
        copy.restore(&blank).unwrap();
        pass(&mut copy, Tape::of(bytes)).map(|_| exercise(copy)).is_some()
    });
    let taken = taken.count();
    assert!((100..1100).contains(&taken), "{taken} were taken, so the damage is too mild or too harsh to tell");
}
