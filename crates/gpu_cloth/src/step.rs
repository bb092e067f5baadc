//! One step: filling its upload, recording its commands, and updating the cloth once that has succeeded.

use tumult_core::{Result, StepReport};
use tumult_coupling::{Environment, Surroundings};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, Space};
use tumult_softbody::material::FOLD_EASING;
use wgpu::CommandEncoder;

use crate::buffers::SpatialHash;
use crate::cloth::GpuCloth;
use crate::encode::{StepCost, StepRecorder};
use crate::host_copy::ReadBack;
use crate::in_flight::{ClothBounds, FrameStamp, InFlightFrames};
use crate::tethers;

/// The cloth is taken to gain up to this many metres a second, from nothing that is known, since it was last seen.
const UNSEEN_SPEED: f32 = 3.0;

impl<S: Space> GpuCloth<S> {
    /// Advances by `dt` seconds, alone, in one submission. It does not wait for that unless 16 steps are unfinished, or
    /// [reading back](Self::set_read_back_mode) is blocking.
    ///
    /// A step of zero changes nothing, one over 0.1 s is cut to that, and a negative or NaN one is an error. If the
    /// error comes from reading back, the step has been taken.
    pub fn step(&mut self, dt: f32) -> Result<StepReport> {
        self.step_in(dt, Environment::default())
    }

