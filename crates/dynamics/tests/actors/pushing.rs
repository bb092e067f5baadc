//! Characters that are hit, pushed and crushed.

use tumult::dynamics::{CharacterDef, Explosion, QueryFilter, VehicleDef};
use tumult::fracture::{Break, Fracture};

use crate::support::*;

in_both!(
    car_hits_character,
    a_driven_car_knocks_it_down_the_road,
    a_ball_shares_its_momentum,
    knock_back,
    a_jump_onto_a_moving_platform_ends_firmly,
    pushed_by_wall,
    lifted_at_any_speed,
    crushed_character,
    crushed_between_walls_and_under_a_load,
    one_way_lift,
    it_does_not_brake_the_lorry_that_it_rides,
    a_blast_and_a_wind_move_it,
    a_light_crate_underfoot_does_not_carry_it_off,
    light_rubble_is_shoved_aside_and_not_fired,
    it_cannot_drive_its_own_raft_by_pushing,
    it_steps_on_a_light_thing_that_does_not_give_way,
    it_does_not_hang_on_the_edge_of_a_light_crate,
);

fn pixel_scene<D: Dim>() -> (Scene<D>, BodyId) {
    let mut scene = Scene::<D>::with(WorldDef::pixels(32.0).gravity(D::xy(0.0, -980.0)));
    scene.fix(0.0, -8.0, D::block(2000.0, 16.0, 2000.0));
    let hero = scene.add_character(CharacterDef::capsule(16.0, 8.0).at(D::xy(0.0, 16.2))).unwrap();
    scene.run(10);
    (scene, hero)
}

fn car_hits_character<D: Dim>() {
    for start in [5.0, 5.1, 5.2, 5.3] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let hero = person(&mut scene, 0.0, 0.0);
        let body = BodyDef::dynamic().at(D::xy(-start, 0.9)).gravity_scale(0.0).mass(1400.0).velocity(D::xy(20.0, 0.0));
        let car = scene.add(body.collider(D::block(4.0, 1.2, 1.8)));
        scene.run(12);
        assert_percent("the car", scene.get(car).velocity(), D::xy(18.9, 0.0), 1.0);
        assert_percent("the character", scene.hero(hero).velocity().x(), 18.9, 5.0);
        // It is knocked on for the whole of the step in which it is hit.
        assert!((2.28..2.32 + 18.9 * DT).contains(&(scene.hero(hero).position().x() - scene.get(car).position().x())));
        assert!(scene.log.iter().any(|event| matches!(event, Event::Hit { speed, .. } if *speed > 19.0)));
        assert_eq!(crushes(&scene), 0);
    }
}

fn a_driven_car_knocks_it_down_the_road<D: Dim>() {
    let mut scene = road::<D>();
    let hero = person(&mut scene, 0.0, 0.0);
    let car = scene.park(VehicleDef::car().at(ahead::<D>(-6.0, 0.0)).velocity(ahead::<D>(15.0, 0.0)));
    scene.run(30);
    assert_percent("the car", scene.speed(car), 15.0 * 1400.0 / 1480.0, 6.0);
    assert!(scene.hero(hero).position().dot(ahead::<D>(1.0, 0.0)) > 3.0);
}

fn a_ball_shares_its_momentum<D: Dim>() {
    for (mass, restitution) in [(0.5, 0.5), (20.0, 0.0), (80.0, 0.5), (400.0, 0.0)] {
        let mut scene = Scene::<D>::weightless();
        let hero = person(&mut scene, 0.0, -STANDING);
        let ball = BodyDef::dynamic().at(D::xy(3.0, 0.0)).mass(mass).velocity(D::xy(-10.0, 0.0));
        let ball = scene.add(ball.collider(Collider::new(D::round(0.2)).restitution(restitution)));
        scene.run(40);
        let impulse = (1.0 + restitution) * 10.0 * mass * 80.0 / (mass + 80.0);
        assert_near("the ball", scene.get(ball).velocity().x(), impulse / mass - 10.0, 0.1);
        assert_percent("the character", scene.hero(hero).velocity().x(), -impulse / 80.0, 3.0);
    }
}

