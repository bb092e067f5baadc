//! A steady step allocates nothing. The threads that step share one count, so this binary has only one test.

#![cfg(all(feature = "dim2", feature = "dim3", feature = "parallel"))]

#[allow(unused, reason = "written for the rigid tests, which use all of it")]
#[path = "rigid/support/mod.rs"]
mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use tumult::dynamics::DrawOptions;
use tumult::math::DrawList;

use crate::support::*;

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

/// The allocations in 120 steps of a pile that has settled, but for what a paddle stirs.
///
/// A list still grows when the stirring sets a new record for it, so the count is that of the best of a few stretches.
fn in_steady_steps<D: Dim>(threads: usize) -> usize {
    let (mut scene, bodies) = jointed_pile::<D>(WorldDef::default().sleep(false), 360);
    scene.edit(bodies[0]).set_min_substeps(8).unwrap();
    scene.run(400);
    let (mut list, mut fewest) = (DrawList::new(), usize::MAX);
    for _ in 0..10 {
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

#[test]
fn steady_step_allocates_nothing() {
    let counts = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).start_handler(|_| IS_WATCHED.set(true));
        pool.build().unwrap().install(|| {
            assert_eq!(allocations_in(|| drop(black_box(Box::new(0u8)))).min(1), 1, "the allocator does not count");
            [in_steady_steps::<D2>(threads), in_steady_steps::<D3>(threads)]
        })
    });
    assert_eq!(counts, [[0; 2]; 2], "in 2D and 3D, on one thread and on two");
}
