//! The fixed-point maths. None of it can panic, so it needs no guard.

use samestep::{Angle, Fx, Rng, State, Vec2};

/// A number from -32,768 to just under 32,768, times 65,536. Results are the same on every platform:
/// they are rounded toward zero, and one that doesn't fit becomes the nearest that does. Compare
/// with C's operators, and add with them where no overflow is possible.
pub type SamestepFx = i32;
#[expect(dead_code, reason = "only C uses it")]
pub const SAMESTEP_FX_ONE: SamestepFx = 65536;

/// A direction, in 65,536ths of a turn from +x toward +y.
pub type SamestepAngle = u16;

/// A point or a vector. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepVec2 {
    pub x: SamestepFx,
    pub y: SamestepFx,
}

/// Random numbers to keep in a state: PCG32, not for secrets. Any bytes are valid. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepRng {
    pub bytes: [u8; 16],
}

fn fx(bits: SamestepFx) -> Fx {
    Fx::from_bits(bits)
}

fn vec2(vector: SamestepVec2) -> Vec2 {
    Vec2::new(fx(vector.x), fx(vector.y))
}

impl From<Vec2> for SamestepVec2 {
    fn from(vector: Vec2) -> Self {
        let [x, y] = vector.to_array().map(Fx::to_bits);
        Self { x, y }
    }
}

impl From<Rng> for SamestepRng {
    fn from(rng: Rng) -> Self {
        let mut bytes = [0; Rng::MAX_BYTES];
        rng.encode_fixed(&mut bytes);
        Self { bytes }
    }
}

fn draw<T: Default>(stored: Option<&mut SamestepRng>, draw: impl FnOnce(&mut Rng) -> T) -> T {
    let Some(stored) = stored else {
        return T::default();
    };
    let Ok(mut rng) = Rng::decode(&mut &stored.bytes[..]) else {
        return T::default();
    };
    let drawn = draw(&mut rng);
    *stored = rng.into();
    drawn
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_from_int(value: i32) -> SamestepFx {
    Fx::from_int(value).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_ratio(numerator: i32, denominator: i32) -> SamestepFx {
    Fx::ratio(numerator, denominator).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_to_int(x: SamestepFx) -> i32 {
    fx(x).to_int()
}

/// For an input or a setup, never in the rules.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_from_float(value: f32) -> SamestepFx {
    Fx::from_f32(value).to_bits()
}

/// For drawing, never in the rules.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_to_float(x: SamestepFx) -> f32 {
    fx(x).to_f32()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_add(a: SamestepFx, b: SamestepFx) -> SamestepFx {
    (fx(a) + fx(b)).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_sub(a: SamestepFx, b: SamestepFx) -> SamestepFx {
    (fx(a) - fx(b)).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_mul(a: SamestepFx, b: SamestepFx) -> SamestepFx {
    (fx(a) * fx(b)).to_bits()
}

/// A division by zero doesn't fit, except that 0 / 0 is 0.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_div(a: SamestepFx, b: SamestepFx) -> SamestepFx {
    (fx(a) / fx(b)).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_abs(x: SamestepFx) -> SamestepFx {
    fx(x).abs().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_floor(x: SamestepFx) -> SamestepFx {
    fx(x).floor().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_round(x: SamestepFx) -> SamestepFx {
    fx(x).round().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_lerp(a: SamestepFx, b: SamestepFx, t: SamestepFx) -> SamestepFx {
    fx(a).lerp(fx(b), fx(t)).to_bits()
}

/// 0 for a negative number.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_sqrt(x: SamestepFx) -> SamestepFx {
    fx(x).sqrt().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_pow(x: SamestepFx, exponent: SamestepFx) -> SamestepFx {
    fx(x).powf(fx(exponent)).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_exp(x: SamestepFx) -> SamestepFx {
    fx(x).exp().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_fx_ln(x: SamestepFx) -> SamestepFx {
    fx(x).ln().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_angle_from_degrees(degrees: i32) -> SamestepAngle {
    Angle::from_degrees(degrees).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_angle_sin(angle: SamestepAngle) -> SamestepFx {
    Angle::from_bits(angle).sin().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_angle_cos(angle: SamestepAngle) -> SamestepFx {
    Angle::from_bits(angle).cos().to_bits()
}

/// (0, 0) gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_angle_atan2(y: SamestepFx, x: SamestepFx) -> SamestepAngle {
    Angle::atan2(fx(y), fx(x)).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_add(a: SamestepVec2, b: SamestepVec2) -> SamestepVec2 {
    (vec2(a) + vec2(b)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_sub(a: SamestepVec2, b: SamestepVec2) -> SamestepVec2 {
    (vec2(a) - vec2(b)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_scale(v: SamestepVec2, factor: SamestepFx) -> SamestepVec2 {
    (vec2(v) * fx(factor)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_dot(a: SamestepVec2, b: SamestepVec2) -> SamestepFx {
    vec2(a).dot(vec2(b)).to_fx().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_cross(a: SamestepVec2, b: SamestepVec2) -> SamestepFx {
    vec2(a).cross(vec2(b)).to_fx().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_length(v: SamestepVec2) -> SamestepFx {
    vec2(v).length().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_distance(a: SamestepVec2, b: SamestepVec2) -> SamestepFx {
    vec2(a).distance(vec2(b)).to_bits()
}

/// The zero vector stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_with_length(v: SamestepVec2, length: SamestepFx) -> SamestepVec2 {
    vec2(v).with_length(fx(length)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_vec2_rotated(v: SamestepVec2, angle: SamestepAngle) -> SamestepVec2 {
    vec2(v).rotated(Angle::from_bits(angle)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn samestep_rng_new(seed: u64) -> SamestepRng {
    Rng::new(seed).into()
}

/// 32 random bits, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_rng_next(rng: Option<&mut SamestepRng>) -> u32 {
    draw(rng, Rng::next_u32)
}

/// From `low` to `high`, both included, or 0 for NULL. They can be `SamestepFx` too.
#[unsafe(no_mangle)]
pub extern "C" fn samestep_rng_between(rng: Option<&mut SamestepRng>, low: i32, high: i32) -> i32 {
    draw(rng, |rng| rng.between(low, high))
}