fn knock_back<D: Dim>() {
    for (friction, rise) in [(0.5, 0.0), (0.25, 0.0), (0.5, 3.0)] {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, 0.0, Collider::new(Shape::half_space()).friction(friction));
        let hero = person(&mut scene, 0.0, 0.0);
        scene.character_mut(hero).unwrap().launch(D::xy(8.0, rise)).unwrap();
        scene.run(240);
        assert_percent(
            "slide",
            scene.hero(hero).position().x(),
            8.0 * 2.0 * rise / GRAVITY + 64.0 / (4.0 * friction * GRAVITY),
            3.0,
        );
        assert_near("at rest", scene.hero(hero).velocity(), D::Vector::ZERO, 1e-3);
    }
}

fn a_jump_onto_a_moving_platform_ends_firmly<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::kinematic().at(D::xy(0.0, -0.5)).velocity(D::xy(6.0, 0.0)).collider(D::block(40.0, 1.0, 4.0)));
    let hero = person(&mut scene, 0.0, 1.0);
    scene.run(32);
    assert_near("velocity", scene.hero(hero).velocity(), D::xy(6.0, 0.0), 0.01);
}

fn pushed_by_wall<D: Dim>() {
    for speed in [1.0, 5.0, 20.0, 47.0, 100.0] {
        let mut scene = road::<D>();
        let hero = person(&mut scene, 0.0, 0.0);
        let wall = scene.add(
            BodyDef::kinematic().at(D::xy(-1.0, 1.5)).velocity(D::xy(speed, 0.0)).collider(D::block(0.2, 3.0, 6.0)),
        );
        scene.run_grounded(hero, 60);
        assert_near(
            "place",
            scene.hero(hero).position(),
            D::xy(scene.get(wall).position().x() + 0.405, STANDING),
            0.01,
        );
        assert_eq!(crushes(&scene), 0);
    }
}

fn lifted_at_any_speed<D: Dim>() {
    for speed in [1.0, 20.0, 100.0] {
        let mut scene = road::<D>();
        let hero = person(&mut scene, 0.0, 0.0);
        let lift = scene.add(
            BodyDef::kinematic().at(D::xy(0.0, -0.6)).velocity(D::xy(0.0, speed)).collider(D::block(3.0, 0.2, 3.0)),
        );
        scene.run(60);
        assert_near(
            "place",
            scene.hero(hero).position(),
            scene.get(lift).position() + D::xy(0.0, 0.1 + STANDING),
            0.01,
        );
        assert_eq!(crushes(&scene), 0);
    }
}

fn crushed_character<D: Dim>() {
    for speed in [60.0, 600.0, 3000.0] {
        let (mut scene, hero) = pixel_scene::<D>();
        let press = scene.add(
            BodyDef::kinematic()
                .at(D::xy(0.0, 70.0))
                .velocity(D::xy(0.0, -speed))
                .collider(D::block(200.0, 32.0, 200.0)),
        );
        assert_under("depth", scene.worst(240, |scene| 16.0 - scene.hero(hero).position().y()), 0.5);
        assert!(matches!(scene.log.iter().find(|event| matches!(event, Event::CharacterCrushed { .. })),
            Some(Event::CharacterCrushed { character, by, .. }) if character.body == hero && by.body == press));
        assert_near("place", scene.hero(hero).position(), D::xy(0.0, 16.16), 0.5);
        assert!(scene.hero(hero).crusher().is_none());
    }
}

fn crushed_between_walls_and_under_a_load<D: Dim>() {
    for speed in [1.0, 50.0] {
        let mut scene = road::<D>();
        let hero = person(&mut scene, 0.0, 0.0);
        scene.fix(1.0, 2.0, D::block(0.05, 4.0, 20.0));
        scene.add(
            BodyDef::kinematic().at(D::xy(-1.5, 2.0)).velocity(D::xy(speed, 0.0)).collider(D::block(0.5, 4.0, 20.0)),
        );
        assert_under("through the wall", scene.worst(240, |scene| scene.hero(hero).position().x()), 0.68);
        assert!(crushes(&scene) > 0);
    }
    for (mass, is_crushed) in [(20.0, false), (3000.0, true)] {
        let mut scene = road::<D>();
        let hero = person(&mut scene, 0.0, 0.0);
        let load = scene.add(box_at(0.0, 2.5).mass(mass).lock_rotation());
        scene.run(90);
        assert_near("the load", scene.get(load).position().y(), 2.305, 0.02);
        assert_near("place", scene.hero(hero).position(), D::xy(0.0, STANDING), 0.005);
        assert_eq!(crushes(&scene) > 0, is_crushed);
    }
}

