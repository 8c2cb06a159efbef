/** @file */
/** Opens. */
void net_open(void);
/** The wire. */
namespace wire {
/** Speeds. */
enum : unsigned { kSlow, /**< Slow. */ kFast /**< Fast. */ };
}
