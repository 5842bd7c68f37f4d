/* samestep: deterministic lockstep and rollback. For C99 and C++11. The manual is docs/c.md.
 *
 * Errors
 *   A function that can fail returns a SamestepStatus. No panic leaves the library. A NULL that isn't
 *   allowed is an error; any other pointer must be valid.
 *
 * Structs
 *   Zero a struct, and set its struct_size to its sizeof, also if the library is to fill it in. Zero
 *   is every optional member's default. Later releases add members only at the end, so programs and
 *   libraries of different ages work together. Strings are UTF-8.
 *
 * Who owns what
 *   The library copies all that it is given before the call returns, except that callbacks and their
 *   `user` must stay valid until the session is freed. A session is yours, until samestep_free.
 *   Whatever a result points to is the library's: don't write or free it. Its comment says how long
 *   it is valid, and that ends with samestep_free at the latest. A callback's arguments are valid
 *   until it returns. States, inputs and a notice's data are aligned for any integer.
 *
 * Threads
 *   Any thread may call any function. A session takes one call at a time, and refuses a second with
 *   SAMESTEP_ERROR_BUSY. Sessions are independent, unless their callbacks share something. Callbacks
 *   run only inside your calls, on the calling thread. They may use the maths and other sessions, and
 *   must return: no exception or longjmp may leave them. Recordings and ws:// addresses have threads
 *   of their own, so don't unload the library after using those.
 *
 * This file is made from the library's sources: cargo run -p samestep-c-header >include/samestep.h
 */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The longest datagram that is sent or accepted.
#define SAMESTEP_MAX_DATAGRAM_SIZE 1200

// One peer's part in a room, or a replay that is being played.
typedef struct SamestepSession SamestepSession;

// What a call returns. Every error is negative, and `samestep_last_error` has its message.
typedef int32_t SamestepStatus;

// Whether a seat has a player.
typedef uint8_t SamestepPresence;

// A command that is applied on this tick. A player can send any bytes: check them. It never grows.
typedef struct SamestepCommand {
  // Not aligned: copy it with `memcpy`.
  const void *data;
  // From 1 to the game's `command_size`.
  size_t size;
  uint32_t seat;
} SamestepCommand;

// All that the rules may know about a tick. It is valid until `step` returns.
typedef struct SamestepStep {
  // As the library knows the struct.
  size_t struct_size;
  // The ticks completed before this one.
  uint32_t tick;
  // The game's `seats`.
  uint32_t seats;
  // An array of the game's input, by seat: zeros unless the seat is playing. A player can send
  // any bytes.
  const void *inputs;
  // By seat.
  const SamestepPresence *presences;
  // By seat, and for each in the order that it sent them.
  const struct SamestepCommand *commands;
  size_t command_count;
  // What `start` has accepted. Not aligned.
  const void *setup;
  size_t setup_size;
  // The library's own.
  void *reserved;
} SamestepStep;

// How a field is printed.
typedef uint32_t SamestepFieldKind;

// A number in the state's bytes, or a run of them. The macros at the end of this file write one.
typedef struct SamestepField {
  size_t struct_size;
  // The index takes the place of a `[]`, as in "units[].health".
  const char *name;
  SamestepFieldKind kind;
  // Of one number: 1, 2, 4 or 8.
  size_t size;
  size_t offset;
  // How many there are, and the bytes from the start of one to that of the next.
  size_t count;
  size_t stride;
} SamestepField;

