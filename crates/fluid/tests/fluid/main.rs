//! Fluid through the public API, against theory and experiment. Add `-- --nocapture` to see the measured figures.

mod bad_input;
mod bodies;
mod describing;
mod determinism;
mod drawing;
mod flow;
mod forces;
mod materials;
mod mixtures;
mod neighbours;
mod plumbing;
mod pouring;
mod relaxation;
mod resting;
mod sand;
mod settling;
mod sources;
mod tank;
mod walls;
