//! The commands of one step.

use bytemuck::{bytes_of, cast_slice};
use wgpu::{BindGroup, Buffer, CommandEncoder, ComputePass, ComputePipeline};

use crate::buffers::{Buffers, tiles};
use crate::gpu::Gpu;
use crate::kernels::Table;
use crate::pack::Pack;
use crate::records::{EDIT_GROUP, EditRecord, Extremes, GROUP, MAX_EDITS, SUM_GROUPS};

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

impl Pack {
    fn tables(&self) -> [(Table, &[u8]); 5] {
        [
            (Table::Step, bytes_of(&self.step)),
            (Table::Fields, cast_slice(&self.fields)),
            (Table::Pointers, cast_slice(&self.pointers)),
            (Table::Solids, cast_slice(&self.solids)),
            (Table::ShapeRows, cast_slice(&self.shape_rows)),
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

pub(crate) struct Recorder<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) buffers: &'a Buffers,
    pub(crate) bindings: &'a [BindGroup; 2],
    /// With room for all of the pack.
    pub(crate) upload: &'a Buffer,
    pub(crate) cost: StepCost,
}

impl Recorder<'_> {
    /// Records a step, after putting the grid back at rest if `lay_out`.
    pub(crate) fn record(&mut self, encoder: &mut CommandEncoder, pack: &Pack, lay_out: bool) {
        let (kernels, step) = (&self.gpu.kernels, &pack.step);
        let all = [step.count.div_ceil(GROUP), 1];
        pack.tables().into_iter().for_each(|(table, bytes)| self.fill(encoder, table, bytes));
        encoder.clear_buffer(&self.buffers.summary, 0, Some(size_of::<Extremes>() as u64));
        if step.buckets > 0 {
            encoder.clear_buffer(&self.buffers.hash.heads, 0, Some(4 * u64::from(step.buckets)));
        }
        if lay_out {
            let pass = &mut self.pass(encoder);
            self.run(pass, &kernels.lay_out, all);
            self.run(pass, &kernels.finish, all);
        }
        for edits in pack.edits.chunks(MAX_EDITS as usize) {
            self.fill(encoder, Table::Edits, cast_slice(edits));
            self.run(&mut self.pass(encoder), &kernels.apply_edits, [edits.len() as u32 / EDIT_GROUP, 1]);
        }
        if step.substeps == 0 {
            return;
        }

        let pass = &mut self.pass(encoder);
        if step.wobble_lost > 0.0 {
            self.run(pass, &kernels.sum_motion, [all[0].min(SUM_GROUPS), 1]);
            self.run(pass, &kernels.fit_motion, [1, 1]);
        }
        self.run(pass, &kernels.begin, all);
        for number in 0..step.substeps {
            self.bind(pass, number, (step.substeps - number) as usize % 2);
            if step.buckets > 0 {
                self.run(pass, &kernels.separate, all);
            }
            self.run(pass, &kernels.advance, tiles(step.cols, step.rows));
        }
        self.bind(pass, 0, 0);
        self.run(pass, &kernels.finish, all);
    }

    /// A write goes ahead of the whole submission, so it is copied on from the step's own buffer when its turn comes.
    fn fill(&mut self, encoder: &mut CommandEncoder, table: Table, bytes: &[u8]) {
        let (offset, size) = (self.cost.uploaded_bytes, bytes.len() as u64);
        if size > 0 {
            self.gpu.queue().write_buffer(self.upload, offset, bytes);
            encoder.copy_buffer_to_buffer(self.upload, offset, self.gpu.kernels.table(table), 0, size);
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
        pass.set_bind_group(0, &self.gpu.kernels.uniforms, &[substep * self.gpu.kernels.substep_stride]);
        pass.set_bind_group(1, &self.bindings[current], &[]);
    }

    fn run(&mut self, pass: &mut ComputePass<'_>, kernel: &ComputePipeline, [x, y]: [u32; 2]) {
        pass.set_pipeline(kernel);
        pass.dispatch_workgroups(x, y, 1);
        self.cost.dispatches += 1;
    }
}
