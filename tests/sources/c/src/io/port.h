/** @file
 *  A serial port. */
#include <stdio.h>
#include "ring/ring.h"

/** A port. */
struct port { struct ring in; /**< Received. */ void (*ready)(int); /**< Callback. */ };
/** A word or its bytes. */
union word { int whole; /**< Together. */ char parts[4]; /**< Apart. */ };
