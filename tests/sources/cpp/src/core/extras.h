/** @file
 *  Member forms, and text that must stay text. */
#pragma once
#include "core/box.h"
#include "util.h"

/** A macro with no parameters. */
#define GEO_VERSION 3

/** A global variable. */
extern int geo_debug_level;
/** A global static function. */
static inline int geo_twice(int value = 2) { return 2 * value; }

namespace geo {

/** Shows \<script\>alert(1)\</script\> as text. */
class Canvas {
public:
  /** Draws one shape. */
  virtual void paint(const Base &shape) = 0;
  /** Has a default that looks pure. */
  virtual void clear(int colour = 0);
  /** Makes a canvas. */
  static Canvas *open();
  /** Writes to the canvas. */
  Canvas &operator<<(int value);
  /** Converts. */
  explicit operator bool() const;
  /** Never copied. */
  Canvas(const Canvas &) = delete;
  /** An alias. */
  using Pixel = unsigned;
  /** A scoped enum. */
  enum class Mode : char { Fill = 1, Stroke = 2 };
  static const int limit = 8;  /**< Has a value. */
  unsigned dirty : 1;          /**< A bit field. */
protected:
  /** @name Hooks
   *  @{ */
  virtual void before();   /**< Runs first. */
  int depth;               /**< Nesting. */
  /** @} */
public:
  /** @name Mixed protection
   *  @{ */
  void shown();            /**< Public. */
protected:
  static int hidden_count; /**< Protected and static. */
  /** @} */
};

/** Implements a pure virtual method. */
class Screen final : public Canvas { public: void paint(const Base &shape) override; /**< Paints. */ };

/** A template between two classes. */
template <class T> class Layer : public Canvas {};
/** Reaches Canvas through an instance. */
class Overlay : public Layer<int> { public: void paint(const Base &shape) override; /**< Paints. */ };

/** =SUM(1,2) starts like a formula. */
struct dl_tensor { int rank; /**< Dimensions. */ };
/** Wraps the plain struct. */
struct MXTensor { dl_tensor raw; /**< Wrapped. */ };

}

/** Has unnamed parts. */
struct Variant {
  union { int whole; /**< As an integer. */ float real; /**< As a real. */ };
  enum { Empty = 1, /**< Holds nothing. */ Unset = Empty /**< The same. */ };
  int sizes[3] = {1, 2, 3};  /**< An array with a value. */
  void undocumented();
};

enum Loudness { Quiet, Loud };
namespace geo { namespace detail { enum Phase { Early, Late }; } }

namespace geo {
/** The index cuts this name short. */
template <class T> class Layer<geo::Box<T, 1> > { public: int boxes; /**< Count. */ };

/** Ends in a group with no heading, which runs on after the inherited rows. */
class Runner : public Canvas {
public:
  void start();  /**< Starts. */
  /// @{
  static int lap();  /**< Public, in the group. */
protected:
  int pace;          /**< Protected, in the group. */
  /// @}
};

/** The same, after a list of classes. */
struct Relay {
  struct Leg {};  /**< One part. */
  /// @{
  void pass();  /**< A function. */
  int batons;   /**< A variable. */
  /// @}
};
}

#ifndef NO_INLINE_NAMESPACE  // Doxygen 1.9.1 crashes on it with SEPARATE_MEMBER_PAGES
namespace geo {
/** The current version. */
inline namespace v2 { int revision(); /**< Listed on the parent namespace's page too. */ }
}
#endif
