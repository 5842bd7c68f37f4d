/* What the header promises about mistakes, sizes and threads. */
#include <pthread.h>

#include "fixture.h"

#define OFFLINE SIZED(SamestepRoom, .peers = 1, .tick_limit = 30)

/* Hosts after `change`, which must be refused with these words. */
#define REFUSES(change, words)                                                          \
  do {                                                                                  \
    SamestepGame game = peers[0].game;                                                  \
    SamestepRoom room = EMPTY(SamestepRoom);                                            \
    SamestepOptions options = EMPTY(SamestepOptions);                                   \
    SamestepSession *session = (SamestepSession *)&game;                                \
    change;                                                                             \
    FAILS(samestep_host(&game, &room, &options, &session), SAMESTEP_ERROR_ARGUMENT, words); \
    CHECK(session == NULL);                                                             \
  } while (0)

static void a_bad_argument_is_named(void) {
  SamestepField field = SAMESTEP_ARRAY(Tally, sums, SAMESTEP_FIELD_SIGNED);
  SamestepTransport transport = network_transport(&network, 0);
  REFUSES(game.struct_size = 0, "sizeof(SamestepGame)");
  REFUSES(options.struct_size = SIZE_MAX, "sizeof(SamestepOptions)");
  REFUSES(game.id = NULL, "id is NULL");
  REFUSES(game.id = "\xff", "not UTF-8");
  REFUSES(game.id = "../up", "only have letters");
  REFUSES(game.seats = 264, "seats must be from 1 to 8, not 264");
  REFUSES(game.tick_rate = 241, "tick_rate");
  REFUSES(game.input_size = 17, "input_size");
  REFUSES(game.state_size = SIZE_MAX, "state_size");
  REFUSES(game.command_size = 65535, "command_size");
  REFUSES(game.step = NULL, "step is NULL");
  REFUSES(game.load = NULL, "both save and load");
  REFUSES((game = peers[1].game, game.is_valid = NULL), "is_valid");
  REFUSES(game.fields = NULL, "SamestepField is NULL");
  REFUSES((field.count = SIZE_MAX, game.fields = &field), "\"sums[]\" ends beyond");
  REFUSES((field.size = 3, game.fields = &field), "is no integer");
  REFUSES(room.setup_size = 1, "the setup is NULL");
  REFUSES(room.setup_size = 1 << 20, "the size of the setup");
  REFUSES(room.capacity = 4, "capacity");
  REFUSES(room.peers = 258, "peers");
  REFUSES(room.drop_after_ms = 1, "must be from");
  REFUSES(options.players = 4, "local players must be from 1 to 3");
  REFUSES(options.url = "127.0.0.1:0", "is no address");
  REFUSES(options.password = "secret", "only a room on a server");
  REFUSES(options.is_spectator = true, "spectator");
  REFUSES((options.url = "udp://127.0.0.1:0", options.transport = &transport), "not both");
  REFUSES((transport.send = NULL, options.transport = &transport), "send is NULL");
}

static void null_is_an_error_and_no_crash(void) {
  SamestepOptions options = EMPTY(SamestepOptions);
  SamestepSession *session;
  FAILS(samestep_host(NULL, NULL, NULL, NULL), SAMESTEP_ERROR_ARGUMENT, "NULL");
  FAILS(samestep_join(&peers[0].game, &options, &session), SAMESTEP_ERROR_ARGUMENT, "url is NULL");
  FAILS(samestep_play_replay(&peers[0].game, NULL, &session), SAMESTEP_ERROR_ARGUMENT, "path is NULL");
  FAILS(samestep_update(NULL, 0, NULL, NULL), SAMESTEP_ERROR_ARGUMENT, "session is NULL");
  FAILS(samestep_emit(NULL, NULL, 0), SAMESTEP_ERROR_ARGUMENT, "step is NULL");
  FAILS(samestep_emit(NULL, "", 65), SAMESTEP_ERROR_ARGUMENT, "0 to 64");
  host(OFFLINE, options);
  FAILS(samestep_view(peers[0].session, NULL), SAMESTEP_ERROR_ARGUMENT, "SamestepView is NULL");
  OK(samestep_update(peers[0].session, 0, NULL, NULL));
}

