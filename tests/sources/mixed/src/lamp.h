/** \file
 * Lamps, which the Python package wraps. */
#include <stdexcept>

/** \defgroup parts Parts */

/** A colour. */
enum class Colour { Red, Count };

/** Holds a bulb. \ingroup parts */
class Socket {
 public:
  /** Holds it fast. */
  virtual void grip() = 0;
  /** Its width. */
  int width;
};

/** Screws in. \ingroup parts */
class Screw : public Socket {
 public:
  /** Which way it turns. */
  enum Hand { Left /**< Against the clock. */ };
  /** One turn of it. */
  struct Thread {
    /** Between two turns. */
    int pitch;
  };
  void grip() override;
  /** Makes one. */
  static Screw make(int size);
  /** Compares two. */
  friend bool operator==(Screw, Screw);

 protected:
  /** So far. */
  int turns;
};

/** Shines. */
template <int N>
struct Lamp : std::exception {
  /** By colour. */
  int levels[Colour::Count] = {};
  /** By size. */
  char spare[N >= 4 ? 1 : 2][3];
  /** By scene. */
  int scenes[settings_count];
  /** On or off. */
  unsigned lit : 1;
  /** Why it failed. */
  const char *what() const noexcept final;
};

/** A lamp of the usual size. */
template <class Unused>
using UsualLamp =
    Lamp<4>;
