#include "fixture.h"

/* Only keeps a broken build from hanging. */
enum { MAX_FRAMES = 3000 };

Network network;
Peer peers[NETWORK_PORTS];

void fail(const char *file, int line, const char *claim) {
  fprintf(stderr, "%s:%d: not so: %s\nthe last error: %s\n", file, line, claim, samestep_last_error());
  exit(1);
}

static bool start(void *user, void *state, const void *setup, size_t size, uint64_t seed) {
  Tally *tally = state;
  (void)user;
  *tally = (Tally){.mix = (uint32_t)seed};
  if (size == 1) tally->units[0].health = *(const uint8_t *)setup;
  return size <= 1;
}

static void step(void *user, void *state, const SamestepStep *step) {
  Tally *tally = state;
  const uint16_t *inputs = step->inputs;
  for (uint32_t seat = 0; seat < step->seats; seat++) {
    tally->mix = (tally->mix ^ inputs[seat] ^ (uint32_t)step->presences[seat] << 16) * 16777619;
    tally->sums[seat] += inputs[seat] >> 8;
  }
  for (size_t index = 0; index < step->command_count; index++) {
    const SamestepCommand *command = &step->commands[index];
    tally->mix = (tally->mix ^ ((const uint8_t *)command->data)[command->size - 1]) * 16777619;
    tally->commands += 1u << 8 * command->seat;
  }
  if (step->tick % 10 == 0) OK(samestep_emit(step, &tally->mix, sizeof tally->mix));
  if (step->tick == 30 && ((Peer *)user)->mistake == WRONG_ON_TICK_30) {
    tally->units[1].x = SAMESTEP_FX_ONE / 2;
    tally->units[1].health = -300;
    tally->units[1].unnamed[1] = 7;
  }
}

static size_t save(void *user, void *bytes, size_t capacity) {
  if (((Peer *)user)->mistake == SAVES_TOO_MUCH) return capacity + 1;
  memcpy(bytes, user, sizeof(Tally));
  return sizeof(Tally);
}

static bool load(void *user, const void *bytes, size_t size) {
  Peer *peer = user;
  int32_t sum = peer->tally.sums[1];
  if (size != sizeof(Tally)) return false;
  peer->tally = *(const Tally *)bytes;
  if (peer->mistake == FORGETS_TO_LOAD) peer->tally.sums[1] = sum + 1;
  return true;
}

static bool is_valid(void *user, const void *state) {
  (void)state;
  return ((Peer *)user)->mistake != REFUSES_ALL;
}

static int32_t score(void *user, const void *state, uint32_t seat) {
  (void)user;
  return ((const Tally *)state)->sums[seat];
}

static void stand_in(void *user, void *input) {
  ((Peer *)user)->stand_ins++;
  *(uint16_t *)input &= 0xff00;
}

static void read_input(void *user, uint32_t player, uint32_t seat, void *input) {
  (void)player;
  *(uint16_t *)input = (uint16_t)((seat + 1) << 8 | (((Peer *)user)->readings++ / 5 & 0xff));
}

static const SamestepField FIELDS[] = {
    SAMESTEP_FIELD(Tally, mix, SAMESTEP_FIELD_UNSIGNED),
    SAMESTEP_ARRAY(Tally, sums, SAMESTEP_FIELD_SIGNED),
    SAMESTEP_COLUMN(Tally, units, x, SAMESTEP_FIELD_FX),
    SAMESTEP_COLUMN(Tally, units, health, SAMESTEP_FIELD_SIGNED),
};

void crash(int peer) {
  OK(samestep_free(peers[peer].session));
  peers[peer].session = NULL;
}

void reset(void) {
  network = (Network){.rng = samestep_rng_new(1)};
  for (int index = 0; index < NETWORK_PORTS; index++) {
    crash(index);
    peers[index] = (Peer){
        .game = SIZED(SamestepGame, .id = "tally", .rules_version = 1, .tick_rate = 30, .seats = 3,
                      .state_size = sizeof(Tally), .input_size = 2, .command_size = 2000,
                      .fields = FIELDS, .field_count = 4, .user = &peers[index], .start = start,
                      .step = step, .save = index % 2 ? NULL : save, .load = index % 2 ? NULL : load,
                      .is_valid = is_valid, .score = score, .stand_in = stand_in)};
  }
}

void host(SamestepRoom room, SamestepOptions options) {
  SamestepTransport transport = network_transport(&network, 0);
  options.transport = room.peers == 1 ? NULL : &transport;
  room.seed = 7;
  OK(samestep_host(&peers[0].game, &room, &options, &peers[0].session));
}

void join(int peer, SamestepOptions options) {
  SamestepTransport transport = network_transport(&network, peer);
  options.transport = &transport;
  OK(samestep_join(&peers[peer].game, &options, &peers[peer].session));
}

static void note(Peer *peer, const SamestepNotice *notice) {
  peer->notices[notice->kind]++;
  peer->new_events += notice->is_new;
  switch (notice->kind) {
    case SAMESTEP_NOTICE_STARTED: peer->started = *notice; break;
    case SAMESTEP_NOTICE_EVENT_CONFIRMED: CHECK(notice->data_size == 4); break;
    case SAMESTEP_NOTICE_DESYNC: snprintf(peer->desync, sizeof peer->desync, "%s", notice->text); break;
    case SAMESTEP_NOTICE_RECORDING: snprintf(peer->recording, sizeof peer->recording, "%s", notice->text); break;
    case SAMESTEP_NOTICE_FINISHED:
      peer->finished = *notice;
      memcpy(peer->scores, notice->scores, sizeof peer->scores);
  }
}

void play_frames(int frames) {
  SamestepNotice notice = EMPTY(SamestepNotice);
  while (frames-- > 0) {
    network.now_us += 33333;
    for (Peer *peer = peers; peer < peers + NETWORK_PORTS; peer++) {
      if (!peer->session) continue;
      peer->status = samestep_update(peer->session, network.now_us, read_input, peer);
      while (samestep_next_notice(peer->session, &notice) == SAMESTEP_OK) note(peer, &notice);
    }
  }
}

SamestepInfo info_of(int peer) {
  SamestepInfo info = EMPTY(SamestepInfo);
  OK(samestep_info(peers[peer].session, &info));
  return info;
}

SamestepView view_of(int peer) {
  SamestepView view = EMPTY(SamestepView);
  CHECK(samestep_view(peers[peer].session, &view) >= 0);
  return view;
}

void play_until_tick(int peer, uint32_t tick) {
  for (int frame = 0; view_of(peer).confirmed_tick < tick; frame++) {
    CHECK(frame < MAX_FRAMES);
    play_frames(1);
  }
}

void play_to_the_end(void) {
  for (int peer = 0, frame = 0; peer < NETWORK_PORTS; peer++) {
    while (peers[peer].session && info_of(peer).phase != SAMESTEP_PHASE_CLOSED) {
      CHECK(frame++ < MAX_FRAMES);
      play_frames(1);
    }
  }
}

/* It writes files into the current folder. */
int main(void) {
  test_maths();
  test_boundary();
  test_matches();
  reset();
  return 0;
}
