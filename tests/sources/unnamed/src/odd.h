/** @file */
/** \brief A lamp, from lamps@example.org by post. */
struct Lamp {
  /** Its state. */
  enum State {
    Dark, /**< Off. */
    Lit   /**< On. */
  };
  /** Where it stands. */
  struct {
    int row;    /**< Row. */
    int column; /**< Column. */
  } place;
};
/** @defgroup cells Cells
 *  @{ */
/** A cell. The group above is left open on purpose. */
struct cell {
  union {
    int whole;  /**< Whole. */
    float part; /**< Part. */
  };
};
