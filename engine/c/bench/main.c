/* The C half of the benchmark: bench PEERS BALLAST own|plain. src/main.rs plays the same match. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../examples/pong/rules.h"
#include "../tests/network.h"

static Network network;
/* Pong, and after it bytes that stand for the rest of a larger game. */
static size_t state_size;

static size_t save(void *user, void *bytes, size_t capacity) {
  memcpy(bytes, user, capacity);
  return capacity;
}

static bool load(void *user, const void *bytes, size_t size) {
  if (size == state_size) memcpy(user, bytes, size);
  return size == state_size;
}

static void read_input(void *user, uint32_t player, uint32_t seat, void *input) {
  (void)player;
  *(PongInput *)input = (PongInput)((++*(uint32_t *)user / 8 + seat) % 3) - 1;
}

int main(int count, char **words) {
  if (count != 4) return 2;
  int peers = atoi(words[1]), open = peers;
  SamestepSession *sessions[2];
  uint32_t readings[2] = {0, 0};
  SamestepNotice notice = {.struct_size = sizeof notice};
  SamestepView view = {.struct_size = sizeof view};
  SamestepInfo info = {.struct_size = sizeof info};
  state_size = sizeof(Pong) + (size_t)atoi(words[2]);

  for (int peer = 0; peer < peers; peer++) {
    SamestepGame game = pong_game(calloc(1, state_size));
    bool keeps_own = strcmp(words[3], "own") == 0;
    game.state_size = state_size;
    game.save = keeps_own ? save : NULL;
    game.load = keeps_own ? load : NULL;
    game.is_over = NULL;
    SamestepTransport transport = network_transport(&network, peer);
    SamestepRoom room = {.struct_size = sizeof room, .seed = 1, .tick_limit = 6000};
    SamestepOptions options = {.struct_size = sizeof options, .has_input_delay = true,
                               .transport = peers > 1 ? &transport : NULL};
    if (peer ? samestep_join(&game, &options, &sessions[peer])
             : samestep_host(&game, &room, &options, &sessions[peer])) return 1;
  }
  while (open > 0) {
    network.now_us += 16667;
    open = 0;
    for (int peer = 0; peer < peers; peer++) {
      if (samestep_update(sessions[peer], network.now_us, read_input, &readings[peer])) return 1;
      while (samestep_next_notice(sessions[peer], &notice) == SAMESTEP_OK) {
        if (notice.kind == SAMESTEP_NOTICE_FINISHED) printf("%016" PRIx64 "\n", notice.checksum);
      }
      samestep_view(sessions[peer], &view);
      samestep_info(sessions[peer], &info);
      open += info.phase != SAMESTEP_PHASE_CLOSED;
    }
  }
  return 0;
}
