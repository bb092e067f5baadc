//! Tumult's side of the `capes` benchmark, and how any engine's capes are measured.

use tumult::d3::prelude::*;
use tumult_scenes::blueprint::Capes;
use tumult_timing::{BoxError, Frame, ParticleEngine, STEPS_A_CLOTH_FRAME};

use crate::measure::Accuracy;

pub(super) struct WornCapes {
    simulation: Simulation,
    steps: usize,
}

/// A figure's pose, and its bones.
fn skeleton(index: usize, step: usize) -> (Pose, [Pose; 2]) {
    let (position, [hips, chest]) = Capes::figure(index, step);
    let chest = Pose::new(Vec3::ZERO, Quat::from_rotation_y(chest));
    (Pose::new(position.into(), Quat::from_rotation_y(hips)), [Pose::IDENTITY, chest])
}

impl ParticleEngine for WornCapes {
    type Scene = Capes;
    const STEPS_A_FRAME: usize = STEPS_A_CLOTH_FRAME;

    fn build(scene: &Capes, _threads: usize) -> Result<Self, BoxError> {
        let ([cols, rows], [distance, radius], particles) = (Capes::SIZE, Capes::BACKSTOP, Capes::particles());
        let skin = Skin::new()
            .weights(particles.clone().map(|at| [(0, 1.0 - at.chest_weight), (1, at.chest_weight), (0, 0.0), (0, 0.0)]))
            .max_distances(particles.clone().map(|at| at.max_distance))
            .backstops(particles.clone().map(|_| Backstop::new(distance, radius)));
        // Jolt has no fold limit, and its cloth does not collide with cloth.
        let cape = SoftBodyDef::grid(cols as usize, rows as usize, Capes::SPACING)
            .rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2))
            .stiffness(1.0)
            .particle_mass(Capes::MASS)
            .iterations(Capes::SUBSTEPS)
            .fold_stiffness(0.0)
            .self_collision(false);
        let corner = particles.map(|at| Vec3::from(at.position)).next().ok_or("a cape has no particle")?;
        let mut simulation = Simulation::new(WorldDef::default().can_sleep(false))?;
        for (pose, _) in (0..scene.count).map(|index| skeleton(index, 0)) {
            let id = simulation.add_soft_body(cape.clone().at(pose.transform_point(corner)))?;
            simulation.soft_body_mut(id)?.put_on(&skin, pose)?;
        }
        Ok(Self { simulation, steps: 0 })
    }

    fn step(&mut self) -> Result<(), BoxError> {
        self.steps += 1;
        for (index, (_, cape)) in self.simulation.soft_bodies_mut().enumerate() {
            let (pose, bones) = skeleton(index, self.steps);
            cape.set_wearer_pose(pose).and(cape.set_bones(&bones))?;
        }
        Ok(self.simulation.tick()?)
    }

    fn frame(&self) -> Result<Frame, BoxError> {
        let positions =
            self.simulation.soft_bodies().flat_map(|(_, cape)| cape.positions()).map(Vec3::to_array).collect();
        Ok(Frame { positions, substeps: self.steps as u64 * u64::from(Capes::SUBSTEPS), ..Frame::default() })
    }
}

/// The error is the mean of |length / rest − 1| along rows and columns, over all frames.
pub(super) fn measure(scene: &Capes, frames: &[Frame]) -> Result<(Accuracy, String), BoxError> {
    let [cols, rows] = Capes::SIZE.map(|side| side as usize);
    if frames.is_empty() || frames.iter().any(|frame| frame.positions.len() != scene.count * cols * rows) {
        return Err("the capes were not recorded whole".into());
    }
    let along = (0..cols * rows).filter(|at| at % cols + 1 < cols).map(|at| [at, at + 1]);
    let links = along.chain((cols..cols * rows).map(|at| [at - cols, at]));
    let strain = |cape: &[[f32; 3]], [a, b]: [usize; 2]| {
        (Vec3::from(cape[a]).distance(cape[b].into()) / Capes::SPACING - 1.0).abs().min(f32::INFINITY)
    };
    let capes = frames.iter().flat_map(|frame| frame.positions.chunks(cols * rows));
    let strains: Vec<_> = capes.flat_map(|cape| links.clone().map(move |ends| strain(cape, ends))).collect();
    let mean = (strains.iter().copied().map(f64::from).sum::<f64>() / strains.len() as f64) as f32;
    let largest = strains.iter().copied().fold(0.0, f32::max);
    Ok((Accuracy::from_fraction(mean), format!("largest strain {:.1}%", 100.0 * largest)))
}
