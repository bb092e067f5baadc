//! Sensors (triggers): what `overlaps` them, and the forces of the water and wind `zones` in them.

pub(crate) mod overlaps;
pub(crate) mod waves;
pub(crate) mod zones;
