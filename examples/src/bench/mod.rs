//! The benchmark harness: it runs each scene in each engine, times them alike and judges them alike.

mod contender;
pub mod measure;
mod report;
mod runner;
mod timing;

use tumult::math::{D2, D3};

use crate::built::Built;

pub use contender::Contender;
pub use report::{table_header, table_rows, to_json};
pub use runner::{Outcome, race};
pub use timing::{Engine, Failure, Recording, record};

/// The engines that are compiled into the benchmark, each made by [`Contender::linked`].
pub fn linked_engines() -> Vec<Contender> {
    vec![Contender::linked::<Built<D2>, Built<D3>>("tumult")]
}
