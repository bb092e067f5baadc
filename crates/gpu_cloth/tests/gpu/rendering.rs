//! What a renderer gets.

use tumult::math::DrawList;
use tumult::softbody::SurfaceMesh;
use wgpu::util::DeviceExt;

use crate::support::*;

/// It looks down the Y axis, and colours by the normal.
const SHADER: &str = "
struct Lit { @builtin(position) place: vec4f, @location(0) normal: vec3f }
@vertex fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f) -> Lit {
    return Lit(vec4f(position.x, -position.z, 0.5, 1.0), normal);
}
@fragment fn fragment(lit: Lit) -> @location(0) vec4f {
    return vec4f(abs(lit.normal), 1.0);
}";

/// Submits `encoder`, after `copy` has added a copy of `size` bytes to it, and returns those.
fn download(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<u8> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer =
        gpu.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let (sender, mapped) = std::sync::mpsc::channel();
    copy(&mut encoder, &buffer);
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    gpu.queue().submit([encoder.finish()]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

fn vectors_in(gpu: &Gpu, source: &wgpu::Buffer) -> Vec<Vec3> {
    let encoder = gpu.device().create_command_encoder(&Default::default());
    let bytes =
        download(gpu, encoder, source.size(), |encoder, to| encoder.copy_buffer_to_buffer(source, 0, to, 0, None));
    bytes.chunks(16).map(|bytes| Vec3::from_slice(&bytemuck::pod_read_unaligned::<[f32; 4]>(bytes))).collect()
}

fn the_buffers_hold_the_mesh(gpu: &Gpu) {
    let mut cloth =
        GpuCloth::on(gpu, SoftBodyDef::<D3>::grid(30, 20, 0.05).at(vec3(4.0, 5.0, 6.0)).bend_stiffness(0.1)).unwrap();
    let mut mesh = SurfaceMesh::default();
    for steps in [0, 15] {
        run(&mut cloth, steps);
        cloth.mesh(&mut mesh);
        under(
            "the positions' error",
            furthest(&vectors_in(gpu, cloth.position_buffer()), &mesh.positions()[..600]),
            1e-5,
        );
        under("the normals' error", furthest(&vectors_in(gpu, cloth.normal_buffer()), &mesh.normals()[..600]), 0.02);
    }
    over("the tilt at the pins", mesh.normals()[40].z.abs(), 0.3);
}

fn it_draws_the_figures_of_cpu_cloth<D: Dim>(gpu: &Gpu) {
    let [on_gpu, on_cpu] = on_both(gpu, &SoftBodyDef::<D>::grid(4, 3, 0.5), |_| ()).map(|cloth| {
        let mut list = DrawList::new();
        cloth.draw(&mut list);
        format!("{:?}", list.items())
    });
    assert_eq!(on_gpu, on_cpu);
}

fn a_game_draws_it_in_the_encoder_that_steps_it(gpu: &Gpu) {
    let (device, format) = (gpu.device(), wgpu::TextureFormat::Rgba8Unorm);
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    let attributes = [wgpu::vertex_attr_array![0 => Float32x3], wgpu::vertex_attr_array![1 => Float32x3]];
    let buffers = attributes.each_ref().map(|attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: 16, step_mode: wgpu::VertexStepMode::Vertex, attributes })
    });
    let (module, entry_point, targets) = (&module, None, &[Some(format.into())]);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers: &buffers },
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: Default::default(), targets }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    // It starts out of sight, and one step brings it to the picture's left half.
    let def = SoftBodyDef::<D3>::grid(5, 9, 0.25).unpinned().at(vec3(-2.0, 0.0, -1.0)).damping(0.0);
    let mut cloth = GpuCloth::on(gpu, def).unwrap();
    (0..45).for_each(|index| cloth.set_velocity(index, Vec3::X / DT).unwrap());
    let (contents, usage) = (bytemuck::cast_slice(cloth.triangles()), wgpu::BufferUsages::INDEX);
    let indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let mut encoder = device.create_command_encoder(&Default::default());
    cloth.record_step(&mut encoder, DT, Environment::default()).unwrap();
    let view = &picture.create_view(&Default::default());
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.set_vertex_buffer(0, cloth.position_buffer().slice(..));
    pass.set_vertex_buffer(1, cloth.normal_buffer().slice(..));
    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
    pass.draw_indexed(0..3 * cloth.triangles().len() as u32, 0, 0..1);
    drop(pass);

    let pixels = download(gpu, encoder, 64 * 256, |encoder, buffer| {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
        encoder.copy_texture_to_buffer(
            picture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            picture.size(),
        );
    });
    for (number, pixel) in pixels.chunks(4).enumerate() {
        assert_eq!(pixel, if number % 64 < 32 { [0, 255, 0, 255] } else { [0; 4] }, "pixel {number}");
    }
}

on_gpu!(both: it_draws_the_figures_of_cpu_cloth);
on_gpu!(the_buffers_hold_the_mesh, a_game_draws_it_in_the_encoder_that_steps_it);
