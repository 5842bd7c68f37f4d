#include "network.h"

#include <string.h>

static void put(void *user, const SamestepAddress *to, const void *bytes, size_t size) {
  Port *own = user;
  Network *network = own->network;
  if (to->bytes[0] < 1 || to->bytes[0] > NETWORK_PORTS) return;
  if (network->loss_percent && samestep_rng_between(&network->rng, 1, 100) <= network->loss_percent) return;
  Port *port = &network->ports[to->bytes[0] - 1];
  if (port->put - port->taken == NETWORK_QUEUE) return;
  Datagram *datagram = &port->queue[port->put++ % NETWORK_QUEUE];
  datagram->due_us = network->now_us + 50000;
  datagram->from = (uint8_t)(own - network->ports + 1);
  datagram->size = size;
  memcpy(datagram->bytes, bytes, size);
}

static int32_t take(void *user, SamestepAddress *from, void *bytes, size_t capacity) {
  Port *port = user;
  const Datagram *datagram = &port->queue[port->taken % NETWORK_QUEUE];
  if (port->taken == port->put || datagram->due_us > port->network->now_us) return 0;
  port->taken++;
  from->bytes[0] = datagram->from;
  memcpy(bytes, datagram->bytes, datagram->size < capacity ? datagram->size : capacity);
  return (int32_t)datagram->size;
}

SamestepTransport network_transport(Network *network, int port) {
  network->ports[port].network = network;
  return (SamestepTransport){.struct_size = sizeof(SamestepTransport),
                             .user = &network->ports[port],
                             .send = put,
                             .receive = take,
                             .host = {{port > 0}}};
}
