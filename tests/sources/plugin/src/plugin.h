/** @file
 *  Builds on another project, whose site it links into. */
#include "core/base.h"

/** Derives from a class of the other project. */
class Plugin : public geo::Left { public: geo::Options options; /**< Settings. */ };
/** Derives from a class of this one. */
class Loaded : public Plugin {};