    /// As [`step`](Self::step), among `&mut world`, `&fields` or `(&mut world, &fields)`.
    ///
    /// The world's bodies push the cloth, and feel nothing of it. An active custom field is an error.
    pub fn step_in<'a>(&mut self, dt: f32, environment: impl Into<Environment<'a, S>>) -> Result<StepReport> {
        self.advance(None, dt, environment.into())
    }

    /// As [`step_in`](Self::step_in), but it only records the step. Pass `Environment::default()` to step alone.
    ///
    /// `encoder` must be of the cloth's device. Submit it to the cloth's queue, and before any later step's encoder.
    /// One encoder can take many steps, of many cloths. If it is dropped instead, the step still counts as taken, and
    /// the edits that it carried are lost.
    pub fn record_step<'a>(
        &mut self,
        encoder: &mut CommandEncoder,
        dt: f32,
        environment: impl Into<Environment<'a, S>>,
    ) -> Result<StepReport> {
        self.advance(Some(encoder), dt, environment.into())
    }

    fn advance(
        &mut self,
        encoder: Option<&mut CommandEncoder>,
        dt: f32,
        environment: Environment<'_, S>,
    ) -> Result<StepReport> {
        let report = StepReport::for_step(dt)?;
        let (dt, world, submits) = (report.simulated, environment.world.as_deref(), encoder.is_none());
        if dt == 0.0 {
            return self.gpu.checked_device.check_alive().map(|()| report);
        }
        self.poll()?;

        let mut settings = self.settings;
        if let Some(world) = world.filter(|_| !settings.own_gravity) {
            settings.gravity = S::lift(world.gravity());
        }
        let max_fold_angle = settings.max_fold_angle.max(self.eased_fold_angle - FOLD_EASING * dt);
        self.start_upload(self.next_origin());
        let mut eased = settings;
        eased.max_fold_angle = max_fold_angle;
        self.upload.add_settings(&eased, dt);
        self.upload.step.held_count = self.holds.count();
        self.upload.add_accelerations(&self.accelerations)?;
        if let Some(fields) = environment.fields {
            self.upload.add_fields(fields, self.steps, dt)?;
        }
        let edits_before = world.and_then(|world| self.holds.follow_bodies(world, dt));
        if let Err(error) = self.prepare_and_send(encoder, world) {
            edits_before.into_iter().for_each(|edits| self.holds.edits = edits);
            return Err(error);
        }

        self.holds.finish_step();
        world.inspect(|&world| self.holds.unpin_from_removed(world));
        self.accelerations.clear();
        (self.settings, self.eased_fold_angle) = (settings, max_fold_angle);
        (self.steps, self.substeps) = (self.steps + 1, self.upload.step.substeps);
        match self.read_back_mode() {
            ReadBack::Blocking if submits => self.read_back()?,
            // A submission to a lost device fails to map its buffers at once.
            _ => self.in_flight.collect(&self.gpu.checked_device)?,
        }
        Ok(report)
    }

    /// Puts the grid at rest on the device, so that it can be drawn before its first step.
    pub(crate) fn init_grid(&mut self) -> Result<()> {
        self.start_upload(self.origin);
        self.send(None, None)?;
        self.in_flight.collect(&self.gpu.checked_device)
    }

    fn start_upload(&mut self, origin: Vec3) {
        self.upload.start(self.def.grid, self.settings.is_2d, self.grid_steps(), origin);
        self.upload.step.origin_shift = (origin - self.origin).into();
    }

    /// The origin moves to the cloth once that is further away than its own size.
    fn next_origin(&self) -> Vec3 {
        let extent = self.bounds_from(self.origin, &self.in_flight.latest);
        let has_left = !self.needs_init && extent.distance_to(Vec3::ZERO) > extent.size().max_element();
        if has_left { self.origin + extent.center() } else { self.origin }
    }

    /// The box of some bounds, from another origin.
    fn bounds_from(&self, origin: Vec3, ClothBounds { stamp, extent, .. }: &ClothBounds) -> Aabb3 {
        let shift = (stamp.origin + self.teleported - origin.as_dvec3()).as_vec3();
        Aabb3::new(extent.min() + shift, extent.max() + shift)
    }

    fn prepare_and_send(
        &mut self,
        encoder: Option<&mut CommandEncoder>,
        world: Option<&dyn Surroundings<S>>,
    ) -> Result<()> {
        let (dt, mass) = (self.upload.step.dt, self.settings.particle_mass);
        self.upload.edits.extend(self.holds.records(self.origin, dt, mass));
        self.upload.pad_edits();
        let (extent, speed) = self.holds.disturbance(self.origin, dt, mass);
        let edited = ClothBounds { stamp: self.stamp(), extent, speed };
        if let Some(world) = world
            && self.upload.set_colliders(world, &self.region(&edited), &self.settings).is_err()
        {
            // The longer it has not been seen, the more places it could be in.
            self.gpu.checked_device.wait(None)?;
            self.in_flight.collect(&self.gpu.checked_device)?;
            self.upload.set_colliders(world, &self.region(&edited), &self.settings)?;
        }
        self.prepare_tethers()?;
        self.ensure_spatial_hash()?;
        self.send(encoder, Some(edited))
    }

    /// All that the cloth may touch in the step that is being prepared, about that step's origin.
    fn region(&self, edited: &ClothBounds) -> Aabb3 {
        let (InFlightFrames { latest, .. }, step) = (&self.in_flight, &self.upload.step);
        let since = self.in_flight.unfinished().filter(|frame| frame.stamp.serial > latest.stamp.serial);
        let (mut region, mut speed) = (Aabb3::empty(), 0.0_f32);
        for known in since.filter_map(|frame| frame.edited.as_ref()).chain([latest, edited]) {
            region = region.union(&self.bounds_from(self.upload.origin(), known));
            speed = speed.max(known.speed);
        }
        let age = (self.time - latest.stamp.time) as f32 + step.dt;
        let gain = UNSEEN_SPEED * self.settings.units_per_metre + Vec3::from(step.wind).length();
        let region = region.grown(age * (1.5 * speed + gain + self.upload.greatest_acceleration() * age));
        let [low, high] = [region.min(), region.max()].map(|corner| corner.clamp(step.low.into(), step.high.into()));
        Aabb3::new(low, high).grown(step.radius + step.spacing)
    }

    fn prepare_tethers(&mut self) -> Result<()> {
        let (settings, step) = (&self.settings, &mut self.upload.step);
        if let Some((particle, _)) = self.holds.grab {
            step.tie_to_grab(settings, particle);
        }
        if self.holds.pins().next().is_none() {
            step.add_stays(settings);
        } else if step.missing_stiffness(settings, step.reach_from(0)) > 0.0 {
            if self.holds.pins_have_changed {
                let (anchors, reach) = tethers::anchors(self.def.grid, self.holds.pins());
                let write = || self.gpu.queue().write_buffer(&self.buffers.anchors, 0, bytemuck::cast_slice(&anchors));
                self.gpu.checked_device.scoped(write)?;
                (self.pin_reach, self.holds.pins_have_changed) = (reach, false);
                self.upload.anchor_bytes = size_of_val(&*anchors) as u64;
            }
            step.tie_to_pins(settings, self.pin_reach);
        }
        Ok(())
    }

    fn ensure_spatial_hash(&mut self) -> Result<()> {
        if self.upload.step.buckets > self.buffers.hash.buckets {
            (self.bindings, self.buffers.hash) = self.gpu.checked_device.scoped(|| {
                let hash = SpatialHash::new(self.gpu.device(), self.upload.step.count);
                (self.buffers.bind(&self.gpu, &hash), hash)
            })?;
        }
        Ok(())
    }

    /// Records the upload into `encoder`, or else submits it.
    fn send(&mut self, encoder: Option<&mut CommandEncoder>, edited: Option<ClothBounds>) -> Result<()> {
        let Self { gpu, buffers, bindings, upload, in_flight, host, .. } = self;
        let number = in_flight.acquire(&gpu.checked_device, upload.bytes())?;
        let (frame, origin) = (&mut in_flight.all[number], upload.origin());
        let time = self.time + f64::from(upload.step.dt);
        let stamp = FrameStamp { serial: self.serial + 1, time, origin: origin.as_dvec3() - self.teleported };
        if edited.is_some() {
            host.prepare(&gpu.checked_device)?;
        }
        let mut recorder =
            StepRecorder { gpu, buffers, bindings, upload_buffer: &frame.upload_buffer, cost: StepCost::default() };
        let mut record = |encoder: &mut CommandEncoder| {
            recorder.record(encoder, upload, self.needs_init);
            frame.bounds_words.request(encoder, &buffers.summary);
            recorder.cost.downloaded_bytes =
                frame.bounds_words.size() + host.request(encoder, &buffers.particles[0], stamp);
        };
        let submission = match encoder {
            Some(encoder) => gpu.checked_device.scoped(|| record(encoder)).map(|()| None)?,
            None => Some(gpu.checked_device.submit(record)?),
        };
        self.cost = StepCost { uploaded_bytes: recorder.cost.uploaded_bytes + upload.anchor_bytes, ..recorder.cost };
        (frame.stamp, frame.edited, frame.submission) = (stamp, edited, submission);
        (self.origin, self.serial, self.time, self.needs_init) = (origin, stamp.serial, time, false);
        Ok(())
    }
}
