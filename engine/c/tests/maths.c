/* Each function leads to the right one of the engine's, whose own tests cover their precision. */
#include "fixture.h"

#define FX(number) ((SamestepFx)((number) * 65536))
#define NEAR(result, number) (abs((result) - FX(number)) <= 2)

static bool is(SamestepVec2 vector, double x, double y) { return vector.x == FX(x) && vector.y == FX(y); }

static void numbers_round_toward_zero_and_saturate(void) {
  CHECK(samestep_fx_from_int(-3) == FX(-3) && samestep_fx_from_int(40000) == INT32_MAX);
  CHECK(samestep_fx_ratio(-1, 3) == -21845 && samestep_fx_to_int(FX(-2.75)) == -2);
  CHECK(samestep_fx_from_float(1.25f) == FX(1.25) && samestep_fx_to_float(FX(-0.5)) == -0.5f);
  CHECK(samestep_fx_add(FX(1), FX(2)) == FX(3) && samestep_fx_add(INT32_MAX, 1) == INT32_MAX);
  CHECK(samestep_fx_sub(FX(1), FX(3)) == FX(-2) && samestep_fx_abs(INT32_MIN) == INT32_MAX);
  CHECK(samestep_fx_mul(FX(1.5), FX(-3)) == FX(-4.5) && samestep_fx_mul(-1, FX(0.5)) == 0);
  CHECK(samestep_fx_div(FX(3), FX(2)) == FX(1.5) && samestep_fx_div(-1, 0) == INT32_MIN);
  CHECK(samestep_fx_floor(FX(-2.25)) == FX(-3) && samestep_fx_round(FX(2.75)) == FX(3));
  CHECK(samestep_fx_lerp(FX(2), FX(10), FX(0.25)) == FX(4));
  CHECK(samestep_fx_sqrt(FX(6.25)) == FX(2.5) && samestep_fx_sqrt(-1) == 0);
  CHECK(NEAR(samestep_fx_pow(FX(2), FX(3)), 8) && NEAR(samestep_fx_exp(FX(1)), 2.718282));
  CHECK(NEAR(samestep_fx_ln(FX(2)), 0.693147) && samestep_fx_ln(0) == INT32_MIN);
}

static void angles_and_vectors_turn_from_x_toward_y(void) {
  SamestepAngle quarter = samestep_angle_from_degrees(450);
  SamestepVec2 a = {FX(3), FX(4)}, b = {FX(-2), FX(16)}, zero = {0, 0};
  CHECK(quarter == 16384 && samestep_angle_atan2(FX(1), 0) == quarter);
  CHECK(samestep_angle_sin(quarter) == FX(1) && samestep_angle_cos(quarter) == 0);
  CHECK(is(samestep_vec2_add(a, b), 1, 20) && is(samestep_vec2_sub(a, b), 5, -12));
  CHECK(is(samestep_vec2_scale(a, FX(0.5)), 1.5, 2) && is(samestep_vec2_rotated(a, quarter), -4, 3));
  CHECK(samestep_vec2_dot(a, b) == FX(58) && samestep_vec2_cross(a, b) == FX(56));
  CHECK(samestep_vec2_length(a) == FX(5) && samestep_vec2_distance(a, b) == FX(13));
  CHECK(is(samestep_vec2_with_length(a, FX(10)), 6, 8) && is(samestep_vec2_with_length(zero, 1), 0, 0));
}

/* PCG32, written out, on stream 0. */
static void random_numbers_are_those_of_pcg32(void) {
  SamestepRng rng = samestep_rng_new(42);
  uint64_t state = (1 + 42) * UINT64_C(6364136223846793005) + 1;
  for (int draw = 0; draw < 8; draw++) {
    uint32_t bits = (uint32_t)(((state >> 18) ^ state) >> 27), turn = (uint32_t)(state >> 59);
    bits = bits >> turn | bits << (-turn & 31);
    CHECK(draw % 2 ? samestep_rng_next(&rng) == bits : samestep_rng_between(&rng, 1, 8) == 1 + (int)(bits % 8));
    state = state * UINT64_C(6364136223846793005) + 1;
  }
  CHECK(samestep_rng_next(NULL) == 0);
}

void test_maths(void) {
  RUN(numbers_round_toward_zero_and_saturate);
  RUN(angles_and_vectors_turn_from_x_toward_y);
  RUN(random_numbers_are_those_of_pcg32);
}
