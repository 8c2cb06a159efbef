/** @file */
/** The only one. */
static struct { int count; /**< How many. */ } single;
/** The only other. */
union { int bits; /**< As bits. */ char bytes[4]; /**< As bytes. */ } both[2];
