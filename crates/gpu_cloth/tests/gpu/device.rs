//! Devices: sharing one, losing one, having none, and what a step asks of one.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::*;

fn gpu_device_lost(_: &Gpu) {
    let (device, queue) = own_device(wgpu::Limits::defaults());
    let game_was_told = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&game_was_told);
    device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
    // Each has its own `Gpu`, so that each must find the loss for itself.
    let def = SoftBodyDef::<D3>::grid(6, 6, 0.1).at(Vec3::splat(5.0));
    let [mut stepped, mut read] = [0, 1].map(|_| GpuCloth::on(&Gpu::shared(&device, &queue).unwrap(), &def).unwrap());
    run(&mut stepped, 5);
    read.set_read_back_mode(ReadBack::OnRequest);
    stepped.step(DT).and(read.step(DT)).unwrap();

    device.destroy();
    let is_lost = |outcome: Result<(), Error>| assert!(matches!(outcome, Err(Error::GpuLost { .. })), "{outcome:?}");
    is_lost(read.read_back());
    for _ in 0..40 {
        is_lost(stepped.step(DT).map(drop));
    }
    is_lost(stepped.read_back());
    is_lost(GpuCloth::on(stepped.gpu(), &def).map(drop));
    is_lost(Gpu::shared(&device, &queue).and_then(|gpu| GpuCloth::on(&gpu, &def)).map(drop));
    assert!(stepped.positions().iter().chain(read.positions()).all(|at| at.distance(Vec3::splat(5.0)) < 1.0));
    assert!(game_was_told.load(Ordering::Relaxed));
}

#[test]
fn gpu_device_lost_before_the_start() {
    let error = no_adapter();
    assert!(matches!(error, Error::NoGpu { .. }) && error.to_string().starts_with("no usable GPU adapter"));
    let mut cloth = AnyCloth::on_if_open(Err(&error), SoftBodyDef::<D3>::grid(4, 4, 0.1)).unwrap();
    assert!(cloth.fallback_reason() == Some(&error) && cloth.as_cpu().is_some() && !cloth.self_collision());
    (0..10).for_each(|_| _ = cloth.step(DT).unwrap());
    under("the hem's height", cloth.positions()[15].y, -0.05);
    assert!(AnyCloth::on_if_open(Err(&error), SoftBodyDef::<D3>::grid(1, 4, 0.1)).is_err());
}

fn the_fallback_says_what_it_chose(gpu: &Gpu) {
    let def = SoftBodyDef::<D3>::grid(4, 4, 0.1);
    let chosen = AnyCloth::on(gpu, &def).unwrap();
    assert!(chosen.as_gpu().is_some() && chosen.fallback_reason().is_none());
    let tearing = AnyCloth::on(gpu, def.clone().tear_strain(0.5)).unwrap();
    assert!(tearing.as_cpu().is_some() && tearing.fallback_reason().unwrap().to_string().contains("cannot tear"));
    assert!(chosen.links().eq(tearing.links()) && chosen.triangles() == tearing.triangles());
    assert!(chosen.masses().len() == 16 && chosen.masses().eq(tearing.masses()));
    let is_software = gpu.adapter_info().device_type == wgpu::DeviceType::Cpu;
    assert_eq!(AnyCloth::new(&def).unwrap().as_cpu().is_some(), is_software);
}

