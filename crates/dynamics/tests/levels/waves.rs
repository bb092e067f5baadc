//! Water with waves.

use super::*;

in_both!(a_raft_rides_a_long_swell, a_long_hull_spans_short_waves, a_tide_wakes_what_it_reaches);

fn sea<D: Dim>(scene: &mut Scene<D>, length: f32) -> BodyId {
    scene.fix(0.0, 5.0, Collider::half_space().water().wavy());
    scene.add(
        BodyDef::dynamic().collider(Collider::new(D::block(length, 0.4, 2.0)).material(Material::new(0.5, 0.5, 0.0))),
    )
}

fn a_raft_rides_a_long_swell<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    let raft = sea(&mut scene, 2.0);
    let phase = |x: f32, time: f64| 0.1 * x - time as f32;
    scene.set_waves(move |_, point, time| phase(point.x(), time).sin());
    scene.run(300);
    let misfit = scene.worst(400, |scene| {
        let raft = scene.get(raft);
        let (phase, deck) = (phase(raft.position().x(), scene.time()), raft.rotation().rotate(D::xy(1.0, 0.0)));
        assert_near("slope", deck.y(), 0.1 * phase.cos(), 0.03);
        (raft.position().y() - phase.sin()).abs()
    });
    assert_under("height off the surface", misfit, 0.05);
}

fn a_long_hull_spans_short_waves<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    let ship = sea(&mut scene, 12.0);
    scene.set_waves(|_, point, time| 0.1 * (std::f32::consts::TAU * point.x() / 4.0 - 4.0 * time as f32).sin());
    assert_under("heave", scene.worst(400, |scene| scene.get(ship).position().y().abs()), 0.02);
}

fn a_tide_wakes_what_it_reaches<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    let boat = sea(&mut scene, 2.0);
    scene.fix(0.0, -0.7, D::block(20.0, 1.0, 20.0));
    scene.set_waves(|_, _, time| (0.5 * time as f32 - 3.0).min(1.0));
    scene.run(120);
    assert!(!scene.get(boat).is_awake());
    scene.run(600);
    assert_near("height", scene.get(boat).position().y(), 1.0, 0.01);
}
