//! Light links whip faster than any move can follow. On frictionless pivots they must keep their energy all the same.

use super::mechanisms::energy;
use super::*;

in_both!(
    a_nunchaku_keeps_its_energy,
    a_falling_chain_keeps_its_energy,
    a_flail_keeps_its_energy,
    impulses_pump_no_chain,
    a_blow_along_a_rod_is_not_given_back
);

fn bar<D: Dim>(center: D::Vector, [width, height]: [f32; 2], mass: f32) -> BodyDef<D> {
    let collider = Collider::new(D::block(width, height, width.min(height))).filter(Filter::new(1, 0));
    BodyDef::dynamic().at(center).mass(mass).collider(collider)
}

fn a_nunchaku_keeps_its_energy<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let link = |x| (x, 0.0, [0.04, 0.012], 0.01);
    let parts = [(-0.21, 0.0, [0.3, 0.03], 0.2), link(-0.04), link(0.0), link(0.04), (0.06, 0.15, [0.03, 0.3], 0.2)];
    let parts = parts.map(|(x, y, size, mass)| {
        let part = bar::<D>(D::xy(x, y), size, mass);
        scene.add(part.velocity(D::xy(-y, x) * 15.0).angular_velocity(D::angular(Vec3::Z * 15.0)))
    });
    for (pair, x) in parts.windows(2).zip([-0.06, -0.02, 0.02, 0.06]) {
        scene.add_joint(D::upright_hinge(pair[0], pair[1], D::xy(x, 0.0))).unwrap();
    }
    let first = energy(&scene);
    assert_under("change", scene.worst(600, |scene| (energy(scene) / first - 1.0).abs()), 0.03);
}

/// Pins links of this length and these masses in a level row from a fixed body at the origin.
fn level_chain<D: Jointed>(scene: &mut Scene<D>, length: f32, masses: &[f32]) -> Vec<BodyId> {
    let mut last = scene.add(BodyDef::fixed());
    let link = |(index, &mass): (usize, &f32)| {
        let x = length * index as f32;
        let link = scene.add(bar::<D>(D::xy(x + 0.5 * length, 0.0), [length, 0.02], mass));
        scene.add_joint(D::upright_hinge(std::mem::replace(&mut last, link), link, D::xy(x, 0.0))).unwrap();
        link
    };
    masses.iter().enumerate().map(link).collect()
}

fn a_falling_chain_keeps_its_energy<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    level_chain(&mut scene, 0.1, &[0.1; 30]);
    // Its 3 kg can fall by 1.5 m.
    assert_under("change", scene.worst(600, |scene| energy(scene).abs()) / (3.0 * GRAVITY * 1.5), 0.05);
}

fn a_flail_keeps_its_energy<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    level_chain(&mut scene, 0.1, &[0.15, 0.15, 0.15, 0.15, 0.15, 0.15, 4.0]);
    assert_under("change", scene.worst(1800, |scene| energy(scene).abs()) / (4.0 * GRAVITY * 0.65), 0.08);
}

fn impulses_pump_no_chain<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let links = level_chain(&mut scene, 1.0, &[1.0; 3]);
    for _ in 0..3600 {
        links.iter().for_each(|&link| scene.edit(link).apply_impulse(D::xy(0.0, -GRAVITY * DT)).unwrap());
        scene.tick();
        let height: f32 = links.iter().map(|&link| scene.get(link).position().y()).sum();
        assert_under("gain", (energy(&scene) / GRAVITY + height) / 4.5, 0.05);
    }
}

fn a_blow_along_a_rod_is_not_given_back<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let (post, bob) = (scene.add(BodyDef::fixed()), scene.add(bar::<D>(D::xy(1.0, 0.0), [0.1, 0.1], 1.0)));
    scene.add_joint(JointDef::distance(post, bob, D::xy(0.0, 0.0), D::xy(1.0, 0.0))).unwrap();
    scene.edit(bob).set_velocity(D::xy(3.0, 1.0)).unwrap();
    scene.run(30);
    assert_percent("speed", scene.get(bob).velocity().length(), 1.0, 0.5);
}
