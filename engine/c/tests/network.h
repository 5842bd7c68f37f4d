/* A transport in memory, whose datagrams take 50 ms of virtual time. */
#pragma once

#include <samestep.h>

enum { NETWORK_PORTS = 4, NETWORK_QUEUE = 256 };

typedef struct Datagram {
  uint64_t due_us;
  uint8_t from;
  size_t size;
  uint8_t bytes[SAMESTEP_MAX_DATAGRAM_SIZE];
} Datagram;

typedef struct Port {
  struct Network *network;
  uint32_t taken, put;
  Datagram queue[NETWORK_QUEUE];
} Port;

typedef struct Network {
  uint64_t now_us;
  int32_t loss_percent;
  SamestepRng rng;
  Port ports[NETWORK_PORTS];
} Network;

/* The host has port 0. */
SamestepTransport network_transport(Network *network, int port);
