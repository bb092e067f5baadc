//! The benchmark harness: it runs each scene in each engine, times them alike and judges them alike.

mod aabb_world;
mod casting;
mod chart;
mod contender;
mod costs;
mod gpu_cloth;
pub mod measure;
mod particle_engine;
mod particles;
mod report;
mod runner;
mod suite;
mod timing;
mod tumult_particles;
mod tumult_rays;

use tumult::math::{D2, D3};

use crate::built::Built;

pub use casting::{Caster, Casts, Hit, Shot, Volley, record_casts};
pub use chart::to_svg;
pub use contender::Contender;
pub use costs::Cost;
pub use particle_engine::{Frame, ParticleEngine, STEPS_A_CLOTH_FRAME, record_particles};
pub use particles::ParticleRace;
pub use report::{table_header, table_rows, to_json};
pub use runner::{Outcome, race, race_rays};
pub use suite::Benchmark;
pub use timing::{Engine, Failure, Recording, record};

/// The engines that are compiled into the benchmark, each made by [`Contender::linked`].
pub fn linked_engines() -> Vec<Contender> {
    vec![Contender::linked::<Built<D2>, Built<D3>>("tumult").casting::<Built<D2>, Built<D3>>()]
}
