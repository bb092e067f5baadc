//! Finding which particle solvers must step together.

use std::borrow::{Borrow, BorrowMut};

use tumult_core::{Filter, Result};
use tumult_math::{Aabb, Space};

pub(super) struct Member<'a, S: Space, T> {
    pub(super) swept_bounds: Aabb<S>,
    pub(super) filter: Filter,
    pub(super) solver: &'a mut T,
}

impl<S: Space, T> Borrow<T> for Member<'_, S, T> {
    fn borrow(&self) -> &T {
        self.solver
    }
}

impl<S: Space, T> BorrowMut<T> for Member<'_, S, T> {
    fn borrow_mut(&mut self) -> &mut T {
        self.solver
    }
}

/// Steps each connected component of members that may touch. One joins a group only if it `fits` with those in it.
pub(super) fn step_groups<'a, S: Space, T>(
    mut members: &mut [Member<'a, S, T>],
    fits: impl Fn(&[Member<'a, S, T>], &T) -> bool,
    mut step: impl FnMut(&mut [Member<'a, S, T>]) -> Result<()>,
) -> Result<()> {
    while !members.is_empty() {
        // A breadth-first search moves the group to the front. Rotating keeps the order of the rest, for determinism.
        let (mut size, mut next) = (1, 0);
        while next < size {
            let (swept_bounds, filter, known) = (members[next].swept_bounds, members[next].filter, size);
            for index in known..members.len() {
                let member = &members[index];
                if member.filter.meets(filter)
                    && member.swept_bounds.overlaps(&swept_bounds)
                    && fits(&members[..size], member.solver)
                {
                    members[size..=index].rotate_right(1);
                    size += 1;
                }
            }
            next += 1;
        }
        let group;
        (group, members) = members.split_at_mut(size);
        step(group)?;
    }
    Ok(())
}
