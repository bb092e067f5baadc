//! The water and the wind that a character is in.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::buoyancy::submerged_fraction;
use tumult_collide::collider::Zone;
use tumult_collide::shape::ShapeData;
use tumult_math::Vector;

use crate::character::data::Character;
use crate::state::State;

/// Water slows a character at this many times the frequency at which it bobs, which damps that well.
const DRAG: f32 = 1.5;
/// Its strokes begin to take hold once this share of it is under water, and do fully from the second.
pub(crate) const SWIMMING: [f32; 2] = [0.5, 0.7];

#[derive(Default)]
pub(crate) struct Medium<S: Geometry> {
    /// The share of it that is under water, and that times the water's relative density.
    pub(crate) share: f32,
    lift: f32,
    /// The mean velocity of that water, and its rate of drag.
    current: S::Vector,
    drag: f32,
    pub(crate) wind_force: S::Vector,
}

impl<S: Geometry> State<S> {
    /// What these zones do to a character's collider.
    pub(crate) fn medium(&self, own: ColliderKey, zones: &[ColliderKey]) -> Medium<S> {
        let (shape, pose, mut medium) = (&self.colliders[own].shape, self.collider_pose(own), Medium::<S>::default());
        for &key in zones {
            let (zone, at) = (&self.colliders[key], self.collider_pose(key));
            let Some((surface, swell)) = self.surface_over(key, &at, (shape, &pose)) else { continue };
            let inside =
                submerged_fraction::<S>((&zone.shape, surface), std::iter::empty(), shape, &pose.relative_to(&at));
            match (zone.settings.zone, inside) {
                (Some(Zone::Water(drag)), Some((share, _))) => {
                    let (share, holder) = (share.min(1.0 - medium.share), self.solver_bodies.body(zone.body));
                    let flow = holder.velocity_at(pose.position()) + at.transform_vector(zone.settings.conveyor);
                    medium.current += (flow + if share < 1.0 { swell } else { S::Vector::ZERO }) * share;
                    medium.lift += share * zone.settings.material.relative_density();
                    (medium.share, medium.drag) = (medium.share + share, medium.drag + share * drag);
                }
                (Some(Zone::Wind(pressure)), Some((share, _))) => {
                    let pressure = at.transform_vector(pressure);
                    let shown = pressure
                        .direction()
                        .map_or(0.0, |(along, _)| shape.projected_area(pose.inverse_transform_vector(along)));
                    medium.wind_force += pressure * (shown * share / self.tolerances.metre_to_the(S::DIMENSIONS - 1));
                }
                _ => {}
            }
        }
        medium
    }
}

impl<S: Geometry> Medium<S> {
    /// How fast a character's strokes take it up.
    pub(crate) fn stroke(&self, character: &Character<S>) -> f32 {
        character.stroke * ((self.share - SWIMMING[0]) / (SWIMMING[1] - SWIMMING[0])).clamp(0.0, 1.0)
    }

    /// What is left of `gravity`, along its up. A swimmer that strokes up or down does not also float.
    pub(crate) fn buoyed(&self, character: &Character<S>, gravity: f32) -> f32 {
        let weight = 1.0 - character.buoyancy * self.lift;
        gravity * if self.stroke(character) == 0.0 { weight } else { weight.max(0.0) }
    }

    /// Drags a character's velocities toward the water's for `dt`. It bobs at about the `frequency`, in radians a second.
    pub(crate) fn drag(&self, character: &mut Character<S>, frequency: f32, dt: f32) {
        if self.share > 0.0 {
            let kept = (1.0 + dt * (self.drag + self.share * DRAG * frequency)).recip();
            let wanted = self.current / self.share + character.up * self.stroke(character);
            if character.ground.is_none() {
                character.flight = wanted + (character.flight - wanted) * kept;
            }
            character.knock = character.knock * kept;
        }
    }
}
