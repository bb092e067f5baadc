//! What every part of Tumult stands on: ids, arenas, errors, checks of input, filters, the clock and the scheduler.
//!
//! It holds no geometry and no physics. Games meet its ids, [`Error`], [`Filter`] and [`FixedClock`] through the preludes.

mod archive;
mod arena;
mod array_map;
mod capacity;
pub mod check;
mod checkpoint;
mod clock;
mod error;
mod filter;
mod ids;
mod per_worker;
mod prefetch;
mod scheduler;
mod state_hasher;
mod step_report;

pub use archive::{Archivable, ArchivableList, Archive};
pub use arena::{Arena, Id, Key, Pool};
pub use array_map::ArrayMapExt;
pub use capacity::{CapacityExt, PeakLength};
pub use clock::{FixedClock, Ticks};
pub use error::{Error, Result};
pub use filter::Filter;
pub use ids::{BodyId, ColliderId, JointId};
pub use per_worker::PerWorker;
pub use prefetch::prefetch;
pub use scheduler::{Job, JobSystem, MAX_WORKERS, Scheduler, Worker, Workers};
pub use state_hasher::StateHasher;
pub use step_report::StepReport;
