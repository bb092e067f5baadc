//! A steady step allocates nothing. The threads that step share one count, so this binary has only one test.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, LazyLock};

use tumult::dynamics::DrawOptions;
use tumult::math::{DrawList, Job, JobSystem};

use tumult_testkit::*;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Set on the threads that step, since the test harness allocates on its own whenever it likes.
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
}

struct Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes to `System` unchanged. The default `realloc` and `alloc_zeroed` go through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(usize::from(IS_WATCHED.get()), Ordering::Relaxed);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    work();
    ALLOCATIONS.load(Ordering::Relaxed) - before
}

/// The allocations in 120 steps of a pile that has settled, but for what a paddle stirs and a few kicks.
///
/// A list grows until it has met its greatest need, on each thread. So the same stretches are played again, and the count is the least.
fn in_steady_steps<D: Dim>(threads: usize) -> usize {
    let (mut scene, bodies) = jointed_pile::<D>(WorldDef::default().can_sleep(false), 360);
    scene.set_job_system(job_system(threads));
    scene.edit(bodies[0]).set_min_substeps(8).unwrap();
    scene.run(400);
    let (mut list, mut fewest, start) = (DrawList::new(), usize::MAX, scene.checkpoint());
    for stretch in 0..120 {
        if stretch % 12 == 11 {
            scene.restore(&start);
        }
        bodies.iter().step_by(30).for_each(|&body| scene.edit(body).set_velocity(D::xy(0.0, 4.0)).unwrap());
        let (mut events, mut collided) = (0, 0);
        fewest = fewest.min(allocations_in(|| {
            for _ in 0..120 {
                scene.step(DT).unwrap();
                (events, collided) = (events + scene.events().len(), collided + scene.counters().collided);
                list.clear();
                scene.draw(&mut list, DrawOptions::default());
            }
        }));
        assert_eq!(scene.counters().threads, threads);
        assert!(events > 10 && collided > 1000, "too little happened: {events} events, {collided} manifolds");
        if fewest == 0 {
            break;
        }
    }
    fewest
}

/// The same for both models of fluid, which slosh round a floating box under a field while one drop falls for ever.
fn in_steady_fluid_steps<D: Dim + tumult::fluid::FluidSpace>(threads: usize) -> usize {
    use tumult::fields::{Field, Fields};
    use tumult::fluid::{Fluid, FluidDef};
    use tumult::math::Aabb;

    let mut fields = Fields::<D>::new();
    fields.add_active(Field::turbulence()).unwrap();
    let fewest = [FluidDef::<D>::water(0.05), FluidDef::relaxation(0.15)].map(|def| {
        let (mut scene, mut fluid, mut list) = (Scene::<D>::new(), Fluid::new(def).unwrap(), DrawList::new());
        let half = vec3(if D::DIMENSIONS == 2 { 3.2 } else { 0.5 }, 0.5, 0.4);
        scene.set_job_system(job_system(threads));
        scene.floor();
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().take(2 * D::DIMENSIONS - 2) {
            scene.add(BodyDef::fixed().at(D::vector(side * (half + 4.0))).collider(D::cube(8.0)));
        }
        scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.6)).collider(Collider::new(D::cube(0.2)).density(0.5 * D::WATER)));
        fluid.fill(Aabb::new(D::vector(-half.with_y(0.0)), D::vector(half))).unwrap();
        fluid.emit(D::xy(0.0, -2.0), 1, D::Vector::ZERO).unwrap();
        assert!(fluid.particle_count() >= 1000, "too few for two threads");
        let mut stretch = || {
            for _ in 0..20 {
                fluid.attract(D::Vector::ZERO, 1.0, 1.0).unwrap();
                fluid.step_in(DT, (&mut *scene, &fields)).unwrap();
                scene.step(DT).unwrap();
                list.clear();
                fluid.draw(&mut list);
            }
        };
        let mut counts = (0..15).map(|_| allocations_in(&mut stretch));
        counts.find(|&count| count == 0).unwrap_or(usize::MAX)
    });
    fewest[0].max(fewest[1])
}