// A game: its sizes and its rules. Peers and replays must agree on all of its numbers.
//
// With `save` and `load` the game keeps its own state, and each callback's `state` is `user` again.
// Without them the state is a plain struct of `state_size` bytes, of which the library keeps the
// copies, and `state` is the copy to work on. That spares a load and a save for each step.
//
// Either way the bytes are hashed, sent and stored as they are. They may hold no pointer, no
// padding that could differ, and nothing whose size or order differs between your platforms.
typedef struct SamestepGame {
  size_t struct_size;
  // Tells this game from others: 1 to 32 bytes.
  const char *id;
  // Raise it whenever the same setup, seed and inputs would give other bytes.
  uint32_t rules_version;
  // Ticks a second, from 10 to 240. 0 is 60.
  uint32_t tick_rate;
  // The most players, from 1 to 8.
  uint32_t seats;
  // Whether a newcomer enters a running round. If not, they watch it and play the next.
  bool joins_mid_round;
  // The size of the plain struct, or the most that `save` writes: up to 128 MiB.
  size_t state_size;
  // One player's controls for one tick: up to 16 bytes. All zeros is "hands off".
  size_t input_size;
  // The longest command: up to 65,534 bytes. 0 for a game that has none.
  size_t command_size;
  // Optional: up to 4,096 names for the state's bytes, by which a desync is reported.
  const struct SamestepField *fields;
  size_t field_count;
  // Passed to each callback.
  void *user;
  // Makes the state before the first tick, or returns false to refuse the setup, which may come
  // from a peer or a file and is not aligned. A plain struct is zeros before.
  bool (*start)(void *user, void *state, const void *setup, size_t setup_size, uint64_t seed);
  // Plays one tick, by the state and `step` alone. A tick may run many times before it is final.
  void (*step)(void *user, void *state, const struct SamestepStep *step);
  // Optional: writes the whole state, and returns its size. If that is more than `capacity`,
  // return it without writing, which stops the session.
  size_t (*save)(void *user, void *bytes, size_t capacity);
  // With `save`: replaces the whole state. The bytes may come from a peer or a file: return false
  // if they are no state.
  bool (*load)(void *user, const void *bytes, size_t size);
  // Whether a state from a peer or a file is safe to step and to draw. A plain struct needs it.
  bool (*is_valid)(void *user, const void *state);
  // Optional: whether the round has ended.
  bool (*is_over)(void *user, const void *state);
  // Optional: a seat's score. Higher is better.
  int32_t (*score)(void *user, const void *state, uint32_t seat);
  // Optional: turns a player's last input into what they are taken to do while the next is
  // missing. Keep what is held, and clear what is tapped. Without it the guess is the last input,
  // and one that came too late is "hands off".
  void (*stand_in)(void *user, void *input);
} SamestepGame;

// What the host decides for everyone.
typedef struct SamestepRoom {
  size_t struct_size;
  // For the game's `start`, on every peer and in the replay: up to 1,048,572 bytes.
  const void *setup;
  size_t setup_size;
  // The first round's. 0 is a random one.
  uint64_t seed;
  // How many peers the first round waits for, the host included. 0 is 2.
  uint32_t peers;
  // The number of seats. 0 is all that the game has.
  uint32_t capacity;
  // Ends each round on this tick at the latest. 0 is the most: 8,388,608.
  uint32_t tick_limit;
  // How many rounds are played. 0 is 1, and `UINT32_MAX` has no end.
  uint32_t rounds;
  // How long a peer may be silent before the others go on: from 500 to 60,000. 0 is 1,000.
  uint32_t drop_after_ms;
  // Delays each input until everyone has it, instead of predicting and rolling back.
  bool is_lockstep;
  // Has every tick wait for every player, so that no late input is ever replaced.
  bool waits_for_everyone;
} SamestepRoom;

// Where a peer is, in a transport's own terms. Peers pass addresses on, so one must mean the same
// peer everywhere, and `send` can be given any bytes. All zeros is no address. It never grows.
typedef struct SamestepAddress {
  uint8_t bytes[24];
} SamestepAddress;

// Moves datagrams, and never blocks. It may lose, repeat, reorder and damage them: the session
// encrypts, resends and routes on top.
typedef struct SamestepTransport {
  size_t struct_size;
  // Passed to each callback.
  void *user;
  // Sends a datagram, or drops it.
  void (*send)(void *user, const struct SamestepAddress *to, const void *datagram, size_t size);
  // Writes the next datagram, cut to `capacity`, and its sender. Returns its size, 0 if none is
  // waiting, or a negative number if the transport is of no further use.
  int32_t (*receive)(void *user, struct SamestepAddress *from, void *datagram, size_t capacity);
  // Whom a joiner asks for the room. A host leaves it zero.
  struct SamestepAddress host;
} SamestepTransport;

