#include "rules.h"

#include <string.h>

#define PADDLE_SPEED (7 * SAMESTEP_FX_ONE)
#define WINNING_SCORE 11

static SamestepFx clamp(SamestepFx x, SamestepFx most) {
  return x < -most ? -most : x > most ? most : x;
}

static bool is_within(SamestepFx x, SamestepFx most) { return x == clamp(x, most); }

static bool start(void *user, void *state, const void *setup, size_t setup_size, uint64_t seed) {
  Pong *pong = (Pong *)state;
  (void)user, (void)setup, (void)seed;
  memset(pong, 0, sizeof *pong);
  pong->speed.x = samestep_fx_from_int(6);
  pong->speed.y = samestep_fx_from_int(2);
  return setup_size == 0;
}

static void step(void *user, void *state, const SamestepStep *step) {
  Pong *pong = (Pong *)state;
  const PongInput *inputs = (const PongInput *)step->inputs;
  (void)user;
  for (int seat = 0; seat < 2; seat++) {
    int way = (inputs[seat] > 0) - (inputs[seat] < 0);
    pong->paddles[seat] = clamp(pong->paddles[seat] + way * PADDLE_SPEED, HALF_HEIGHT);
  }
  pong->ball = samestep_vec2_add(pong->ball, pong->speed);
  if (!is_within(pong->ball.y, HALF_HEIGHT)) {
    pong->ball.y = clamp(pong->ball.y, HALF_HEIGHT);
    pong->speed.y = -pong->speed.y;
  }
  if (!is_within(pong->ball.x, HALF_WIDTH)) {
    int side = pong->ball.x > 0;
    SamestepFx miss = pong->ball.y - pong->paddles[side];
    pong->speed.x = -pong->speed.x;
    if (samestep_fx_abs(miss) < HALF_PADDLE) {
      pong->speed.y = miss / 8;
    } else {
      PongEvent scorer = (PongEvent)(1 - side);
      pong->scores[scorer]++;
      pong->ball.x = pong->ball.y = 0;
      samestep_emit(step, &scorer, sizeof scorer);
    }
  }
}

static size_t save(void *user, void *bytes, size_t capacity) {
  if (sizeof(Pong) <= capacity) memcpy(bytes, user, sizeof(Pong));
  return sizeof(Pong);
}

static bool load(void *user, const void *bytes, size_t size) {
  if (size == sizeof(Pong)) memcpy(user, bytes, size);
  return size == sizeof(Pong);
}

/* Within these bounds, no sum in `step` can overflow. */
static bool is_valid(void *user, const void *state) {
  const Pong *pong = (const Pong *)state;
  (void)user;
  for (int seat = 0; seat < 2; seat++) {
    if (!is_within(pong->paddles[seat], HALF_HEIGHT)) return false;
    if (pong->scores[seat] < 0 || pong->scores[seat] > WINNING_SCORE) return false;
  }
  return is_within(pong->ball.x, 2 * HALF_WIDTH) && is_within(pong->ball.y, HALF_HEIGHT) &&
         is_within(pong->speed.x, HALF_PADDLE) && is_within(pong->speed.y, HALF_PADDLE);
}

static int32_t score(void *user, const void *state, uint32_t seat) {
  (void)user;
  return ((const Pong *)state)->scores[seat];
}

static bool is_over(void *user, const void *state) {
  return score(user, state, 0) == WINNING_SCORE || score(user, state, 1) == WINNING_SCORE;
}

static const SamestepField FIELDS[] = {
    SAMESTEP_FIELD(Pong, ball.x, SAMESTEP_FIELD_FX),
    SAMESTEP_FIELD(Pong, ball.y, SAMESTEP_FIELD_FX),
    SAMESTEP_FIELD(Pong, speed.x, SAMESTEP_FIELD_FX),
    SAMESTEP_FIELD(Pong, speed.y, SAMESTEP_FIELD_FX),
    SAMESTEP_ARRAY(Pong, paddles, SAMESTEP_FIELD_FX),
    SAMESTEP_ARRAY(Pong, scores, SAMESTEP_FIELD_SIGNED),
};

SamestepGame pong_game(Pong *pong) {
  SamestepGame game;
  memset(&game, 0, sizeof game);
  game.struct_size = sizeof game;
  game.id = "pong";
  game.rules_version = 1;
  game.seats = 2;
  game.state_size = sizeof(Pong);
  game.input_size = sizeof(PongInput);
  game.fields = FIELDS;
  game.field_count = sizeof FIELDS / sizeof FIELDS[0];
  game.user = pong;
  game.start = start;
  game.step = step;
  game.save = save;
  game.load = load;
  game.is_valid = is_valid;
  game.is_over = is_over;
  game.score = score;
  return game;
}
