/** \brief Brushes, as a module. They come clean. */
export module brushes;

/** A wide brush. */
export class Roller {};

/** Cleans every brush. */
export void rinse();