// What each peer decides for itself.
typedef struct SamestepOptions {
  size_t struct_size;
  // "udp://HOST:PORT", where a host listens and a joiner asks; port 0 is a free one. Or
  // "ws://SERVER:PORT/ROOM", also with wss, for a room on a server; without ROOM a host gets a
  // code. A host with neither this nor `transport` plays offline.
  const char *url;
  // Instead of `url`.
  const struct SamestepTransport *transport;
  // Of a room on a server.
  const char *password;
  // A name of up to 64 bytes for each of the `players`, or NULL.
  const char *const *names;
  // Keeps the secret that owns this peer's seats. After a crash, join with the same folder to get
  // them back.
  const char *token_folder;
  // Records each round to this file, or beside it if it exists. Reports of desyncs go there too.
  const char *record;
  // How many play at this peer. 0 is 1.
  uint32_t players;
  // With `has_input_delay`, from 0 to 32 ticks. Otherwise the delay follows the ping.
  uint32_t input_delay;
  bool has_input_delay;
  // Joins to watch.
  bool is_spectator;
  // On a server, opens no WebRTC, so that the other peers don't learn this machine's address.
  bool is_relay_only;
} SamestepOptions;

// Writes the input of one of this peer's players, counted from 0, over zeros. It is asked once for
// each tick, so remember a tap until then. A game's own state is any tick's just now.
typedef void (*SamestepReadInput)(void *user, uint32_t player, uint32_t seat, void *input);

// What a notice is about, and which of its members are set. Ignore a kind that you don't know.
typedef uint32_t SamestepNoticeKind;

// Something that has happened. Its pointers are valid until the next `samestep_next_notice`.
typedef struct SamestepNotice {
  size_t struct_size;
  SamestepNoticeKind kind;
  // Counts from 1.
  uint32_t round;
  uint32_t tick;
  // -1 for none.
  int32_t seat;
  // XXH3-64 of the last state's bytes.
  uint64_t checksum;
  // The same in each notice of one event.
  uint64_t event_id;
  // Never NULL.
  const char *text;
  // The event or the command.
  const void *data;
  size_t data_size;
  // By seat, with 0 for an empty one.
  const int32_t *scores;
  // Whether this is the event's first notice: the time to play its sound.
  bool is_new;
  // Whether the command was under way when the session closed, so that others may have applied it.
  bool may_have_counted;
} SamestepNotice;

// What a session is doing.
typedef uint32_t SamestepPhase;

// How a session is doing. Totals count from the start of the round.
typedef struct SamestepInfo {
  size_t struct_size;
  // What others can join, or "". It is valid until the next `samestep_info`.
  const char *url;
  uint64_t rollbacks;
  uint64_t bytes_sent;
  SamestepPhase phase;
  // The round trip to the farthest player.
  uint32_t ping_ms;
  // In ticks.
  uint32_t input_delay;
  uint32_t desyncs;
} SamestepInfo;

// States to draw, as plain structs or as they were saved. The pointers are valid until the next
// `samestep_update`, `samestep_seek` or `samestep_leave`.
typedef struct SamestepView {
  size_t struct_size;
  // In rollback it is usually a prediction.
  const void *newest;
  size_t newest_size;
  // One tick before, or the same state if there is none.
  const void *previous;
  size_t previous_size;
  // The newest that rests on everyone's real inputs. Take scores from here.
  const void *confirmed;
  size_t confirmed_size;
  // What the host chose. Not aligned.
  const void *setup;
  size_t setup_size;
  // The ticks simulated in `newest`, and in `confirmed`.
  uint32_t tick;
  uint32_t confirmed_tick;
  // Where to draw between `previous` (0) and `newest` (1).
  float fraction;
} SamestepView;

// Someone with a seat.
typedef struct SamestepPlayer {
  size_t struct_size;
  // Free of control characters. It is valid until the next `samestep_player` for this seat.
  const char *name;
  // The round trip to their peer, or 0 without a link to it.
  uint32_t ping_ms;
  // Whether they play at this peer.
  bool is_local;
  // Whether they have lost their connection, and may come back.
  bool is_away;
} SamestepPlayer;

// Where a run without a session has ended.
typedef struct SamestepResult {
  size_t struct_size;
  // XXH3-64 of the last state's bytes.
  uint64_t checksum;
  // Of the sync test: fixed-point results that didn't fit. They are the same on every peer, but
  // seldom meant.
  uint64_t overflows;
  uint32_t ticks;
  // Of a replay: false if it stops before the round's end.
  bool is_complete;
} SamestepResult;

// A number from -32,768 to just under 32,768, times 65,536. Results are the same on every platform:
// they are rounded toward zero, and one that doesn't fit becomes the nearest that does. Compare
// with C's operators, and add with them where no overflow is possible.
typedef int32_t SamestepFx;

