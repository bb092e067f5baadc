//! Holds the engine to the laws that it obeys, and tests the judge itself.

mod command;
mod doctored;

use tumult_laws::{Case, Family, Law, Objection, map_in_parallel, start};

/// The laws that hold, or all but hold, each for one family or for all. docs/laws.md has their record.
const CURED: &[(Law, Option<Family>)] = &[
    (Law::IslandsAreIndependent, None),
    (Law::NoFreeEnergy, Some(Family::Mechanisms)),
    (Law::MomentumIsKept, Some(Family::Mechanisms)),
    (Law::JointsHold, Some(Family::Mechanisms)),
    (Law::NoFreeEnergy, Some(Family::Contacts)),
    (Law::MomentumIsKept, Some(Family::Contacts)),
    (Law::NothingPassesThrough, Some(Family::Contacts)),
    (Law::NothingIsTouchedEarly, Some(Family::Contacts)),
    (Law::RestIsReached, Some(Family::Contacts)),
    (Law::AnyStepWillDo, Some(Family::Contacts)),
];

const SCENES: u64 = 300;

#[test]
fn the_cured_laws_hold() {
    for (&(law, family), dimensions) in CURED.iter().flat_map(|law| [(law, 2), (law, 3)]) {
        let cases = Case::series(law, dimensions, family, 0, SCENES);
        let verdicts = map_in_parallel(&cases, |case| case.judge(&start).1);
        for (case, verdict) in cases.iter().zip(&verdicts) {
            assert!(!matches!(verdict, Err(Objection::Broken(_))), "`{case}` gives {verdict:?}");
        }
        let void = verdicts.iter().filter(|verdict| verdict.is_err()).count();
        assert!(void < cases.len() / 10, "{void} scenes of {} in {dimensions}D prove nothing", law.name());
    }
}

/// Each of these mechanisms once broke its law, for a cause of its own.
#[test]
fn mechanisms_that_were_cured_stay_so() {
    let cured = [
        (Law::NoFreeEnergy, 2, &[1719, 2164, 2275, 3022, 5274, 8994][..]),
        (
            Law::NoFreeEnergy,
            3,
            &[654, 699, 1035, 1131, 1190, 1378, 1782, 1803, 1965, 3041, 3764, 4776, 5383, 6206, 6761, 8554],
        ),
        (Law::MomentumIsKept, 2, &[368, 564, 736, 953, 2815, 3109, 6004, 8989, 9947]),
        (Law::MomentumIsKept, 3, &[93, 244, 253, 456, 460, 918, 1668, 2224, 3823, 6543, 7562, 8797, 9425]),
        (Law::JointsHold, 2, &[543, 1399, 1603, 2303, 3207, 5652, 5766, 9827]),
        (Law::JointsHold, 3, &[4232, 5308, 5875, 7839, 8275]),
    ];
    hold(Family::Mechanisms, &cured);
}

/// So did each of these scenes of contacts.
#[test]
fn contacts_that_were_cured_stay_so() {
    let cured = [
        (Law::NoFreeEnergy, 3, &[3469, 4030, 4379][..]),
        (Law::MomentumIsKept, 3, &[224, 402, 2357, 2802, 8002]),
        (Law::NothingIsTouchedEarly, 2, &[2703, 8579, 9890]),
        (Law::RestIsReached, 2, &[170, 516, 551, 3019, 5168, 6822, 9653]),
        (Law::RestIsReached, 3, &[40, 154, 240, 241, 428, 539, 649, 1435, 2292, 6315, 9557]),
        (Law::NothingIsTouchedEarly, 3, &[85, 251, 470, 485, 508, 612, 4367]),
        (Law::AnyStepWillDo, 2, &[124, 144, 195, 683, 1417, 1581, 2282, 2289, 9687, 9730]),
        (Law::AnyStepWillDo, 3, &[314, 408, 659, 835]),
        (Law::AnyStepWillDo, 2, &[3565, 4188, 9163]),
        (Law::MomentumIsKept, 2, &[7753, 8465]),
        (Law::NothingPassesThrough, 2, &[510, 4121]),
        (Law::NothingPassesThrough, 3, &[380]),
    ];
    hold(Family::Contacts, &cured);
}

/// And each of these of particles.
#[test]
fn particles_that_were_cured_stay_so() {
    let cured = [
        (Law::NoFreeEnergy, 2, &[176, 187, 193][..]),
        (Law::NoFreeEnergy, 3, &[21, 123, 253, 439, 708, 846]),
        (Law::MomentumIsKept, 3, &[326]),
        (Law::NothingPassesThrough, 3, &[132, 241, 280]),
    ];
    hold(Family::Particles, &cured);
}

fn hold(family: Family, seeds: &[(Law, u8, &[u64])]) {
    for &(law, dimensions, seeds) in seeds {
        for case in seeds.iter().flat_map(|&seed| Case::series(law, dimensions, Some(family), seed, 1)) {
            assert_eq!(case.judge(&start).1, Ok(()), "`{case}`");
        }
    }
}

#[test]
fn a_seed_gives_the_same_scene_and_verdict_each_time() {
    for law in Law::ALL {
        let [first, second] = Case::series(law, 2, None, 7, 2)[..] else { unreachable!() };
        assert_eq!(first.judge(&start), first.judge(&start));
        assert_ne!(first.judge(&start).0, second.judge(&start).0);
    }
}
