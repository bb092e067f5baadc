//! Cloth that is on the GPU if it can be, and else on the CPU.

use std::borrow::Borrow;

use tumult_core::{BodyId, Error, Result, StepReport};
use tumult_coupling::{Environment, Surroundings};
use tumult_math::{Aabb, D3, DrawList, Space, check};
use tumult_softbody::{Grid, SoftBody, SoftBodyDef, SoftBodySettings, SurfaceMesh};

use crate::cloth::{GpuCloth, checked};
use crate::gpu::{Gpu, default_adapter};

#[derive(Debug)]
enum Choice<S: Space> {
    Gpu(Box<GpuCloth<S>>),
    Cpu(Box<SoftBody<S>>, Error),
}

/// A [`GpuCloth`] if one can be made, and else a [`SoftBody`], with the methods that both have.
///
/// Self-collision is off in both unless the definition sets it.
#[derive(Debug)]
pub struct AnyCloth<S: Space>(Choice<S>);

/// Runs the same expression on whichever cloth there is.
macro_rules! either {
    ($choice:expr, $cloth:ident => $work:expr) => {
        match $choice {
            Choice::Gpu($cloth) => $work,
            Choice::Cpu($cloth, _) => $work,
        }
    };
}

/// Methods that only pass their arguments on.
macro_rules! forward {
    (&self: $(fn $name:ident($($argument:ident: $kind:ty),*) -> $output:ty;)+) => {$(
        #[doc = concat!("As [`GpuCloth::", stringify!($name), "`].")]
        pub fn $name(&self, $($argument: $kind),*) -> $output {
            either!(&self.0, cloth => cloth.$name($($argument),*))
        }
    )+};
    (&mut self: $(fn $name:ident($($argument:ident: $kind:ty),*) -> $output:ty;)+) => {$(
        #[doc = concat!("As [`GpuCloth::", stringify!($name), "`].")]
        pub fn $name(&mut self, $($argument: $kind),*) -> $output {
            either!(&mut self.0, cloth => cloth.$name($($argument),*))
        }
    )+};
}