fn one_way_lift<D: Dim>() {
    for speed in [10.0, 60.0, 600.0] {
        let (mut scene, hero) = pixel_scene::<D>();
        let deck = Collider::new(D::block(100.0, 4.0, 100.0)).one_way(D::xy(0.0, 1.0));
        let lift = scene.add(BodyDef::kinematic().at(D::xy(0.0, -10.0)).velocity(D::xy(0.0, speed)).collider(deck));
        scene.run(120);
        assert_near("place", scene.hero(hero).position(), scene.get(lift).position() + D::xy(0.0, 18.16), 0.2);
    }
}

fn it_does_not_brake_the_lorry_that_it_rides<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.fix(0.0, -0.5, Collider::new(Shape::half_space()).friction(0.0));
    let cab = Collider::new(D::block(1.0, 2.0, 2.0)).at(D::xy(-0.82, 1.25));
    let lorry = scene
        .add(BodyDef::dynamic().at(D::xy(0.0, -0.25)).mass(2000.0).collider(D::block(6.0, 0.5, 2.0)).collider(cab));
    let hero = person(&mut scene, 0.0, 0.0);
    for _ in 0..120 {
        scene.edit(lorry).apply_force(D::xy(20_000.0, 0.0)).unwrap();
        scene.tick();
    }
    scene.run(120);
    assert_percent("speed", scene.get(lorry).velocity().x(), 20.0, 4.0);
    assert_near("place", scene.hero(hero).position() - scene.get(lorry).position(), D::xy(0.0, 0.25 + STANDING), 0.03);
    assert!(!scene.log.iter().any(|event| matches!(event, Event::Hit { .. })));
}

fn a_blast_and_a_wind_move_it<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let hero = person(&mut scene, 3.0, -STANDING);
    let twin = scene.add(BodyDef::dynamic().at(D::xy(-3.0, 0.0)).mass(80.0).collider(D::pill(1.2, 0.3)));
    scene.explode(Explosion::new(D::Vector::ZERO, 10.0, 2000.0), QueryFilter::default()).unwrap();
    scene.run(2);
    assert_percent("blasted", scene.hero(hero).velocity(), -scene.get(twin).velocity(), 1.0);
    scene.fix(0.0, 0.0, Collider::new(D::cube(100.0)).wind(D::xy(0.0, 200.0)));
    scene.run(60);
    assert!(scene.get(twin).velocity().y() > 0.5);
    assert_percent("blown", scene.hero(hero).velocity().y(), scene.get(twin).velocity().y(), 3.0);
}

fn a_light_crate_underfoot_does_not_carry_it_off<D: Dim>() {
    for (mass, speed) in [2.0, 5.0, 10.0, 13.0, 20.0].into_iter().flat_map(|mass| [2.0, 4.0, 6.0].map(|at| (mass, at)))
    {
        let mut scene = Scene::<D>::new();
        scene.floor();
        scene.fix(2.0, 0.15, D::cube(0.3));
        scene.add(BodyDef::dynamic().at(D::xy(2.45, 0.3)).collider(D::cube(0.6)).mass(mass));
        let hero = scene.add_character(CharacterDef::capsule(1.2, 0.3).mass(80.0).at(D::xy(1.85, 1.21))).unwrap();
        scene.run(20);
        scene.walk(hero, Vec3::X * speed);
        // A corner that tumbles against it may shove it for a step, so its speed is taken over a quarter of a second.
        let places: Vec<_> = (0..120)
            .map(|_| {
                scene.tick();
                scene.hero(hero).position().x()
            })
            .collect();
        for found in places.windows(16).map(|places| 4.0 * (places[15] - places[0])) {
            // A crate that topples from its corner lowers it by a quarter of a metre, which can give it 2.2 m/s.
            assert!(found < speed + 2.2, "at {speed} m/s, a crate of {mass} kg takes it to {found}");
        }
    }
}

