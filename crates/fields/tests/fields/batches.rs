//! Fields and pushes as the particle solvers call them.

use tumult_fields::solver::{FieldBatch, FieldStep};
use tumult_fields::{Accelerations, Field, FieldSample, Fields};
use tumult_math::glam::{Vec3, vec2, vec3};
use tumult_math::simd::{Kernel, Lanes3, Pack, Simd, dispatch};
use tumult_math::{D2, D3, Result, SimdLevel, Space};

use crate::{only, scattered};

const COUNT: usize = 61;
const ORIGIN: Vec3 = vec3(4.0, -2.0, 0.0);
const MOMENT: FieldStep = FieldStep { time: 2.5, step: 7, dt: 1.0 / 60.0, h: 1e-3, level: SimdLevel::Best };

fn packed<S: Space>(vectors: impl Iterator<Item = Vec3>) -> Vec<Lanes3> {
    let mut blocks = vec![Lanes3::default(); 8];
    vectors.enumerate().for_each(|(index, each)| S::lift(S::flatten(each)).set(&mut blocks[index / 8], index % 8));
    blocks
}

fn unpacked(blocks: &[Lanes3]) -> Vec<Vec3> {
    blocks.iter().flat_map(|block| (0..8).map(|lane| Vec3::get(block, lane))).collect()
}

/// The position of each lane, the padding too, and its velocity before and after. Lane n has the index 3n.
fn acted_on<S: Space>(fields: &Fields<S>, moment: FieldStep, reach: f32) -> Result<[Vec<Vec3>; 3]> {
    let (positions, before) = (packed::<S>(scattered(64, reach)), packed::<S>(scattered(164, 2.0).skip(100)));
    let ids: Vec<[u32; 8]> = (0..8).map(|block| std::array::from_fn(|lane| 3 * (8 * block + lane as u32))).collect();
    let mut after = before.clone();
    let batch = FieldBatch { origin: ORIGIN, positions: &positions, velocities: &mut after, ids: &ids, count: COUNT };
    tumult_fields::solver::integrate(fields, &moment, batch)?;
    Ok([positions, before, after].map(|blocks| unpacked(&blocks)))
}

fn all_eight<S: Space>() -> Fields<S> {
    let mut fields = only(Field::custom(|sample: FieldSample<S>| {
        sample.position * (sample.time as f32 + sample.step as f32 - sample.index as f32 * 0.1)
    }));
    let smooth = [Field::constant(), Field::wind(), Field::point().falloff_pow(1.3).flow(0.2), Field::vortex()];
    let rest =
        [Field::drag().linear(0.1).quadratic(0.2), Field::noise().strength(4.0), Field::turbulence().strength(9.0)];
    for field in smooth.into_iter().chain(rest) {
        fields.add_active(field).unwrap();
    }
    fields
}

fn gains_what_is_sampled<S: Space>() {
    let fields = all_eight::<S>();
    let [positions, before, after] = acted_on(&fields, MOMENT, 3.0).unwrap();
    for lane in 0..COUNT {
        let mut sample = FieldSample::at(S::flatten(ORIGIN + positions[lane])).moving(S::flatten(before[lane]));
        (sample.time, sample.step, sample.index) = (MOMENT.time, MOMENT.step, 3 * lane as u32);
        let (found, expected) =
            ((after[lane] - before[lane]) / MOMENT.h, S::lift(fields.acceleration(sample).unwrap()));
        assert!(found.distance(expected) < 2e-3 * (1.0 + expected.length()), "{found}, not {expected}");
        assert!(S::DIMENSIONS == 3 || after[lane].z == 0.0);
    }
    assert_eq!(after[COUNT..], before[COUNT..], "the padding moved");
}

#[test]
fn a_batch_gains_the_sampled_acceleration() {
    gains_what_is_sampled::<D2>();
    gains_what_is_sampled::<D3>();
}

