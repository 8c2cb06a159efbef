/** @file
 *  The ring buffer's functions. */
#include "ring/ring.h"

/** Wraps an offset. */
static size_t wrap(size_t at) { return at % RING_MAX; }
size_t ring_size(const struct ring *ring) { return wrap(ring->head.at - ring->tail.at); }
enum ring_status ring_put(struct ring *ring, char byte) { return ring_size(ring) ? RING_FULL : RING_OK; }
