//! The benchmark harness: it runs each scene in each engine, times them alike and evaluates them alike.

mod aabb_world;
mod backend;
mod capes;
mod chart;
mod costs;
mod gpu_cloth;
mod level;
pub mod measure;
mod particles;
mod report;
mod runner;
mod suite;
mod tumult_particles;
mod tumult_rigid;

pub use backend::Backend;
pub use chart::to_svg;
pub use costs::Cost;
pub use particles::ParticleBenchmark;
pub use report::{table_header, table_rows, to_json};
pub use runner::{Measurement, compare, compare_rays};
pub use suite::Benchmark;
pub use tumult_rigid::in_process_backends;
