use super::*;

#[test]
fn a_tank_drives_one_and_a_half_units_a_second_either_way() {
    let mut m = Match::staged("", &[(200, 200, 0)]);
    m.hold(&[A], FORWARD, 60);
    assert_near(m.tank(A).position, at(350, 200));
    m.hold(&[A], Input { drive: -1, ..IDLE }, 60);
    assert_near(m.tank(A).position, at(200, 200));
}

#[test]
fn a_tank_turns_five_radians_a_second() {
    let mut m = Match::staged("", &[(200, 200, 0)]);
    m.hold(&[A], Input { turn: 1, ..IDLE }, 60);
    assert!(
        m.tank(A)
            .heading
            .steps_to(Angle::from_radians(Fx::from_int(5)))
            .abs()
            < 30
    );
    m.hold(&[A], Input { turn: -1, ..IDLE }, 60);
    assert_eq!(m.tank(A).heading, Angle::ZERO);
}

#[test]
fn larger_numbers_in_an_input_gain_nothing() {
    let [honest, greedy] = [1, i8::MAX].map(|size| {
        let mut m = Match::staged("", &[(200, 200, 0)]);
        m.hold(
            &[A],
            Input {
                drive: size,
                turn: size,
                fire: true,
            },
            30,
        );
        m.game
    });
    assert_eq!(honest, greedy);
}

#[test]
fn a_thin_wall_stops_a_tank_at_any_speed() {
    for speed in ["1.5", "60"] {
        let settings = alloc::format!("walls=4,0,4.01,7.2 tank_radius=0.1 medium_speed={speed}");
        let mut m = Match::staged(&settings, &[(200, 200, 0)]);
        m.hold(&[A], FORWARD, 120);
        assert_near(m.tank(A).position, at(390, 200));
    }
}

#[test]
fn a_tank_glides_along_a_wall_and_stops_in_the_corner_of_the_field() {
    let mut m = Match::staged("walls=4,0,5,7.2", &[(300, 200, 45)]);
    m.hold(&[A], FORWARD, 400);
    assert_near(m.tank(A).position, at(350, 670));
}

#[test]
fn a_tank_does_not_fit_through_a_narrow_gap() {
    let mut m = Match::staged("walls=4,0,5,3/4,3.9,5,7.2", &[(200, 340, 0)]);
    m.hold(&[A], FORWARD, 300);
    assert!(m.tank(A).position.x < Fx::from_int(4));
}

#[test]
fn a_tank_pushes_another_up_to_a_wall_but_not_into_it() {
    let mut m = Match::staged("walls=6,0,7,7.2", &[(200, 200, 0), (400, 200, 0)]);
    m.hold(&[A], FORWARD, 400);
    assert_near(m.tank(B).position, at(550, 200));
    assert_near(m.tank(A).position, at(450, 200));
}

#[test]
fn tanks_on_one_spot_come_apart() {
    let mut m = Match::staged("", &[(400, 400, 0), (400, 400, 0)]);
    m.run(1);
    assert!((m.tank(A).position - m.tank(B).position).length() > Fx::ratio(99, 100));
}

#[test]
fn a_brawl_ends_the_same_with_the_seats_reversed() {
    let tanks = [
        (300, 300, 10),
        (520, 330, 185),
        (400, 480, 275),
        (410, 150, 80),
    ];
    let play = |order: [usize; 4]| {
        let mut m = Match::staged(
            "walls=4.6,3.9,6,5 medium_armour=7 respawn=60",
            &order.map(|n| tanks[n]),
        );
        m.hold(
            &[A, B, C, seat(3)],
            Input {
                fire: true,
                ..FORWARD
            },
            300,
        );
        assert!(m.count(|event| matches!(event, Event::Destroyed { .. })) > 0);
        order.map(|n| m.game.players[n])
    };
    assert_eq!(play([0, 1, 2, 3]), play([3, 2, 1, 0]));
}