/// The same for a sheet and a balloon that lie on each other and on a box, under a field.
fn in_steady_cloth_steps<D: Dim>(threads: usize) -> usize {
    use tumult::fields::{Field, Fields};
    use tumult::softbody::{SoftBody, SoftBodyDef};

    let (mut scene, mut fields) = (Scene::<D>::new(), Fields::<D>::new());
    fields.add_active(Field::turbulence()).unwrap();
    scene.set_job_system(job_system(threads));
    scene.floor();
    scene.add(box_at(0.6, 0.5).mass(50.0));
    let sheet = SoftBodyDef::<D>::grid(24, 24, 0.05).at(D::xy(0.0, 1.05)).wind(D::xy(1.0, 0.0)).tear_strain(5.0);
    let mut bodies =
        [sheet, SoftBodyDef::balloon(0.2).at(D::xy(0.5, 2.5)).pin(0)].map(|def| SoftBody::new(def).unwrap());
    let mut stretch = || {
        allocations_in(|| {
            for _ in 0..40 {
                bodies[0].attract(D::Vector::ZERO, 1.0, 1.0).unwrap();
                bodies[0].apply_force(100, D::xy(0.1, 0.0)).unwrap();
                SoftBody::step_together(&mut bodies, DT, (&mut *scene, &fields)).unwrap();
                scene.step(DT).unwrap();
            }
        })
    };
    (0..10).map(|_| stretch()).find(|&count| count == 0).unwrap_or_else(stretch)
}

/// The same for frames of a whole simulation, in which jelly lies in water.
#[cfg(all(feature = "softbody", feature = "fluid"))]
fn in_steady_frames<D: Dim + tumult::Dimension>(threads: usize) -> usize {
    use tumult::fluid::FluidDef;
    use tumult::math::Aabb;
    use tumult::softbody::SoftBodyDef;

    let mut simulation = tumult::Simulation::<D>::new(WorldDef::default()).unwrap();
    simulation.world_mut().set_job_system(job_system(threads));
    let tank = Aabb::new(D::vector(vec3(-0.3, 0.0, -0.3)), D::vector(vec3(0.3, 1.0, 0.3)));
    simulation.add_soft_body(SoftBodyDef::block(D::Vector::splat(0.2), 0.1).at(D::xy(0.0, 0.5)).bounds(tank)).unwrap();
    let water = simulation.add_fluid(FluidDef::water(0.06).bounds(tank)).unwrap();
    simulation.fill_fluid(water, Aabb::new(tank.min(), D::vector(Vec3::splat(0.3)))).unwrap();
    simulation.world_mut().add_body(ball_at(5.0, 0.0).gravity_scale(0.0).velocity(D::xy(1.0, 0.0))).unwrap();
    let mut stretch = || (0..30).for_each(|_| _ = simulation.advance(0.02).unwrap());
    (0..10).map(|_| allocations_in(&mut stretch)).min().unwrap()
}

/// One helper thread, with a queue that never allocates. Rayon allocates once for each job that it is given.
struct Helper(SyncSender<Job>);

impl JobSystem for Helper {
    fn thread_count(&self) -> usize {
        2
    }

    fn spawn(&self, job: Job) {
        _ = self.0.try_send(job);
    }
}

static HELPER: LazyLock<Arc<Helper>> = LazyLock::new(|| {
    let (sender, jobs) = sync_channel::<Job>(16);
    std::thread::spawn(move || {
        IS_WATCHED.set(true);
        jobs.into_iter().for_each(Job::run);
    });
    Arc::new(Helper(sender))
});

/// With one thread, steps use the rayon pool that the test runs in, which has no other.
fn job_system(threads: usize) -> Option<Arc<dyn JobSystem>> {
    (threads > 1).then(|| HELPER.clone() as _)
}

#[test]
fn steady_step_allocates_nothing() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).start_handler(|_| IS_WATCHED.set(true));
    pool.build().unwrap().install(|| {
        assert_eq!(allocations_in(|| drop(black_box(Box::new(0u8)))).min(1), 1, "the allocator does not count");
        for threads in [1, 2] {
            let counts = [
                ("cloth", [in_steady_cloth_steps::<D2>(threads), in_steady_cloth_steps::<D3>(threads)]),
                ("fluid", [in_steady_fluid_steps::<D2>(threads), in_steady_fluid_steps::<D3>(threads)]),
                #[cfg(all(feature = "softbody", feature = "fluid"))]
                ("simulation", [in_steady_frames::<D2>(threads), in_steady_frames::<D3>(threads)]),
                ("rigid bodies", [in_steady_steps::<D2>(threads), in_steady_steps::<D3>(threads)]),
            ];
            assert!(
                counts.iter().all(|(_, counts)| *counts == [0; 2]),
                "on {threads} threads, in 2D and 3D: {counts:?}"
            );
        }
    });
}
