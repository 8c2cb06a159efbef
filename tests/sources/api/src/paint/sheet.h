/** \file
 *  \brief Things to paint on.
 *
 *  Each owns its ink. See \ref start, or write to help@example.org.
 */
#pragma once
#include <functional>
#include <map>
#include <string>

/** Everything for painting. None of it is safe across threads. */
namespace paint {

/** How two inks mix. The default is Cover. */
enum class Mix : unsigned char {
    Cover = 0,     ///< The new ink hides the old.
    Add = 1 << 1,  ///< Channels are summed. Then they are clamped.
    /** \deprecated Use Add. */
    Plus = Add,
    Multiply,
};

enum Grain { Fine, Coarse = 4, Rough };

/** Limits. */
enum { kOpaque = 255 /**< Nothing shows through. */ };

/** \brief A place on a sheet.
 *
 *  Its length is \f$\sqrt{x^2+y^2}\f$, or \f[ l = |x| + |y| \f] in town.
 */
struct Spot {
    int x = 0;         ///< From the left.
    int y{-1};         ///< From the top.
    unsigned wet : 1;  ///< Set after a dab.
    char tag[8];       ///< A short label.

    /** Orders spots by row. */
    friend bool operator<(const Spot &a, const Spot &b) { return a.y < b.y; }
    /** It may move spots. */
    friend class Medium;
};

/** Measures between two spots.
 *  \relates Spot
 *  \param from Where it starts.
 *  \param to Where it ends.
 *  \return The length.
 */
double distance(Spot from, Spot to);

/** Called for each spot. */
using Visitor = std::function<void(Spot, int)>;

/** \brief Anything that takes ink.
 *
 *  It has a *fixed* size, is **never** empty, and `wipe()` comes first.
 *
 *  \code
 *  paint::Sheet sheet(4);
 *  if (a < b && c)
 *      sheet.wipe();
 *  \endcode
 *
 *  - It never shrinks.
 *  - It never throws.
 *
 *  | Depth | Bytes |
 *  |-------|-------|
 *  | low   | one   |
 *  | high  | four  |
 *
 *  \verbatim
 as  it   is
 \endverbatim
 *
 *  \note Text such as &lt;b&gt;this&lt;/b&gt;, a_b_c and 2 * 3 * 4 is only text.
 *  \par Drying
 *  It takes 10<sup>3</sup> seconds.<br>Or longer.
 *  \since 1.2
 *  \todo Dry faster.
 */
class Medium {
public:
    virtual ~Medium();
    /** \brief Inks one spot.
     *
     *  Spots outside are skipped.
     *  \param[in] at The spot to ink.
     *  \param[in] mix How it mixes with what is there.
     *  \param[out] old Receives the ink before, unless null.
     *  \retval true It was inside.
     *  \retval false It was skipped.
     *  \see wipe, Spot
     */
    virtual bool dab(const Spot &at, Mix mix = Mix::Cover, int *old = nullptr) = 0;
    /** Removes all ink. The size stays. */
    virtual void wipe() noexcept {}
    /** Removes all ink, the old way.
     *  \deprecated Call wipe() instead, which cannot fail.
     */
    int scrub();
    /** Marked only by its attribute. */
    [[deprecated("use wipe")]] void blank();
    /** Tilts it one way. */
    void tilt(int degrees);
    /** Weighs it. */
    int weigh(int unit);

protected:
    /** Counts changes. It wraps round. */
    mutable long revision = 0;

private:
    int secret;
};

/** A sheet of paper. It cannot be copied. */
class Sheet final : public Medium {
public:
    /** Makes a blank sheet.
     *  \param width,height The size.
     *  \throws std::bad_alloc If it does not fit in memory.
     *  \pre Both are positive.
     *  \since 2.0
     */
    explicit Sheet(int width, int height = 1);
    /** Copies would share ink. */
    Sheet(const Sheet &) = delete;
    using Medium::tilt;
    /** Tilts it two ways. */
    void tilt(int across, int down);
    /** Weighs it, and hides the other. */
    int weigh();
    bool dab(const Spot &at, Mix mix = Mix::Cover, int *old = nullptr) override {
        wipe();
        return area() > 0;
    }
    void wipe() noexcept override {}
    /** The number of spots.
     *  \return Width times height.
     */
    constexpr int area() const { return side * side; }
    /** Reads a spot. */
    int operator()(int x, int y) const;
    /** Whether it has any spots. */
    explicit operator bool() const;
    /** Has commas and brackets inside its parameters.
     *  \param layers By name.
     *  \param on_done Called at the end.
     *  \param corners All four.
     *  \param separator Goes between names.
     */
    void awkward(const std::map<std::string, int> &layers = {},
                 void (*on_done)(int, const char *) = nullptr, const Spot corners[4] = nullptr,
                 const char *separator = ", )");
    /** Has parameters with no names. */
    void unnamed(int, const Spot &, unsigned long);
    /** Writes as printf does. */
    void print(const char *format, ...);
    /** Takes nothing, the C way. */
    void nothing(void);
    /** Calls something on each spot.
     *  \tparam F Takes a spot.
     *  \tparam Step Spots to skip.
     *  \param f What to call.
     *  \param extra Passed on.
     */
    template <typename F, int Step = 1, typename... Extra> void each(F &&f, Extra &&...extra) const &;
    /** Finds the centre. */
    auto centre() const -> Spot;
    /** The longest side. */
    static constexpr int side = 4096;
    /** Where it hangs. */
    Spot hook;
    int undocumented(int first, const Spot &second = Spot(), unsigned long = 2);
};

/** A grid of anything.
 *  \tparam T What a cell holds.
 *  \deprecated Use Sheet for ink.
 */
template <typename T, int N = 8> class Grid {
public:
    /** Finds a cell. There is no range check. */
    T &at(Spot at);
    /** Copies another grid. */
    template <typename U> void copy(const Grid<U, N> &other);
};

/** Makes a medium. The caller owns it.
 *  \param name One of the known kinds.
 *  \return A new medium, or null.
 *  \warning Not safe in a signal handler.
 */
Medium *open(const std::string &name);
/** Makes a square sheet. */
inline Sheet *open(int side) { return distance(Spot(), Spot()) ? new Sheet(side) : nullptr; }
/** Dries everything. Two headers declare it. */
void dry();

/** The standard inks. */
const int kInks[] = {
    1,
    2,
};

#ifdef CONCEPTS
/** Anything that can be wiped. Sheets can. */
template <typename T> concept Wipeable = requires(T t) { t.wipe(); };
#endif

}  // namespace paint
