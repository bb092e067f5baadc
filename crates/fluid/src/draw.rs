//! Drawing the particles.

use tumult_math::{Color, DrawList, Figure, Pose, Vector};

use crate::fluid::{Fluid, FluidSpace};

/// The speed that is drawn palest, in m/s.
const PALEST_SPEED: f32 = 6.0;
/// How far toward white the palest particles are.
const PALEST: f32 = 0.85;

/// What the particles' colours show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// The fluid's colour at rest density, paler where it is thin, like foam, and darker where it is squeezed.
    #[default]
    Density,
    /// The fluid's colour at rest, and palest from 6 m/s.
    Speed,
}

impl<S: FluidSpace> Fluid<S> {
    /// Adds a ball for each particle to `list`, shaded by density.
    pub fn draw(&self, list: &mut DrawList<S>) {
        self.draw_shaded(list, Shading::Density);
    }

    /// Adds a ball for each particle to `list`.
    pub fn draw_shaded(&self, list: &mut DrawList<S>, shading: Shading) {
        self.draw_between(list, shading, 1.0);
    }

    /// The same, `fraction` (0 to 1) of the way through the last step.
    pub fn draw_between(&self, list: &mut DrawList<S>, shading: Shading, fraction: f32) {
        let (state, radius) = (&self.state, 0.5 * self.state.sizes.diameter);
        for (index, (position, velocity)) in self.positions_between(fraction).zip(self.velocities()).enumerate() {
            let (density, rest) =
                (state.densities[index], state.rest_density_of(state.material_ids[index]).max(f32::EPSILON));
            let paleness = match shading {
                Shading::Density => 1.0 - density / rest,
                Shading::Speed => velocity.length() / (PALEST_SPEED * self.units_per_metre()),
            };
            list.push(Figure::Ball(radius), Pose::at(position), paled(state.color(index), paleness.clamp(-0.5, 1.0)));
        }
    }
}

/// A negative `paleness` darkens.
fn paled(color: Color, paleness: f32) -> Color {
    let [red, green, blue, alpha] = color.to_array();
    let [red, green, blue] = [red, green, blue].map(f32::from).map(|channel| {
        let room = if paleness > 0.0 { 255.0 - channel } else { channel };
        (channel + room * paleness * PALEST) as u8
    });
    Color::rgb(red, green, blue).with_alpha(alpha)
}
