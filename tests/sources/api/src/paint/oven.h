/** \file */
#pragma once
#include "paint/sheet.h"

namespace paint {
void dry();
}

/** Short names. */
namespace brief {
using paint::dry;
using paint::Spot;
}
