//! Checks that no crate reaches more of our crates, parry or wgpu than its layer allows, and that the testbed stays
//! quick to build.

use std::collections::BTreeSet;

use crate::shell::{Outcome, cargo};

/// Each crate, with what it may depend on directly. Those bring their own allowances with them.
const LAYERS: &[(&str, &[&str])] = &[
    ("tumult-core", &[]),
    ("tumult-math", &["tumult-core"]),
    ("tumult-fields", &["tumult-math"]),
    ("tumult-coupling", &["tumult-fields"]),
    ("tumult-collide", &["tumult-coupling", "parry2d", "parry3d"]),
    ("tumult-dynamics", &["tumult-collide"]),
    ("tumult-fracture", &["tumult-dynamics"]),
    ("tumult-ragdoll", &["tumult-dynamics"]),
    ("tumult-rigid2d", &["tumult-fracture", "tumult-ragdoll"]),
    ("tumult-rigid3d", &["tumult-fracture", "tumult-ragdoll"]),
    ("tumult-softbody", &["tumult-coupling"]),
    ("tumult-fluid", &["tumult-coupling"]),
    ("tumult-gpu-cloth", &["tumult-softbody", "wgpu"]),
    ("tumult-format", &["tumult-core"]),
    ("tumult-simulation", &["tumult-format", "tumult-rigid2d", "tumult-rigid3d", "tumult-fluid", "tumult-gpu-cloth"]),
    ("tumult", &["tumult-simulation"]),
    ("bevy_tumult", &["tumult"]),
    ("tumult-script", &["tumult"]),
];

/// What a user who takes one crate, with these flags, must not have to compile.
const SPARED: [(&str, &str, &str); 7] = [
    ("tumult-rigid2d", "--all-features", "parry3d"),
    ("tumult-rigid3d", "--all-features", "parry2d"),
    ("tumult", "--no-default-features --features dim2", "parry3d"),
    ("tumult", "--no-default-features --features dim3", "parry2d"),
    ("tumult", "--features serde", "wgpu"),
    ("bevy_tumult", "--features parallel", "wgpu"),
    ("tumult-script", "--no-default-features", "wgpu"),
];

/// The most crates that the README's first command may depend on, the testbed and each version of a crate included.
const MAX_TESTBED_CRATES: usize = 260;

pub(crate) fn check() -> Outcome {
    for &(package, _) in LAYERS {
        let is_governed = |name: &str| name.contains("tumult") || ["parry2d", "parry3d", "wgpu"].contains(&name);
        let mut reached = dependencies(package, "--all-features")?.into_iter();
        if let Some(stray) = reached.find(|name| is_governed(name) && !may_reach(package, name)) {
            return Err(format!("{package} depends on {stray}, which its layer does not allow"));
        }
    }
    for (package, flags, spared) in SPARED {
        if dependencies(package, flags)?.iter().any(|name| name == spared) {
            return Err(format!("{package} with `{flags}` compiles {spared}"));
        }
    }
    let count = count_crates(&tree("--package tumult-testbed")?);
    if count > MAX_TESTBED_CRATES {
        return Err(format!("tumult-testbed depends on {count} crates, and the limit is {MAX_TESTBED_CRATES}"));
    }
    Ok(())
}

fn may_reach(package: &str, name: &str) -> bool {
    let mut direct = LAYERS.iter().filter(|layer| layer.0 == package).flat_map(|layer| layer.1);
    package == name || direct.any(|next| may_reach(next, name))
}

fn dependencies(package: &str, flags: &str) -> Result<Vec<String>, String> {
    let tree = tree(&format!("--package {package} {flags}"))?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(Into::into).collect())
}

/// Counts the distinct pairs of a name and a version.
fn count_crates(tree: &str) -> usize {
    tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>()).collect::<BTreeSet<_>>().len()
}

/// A line for each use of a crate, which starts with its name and its version.
fn tree(arguments: &str) -> Result<String, String> {
    let mut command = cargo(&format!("tree --edges normal --prefix none {arguments}"));
    let output = command.output().map_err(|cause| format!("cannot start `cargo tree`: {cause}"))?;
    if !output.status.success() {
        return Err(format!("`cargo tree {arguments}` failed: {}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::{count_crates, may_reach};

    #[test]
    fn a_crate_counts_once_for_each_version() {
        assert_eq!(count_crates("a v1.0.0 (/a)\nb v1.0.0\nb v1.0.0 (*)\nb v2.0.0 (proc-macro)\n"), 3);
    }

    #[test]
    fn allowances_pass_down_and_never_up_or_across() {
        assert!(may_reach("tumult-rigid2d", "tumult-math") && may_reach("tumult", "wgpu"));
        assert!(!may_reach("tumult-fluid", "parry3d") && !may_reach("tumult-softbody", "tumult-fluid"));
        assert!(!may_reach("tumult", "tumult-script"));
    }
}
