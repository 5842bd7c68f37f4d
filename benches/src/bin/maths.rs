//! Each fixed-point operation beside the same in `f32`, in a loop that the compiler may vectorise.

use std::hint::black_box;

use samestep::{Angle, Circle, Fx, Rect, Rng, Vec2};
use samestep_benches::report::Report;
use samestep_benches::stopwatch::{Trial, medians, time};
use serde_json::json;

const COUNT: usize = 4096;

#[derive(Clone, Copy)]
struct Operands<Vector, Number, Turn> {
    a: Vector,
    b: Vector,
    size: Number,
    turn: Turn,
}

type Fixed = Operands<Vec2, Fx, Angle>;
type Float = Operands<glam::Vec2, f32, f32>;

fn random(rng: &mut Rng) -> (Fixed, Float) {
    let mut between = |least, most| rng.fx_between(Fx::from_int(least), Fx::from_int(most));
    let [a, b] = [(); 2].map(|()| Vec2::new(between(-100, 100), between(-100, 100)));
    let (size, turn) = (between(1, 5), rng.angle());
    let float = Float {
        a: a.to_f32().into(),
        b: b.to_f32().into(),
        size: size.to_f32(),
        turn: turn.to_radians_f32(),
    };
    (Fixed { a, b, size, turn }, float)
}

fn trial<'a, T: Copy, Out: 'a>(inputs: &'a [T], operation: impl Fn(T) -> Out + 'a) -> Trial<'a> {
    let mut outputs = Vec::with_capacity(inputs.len());
    Box::new(move || {
        outputs.clear();
        let run = || outputs.extend(black_box(inputs).iter().map(|&input| operation(input)));
        let elapsed = time(run).1;
        black_box(&outputs);
        Some(elapsed)
    })
}

/// When a point that moves from `a` by `b` comes within `size` of the origin.
fn sweep(Float { a, b, size, .. }: Float) -> Option<f32> {
    let (approach, outside) = (-a.dot(b), a.length_squared() - size * size);
    if outside < 0.0 {
        return Some(0.0);
    }
    let discriminant = approach * approach - b.length_squared() * outside;
    (discriminant > 0.0 && approach > 0.0)
        .then(|| (approach - discriminant.sqrt()) / b.length_squared())
        .filter(|&fraction| fraction < 1.0)
}

fn main() {
    let (report, mut rng) = (Report::from_arguments(), Rng::new(1));
    let (fixed, float): (Vec<_>, Vec<_>) = (0..COUNT).map(|_| random(&mut rng)).unzip();
    macro_rules! compare {
        ($($name:literal: |$it:ident| $ours:expr, $theirs:expr;)+) => {$(
            let trials = [trial(&fixed, |$it: Fixed| $ours), trial(&float, |$it: Float| $theirs)];
            let [ours, theirs] = medians(trials).map(|us| us * 1000.0 / COUNT as f64);
            report.line(
                &json!({"operation": $name, "samestep_ns": ours, "f32_ns": theirs}),
                &format!("{:<12} {ours:>6.2} ns, f32 {theirs:>6.2} ns", $name),
            );
        )+};
    }
    compare! {
        "add": |it| it.a.x + it.b.x, it.a.x + it.b.x;
        "multiply": |it| it.a.x * it.b.x, it.a.x * it.b.x;
        "divide": |it| it.a.x / it.size, it.a.x / it.size;
        "sqrt": |it| it.size.sqrt(), it.size.sqrt();
        "sin": |it| it.turn.sin(), it.turn.sin();
        "atan2": |it| it.a.angle(), it.a.to_angle();
        "dot": |it| it.a.dot(it.b), it.a.dot(it.b);
        "length": |it| it.a.length(), it.a.length();
        "with_length": |it| it.a.with_length(it.size), it.a.normalize_or_zero() * it.size;
        "rotated": |it| it.a.rotated(it.turn), glam::Vec2::from_angle(it.turn).rotate(it.a);
        "contains": |it| Rect::new(Vec2::ZERO, it.b).contains(it.a),
            (it.a.cmpge(glam::Vec2::ZERO) & it.a.cmple(it.b)).all();
        "overlaps": |it| Circle::new(it.a, it.size).overlaps(Circle::new(it.b, it.size)),
            it.a.distance_squared(it.b) < (2.0 * it.size).powi(2);
        "sweep": |it| Circle::new(it.a, it.size).sweep(it.b, Circle::default()), sweep(it);
    }
}
