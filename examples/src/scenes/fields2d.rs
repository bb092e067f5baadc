//! The eight force fields, each in a panel with its arrows and a few hundred specks.

use tumult::Result;
use tumult::d2::prelude::*;
use tumult::math::{D2, Environment};

use super::{Particles, Setup2, colors};
use crate::render::{Shot, Swarm, View};

/// Half the side of a panel, in metres.
const REACH: f32 = 1.0;
const PITCH: f32 = 2.2;
const SPECKS: usize = 240;
/// Each speck starts again after this many steps.
const LIFE: usize = 120;
const ARROWS: u8 = 7;

pub(super) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-4.5, -2.3), vec2(4.5, 2.3)), 360)?;
    let ripples = |sample: FieldSample| Vec2::Y * 3.0 * libm::sinf(4.0 * sample.position.x - 2.0 * sample.time as f32);
    // Each with the velocity that its specks start at.
    let exhibits = [
        (Field::constant().direction(Vec2::NEG_Y).strength(2.0), vec2(0.6, 1.0)),
        (Field::wind().direction(vec2(2.0, 1.0)).radius(0.35).strength(3.0), Vec2::ZERO),
        (Field::point().strength(3.0).falloff_pow(1.0), vec2(0.0, 0.5)),
        (Field::drag().linear(2.0).quadratic(1.0), vec2(2.0, 0.0)),
        (Field::noise().strength(8.0), Vec2::ZERO),
        (Field::vortex().perpendicular(14.0).radial(9.0).damping(3.0), Vec2::ZERO),
        (Field::turbulence().frequency(1.5).flow(4.0).strength(1.5), Vec2::ZERO),
        (Field::custom(ripples), vec2(0.3, 0.0)),
    ];
    for (index, (field, launch)) in (0..8u8).zip(exhibits) {
        let center = vec2(f32::from(index % 4) - 1.5, 0.5 - f32::from(index / 4)) * PITCH;
        let mut fields = Fields::new();
        fields.add_active(field)?;
        let def = SoftBodyDef::particles((0..SPECKS).map(start)).gravity(Vec2::ZERO).damping(0.0);
        let mut specks = SoftBody::new(def.self_collision(false).iterations(2))?;
        (0..SPECKS).try_for_each(|speck| specks.set_velocity(speck, launch))?;
        scene.add_particles(Panel { center, fields, specks, launch, steps: 0 });
    }
    Ok(scene)
}

/// Places spread evenly over a panel, by Martin Roberts's R2 sequence.
fn start(speck: usize) -> Vec2 {
    ((vec2(0.754_877_7, 0.569_840_3) * speck as f32 + 0.5).fract() * 2.0 - 1.0) * 0.98 * REACH
}

/// Specks in a field of their own, about the panel's centre.
struct Panel {
    center: Vec2,
    fields: Fields,
    specks: SoftBody,
    launch: Vec2,
    steps: usize,
}

impl Panel {
    fn draw_arrows(&self, list: &mut DrawList) {
        for index in 0..ARROWS * ARROWS {
            let cell = vec2((index % ARROWS).into(), (index / ARROWS).into());
            let mut sample =
                FieldSample::at(((cell + 0.5) / f32::from(ARROWS) * 2.0 - 1.0) * REACH).moving(self.launch);
            (sample.time, sample.step, sample.index) = (self.steps as f64 / 60.0, self.steps as u64, index.into());
            let arrow = (self.fields.acceleration(sample).unwrap_or_default() * 0.07).clamp_length_max(0.22);
            let tip = self.center + sample.position + arrow / 2.0;
            for back in [arrow, arrow * 0.3 + arrow.perp() * 0.2, arrow * 0.3 - arrow.perp() * 0.2] {
                list.line(tip, tip - back, colors::STEEL.with_alpha(70));
            }
        }
    }
}

impl Particles<D2> for Panel {
    fn step(&mut self, dt: f32, _: Environment<'_, D2>) -> Result<()> {
        self.specks.step_in(dt, &self.fields)?;
        self.steps += 1;
        for speck in 0..SPECKS {
            if (speck + self.steps).is_multiple_of(LIFE) || self.specks.positions()[speck].abs().max_element() > REACH {
                self.specks.set_position(speck, start(speck))?;
                self.specks.set_velocity(speck, self.launch)?;
            }
        }
        Ok(())
    }

    fn draw(&self, shot: &mut Shot<D2>) {
        shot.list.push(Figure::Frame(Vec2::splat(2.0 * REACH)), Pose::at(self.center), colors::FLOOR);
        self.draw_arrows(&mut shot.list);
        let shades = self.specks.velocities().iter().map(|velocity| colors::sunset(velocity.length() / 1.5));
        shot.swarms.push(Swarm { radius: 0.02, particles: self.positions().into_iter().zip(shades).collect() });
    }

    fn positions(&self) -> Vec<Vec2> {
        self.specks.positions().iter().map(|&position| self.center + position).collect()
    }
}