fn gpu_moves_every_particle_or_names_the_limit(_: &Gpu) {
    let (device, queue) =
        own_device(wgpu::Limits { max_storage_buffer_binding_size: 32_000, ..wgpu::Limits::defaults() });
    let gpu = Gpu::shared(&device, &queue).unwrap();
    run(&mut GpuCloth::on(&gpu, SoftBodyDef::<D3>::grid(40, 25, 0.1).iterations(1)).unwrap(), 1);
    let past = GpuCloth::on(&gpu, SoftBodyDef::<D3>::grid(40, 26, 0.1)).unwrap_err();
    assert!(matches!(
        past,
        Error::GpuLimit { name: "max_storage_buffer_binding_size", needed: 33_280, limit: 32_000, .. }
    ));
    let too_long = GpuCloth::on(crate::support::gpu().unwrap(), SoftBodyDef::<D3>::grid(2, 2_000_000, 0.1));
    assert!(matches!(too_long, Err(Error::GpuLimit { name: "max_compute_workgroups_per_dimension", .. })));

    let (device, queue) = own_device(wgpu::Limits::downlevel_defaults());
    assert!(matches!(Gpu::shared(&device, &queue), Err(Error::GpuLimit { .. })));
}

fn a_million_particles_fit_the_default_limits_in_200_bytes_each(gpu: &Gpu) {
    assert_eq!((gpu.device().limits(), gpu.device().features()), (wgpu::Limits::defaults(), wgpu::Features::empty()));
    let def = SoftBodyDef::<D3>::grid(1000, 1000, 0.002).self_collision(true).iterations(1);
    let mut cloth = GpuCloth::on(gpu, def).unwrap();
    run(&mut cloth, 1);
    assert!(cloth.velocities()[1000..].iter().all(|velocity| velocity.y < 0.0));
    under("bytes a particle", cloth.device_bytes() as f32 / 1e6, 200.0);
}

#[test]
fn cloth_can_cross_threads() {
    fn check<T: Send + Sync>() {}
    check::<(Gpu, GpuCloth<D2>, AnyCloth<D3>)>();
}

thread_local!(static CALLS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Keeps wgpu's own trace of the calls that each thread makes.
struct Calls;

impl log::Log for Calls {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("wgpu_core")
    }

    fn log(&self, record: &log::Record<'_>) {
        if std::thread::current().name().is_some_and(|name| name.contains("a_steady_step"))
            && self.enabled(record.metadata())
        {
            CALLS.with_borrow_mut(|calls| calls.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

fn a_steady_step_is_one_submission_and_makes_nothing(gpu: &Gpu) {
    log::set_logger(&Calls).unwrap();
    let counted = |work: &mut dyn FnMut()| {
        log::set_max_level(log::LevelFilter::Trace);
        work();
        log::set_max_level(log::LevelFilter::Off);
        let calls = CALLS.take();
        ["Device::create_buffer", "Device::create_bind_group", "Queue::submit returned"]
            .map(|name| calls.iter().filter(|call| call.starts_with(name)).count())
    };
    let mut cloth = GpuCloth::on(gpu, SoftBodyDef::<D3>::grid(8, 8, 0.1).self_collision(true)).unwrap();
    let (mut world, mut fields) = (world_with(D3::round(0.3), Vec3::NEG_Y * 0.4), Fields::new());
    fields.add_active(Field::turbulence()).unwrap();
    cloth.grab(vec3(0.7, 0.0, 0.7), 0.1).unwrap();
    let mut frame = || {
        cloth.move_grab(vec3(0.7, 0.0, 0.6)).and(cloth.attract(Vec3::ZERO, 1.0, 1.0)).unwrap();
        cloth.step_in(DT, (&mut world, &fields)).unwrap();
        gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    };
    let [buffers, bind_groups, _] = counted(&mut || (0..3).for_each(|_| frame()));
    assert!(buffers > 0 && bind_groups > 0, "the first step makes the hash, so the trace must show that");
    assert_eq!(counted(&mut || (0..10).for_each(|_| frame())), [0, 0, 10]);
    assert_eq!(cloth.step_cost().dispatches, 5 + 2 * cloth.substeps_taken());
}

on_gpu!(
    gpu_device_lost,
    the_fallback_says_what_it_chose,
    gpu_moves_every_particle_or_names_the_limit,
    a_million_particles_fit_the_default_limits_in_200_bytes_each,
    a_steady_step_is_one_submission_and_makes_nothing,
);
