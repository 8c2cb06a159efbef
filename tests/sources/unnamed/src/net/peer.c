/** A peer, in a file with no page. */
struct peer { int fd; /**< Its socket. */ };