#[test]
fn every_simd_level_gives_the_same_bits() {
    for reach in [3.0, 1e4, 1e7] {
        let [best, baseline] = [SimdLevel::Best, SimdLevel::Baseline].map(|level| {
            let [.., flat] = acted_on(&all_eight::<D2>(), FieldStep { level, ..MOMENT }, reach).unwrap();
            let [.., solid] = acted_on(&all_eight::<D3>(), FieldStep { level, ..MOMENT }, reach).unwrap();
            assert!(flat.iter().chain(&solid).all(|velocity| velocity.is_finite()));
            [flat, solid].concat().iter().map(|velocity| velocity.to_array().map(f32::to_bits)).collect::<Vec<_>>()
        });
        assert_eq!(best, baseline);
    }
}

#[test]
fn no_rate_of_damping_reverses_a_velocity() {
    for rate in [1.0, 1e3, 1e9] {
        for field in [
            Field::drag().linear(rate),
            Field::drag().quadratic(rate),
            Field::point().strength(0.0).flow(rate),
            Field::turbulence().strength(0.0).flow(rate),
            Field::vortex().perpendicular(0.0).damping(rate),
        ] {
            let [_, before, after] = acted_on::<D3>(&only(field), FieldStep { h: 0.1, ..MOMENT }, 3.0).unwrap();
            for (before, after) in before.iter().zip(&after).take(COUNT) {
                let kept = *after / *before;
                assert!(kept.min_element() > 0.0 && kept.max_element() < 1.0, "{before} became {after}");
            }
        }
    }
}

#[test]
fn a_custom_field_that_gives_no_number_is_named_and_is_not_asked_about_padding() {
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        let failing_from = |first: usize| {
            only::<D2>(Field::custom(move |sample| vec2(0.0, if sample.index >= 3 * first as u32 { bad } else { 1.0 })))
        };
        assert!(acted_on(&failing_from(COUNT), MOMENT, 3.0).is_ok());
        let fields = failing_from(COUNT - 1);
        let message = acted_on(&fields, MOMENT, 3.0).unwrap_err().to_string();
        assert!(message.contains(&format!("{:?}", fields.ids().next().unwrap())), "{message}");
    }
}

struct Push<'a>(&'a Accelerations, Lanes3);

impl Kernel for Push<'_> {
    type Output = Lanes3;

    fn run<L: Simd>(mut self, simd: L) -> Lanes3 {
        self.1.store(tumult_fields::solver::external_acceleration(self.0, self.1.load(simd)));
        self.1
    }
}

#[test]
fn pushes_add_up_and_refuse_bad_numbers() {
    let pointers = [(Vec3::ZERO, 2.0, 30.0), (vec3(1.0, 1.0, 0.0), 1.5, -8.0)];
    let mut pushes = Accelerations::default();
    pushes.add_uniform::<D3>(vec3(1.0, 0.0, 3.0)).unwrap();
    pushes.add_uniform::<D2>(vec2(0.0, 2.0)).unwrap();
    pointers.iter().for_each(|&(point, radius, strength)| pushes.add_attractor::<D3>(point, radius, strength).unwrap());
    assert!(pushes.add_uniform::<D3>(Vec3::NAN).is_err());
    for (point, radius, strength) in [(Vec3::NAN, 1.0, 1.0), (Vec3::X, 0.0, 1.0), (Vec3::X, 1.0, f32::INFINITY)] {
        assert!(pushes.add_attractor::<D3>(point, radius, strength).is_err());
    }

    let positions = packed::<D3>(scattered(63, 2.0));
    let found: Vec<_> = positions.iter().map(|&block| dispatch(SimdLevel::Best, Push(&pushes, block))).collect();
    for (at, found) in unpacked(&positions).into_iter().zip(unpacked(&found)) {
        let pulls = pointers.map(|(point, radius, strength)| {
            (point - at).normalize_or_zero() * strength * (1.0 - at.distance(point) / radius).max(0.0)
        });
        assert!(found.abs_diff_eq(vec3(1.0, 2.0, 3.0) + pulls[0] + pulls[1], 1e-4), "{found} at {at}");
    }
    assert!(!pushes.is_empty());
    pushes.clear();
    assert!(pushes.is_empty());
}
