/** @file
 *  A ring buffer. */
#ifndef RING_H
#define RING_H
#include <stddef.h>

/** @defgroup buffers Buffers
 *  Places for bytes. */
/** @defgroup rings Rings
 *  @ingroup buffers
 *  Buffers that wrap. */

/** Largest capacity. */
#define RING_MAX 4096
/** A position. */
typedef struct { size_t at; /**< Offset. */ } cursor_t;
/** The buffer.
 *  @ingroup rings */
struct ring {
  cursor_t head;         /**< Next write. */
  cursor_t tail;         /**< Next read. */
  char bytes[RING_MAX];  /**< Storage. */
};
/** Outcomes. */
enum ring_status { RING_OK, /**< Done. */ RING_FULL /**< No room. */ };
/** Adds a byte.
 *  @ingroup rings */
enum ring_status ring_put(struct ring *ring, char byte);
/** Counts the bytes. */
size_t ring_size(const struct ring *ring);
#endif
