/** \file
 *  Pots, for plain C. They never allocate.
 */
#pragma once
#include <stddef.h>

/** \defgroup pots Pots
 *  Hold ink. Every call takes constant time.
 *  @{
 */

/** The most drops that fit. */
#define POT_MAX (1u << 10)
/** The smaller of two values.
 *  \param a One value.
 *  \param b The other.
 */
#define POT_MIN(a, b) ((a) < (b) ? (a) : (b))
/** Runs for each drop. */
#define POT_EACH(p, i)   \
    for (size_t i = 0;   \
         i < (p)->used; i++)
/** Says that pots exist. */
#define POT_PRESENT

/** What a call can answer. */
typedef enum {
    POT_OK = 0,   /**< It worked. */
    POT_FULL = -1 /**< There is no room. */
} pot_status;

/** The pot itself. */
typedef struct pot {
    size_t used;                                /**< Drops held now. */
    void (*on_full)(struct pot *p, void *data); /**< Called when it fills. */
} pot_t;

/** Told of each spilt drop.
 *  \param drop What was spilt.
 */
typedef void (*pot_spill_fn)(void *drop);

/** Adds a drop.
 *  \param[in,out] p The pot.
 *  \param[in] drop What to add.
 *  \return POT_OK, or POT_FULL when there is no room.
 */
pot_status pot_put(pot_t *p, const void *drop);

/** Adds a drop, the old way.
 *  \deprecated
 */
int pot_add(pot_t *p, void *drop);

/** @} */

/** The release. It is in no group. */
extern const char pot_version[];
