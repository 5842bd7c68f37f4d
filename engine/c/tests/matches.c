/* Whole matches, in virtual time. */
#include "fixture.h"

#define PLAIN EMPTY(SamestepOptions)

static void check_agreement(int other, uint32_t ticks) {
  CHECK(peers[0].status == SAMESTEP_OK && peers[other].status == SAMESTEP_OK);
  CHECK(peers[0].finished.tick == ticks && peers[other].finished.tick == ticks);
  CHECK(peers[0].finished.checksum == peers[other].finished.checksum);
}

static void rollback_agrees_at_20_percent_loss_and_every_event_ends_once(void) {
  const char *name = "Zoë";
  SamestepPlayer player = EMPTY(SamestepPlayer);
  network.loss_percent = 20;
  host(SIZED(SamestepRoom, .tick_limit = 100, .setup = "\x2a", .setup_size = 1), PLAIN);
  join(1, SIZED(SamestepOptions, .names = &name, .has_input_delay = true));
  play_until_tick(1, 80);
  SamestepView view = view_of(0);
  CHECK(memcmp(view.newest, &peers[0].tally, sizeof(Tally)) == 0);
  CHECK(((const Tally *)view_of(1).confirmed)->units[0].health == 42);
  CHECK(info_of(1).rollbacks > 0 && info_of(1).input_delay == 0 && peers[1].stand_ins > 0);
  OK(samestep_player(peers[0].session, 1, &player));
  CHECK(strcmp(player.name, name) == 0 && !player.is_local && player.ping_ms >= 100);
  CHECK(samestep_player(peers[0].session, 2, &player) == SAMESTEP_NONE);
  play_to_the_end();
  check_agreement(1, 100);
  CHECK(peers[0].scores[1] == 200 && peers[0].scores[2] == 0);
  const uint32_t *count = peers[0].notices;
  CHECK(count[SAMESTEP_NOTICE_EVENT_CONFIRMED] == 10 && count[SAMESTEP_NOTICE_EVENT_CANCELLED] > 0);
  CHECK(peers[0].new_events == 10 + count[SAMESTEP_NOTICE_EVENT_CANCELLED]);
}

static void lockstep_applies_each_command_once_and_a_spectator_follows(void) {
  static const char large[2001] = {1};
  network.loss_percent = 20;
  host(SIZED(SamestepRoom, .tick_limit = 120, .is_lockstep = true), PLAIN);
  join(1, PLAIN);
  join(2, SIZED(SamestepOptions, .is_spectator = true));
  FAILS(samestep_send_command(peers[0].session, 0, "a", 1), SAMESTEP_ERROR_REFUSED, "no round");
  play_until_tick(1, 10);
  OK(samestep_send_command(peers[0].session, 0, "a", 1));
  OK(samestep_send_command(peers[1].session, 0, large, 2000));
  OK(samestep_send_command(peers[1].session, 0, "bc", 2));
  FAILS(samestep_send_command(peers[1].session, 0, large, 2001), SAMESTEP_ERROR_ARGUMENT, "1 to 2000");
  play_until_tick(1, 119);
  CHECK(info_of(1).rollbacks == 0 && view_of(1).tick == view_of(1).confirmed_tick);
  play_to_the_end();
  check_agreement(1, 120);
  check_agreement(2, 120);
  CHECK(peers[2].started.seat == -1 && ((const Tally *)view_of(2).confirmed)->commands == 0x0201);
}

static void a_command_that_misses_its_round_comes_back(void) {
  host(SIZED(SamestepRoom, .peers = 1, .tick_limit = 10),
       SIZED(SamestepOptions, .has_input_delay = true, .input_delay = 8));
  play_until_tick(0, 8);
  OK(samestep_send_command(peers[0].session, 0, "late", 4));
  play_to_the_end();
  CHECK(peers[0].notices[SAMESTEP_NOTICE_COMMAND_RETURNED] == 1);
}

static void a_crashed_peer_gets_its_seat_back(void) {
  SamestepOptions options = SIZED(SamestepOptions, .token_folder = "tokens");
  network.loss_percent = 20;
  host(SIZED(SamestepRoom, .tick_limit = 250), PLAIN);
  join(2, options);
  play_until_tick(2, 20);
  crash(2);
  play_until_tick(0, 60);
  join(2, options);
  play_to_the_end();
  check_agreement(2, 250);
  CHECK(peers[2].started.seat == 1 && peers[2].started.tick >= 60);
  CHECK(peers[0].notices[SAMESTEP_NOTICE_AWAY] == 1 && peers[0].notices[SAMESTEP_NOTICE_BACK] == 1);
}

static void a_newcomer_enters_mid_round_unless_it_refuses_the_state(void) {
  peers[0].game.joins_mid_round = peers[1].game.joins_mid_round = true;
  peers[3].game.joins_mid_round = true;
  peers[3].mistake = REFUSES_ALL;
  SamestepTransport transport = network_transport(&network, 0);
  OK(samestep_host(&peers[0].game, &SIZED(SamestepRoom, .peers = 1, .tick_limit = 200),
                   &SIZED(SamestepOptions, .transport = &transport), &peers[0].session));
  play_until_tick(0, 10);
  join(1, PLAIN);
  join(3, PLAIN);
  play_until_tick(0, 100);
  CHECK(peers[0].notices[SAMESTEP_NOTICE_JOINED] == 1 && view_of(3).newest == NULL);
  crash(3);
  OK(samestep_leave(peers[1].session));
  play_to_the_end();
  CHECK(peers[0].notices[SAMESTEP_NOTICE_LEFT] == 1 && peers[1].started.seat == 1);
}

