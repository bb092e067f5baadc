//! Finds the joints that lie on loops, with all immovable links taken as one.
//!
//! Such joints may repeat or contradict each other, so each loop must give a little. If that were left to the joint that closes it,
//! the rest would bear all the load. So every joint on a loop gives alike, and they share a load as the members of a real frame do.

use crate::mechanism::joint::DirectJoint;

/// A link, while the branches are stripped from its mechanism.
#[derive(Clone, Copy, Default)]
struct Node {
    degree: usize,
    /// The exclusive or of its joints' places, which names the last that is left.
    joints: usize,
}

#[derive(Default)]
pub(crate) struct LoopFinder {
    nodes: Vec<Node>,
}

impl LoopFinder {
    /// Tells each joint on a loop how many such joints there are to a loop. The first `movable` links are movable.
    pub(crate) fn find_loops<const N: usize>(&mut self, joints: &mut [DirectJoint<N>], movable: usize) {
        let (nodes, ends) = (&mut self.nodes, |joint: &DirectJoint<N>| joint.ends.map(|end| end.min(movable)));
        nodes.clear();
        nodes.resize(movable + 1, Node::default());
        for (place, joint) in joints.iter_mut().enumerate().filter(|(_, joint)| joint.holds()) {
            joint.loop_length = Some(1.0);
            for end in ends(joint) {
                nodes[end] = Node { degree: nodes[end].degree + 1, joints: nodes[end].joints ^ place };
            }
        }
        for mut leaf in 0..=movable {
            while nodes[leaf].degree == 1 {
                let (place, [a, b]) = (nodes[leaf].joints, ends(&joints[nodes[leaf].joints]));
                joints[place].loop_length = None;
                for end in [a, b] {
                    nodes[end] = Node { degree: nodes[end].degree - 1, joints: nodes[end].joints ^ place };
                }
                leaf = if leaf == a { b } else { a };
            }
        }
        // By Euler's formula, a connected graph has one loop more than it has edges over its nodes.
        let edges = nodes.iter().map(|node| node.degree).sum::<usize>() / 2;
        let loops = 1 + edges - nodes.iter().filter(|node| node.degree > 0).count();
        joints
            .iter_mut()
            .filter_map(|joint| joint.loop_length.as_mut())
            .for_each(|length| *length = edges as f64 / loops as f64);
    }
}
