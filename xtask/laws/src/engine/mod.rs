//! All that the laws know of the engine: they start a scene, step it and read it.

mod colliders;
mod describe;
mod frame;

use std::path::Path;

use tumult::dynamics::Event;
use tumult::math::{BodyId, D2, D3, Result};
use tumult::{Dimension, Simulation};

use self::describe::describe;
pub use self::frame::{BodyState, Frame, Particle};
use crate::scene::{Role, Scene};

/// Starts a run of a scene. It is [`start`], except where a test doctors the run to see a law fail.
pub type Engine<'a> = &'a dyn Fn(&Scene) -> Result<Box<dyn Run>>;

/// A scene in motion.
pub trait Run {
    /// Advances by `dt` seconds, and returns whether every body is still in play. With particles, it takes one tick.
    fn step(&mut self, dt: f64) -> Result<bool>;
    /// Its state now.
    fn frame(&self) -> Result<Frame>;
    /// Adds the bodies and joints of another scene.
    fn add(&mut self, scene: &Scene) -> Result<()>;
    /// Writes a save file.
    fn save(&self, path: &Path) -> Result<()>;
}

/// Builds a scene in Tumult, at default settings and on one thread.
pub fn start(scene: &Scene) -> Result<Box<dyn Run>> {
    Ok(if scene.is_planar { Box::new(Live::<D2>::new(scene)?) } else { Box::new(Live::<D3>::new(scene)?) })
}

struct Live<S: Dimension> {
    simulation: Simulation<S>,
    /// In the scene's order.
    bodies: Vec<BodyId>,
    has_particles: bool,
    metre: f64,
}

impl<S: Dimension> Live<S> {
    fn new(scene: &Scene) -> Result<Self> {
        let (mut simulation, metre) = (Simulation::<S>::from_description(&describe(scene))?, scene.units_per_metre);
        simulation.world_mut().set_threads(1)?;
        let bodies: Vec<BodyId> = (0..scene.bodies.len()).map(|index| describe::id(index).to_id()).collect();

        // Only the engine knows where centres of mass and the particles of soft bodies are.
        for (&id, body) in bodies.iter().zip(&scene.bodies).filter(|(_, body)| body.role == Role::Dynamic) {
            let mut built = simulation.world_mut().body_mut(id)?;
            let arm = S::lift(built.center_of_mass() - built.position()).as_dvec3();
            built.set_velocity(S::flatten((body.velocity * metre + body.spin.cross(arm)).as_vec3()))?;
        }
        let soft = scene.blobs.iter().filter(|blob| !blob.stuff.is_fluid());
        for ((_, built), blob) in simulation.soft_bodies_mut().zip(soft).filter(|(_, blob)| !blob.is_pinned) {
            for index in 0..built.particle_count() {
                let velocity = blob.bounds.velocity_at(S::lift(built.positions()[index]).as_dvec3() / metre);
                built.set_velocity(index, S::flatten((velocity * metre).as_vec3()))?;
            }
        }
        Ok(Self { simulation, bodies, has_particles: !scene.blobs.is_empty(), metre })
    }
}

impl<S: Dimension> Run for Live<S> {
    fn step(&mut self, dt: f64) -> Result<bool> {
        if self.has_particles {
            self.simulation.tick()?;
        } else {
            self.simulation.world_mut().step(dt as f32)?;
        }
        Ok(!self.simulation.world().events().any(|event| matches!(event, Event::BodySetAside { .. })))
    }

    fn frame(&self) -> Result<Frame> {
        let metres = |vector: S::Vector| S::lift(vector).as_dvec3() / self.metre;
        let mut frame = Frame::default();
        for &id in &self.bodies {
            let body = self.simulation.world().body(id)?;
            frame.bodies.push(BodyState {
                position: metres(body.position()),
                rotation: S::lift_rotation(body.rotation()).as_dquat().normalize(),
                center: metres(body.center_of_mass()),
                velocity: metres(body.velocity()),
                spin: S::lift_angular(body.angular_velocity()).as_dvec3(),
                mass: body.mass().into(),
                angular_momentum: S::lift_angular(body.angular_momentum()).as_dvec3() / self.metre.powi(2),
                is_awake: body.is_awake(),
            });
        }
        let mut push = |position, velocity, mass: f32| {
            frame.particles.push(Particle {
                position: metres(position),
                velocity: metres(velocity),
                mass: mass.into(),
            });
        };
        for (_, body) in self.simulation.soft_bodies() {
            for ((&position, &velocity), mass) in body.positions().iter().zip(body.velocities()).zip(body.masses()) {
                push(position, velocity, mass);
            }
        }
        for (_, fluid) in self.simulation.fluids() {
            for (&position, &velocity) in fluid.positions().iter().zip(fluid.velocities()) {
                push(position, velocity, fluid.particle_mass());
            }
        }
        Ok(frame)
    }

    fn add(&mut self, scene: &Scene) -> Result<()> {
        let (source, world, first) = (Self::new(scene)?, self.simulation.world_mut(), self.bodies.len());
        for &id in &source.bodies {
            self.bodies.push(world.add_body(source.simulation.world().body(id)?.to_def())?);
        }
        for (index, joint) in scene.joints.iter().enumerate() {
            let [a, b] = joint.bodies.map(|index| self.bodies[first + index]);
            let def = source.simulation.world().joint(describe::id(index).to_id())?.to_def();
            world.add_joint(def.between(a, b))?;
        }
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<()> {
        self.simulation.save()?.write(path)
    }
}
