//! The cloth: making it, and its settings.

use std::borrow::Borrow;
use std::sync::OnceLock;

use tumult_core::Result;
use tumult_fields::Accelerations;
use tumult_math::glam::{DVec3, Vec3};
use tumult_math::{Aabb3, Rotation, Space, check};
use tumult_softbody::material::GridDef;
use tumult_softbody::{Grid, SoftBodyDef, SoftBodySettings};

use crate::buffers::Buffers;
use crate::encode::StepCost;
use crate::gpu::Gpu;
use crate::holds::Holds;
use crate::host_copy::HostCopy;
use crate::in_flight::{ClothBounds, FrameStamp, InFlightFrames};
use crate::upload::StepUpload;
use crate::wgpu;

/// With self-collision, a particle's radius is at most this many spacings, or each would search through thousands.
const LARGEST_PARTICLE: f32 = 2.0;

/// A grid of cloth that lives on a GPU, with the methods of a [`SoftBody`](tumult_softbody::SoftBody).
///
/// Particles are read as they were [last read back](Self::read_back), and edits reach the device with the next step. A
/// call that returns an error has changed nothing, but for a step whose read-back fails. Results can differ between
/// devices, and between runs.
pub struct GpuCloth<S: Space> {
    pub(crate) gpu: Gpu,
    pub(crate) def: GridDef<S>,
    pub(crate) settings: SoftBodySettings,
    /// The fold limit, on its way to what was set.
    pub(crate) eased_fold_angle: f32,
    /// What positions on the device are measured from. It follows the cloth, so that they stay precise.
    pub(crate) origin: Vec3,
    /// The sum of all teleports.
    pub(crate) teleported: DVec3,
    /// Whether the next step starts from the grid at rest.
    pub(crate) needs_init: bool,
    pub(crate) serial: u64,
    pub(crate) time: f64,
    pub(crate) steps: u64,
    pub(crate) substeps: u32,
    pub(crate) holds: Holds,
    pub(crate) accelerations: Accelerations,
    /// The furthest that a particle rested from a pin, when the anchors were last found.
    pub(crate) pin_reach: f32,
    pub(crate) buffers: Buffers,
    pub(crate) bindings: [wgpu::BindGroup; 2],
    pub(crate) in_flight: InFlightFrames,
    pub(crate) host: HostCopy<S>,
    pub(crate) upload: StepUpload,
    pub(crate) cost: StepCost,
    pub(crate) triangles: OnceLock<Vec<[u32; 3]>>,
}

