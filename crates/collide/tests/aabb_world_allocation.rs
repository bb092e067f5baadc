//! A steady step of the light AABB world does not allocate.

#![allow(unsafe_code, reason = "counting allocations takes an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tumult_collide::{AabbWorld2, BoxDef};
use tumult_math::glam::{Vec2, vec2};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it hands every call to the system's allocator, and the counter never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_step_does_not_allocate() {
    // Rows slide past each other both ways, so that pairs come and go and the boxes need sorting again.
    let mut world = AabbWorld2::new();
    for (column, row) in (0..200).flat_map(|column| (0..20).map(move |row| (column, row))) {
        let def = BoxDef::new(vec2(column as f32 * 4.0, row as f32), Vec2::ONE);
        world.add_box(def.velocity(Vec2::X * if row % 2 == 0 { 8.0 } else { -8.0 })).unwrap();
    }
    let mut count_events =
        |steps| (0..steps).map(|_| world.step(1.0 / 16.0).map(|_| world.events().len()).unwrap()).sum();
    let _: usize = count_events(8);
    let before = ALLOCATIONS.get();
    assert!(count_events(300) > 0);
    assert_eq!(ALLOCATIONS.get(), before);
}
