/* Pong's state and rules. The middle of the court is the origin. */
#pragma once

#include <samestep.h>

#define HALF_WIDTH (380 * SAMESTEP_FX_ONE)
#define HALF_HEIGHT (280 * SAMESTEP_FX_ONE)
#define HALF_PADDLE (45 * SAMESTEP_FX_ONE)

typedef struct Pong {
  SamestepVec2 ball, speed;
  SamestepFx paddles[2];
  int32_t scores[2];
} Pong;

/* Negative is up. */
typedef int8_t PongInput;

/* The seat that has scored. */
typedef uint8_t PongEvent;

/* Describes the game, which keeps its state in `pong`. */
SamestepGame pong_game(Pong *pong);
