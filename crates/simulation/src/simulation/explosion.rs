//! An explosion that reaches particles too.

use tumult_core::Result;
use tumult_dynamics::{Explosion, QueryFilter};

use super::{Dimension, Simulation};

impl<S: Dimension> Simulation<S> {
    /// As the world's [`explode`](tumult_dynamics::World::explode), and throws the soft bodies and fluids that the filter's groups meet.
    pub fn explode(&mut self, explosion: Explosion<S>, filter: QueryFilter) -> Result<()> {
        self.world.explode(explosion, filter)?;
        #[cfg(any(feature = "softbody", feature = "fluid"))]
        let (center, blast) = (explosion.center(), self.world.blast(explosion, filter)?);
        #[cfg(feature = "softbody")]
        for (_, body) in self.state.soft_bodies.iter_mut().filter(|(_, body)| filter.filter().meets(body.filter())) {
            body.take_blast(center, &blast);
        }
        #[cfg(feature = "fluid")]
        for (_, fluid) in self.state.fluids.iter_mut().filter(|(_, fluid)| filter.filter().meets(fluid.filter())) {
            fluid.take_blast(center, &blast);
        }
        Ok(())
    }
}
