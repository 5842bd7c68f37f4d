"""A tug of war between two peers over UDP, through ctypes: python3 tug.py PATH/libsamestep.so"""

import random
import sys
import time
from ctypes import *

OK, NOTICE_FINISHED, PHASE_CLOSED = 0, 2, 6
Rope = POINTER(c_int32)  # the whole state


def struct(*members):
    """Declares a struct of samestep.h, from pairs of a type and the names that have it."""

    class Struct(Structure):
        _fields_ = [("struct_size", c_size_t)]
        _fields_ += [(name, kind) for kind, names in members for name in names.split()]

        def __init__(self, **values):
            super().__init__(sizeof(self), **values)

    return Struct


Step = struct((c_uint32, "tick seats"), (POINTER(c_uint8), "inputs"))  # all that is read here
Start = CFUNCTYPE(c_bool, c_void_p, Rope, c_void_p, c_size_t, c_uint64)
Advance = CFUNCTYPE(None, c_void_p, Rope, POINTER(Step))
Ask = CFUNCTYPE(c_bool, c_void_p, Rope)
ReadInput = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32, POINTER(c_uint8))
Game = struct(
    (c_char_p, "id"), (c_uint32, "rules_version tick_rate seats"), (c_bool, "joins_mid_round"),
    (c_size_t, "state_size input_size command_size"), (c_void_p, "fields"), (c_size_t, "field_count"),
    (c_void_p, "user"), (Start, "start"), (Advance, "step"), (c_void_p, "save load"),
    (Ask, "is_valid is_over"), (c_void_p, "score stand_in"))
Room = struct(
    (c_void_p, "setup"), (c_size_t, "setup_size"), (c_uint64, "seed"),
    (c_uint32, "peers capacity tick_limit rounds drop_after_ms"), (c_bool, "is_lockstep waits_for_everyone"))
Options = struct(
    (c_char_p, "url"), (c_void_p, "transport password names token_folder record"),
    (c_uint32, "players input_delay"), (c_bool, "has_input_delay is_spectator is_relay_only"))
Info = struct(
    (c_char_p, "url"), (c_uint64, "rollbacks bytes_sent"), (c_uint32, "phase ping_ms input_delay desyncs"))
Notice = struct(
    (c_uint32, "kind round tick"), (c_int32, "seat"), (c_uint64, "checksum event_id"), (c_char_p, "text"),
    (c_void_p, "data"), (c_size_t, "data_size"), (c_void_p, "scores"), (c_bool, "is_new may_have_counted"))

library = CDLL(sys.argv[1])
library.samestep_last_error.restype = c_char_p


def call(name, *arguments):
    status = getattr(library, "samestep_" + name)(*arguments)
    if status < 0:
        sys.exit(library.samestep_last_error().decode())
    return status


@Advance
def step(user, rope, step):
    left, right = step[0].inputs[:2]
    rope[0] += min(right, 3) - min(left, 3)


@ReadInput
def pull(user, player, seat, strength):
    strength[0] = random.randrange(4)


game = Game(
    id=b"tug", seats=2, state_size=4, input_size=1, start=Start(lambda *_: True), step=step,
    is_valid=Ask(lambda user, rope: abs(rope[0]) < 100), is_over=Ask(lambda user, rope: abs(rope[0]) >= 50))
host, guest, info, notice = c_void_p(), c_void_p(), Info(), Notice()
call("host", byref(game), byref(Room(tick_limit=120)), byref(Options(url=b"udp://127.0.0.1:0")), byref(host))
call("info", host, byref(info))
call("join", byref(game), byref(Options(url=info.url)), byref(guest))

peers = [host, guest]
while peers:
    for peer in list(peers):
        call("update", peer, c_uint64(time.monotonic_ns() // 1000), pull, None)
        while call("next_notice", peer, byref(notice)) == OK:
            if notice.kind == NOTICE_FINISHED:
                print(f"finished on tick {notice.tick} with checksum {notice.checksum:016x}")
        call("info", peer, byref(info))
        if info.phase == PHASE_CLOSED:
            call("free", peer)
            peers.remove(peer)
    time.sleep(0.01)