impl<S: Space> std::fmt::Debug for GpuCloth<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("GpuCloth")
            .field("grid", &self.def.grid)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl<S: Space> GpuCloth<S> {
    /// Makes one at rest, from a [grid](SoftBodyDef::grid), on a device that it [opens](Gpu::open) for itself.
    ///
    /// Self-collision is off unless the definition sets it.
    pub fn new(def: impl Borrow<SoftBodyDef<S>>) -> Result<Self> {
        let def = checked(def.borrow())?;
        Self::made(&Gpu::open()?, def)
    }

    /// As [`new`](Self::new), on a device that is already open.
    pub fn on(gpu: &Gpu, def: impl Borrow<SoftBodyDef<S>>) -> Result<Self> {
        Self::made(gpu, checked(def.borrow())?)
    }

    pub(crate) fn made(gpu: &Gpu, def: GridDef<S>) -> Result<Self> {
        Buffers::check_fit(gpu.device(), def.grid)?;
        let (bindings, buffers) = gpu.checked_device.scoped(|| {
            let buffers = Buffers::new(gpu.device(), (def.grid.cols * def.grid.rows) as u32);
            (buffers.bind(gpu, &buffers.hash), buffers)
        })?;
        let nowhere = ClothBounds { stamp: FrameStamp::default(), extent: Aabb3::empty(), speed: 0.0 };
        let mut cloth = Self {
            gpu: gpu.clone(),
            settings: def.settings,
            def,
            eased_fold_angle: 0.0,
            origin: Vec3::ZERO,
            teleported: DVec3::ZERO,
            needs_init: true,
            serial: 0,
            time: 0.0,
            steps: 0,
            substeps: 0,
            holds: Holds::default(),
            accelerations: Accelerations::default(),
            pin_reach: 0.0,
            buffers,
            bindings,
            in_flight: InFlightFrames { all: Vec::new(), latest: nowhere },
            host: HostCopy::default(),
            upload: StepUpload::default(),
            cost: StepCost::default(),
            triangles: OnceLock::new(),
        };
        cloth.reset();
        cloth.init_grid().map(|()| cloth)
    }

    /// Returns to how it was made: its shape and its pins. Its settings stay.
    pub fn reset(&mut self) {
        (self.origin, self.eased_fold_angle) = (S::lift(self.def.pose.position()), self.settings.max_fold_angle);
        (self.needs_init, self.serial, self.steps, self.substeps) = (true, self.serial + 1, 0, 0);
        self.holds = Holds::pinning(&self.def.pins);
        self.accelerations.clear();

        let (Grid { cols, rows, .. }, [across, down], origin) = (self.def.grid, self.grid_steps(), self.origin);
        let rest = |col: usize, row: usize| across * col as f32 + down * row as f32;
        let extent = Aabb3::from_points([rest(0, 0), rest(cols - 1, 0), rest(0, rows - 1), rest(cols - 1, rows - 1)]);
        self.in_flight.latest = ClothBounds { stamp: self.stamp(), extent, speed: 0.0 };
        self.host.start_over(self.serial, (0..cols * rows).map(|index| origin + rest(index % cols, index / cols)));
    }

    /// The moves from one column and one row to the next, at rest.
    pub(crate) fn grid_steps(&self) -> [Vec3; 2] {
        let (grid, rotation) = (self.def.grid, self.def.pose.rotation());
        [1, grid.cols].map(|index| S::lift(rotation.rotate(S::flatten(grid.rest(index, self.settings.is_2d)))))
    }

    pub(crate) fn stamp(&self) -> FrameStamp {
        FrameStamp { serial: self.serial, time: self.time, origin: self.origin.as_dvec3() - self.teleported }
    }

    /// The device that it is on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// How many particles it has.
    pub fn particle_count(&self) -> usize {
        self.def.grid.cols * self.def.grid.rows
    }

    /// Each particle's mass, in kilograms.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
        std::iter::repeat_n(self.settings.particle_mass, self.particle_count())
    }

    /// The mass of the whole, in kilograms.
    pub fn total_mass(&self) -> f32 {
        self.settings.particle_mass * self.particle_count() as f32
    }

    /// Its layout. It always has one.
    pub fn grid(&self) -> Option<Grid> {
        Some(self.def.grid)
    }

    /// Where its origin was placed when it was made.
    pub fn origin(&self) -> S::Vector {
        self.def.pose.position()
    }

    /// How many sub-steps the last step took.
    pub fn substeps_taken(&self) -> u32 {
        self.substeps
    }

    /// What the last step asked of the device.
    pub fn step_cost(&self) -> StepCost {
        self.cost
    }

    /// The bytes in its own buffers, those for reading back too.
    pub fn device_bytes(&self) -> u64 {
        self.buffers.bytes() + self.in_flight.bytes() + self.host.device_bytes()
    }

    /// A definition of the cloth that [`reset`](Self::reset) gives: its first shape and pins, with its present
    /// settings.
    pub fn to_def(&self) -> SoftBodyDef<S> {
        GridDef { settings: self.settings, ..self.def.clone() }.to_def()
    }

    /// All its settings at once.
    pub fn settings(&self) -> &SoftBodySettings {
        &self.settings
    }

    fn edit_settings(&mut self, edit: impl FnOnce(&mut SoftBodySettings)) -> Result<()> {
        let mut settings = self.settings;
        edit(&mut settings);
        settings.check()?;
        check_support(&settings, self.def.grid)?;
        self.settings = settings;
        Ok(())
    }

    tumult_softbody::settings_table!(tumult_softbody::settings_accessors);
}

pub(crate) fn checked<S: Space>(def: &SoftBodyDef<S>) -> Result<GridDef<S>> {
    let def = def.clone().default_self_collision(false).to_grid_def()?;
    check_support(&def.settings, def.grid).map(|()| def)
}

pub(crate) fn check_support(settings: &SoftBodySettings, grid: Grid) -> Result<()> {
    let largest = LARGEST_PARTICLE * grid.spacing;
    if settings.tear_strain.is_some() {
        Err(check::invalid("tear strain", "GPU cloth cannot tear"))
    } else if settings.yield_strain.or(settings.young_modulus).is_some() {
        Err(check::invalid("material", "GPU cloth has no yield strain or Young's modulus"))
    } else if settings.gas.is_some() {
        Err(check::invalid("gas", "GPU cloth is an open sheet, and cannot hold any"))
    } else if settings.self_collision && settings.particle_radius > largest {
        let expected = format_args!("at most {largest} for GPU cloth of this spacing with self-collision");
        Err(check::out_of_range("particle radius", settings.particle_radius, expected))
    } else {
        Ok(())
    }
}