// A direction, in 65,536ths of a turn from +x toward +y.
typedef uint16_t SamestepAngle;

// A point or a vector. It never grows.
typedef struct SamestepVec2 {
  SamestepFx x;
  SamestepFx y;
} SamestepVec2;

// Random numbers to keep in a state: PCG32, not for secrets. Any bytes are valid. It never grows.
typedef struct SamestepRng {
  uint8_t bytes[16];
} SamestepRng;

// The call has done its work.
#define SAMESTEP_OK 0

// There is no such notice, view or player just now. It is no error.
#define SAMESTEP_NONE 1

// An argument, or a member of one, is missing or out of range.
#define SAMESTEP_ERROR_ARGUMENT -1

// The game's `start` has refused the setup.
#define SAMESTEP_ERROR_SETUP -2

// The room can't be reached, or not any more.
#define SAMESTEP_ERROR_NETWORK -3

// The server, the room or the session won't do that just now.
#define SAMESTEP_ERROR_REFUSED -4

// The room or the replay has another game, other rules, other sizes or another protocol.
#define SAMESTEP_ERROR_OTHER_GAME -5

// The same inputs have led to different states.
#define SAMESTEP_ERROR_DESYNC -6

// The replay can't be read.
#define SAMESTEP_ERROR_REPLAY -7

// A callback has broken its contract. The session can only be freed.
#define SAMESTEP_ERROR_CALLBACK -8

// Another call on this session is running, on another thread or around this callback.
#define SAMESTEP_ERROR_BUSY -9

// A bug in the library. The session can only be freed.
#define SAMESTEP_ERROR_INTERNAL -10

#define SAMESTEP_FIELD_UNSIGNED 0

#define SAMESTEP_FIELD_SIGNED 1

// A `SamestepFx`.
#define SAMESTEP_FIELD_FX 2

// Nobody has the seat.
#define SAMESTEP_SEAT_EMPTY 0

// Its player has dropped out, and may return.
#define SAMESTEP_SEAT_AWAY 1

// Its player sends inputs.
#define SAMESTEP_SEAT_PLAYING 2

// This peer began to play or watch a round: `round`, `tick`, and its first `seat`.
#define SAMESTEP_NOTICE_STARTED 1

// A round is over, the same for everyone: `round`, `tick`, `checksum`, `scores`.
#define SAMESTEP_NOTICE_FINISHED 2

// An event happened on a predicted tick, and will be confirmed or cancelled, once: `tick`, `data`,
// `event_id`, `is_new`.
#define SAMESTEP_NOTICE_EVENT_PREDICTED 3

// An event really happened: the same members.
#define SAMESTEP_NOTICE_EVENT_CONFIRMED 4

// A predicted event didn't happen: the same members.
#define SAMESTEP_NOTICE_EVENT_CANCELLED 5

// A new player took `seat` on `tick`.
#define SAMESTEP_NOTICE_JOINED 6

// The player in `seat` left for good on `tick`.
#define SAMESTEP_NOTICE_LEFT 7

// The player in `seat` went silent on `tick`. The seat is kept until the next round.
#define SAMESTEP_NOTICE_AWAY 8

// The player in `seat` returned on `tick`.
#define SAMESTEP_NOTICE_BACK 9

// The others went on without this peer. It asks for its seat back by itself.
#define SAMESTEP_NOTICE_DROPPED 10

// The others stayed out of reach, and the peers here go on as a match of their own.
#define SAMESTEP_NOTICE_SPLIT 11

// States differed on `tick`, first for `seat`, and are repaired. `text` has a line for each field,
// and one for the report's file.
#define SAMESTEP_NOTICE_DESYNC 12

// A command of `seat` didn't get through: `data`, `may_have_counted`.
#define SAMESTEP_NOTICE_COMMAND_RETURNED 13

// The round is being recorded to the file in `text`.
#define SAMESTEP_NOTICE_RECORDING 14

// A recording, a report or the token can't be written, as `text` says. The session goes on.
#define SAMESTEP_NOTICE_FILE_FAILED 15

// Looking for the room, or fetching its state.
#define SAMESTEP_PHASE_CONNECTING 0

// Before a round or between two.
#define SAMESTEP_PHASE_LOBBY 1

// In a round, with a seat.
#define SAMESTEP_PHASE_PLAYING 2