#[test]
fn a_ball_that_it_pinches_against_a_wall_is_not_fired_out() {
    for (radius, mass, aside) in [(0.45, 0.5, 0.02), (0.3, 0.5, 0.02), (0.3, 0.5, 0.1), (0.11, 0.43, 0.02)] {
        let mut scene = Scene::<D3>::new();
        scene.floor();
        scene.fix(3.0, 2.0, D3::block(0.1, 4.0, 200.0));
        let place = D3::xy(2.95 - radius, radius).with_z(aside);
        let ball = scene.add(BodyDef::dynamic().at(place).mass(mass).collider(D3::round(radius)));
        let hero = person(&mut scene, 1.0, 0.0);
        scene.walk(hero, Vec3::X);
        for _ in 0..360 {
            scene.run(1);
            // A kick gives twice the walking speed, and the wedge of the wall and the character may add to it.
            assert_under("the ball's speed", scene.get(ball).velocity().length(), 3.0);
        }
    }
}

fn light_rubble_is_shoved_aside_and_not_fired<D: Dim>() {
    for seed in 0..30 {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let wall = scene.fix(3.0, 1.5, Collider::new(D::block(0.3, 3.0, 1.0)).density(40.0));
        scene.fracture(wall, Fracture::at(D::xy(2.85, 1.0)).pieces(25).seed(seed)).unwrap();
        let hero = person(&mut scene, 0.0, 0.0);
        scene.character_mut(hero).unwrap().walk(D::xy(4.0, 0.0)).unwrap();
        let fastest = scene.worst(300, |scene| scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max));
        // A fall from the top gives 7.7 m/s, and a kick at most twice the walk's 4.
        assert_under("fastest piece", fastest, 7.7 + 8.0);
    }
}

fn it_cannot_drive_its_own_raft_by_pushing<D: Dim>() {
    for has_crate in [false, true] {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, -0.2, Collider::new(Shape::half_space()).friction(0.0));
        let deck = BodyDef::dynamic().mass(200.0).collider(Collider::new(D::block(6.0, 0.2, 3.0)).at(D::xy(0.0, -0.1)));
        let raft = scene.add(deck.collider(Collider::new(D::block(0.2, 1.5, 3.0)).at(D::xy(2.5, 0.75))));
        if has_crate {
            scene.add(BodyDef::dynamic().at(D::xy(1.5, 0.5)).mass(20.0).collider(D::cube(1.0)));
        }
        let hero = person(&mut scene, 0.0, 0.0);
        scene.run(10);
        scene.character_mut(hero).unwrap().walk(D::xy(2.0, 0.0)).unwrap();
        assert_under("speed of the raft", scene.worst(300, |scene| scene.get(raft).velocity().length()), 0.3);
    }
}

fn it_steps_on_a_light_thing_that_does_not_give_way<D: Dim>() {
    for mass in [1.0, 5.0, 19.0] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        scene.fix(13.0, 0.1, D::block(20.0, 0.2, 5.0));
        scene.add(BodyDef::dynamic().at(D::xy(2.5, 0.075)).mass(mass).collider(D::block(1.0, 0.15, 1.0)));
        let hero = person(&mut scene, 0.0, 0.0);
        scene.character_mut(hero).unwrap().walk(D::xy(3.0, 0.0)).unwrap();
        scene.run(120);
        assert_near("way gone", scene.hero(hero).position().x(), 6.0, 0.5);
    }
}

fn it_does_not_hang_on_the_edge_of_a_light_crate<D: Dim>() {
    for (board, side) in [0.03, 0.05, 0.08].into_iter().flat_map(|board| [0.2, 0.25, 0.29].map(|side| (board, side))) {
        let mut scene = Scene::<D>::new();
        scene.floor();
        scene.fix(1.0, 0.5 * board, D::block(0.6, board, 0.6));
        scene.add(BodyDef::dynamic().at(D::xy(1.31 + 0.5 * side, 0.5 * side)).mass(4.0).collider(D::cube(side)));
        let hero = person(&mut scene, 0.0, 0.0);
        scene.character_mut(hero).unwrap().walk(D::xy(1.0, 0.0)).unwrap();
        scene.run(300);
        assert!(scene.hero(hero).position().x() > 4.0);
    }
}