static void a_refused_setup_has_its_own_code(void) {
  SamestepRoom room = SIZED(SamestepRoom, .setup = "ab", .setup_size = 2);
  FAILS(samestep_host(&peers[0].game, &room, &EMPTY(SamestepOptions), &peers[0].session),
        SAMESTEP_ERROR_SETUP, "refuses this setup");
}

static void a_newer_programs_structs_work_unless_it_uses_their_new_members(void) {
  struct { SamestepOptions known; uint64_t later; } options = {{.struct_size = sizeof options}, 1};
  struct { SamestepInfo known; uint64_t later; } info = {{.struct_size = sizeof info}, 1};
  FAILS(samestep_host(&peers[0].game, &OFFLINE, &options.known, &peers[0].session),
        SAMESTEP_ERROR_ARGUMENT, "update it");
  options.later = 0;
  OK(samestep_host(&peers[0].game, &OFFLINE, &options.known, &peers[0].session));
  play_frames(3);
  OK(samestep_info(peers[0].session, &info.known));
  CHECK(info.known.phase == SAMESTEP_PHASE_PLAYING && info.known.struct_size == sizeof info && !info.later);
}

static void a_broken_callback_unwinds_no_further_than_the_boundary(void) {
  host(OFFLINE, EMPTY(SamestepOptions));
  play_frames(5);
  peers[0].mistake = SAVES_TOO_MUCH;
  play_frames(2);
  FAILS(peers[0].status, SAMESTEP_ERROR_CALLBACK, "save needs 37 bytes, and state_size is 36");
  peers[0].mistake = NO_MISTAKE;
  FAILS(samestep_leave(peers[0].session), SAMESTEP_ERROR_CALLBACK, "save needs");
}

static int32_t broken_receive(void *user, SamestepAddress *from, void *bytes, size_t capacity) {
  (void)user, (void)from, (void)bytes, (void)capacity;
  return -5;
}

static void a_failed_transport_closes_the_session(void) {
  SamestepTransport transport = network_transport(&network, 1);
  transport.receive = broken_receive;
  OK(samestep_join(&peers[1].game, &SIZED(SamestepOptions, .transport = &transport), &peers[1].session));
  play_to_the_end();
  FAILS(peers[1].status, SAMESTEP_ERROR_NETWORK, "returned -5");
}

static void *call_while_busy(void *session) {
  CHECK(*samestep_last_error() == 0);
  FAILS(samestep_leave(session), SAMESTEP_ERROR_BUSY, "another call");
  return NULL;
}

static void meddle(void *user, uint32_t player, uint32_t seat, void *input) {
  pthread_t thread;
  SamestepResult result = EMPTY(SamestepResult);
  (void)player, (void)seat;
  FAILS(samestep_free(peers[0].session), SAMESTEP_ERROR_BUSY, "its own session");
  CHECK(pthread_create(&thread, NULL, call_while_busy, peers[0].session) == 0);
  pthread_join(thread, NULL);
  /* Another game, with other sizes, inside this one's update. */
  peers[1].game.seats = 1;
  OK(samestep_sync_test(&peers[1].game, NULL, 0, 1, 2, &result));
  *(uint16_t *)input = 0x100;
  ++*(int *)user;
}

static void *finish(void *unused) {
  play_to_the_end();
  return unused;
}

static void a_session_takes_one_call_at_a_time_from_any_thread(void) {
  pthread_t thread;
  int readings = 0;
  host(OFFLINE, SIZED(SamestepOptions, .players = 3));
  while (readings < 6) OK(samestep_update(peers[0].session, network.now_us += 33333, meddle, &readings));
  CHECK(pthread_create(&thread, NULL, finish, NULL) == 0);
  pthread_join(thread, NULL);
  CHECK(peers[0].finished.tick == 30 && peers[0].scores[2] == readings / 3 + (30 - readings / 3) * 3);
}

void test_boundary(void) {
  RUN(a_bad_argument_is_named);
  RUN(null_is_an_error_and_no_crash);
  RUN(a_refused_setup_has_its_own_code);
  RUN(a_newer_programs_structs_work_unless_it_uses_their_new_members);
  RUN(a_broken_callback_unwinds_no_further_than_the_boundary);
  RUN(a_failed_transport_closes_the_session);
  RUN(a_session_takes_one_call_at_a_time_from_any_thread);
}