// In a round without a seat, or in a replay.
#define SAMESTEP_PHASE_WATCHING 3

// Cut off from the room, and trying to get back in.
#define SAMESTEP_PHASE_RECONNECTING 4

// Saying goodbye. Keep updating.
#define SAMESTEP_PHASE_LEAVING 5

// Done, or at a replay's end.
#define SAMESTEP_PHASE_CLOSED 6

#define SAMESTEP_FX_ONE 65536

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The message of this thread's last error, or "". It is valid until this thread's next error.
const char *samestep_last_error(void);

// From inside `step`: tells the presentation something, such as a shot to play a sound for. It
// comes back as a notice. An event has up to 64 bytes, and those beyond 1,024 a tick are dropped.
SamestepStatus samestep_emit(const struct SamestepStep *step, const void *event, size_t size);

// Frees a session, or does nothing for NULL. Unless it is closed, the other peers see a crash: call
// `samestep_leave` first. No other thread may be about to use it.
SamestepStatus samestep_free(struct SamestepSession *session);

// Opens a room. It waits only to look up a name: a server's answer comes in `samestep_update`.
// On an error `*session` is NULL.
SamestepStatus samestep_host(const struct SamestepGame *game,
                             const struct SamestepRoom *room,
                             const struct SamestepOptions *options,
                             struct SamestepSession **session);

// Asks for a seat, or for the one that `token_folder` held. A host that has crashed comes back this
// way too. A refusal comes from `samestep_update`. On an error `*session` is NULL.
SamestepStatus samestep_join(const struct SamestepGame *game,
                             const struct SamestepOptions *options,
                             struct SamestepSession **session);

// Talks to the other peers and runs the ticks that are due. Call it at any rate from 10 times a
// second up. `now_us` counts microseconds from any fixed moment. With NULL for `read_input`, all
// hands are off.
//
// After an error the session is closed, and each update gives the same error. Its notices can
// still be taken.
SamestepStatus samestep_update(struct SamestepSession *session,
                               uint64_t now_us,
                               SamestepReadInput read_input,
                               void *user);

// Sends a command of one of this peer's players. It is applied exactly once, on one tick
// everywhere, or else comes back as `SAMESTEP_NOTICE_COMMAND_RETURNED`.
SamestepStatus samestep_send_command(struct SamestepSession *session,
                                     uint32_t player,
                                     const void *command,
                                     size_t size);

// Gives up this peer's seats. Keep updating until the session is closed, which takes up to 3 s.
SamestepStatus samestep_leave(struct SamestepSession *session);

// Takes the oldest notice, or returns `SAMESTEP_NONE`. The newest 65,536 are kept.
SamestepStatus samestep_next_notice(struct SamestepSession *session, struct SamestepNotice *notice);

// Tells the phase, the address and the network's figures.
SamestepStatus samestep_info(struct SamestepSession *session, struct SamestepInfo *info);

// Tells what to draw, or returns `SAMESTEP_NONE` before the first round. A game that keeps its own
// state is made to load the newest, and can then draw from that.
SamestepStatus samestep_view(struct SamestepSession *session, struct SamestepView *view);

// Tells who has `seat`, or returns `SAMESTEP_NONE`.
SamestepStatus samestep_player(struct SamestepSession *session,
                               uint32_t seat,
                               struct SamestepPlayer *player);

// Opens a replay of up to 1 GiB, and simulates it once so that it can seek. Update and draw it as
// any session; `now_us` can run at any speed. On an error `*session` is NULL.
SamestepStatus samestep_play_replay(const struct SamestepGame *game,
                                    const char *path,
                                    struct SamestepSession **session);

// Takes a replay to `tick`, or to the nearest that it has, without announcing events.
SamestepStatus samestep_seek(struct SamestepSession *session, uint32_t tick);

// Simulates a replay, and returns `SAMESTEP_ERROR_DESYNC` if that leaves the recorded states.
SamestepStatus samestep_verify_replay(const struct SamestepGame *game,
                                      const char *path,
                                      struct SamestepResult *result);

// Plays up to `ticks` ticks with random inputs and commands. After each it goes back eight ticks,
// simulates forward again and compares. That finds state that isn't saved or loaded, and steps that
// depend on anything else. Then it returns `SAMESTEP_ERROR_DESYNC`, whose message names the fields.
SamestepStatus samestep_sync_test(const struct SamestepGame *game,
                                  const void *setup,
                                  size_t setup_size,
                                  uint64_t seed,
                                  uint32_t ticks,
                                  struct SamestepResult *result);

