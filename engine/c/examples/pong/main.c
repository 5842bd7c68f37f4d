/* A whole online game: rollback, rejoining after a crash, and replays. It is C99, and also C++.
 * Without a terminal a bot plays. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rules.h"
#include "terminal.h"

static const char USAGE[] =
    "usage: pong host URL [TICKS]   udp://0.0.0.0:7777, or ws://SERVER:7777/ROOM\n"
    "       pong join URL           also to come back after a crash\n"
    "       pong watch FILE         a replay from saves/\n"
    "       pong verify FILE\n"
    "       pong check              the sync test\n";

#define ZERO(value) (memset(&(value), 0, sizeof(value)), (value).struct_size = sizeof(value))

typedef struct Player {
  bool is_human;
  PongInput held;
  /* What was last drawn. Inside an update, the game's own state is any tick's. */
  Pong seen;
} Player;

static void read_input(void *user, uint32_t index, uint32_t seat, void *input) {
  const Player *player = (const Player *)user;
  SamestepFx gap = player->seen.ball.y - player->seen.paddles[seat];
  PongInput chase = (PongInput)((gap > HALF_PADDLE / 2) - (gap < -HALF_PADDLE / 2));
  (void)index;
  *(PongInput *)input = player->is_human ? player->held : chase;
}

static void read_keys(SamestepSession *session, Player *player) {
  for (char key; (key = terminal_key()) != 0;) {
    if (key == 'q' || key == '\3') samestep_leave(session);
    player->held = (PongInput)((key == 's') - (key == 'w'));
  }
}

static void announce(const SamestepNotice *notice, const Player *player) {
  switch (notice->kind) {
    case SAMESTEP_NOTICE_STARTED:
      printf("started in seat %" PRId32 " on tick %" PRIu32 "\n", notice->seat, notice->tick);
      break;
    case SAMESTEP_NOTICE_AWAY:
    case SAMESTEP_NOTICE_BACK:
      printf("seat %" PRId32 " is %s\n", notice->seat,
             notice->kind == SAMESTEP_NOTICE_AWAY ? "away" : "back");
      break;
    case SAMESTEP_NOTICE_FINISHED:
      printf("finished on tick %" PRIu32 " with checksum %016" PRIx64 "\n", notice->tick,
             notice->checksum);
      break;
    default:
      if (notice->is_new && player->is_human) putchar('\a');
      if (*notice->text) puts(notice->text);
  }
}

static SamestepStatus run(SamestepSession *session, const Pong *pong) {
  Player player;
  SamestepNotice notice;
  SamestepView view;
  SamestepInfo info;
  SamestepStatus status;
  bool has_told_url = false;
  memset(&player, 0, sizeof player);
  ZERO(notice), ZERO(view), ZERO(info);
  player.is_human = terminal_open();
  do {
    if (player.is_human) read_keys(session, &player);
    status = samestep_update(session, clock_us(), read_input, &player);
    samestep_info(session, &info);
    if (!has_told_url && info.url && *info.url) has_told_url = printf("room %s\n", info.url) > 0;
    while (samestep_next_notice(session, &notice) == SAMESTEP_OK) announce(&notice, &player);
    if (samestep_view(session, &view) == SAMESTEP_OK) {
      player.seen = *pong;
      if (player.is_human) terminal_draw(pong);
    }
    fflush(stdout);
    wait_a_frame();
  } while (status == SAMESTEP_OK && info.phase != SAMESTEP_PHASE_CLOSED);
  if (player.is_human) terminal_close();
  return status;
}

int main(int count, char **words) {
  const char *command = count > 1 ? words[1] : "";
  Pong pong;
  SamestepGame game = pong_game(&pong);
  SamestepRoom room;
  SamestepOptions options;
  SamestepResult result;
  SamestepSession *session = NULL;
  SamestepStatus status;
  ZERO(room), ZERO(options), ZERO(result);
  options.url = count > 2 ? words[2] : NULL;
  options.token_folder = "saves";
  options.record = "saves/pong.replay";

  if ((count == 3 || count == 4) && strcmp(command, "host") == 0) {
    room.tick_limit = count == 4 ? (uint32_t)strtoul(words[3], NULL, 10) : 0;
    status = samestep_host(&game, &room, &options, &session);
  } else if (count == 3 && strcmp(command, "join") == 0) {
    status = samestep_join(&game, &options, &session);
  } else if (count == 3 && strcmp(command, "watch") == 0) {
    status = samestep_play_replay(&game, words[2], &session);
  } else if (count == 3 && strcmp(command, "verify") == 0) {
    status = samestep_verify_replay(&game, words[2], &result);
  } else if (count == 2 && strcmp(command, "check") == 0) {
    status = samestep_sync_test(&game, NULL, 0, 1, 600, &result);
  } else {
    fputs(USAGE, stderr);
    return 2;
  }

  if (session) {
    status = run(session, &pong);
  } else if (status == SAMESTEP_OK) {
    printf("in sync to tick %" PRIu32 " with checksum %016" PRIx64 "\n", result.ticks,
           result.checksum);
  }
  if (status < 0) fprintf(stderr, "pong: %s\n", samestep_last_error());
  samestep_free(session);
  return status < 0;
}