static void a_desync_is_named_by_field_and_repaired(void) {
  peers[1].mistake = WRONG_ON_TICK_30;
  host(SIZED(SamestepRoom, .tick_limit = 120, .peers = 3), SIZED(SamestepOptions, .record = "desync/a.replay"));
  join(1, PLAIN);
  join(2, PLAIN);
  play_to_the_end();
  check_agreement(1, 120);
  CHECK(strstr(peers[0].desync, "desync at tick 31") == peers[0].desync);
  CHECK(strstr(peers[0].desync, "(units[1].x: 0, theirs 0.5)\nunits[1].health: 0, theirs -300\n"
                                "bytes[35]: 0, theirs 7\nthe report is desync/tally-desync-31.replay"));
}

static void a_peer_with_other_sizes_is_turned_away(void) {
  peers[1].game.input_size = 4;
  host(EMPTY(SamestepRoom), PLAIN);
  join(1, PLAIN);
  play_frames(20);
  FAILS(peers[1].status, SAMESTEP_ERROR_OTHER_GAME, "the room plays tally");
  CHECK(info_of(1).phase == SAMESTEP_PHASE_CLOSED && info_of(0).phase == SAMESTEP_PHASE_LOBBY);
}

static void a_replay_verifies_plays_at_the_games_rate_and_seeks(void) {
  SamestepResult result = EMPTY(SamestepResult);
  const char *path = peers[0].recording;
  host(SIZED(SamestepRoom, .peers = 1, .tick_limit = 60),
       SIZED(SamestepOptions, .players = 2, .record = "offline.replay"));
  play_until_tick(0, 20);
  uint32_t tick = view_of(0).confirmed_tick;
  Tally then = *(const Tally *)view_of(0).confirmed;
  FAILS(samestep_seek(peers[0].session, 0), SAMESTEP_ERROR_REFUSED, "only a replay");
  play_to_the_end();
  crash(0);
  OK(samestep_verify_replay(&peers[1].game, path, &result));
  CHECK(result.is_complete && result.ticks == 60 && result.checksum == peers[0].finished.checksum);

  OK(samestep_play_replay(&peers[2].game, path, &peers[2].session));
  play_frames(32);
  CHECK(view_of(2).tick == 30 && info_of(2).phase == SAMESTEP_PHASE_WATCHING);
  play_to_the_end();
  CHECK(peers[2].new_events == 6);
  OK(samestep_seek(peers[2].session, tick));
  CHECK(view_of(2).tick == tick && memcmp(&then, &peers[2].tally, sizeof then) == 0);

  peers[1].mistake = WRONG_ON_TICK_30;
  FAILS(samestep_verify_replay(&peers[1].game, path, &result), SAMESTEP_ERROR_DESYNC, "doesn't verify");
  peers[1].game.rules_version = 2;
  FAILS(samestep_verify_replay(&peers[1].game, path, &result), SAMESTEP_ERROR_OTHER_GAME, "rules version 2");
  FAILS(samestep_verify_replay(&peers[1].game, "none", &result), SAMESTEP_ERROR_REPLAY, "none: ");
}

static void the_sync_test_names_a_field_that_load_forgets(void) {
  SamestepResult own = EMPTY(SamestepResult), plain = own;
  OK(samestep_sync_test(&peers[0].game, NULL, 0, 5, 60, &own));
  OK(samestep_sync_test(&peers[1].game, NULL, 0, 5, 60, &plain));
  CHECK(own.ticks == 60 && own.checksum == plain.checksum && peers[0].tally.commands > 0);
  peers[0].mistake = FORGETS_TO_LOAD;
  FAILS(samestep_sync_test(&peers[0].game, NULL, 0, 5, 60, &own), SAMESTEP_ERROR_DESYNC, "(sums[1]: ");
  peers[0].game.field_count = 0;
  FAILS(samestep_sync_test(&peers[0].game, NULL, 0, 5, 60, &own), SAMESTEP_ERROR_DESYNC, "(bytes[12]: ");
}

void test_matches(void) {
  RUN(rollback_agrees_at_20_percent_loss_and_every_event_ends_once);
  RUN(lockstep_applies_each_command_once_and_a_spectator_follows);
  RUN(a_command_that_misses_its_round_comes_back);
  RUN(a_crashed_peer_gets_its_seat_back);
  RUN(a_newcomer_enters_mid_round_unless_it_refuses_the_state);
  RUN(a_desync_is_named_by_field_and_repaired);
  RUN(a_peer_with_other_sizes_is_turned_away);
  RUN(a_replay_verifies_plays_at_the_games_rate_and_seeks);
  RUN(the_sync_test_names_a_field_that_load_forgets);
}
