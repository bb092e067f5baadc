//! The commands of one step.

use bytemuck::{bytes_of, cast_slice};
use wgpu::{BindGroup, Buffer, CommandEncoder, ComputePass, ComputePipeline};

use crate::buffers::{Buffers, tiles};
use crate::gpu::Gpu;
use crate::pipelines::UniformTable;
use crate::records::{BoundsRecord, EDIT_GROUP, EditRecord, GROUP, MAX_EDITS, SUM_GROUPS, StepRecord};
use crate::upload::StepUpload;

/// What a step asked of the device, counted as it was recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepCost {
    /// Compute dispatches.
    pub dispatches: u32,
    /// Bytes sent to the device.
    pub uploaded_bytes: u64,
    /// Bytes asked back from it.
    pub downloaded_bytes: u64,
}

impl StepUpload {
    fn tables(&self) -> [(UniformTable, &[u8]); 5] {
        [
            (UniformTable::Step, bytes_of(&self.step)),
            (UniformTable::Fields, cast_slice(&self.fields)),
            (UniformTable::Attractors, cast_slice(&self.attractors)),
            (UniformTable::Colliders, cast_slice(&self.colliders)),
            (UniformTable::ShapeRows, cast_slice(&self.shape_rows)),
        ]
    }

    /// Fills the last workgroup of edits with ones that do nothing.
    pub(crate) fn pad_edits(&mut self) {
        self.edits.resize(self.edits.len().next_multiple_of(EDIT_GROUP as usize), EditRecord::default());
    }

    pub(crate) fn bytes(&self) -> u64 {
        (self.tables().iter().map(|table| table.1.len()).sum::<usize>() + size_of_val(&*self.edits)) as u64
    }
}

pub(crate) struct StepRecorder<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) buffers: &'a Buffers,
    pub(crate) bindings: &'a [BindGroup; 2],
    /// With room for all of the upload.
    pub(crate) upload_buffer: &'a Buffer,
    pub(crate) cost: StepCost,
}

impl StepRecorder<'_> {
    /// Records a step, after putting the grid back at rest if `init_grid`.
    pub(crate) fn record(&mut self, encoder: &mut CommandEncoder, upload: &StepUpload, init_grid: bool) {
        let (pipelines, step) = (&self.gpu.pipelines, &upload.step);
        debug_assert!(upload.edits.len().is_multiple_of(EDIT_GROUP as usize));
        debug_assert!(step.buckets <= self.buffers.hash.buckets);
        let all = [step.count.div_ceil(GROUP), 1];
        upload.tables().into_iter().for_each(|(table, bytes)| self.fill(encoder, table, bytes));
        encoder.clear_buffer(&self.buffers.summary, 0, Some(size_of::<BoundsRecord>() as u64));
        if step.buckets > 0 {
            encoder.clear_buffer(&self.buffers.hash.heads, 0, Some(4 * u64::from(step.buckets)));
        }
        if init_grid {
            let pass = &mut self.pass(encoder);
            self.run(pass, &pipelines.init_grid, all);
            self.end_step(pass, step, all);
        }
        for edits in upload.edits.chunks(MAX_EDITS as usize) {
            self.fill(encoder, UniformTable::Edits, cast_slice(edits));
            self.run(&mut self.pass(encoder), &pipelines.apply_edits, [edits.len() as u32 / EDIT_GROUP, 1]);
        }
        if step.substeps == 0 {
            return;
        }

        let pass = &mut self.pass(encoder);
        self.run(pass, &pipelines.begin_step, all);
        for number in 0..step.substeps {
            self.bind(pass, number, (step.substeps - number) as usize % 2);
            if step.buckets > 0 {
                self.run(pass, &pipelines.self_collide, all);
            }
            self.run(pass, &pipelines.solve_substep, tiles(step.cols, step.rows));
        }
        self.bind(pass, 0, 0);
        self.end_step(pass, step, all);
    }

    fn end_step(&mut self, pass: &mut ComputePass<'_>, step: &StepRecord, all: [u32; 2]) {
        let pipelines = &self.gpu.pipelines;
        if step.internal_damping > 0.0 {
            self.run(pass, &pipelines.sum_motion, [all[0].min(SUM_GROUPS), 1]);
            self.run(pass, &pipelines.fit_motion, [1, 1]);
        }
        self.run(pass, &pipelines.end_step, all);
    }

    /// A write goes ahead of the whole submission, so it is copied on from the step's own buffer when its turn comes.
    fn fill(&mut self, encoder: &mut CommandEncoder, table: UniformTable, bytes: &[u8]) {
        let (offset, size) = (self.cost.uploaded_bytes, bytes.len() as u64);
        if size > 0 {
            self.gpu.queue().write_buffer(self.upload_buffer, offset, bytes);
            encoder.copy_buffer_to_buffer(self.upload_buffer, offset, self.gpu.pipelines.table(table), 0, size);
            self.cost.uploaded_bytes += size;
        }
    }

    fn pass<'e>(&self, encoder: &'e mut CommandEncoder) -> ComputePass<'e> {
        let label = Some("tumult cloth");
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        self.bind(&mut pass, 0, 0);
        pass
    }

    /// `current` is the buffer that the particles are in.
    fn bind(&self, pass: &mut ComputePass<'_>, substep: u32, current: usize) {
        pass.set_bind_group(0, &self.gpu.pipelines.uniforms, &[substep * self.gpu.pipelines.substep_stride]);
        pass.set_bind_group(1, &self.bindings[current], &[]);
    }

    fn run(&mut self, pass: &mut ComputePass<'_>, kernel: &ComputePipeline, [x, y]: [u32; 2]) {
        pass.set_pipeline(kernel);
        pass.dispatch_workgroups(x, y, 1);
        self.cost.dispatches += 1;
    }
}