SamestepFx samestep_fx_from_int(int32_t value);

SamestepFx samestep_fx_ratio(int32_t numerator, int32_t denominator);

int32_t samestep_fx_to_int(SamestepFx x);

// For an input or a setup, never in the rules.
SamestepFx samestep_fx_from_float(float value);

// For drawing, never in the rules.
float samestep_fx_to_float(SamestepFx x);

SamestepFx samestep_fx_add(SamestepFx a, SamestepFx b);

SamestepFx samestep_fx_sub(SamestepFx a, SamestepFx b);

SamestepFx samestep_fx_mul(SamestepFx a, SamestepFx b);

// A division by zero doesn't fit, except that 0 / 0 is 0.
SamestepFx samestep_fx_div(SamestepFx a, SamestepFx b);

SamestepFx samestep_fx_abs(SamestepFx x);

SamestepFx samestep_fx_floor(SamestepFx x);

SamestepFx samestep_fx_round(SamestepFx x);

SamestepFx samestep_fx_lerp(SamestepFx a, SamestepFx b, SamestepFx t);

// 0 for a negative number.
SamestepFx samestep_fx_sqrt(SamestepFx x);

SamestepFx samestep_fx_pow(SamestepFx x, SamestepFx exponent);

SamestepFx samestep_fx_exp(SamestepFx x);

SamestepFx samestep_fx_ln(SamestepFx x);

SamestepAngle samestep_angle_from_degrees(int32_t degrees);

SamestepFx samestep_angle_sin(SamestepAngle angle);

SamestepFx samestep_angle_cos(SamestepAngle angle);

// (0, 0) gives 0.
SamestepAngle samestep_angle_atan2(SamestepFx y, SamestepFx x);

struct SamestepVec2 samestep_vec2_add(struct SamestepVec2 a, struct SamestepVec2 b);

struct SamestepVec2 samestep_vec2_sub(struct SamestepVec2 a, struct SamestepVec2 b);

struct SamestepVec2 samestep_vec2_scale(struct SamestepVec2 v, SamestepFx factor);

SamestepFx samestep_vec2_dot(struct SamestepVec2 a, struct SamestepVec2 b);

SamestepFx samestep_vec2_cross(struct SamestepVec2 a, struct SamestepVec2 b);

SamestepFx samestep_vec2_length(struct SamestepVec2 v);

SamestepFx samestep_vec2_distance(struct SamestepVec2 a, struct SamestepVec2 b);

// The zero vector stays zero.
struct SamestepVec2 samestep_vec2_with_length(struct SamestepVec2 v, SamestepFx length);

struct SamestepVec2 samestep_vec2_rotated(struct SamestepVec2 v, SamestepAngle angle);

struct SamestepRng samestep_rng_new(uint64_t seed);

// 32 random bits, or 0 for NULL.
uint32_t samestep_rng_next(struct SamestepRng *rng);

// From `low` to `high`, both included, or 0 for NULL. They can be `SamestepFx` too.
int32_t samestep_rng_between(struct SamestepRng *rng, int32_t low, int32_t high);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

/* Entries of a table of fields: `member` of the struct `type`; each number in its `array`; and
 * `member` of each struct in its `array`. */
#define SAMESTEP_FIELD(type, member, kind)                                                    \
  { sizeof(SamestepField), #member, kind, sizeof(((type *)0)->member), offsetof(type, member), \
    1, sizeof(((type *)0)->member) }
#define SAMESTEP_ARRAY(type, array, kind)                                                     \
  { sizeof(SamestepField), #array "[]", kind, sizeof(((type *)0)->array[0]),                  \
    offsetof(type, array), sizeof(((type *)0)->array) / sizeof(((type *)0)->array[0]),        \
    sizeof(((type *)0)->array[0]) }
#define SAMESTEP_COLUMN(type, array, member, kind)                                            \
  { sizeof(SamestepField), #array "[]." #member, kind, sizeof(((type *)0)->array[0].member),  \
    offsetof(type, array[0].member),                                                          \
    sizeof(((type *)0)->array) / sizeof(((type *)0)->array[0]), sizeof(((type *)0)->array[0]) }