macro_rules! forward_settings {
    (@each $($(#[$doc:meta])* $name:ident, $set:ident: $kind:ty;)+) => {
        forward!(&self: $(fn $name() -> $kind;)+);
        forward!(&mut self: $(fn $set($name: $kind) -> Result<()>;)+);
    };
    (
        plain { $($plain:tt)+ }
        optional { $($(#[$doc:meta])* $name:ident, $set:ident: $kind:ty;)+ }
        shaped { $($shaped:tt)+ }
    ) => {
        forward_settings!(@each $($plain)+ $($shaped)+ $($name, $set: Option<$kind>;)+);
    };
}

impl<S: Space> AnyCloth<S> {
    /// Makes one on a device of its own, or else on the CPU. A software adapter counts as none, since it is slower.
    ///
    /// It fails only if the CPU refuses the definition too.
    pub fn new(def: impl Borrow<SoftBodyDef<S>>) -> Result<Self> {
        let on_gpu = checked(def.borrow()).and_then(|_| default_adapter()).and_then(|adapter| {
            let wgpu::AdapterInfo { name, device_type, .. } = adapter.get_info();
            if device_type == wgpu::DeviceType::Cpu {
                return Err(check::no_gpu(format_args!("{name} is a software adapter")));
            }
            GpuCloth::on(&Gpu::open_adapter(&adapter)?, def.borrow())
        });
        Self::or_on_cpu(on_gpu, def.borrow())
    }

    /// Makes one on `gpu`, even if that is a software adapter, or on the CPU if the GPU refuses the definition.
    pub fn on(gpu: &Gpu, def: impl Borrow<SoftBodyDef<S>>) -> Result<Self> {
        Self::on_if_open(Ok(gpu), def)
    }

    /// As [`on`](Self::on), given what came of opening a device: `Gpu::open().as_ref()`. With an error it is on the
    /// CPU.
    pub fn on_if_open(gpu: Result<&Gpu, &Error>, def: impl Borrow<SoftBodyDef<S>>) -> Result<Self> {
        Self::or_on_cpu(gpu.map_err(Error::clone).and_then(|gpu| GpuCloth::on(gpu, def.borrow())), def.borrow())
    }

    fn or_on_cpu(on_gpu: Result<GpuCloth<S>>, def: &SoftBodyDef<S>) -> Result<Self> {
        Ok(Self(match on_gpu {
            Ok(cloth) => Choice::Gpu(Box::new(cloth)),
            Err(reason) => Choice::Cpu(Box::new(SoftBody::new(def.clone().default_self_collision(false))?), reason),
        }))
    }

    /// Why it is on the CPU, or nothing if it is on the GPU.
    pub fn fallback_reason(&self) -> Option<&Error> {
        if let Choice::Cpu(_, reason) = &self.0 { Some(reason) } else { None }
    }

    /// The cloth, if it is on the GPU.
    pub fn as_gpu(&self) -> Option<&GpuCloth<S>> {
        if let Choice::Gpu(cloth) = &self.0 { Some(cloth) } else { None }
    }

    /// The same, to change.
    pub fn as_gpu_mut(&mut self) -> Option<&mut GpuCloth<S>> {
        if let Choice::Gpu(cloth) = &mut self.0 { Some(cloth) } else { None }
    }

    /// The cloth, if it is on the CPU.
    pub fn as_cpu(&self) -> Option<&SoftBody<S>> {
        if let Choice::Cpu(cloth, _) = &self.0 { Some(cloth) } else { None }
    }

    /// The same, to change.
    pub fn as_cpu_mut(&mut self) -> Option<&mut SoftBody<S>> {
        if let Choice::Cpu(cloth, _) = &mut self.0 { Some(cloth) } else { None }
    }

    /// As [`GpuCloth::step_in`]. On the CPU, the world's bodies do feel the cloth.
    pub fn step_in<'a>(&mut self, dt: f32, environment: impl Into<Environment<'a, S>>) -> Result<StepReport> {
        either!(&mut self.0, cloth => cloth.step_in(dt, environment))
    }

    /// As [`GpuCloth::read_back`]. On the CPU there is nothing to wait for.
    pub fn read_back(&mut self) -> Result<()> {
        self.as_gpu_mut().map_or(Ok(()), GpuCloth::read_back)
    }

    /// As [`GpuCloth::masses`].
    pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
        either!(&self.0, cloth => Box::new(cloth.masses()) as Box<dyn ExactSizeIterator<Item = f32> + Send + Sync>)
    }

    /// As [`GpuCloth::links`].
    pub fn links(&self) -> impl Iterator<Item = [usize; 2]> {
        let on_cpu = self.as_cpu().into_iter().flat_map(SoftBody::links);
        self.as_gpu().into_iter().flat_map(GpuCloth::links).chain(on_cpu)
    }

    forward! { &self:
        fn particle_count() -> usize;
        fn positions() -> &[S::Vector];
        fn velocities() -> &[S::Vector];
        fn total_mass() -> f32;
        fn triangles() -> &[[u32; 3]];
        fn grid() -> Option<Grid>;
        fn origin() -> S::Vector;
        fn substeps_taken() -> u32;
        fn is_pinned(index: usize) -> Result<bool>;
        fn grabbed() -> Option<usize>;
        fn draw(list: &mut DrawList<S>) -> ();
        fn to_def() -> SoftBodyDef<S>;
        fn settings() -> &SoftBodySettings;
        fn damping() -> f32;
        fn internal_damping() -> f32;
        fn has_own_gravity() -> bool;
        fn units_per_metre() -> f32;
        fn gravity() -> S::Vector;
        fn bounds() -> Option<Aabb<S>>;
        fn wind() -> Option<S::Vector>;
    }

    forward! { &mut self:
        fn step(dt: f32) -> Result<StepReport>;
        fn reset() -> ();
        fn pin(index: usize) -> Result<()>;
        fn pin_top_row() -> Result<()>;
        fn pin_to_body(index: usize, world: &impl Surroundings<S>, body: BodyId) -> Result<()>;
        fn unpin(index: usize) -> Result<()>;
        fn grab(point: S::Vector, radius: f32) -> Result<Option<usize>>;
        fn move_grab(point: S::Vector) -> Result<()>;
        fn release_grab() -> ();
        fn set_position(index: usize, position: S::Vector) -> Result<()>;
        fn set_velocity(index: usize, velocity: S::Vector) -> Result<()>;
        fn teleport(offset: S::Vector) -> Result<()>;
        fn shift_origin(origin: S::Vector) -> Result<()>;
        fn apply_force(index: usize, force: S::Vector) -> Result<()>;
        fn apply_acceleration(acceleration: S::Vector) -> Result<()>;
        fn attract(point: S::Vector, radius: f32, strength: f32) -> Result<()>;
        fn set_damping(damping: f32) -> Result<()>;
        fn set_internal_damping(internal_damping: f32) -> Result<()>;
        fn set_gravity(gravity: S::Vector) -> Result<()>;
        fn set_bounds(bounds: Aabb<S>) -> Result<()>;
        fn clear_bounds() -> ();
        fn set_wind(wind: Option<S::Vector>) -> Result<()>;
    }

    tumult_softbody::settings_table!(forward_settings);
}

impl AnyCloth<D3> {
    forward!(&self: fn mesh(mesh: &mut SurfaceMesh) -> (););
}
