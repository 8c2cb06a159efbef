"""Lists the faults and limits of versions of Doxygen. No other module compares its versions."""

import re
from typing import NamedTuple

_FIRST, _LAST = (0,), (99,)


class Quirk(NamedTuple):
    since: tuple[int, ...]
    before: tuple[int, ...]
    if_unknown: bool = False  # what to assume of a site that does not show its version

    def affects(self, version: str | None) -> bool:
        numbers = tuple(int(part) for part in re.findall(r"\d+", version or "")[:3])
        return self.since <= numbers < self.before if numbers else self.if_unknown


# Its pages differ so much that only some facts are read.
TOO_OLD = Quirk(_FIRST, (1, 8))
# A member's block has no labels, such as `protected`.
NO_LABELS = Quirk(_FIRST, (1, 8, 1))
# A hierarchy graph gives two classes one node. Seen in 1.8.13.
CLASHING_NODE_IDS = Quirk((1, 8, 12), (1, 8, 17))
# A direct base that is also an indirect one is left out of every page. Seen in 1.9.7.
DROPS_REPEATED_BASES = Quirk((1, 9, 6), (1, 9, 8))
# A specialisation is shown with its primary template's bases. Seen in 1.13.2 and 1.18.0.
COPIES_TEMPLATE_BASES = Quirk((1, 10), _LAST)
# Call graphs draw a loop on functions that are not recursive. Seen in 1.18.0.
FALSE_RECURSION = Quirk((1, 13, 3), _LAST, if_unknown=True)
# A Java file's page lists only its first import. Seen in 1.12.0, and not in 1.13.2.
FIRST_IMPORT_ONLY = Quirk((1, 9, 8), (1, 13, 2))
# In the XML, a member of a group is written there alone, and elsewhere only referred to.
XML_REFERS_TO_GROUPS = Quirk((1, 9, 7), _LAST)
# `[[deprecated]]` leaves no mark on a page. Seen up to 1.13.2, and not in 1.18.0.
IGNORES_DEPRECATED_ATTRIBUTE = Quirk(_FIRST, (1, 14), if_unknown=True)
