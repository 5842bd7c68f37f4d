/* A game in which every input and command alters all later states, and peers that play it. */
#pragma once

#include <samestep.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "network.h"

#define CHECK(claim) ((claim) ? (void)0 : fail(__FILE__, __LINE__, #claim))
#define OK(call) CHECK((call) == SAMESTEP_OK)
#define FAILS(call, code, words) CHECK((call) == (code) && strstr(samestep_last_error(), words))
#define RUN(test) (printf("%s\n", #test), fflush(stdout), reset(), test())
#define SIZED(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})
#define EMPTY(type) ((type){.struct_size = sizeof(type)})

typedef struct Tally {
  uint32_t mix, commands;
  int32_t sums[3];
  struct {
    SamestepFx x;
    int16_t health;
    uint8_t unnamed[2];
  } units[2];
} Tally;

typedef enum Mistake { NO_MISTAKE, WRONG_ON_TICK_30, FORGETS_TO_LOAD, SAVES_TOO_MUCH, REFUSES_ALL } Mistake;

typedef struct Peer {
  /* First, since `state` is `user` again for a game that keeps its own. */
  Tally tally;
  Mistake mistake;
  SamestepGame game;
  SamestepSession *session;
  SamestepStatus status;
  uint32_t readings, stand_ins, new_events, notices[16];
  SamestepNotice started, finished;
  int32_t scores[3];
  char desync[512], recording[512];
} Peer;

extern Network network;
extern Peer peers[NETWORK_PORTS];

void fail(const char *file, int line, const char *claim);
/* Frees all sessions. Even peers then keep their own state, and odd ones have a plain struct. */
void reset(void);
void host(SamestepRoom room, SamestepOptions options);
void join(int peer, SamestepOptions options);
void crash(int peer);
void play_frames(int frames);
void play_until_tick(int peer, uint32_t tick);
void play_to_the_end(void);
SamestepInfo info_of(int peer);
SamestepView view_of(int peer);

void test_boundary(void);
void test_matches(void);
void test_maths(void);
