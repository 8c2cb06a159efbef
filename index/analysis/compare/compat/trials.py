"""Has a compiler try probes with both releases, and reads which of them it rejects."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from math import ceil
from typing import NamedTuple

from ....domain.names import plain
from ...compiler.header_tree import CODE, TOO_COSTLY, HeaderTree
from .probes import Probe
from .spelling import PRELUDE

_ROUNDS = 3
_FEW, _PROBES_AT_ONCE = 400, 8_000


class Trial(NamedTuple):
    """Holds what a release did to a probe."""

    probe: Probe
    error: str | None = None
    is_void: bool = False  # its setting failed, so its use was not tried
    is_in_header: bool = False  # the error is, as one in a template's body is


def try_probes(probes: list[Probe], old: HeaderTree, new: HeaderTree) -> dict[str, list[Trial]]:
    """Groups the trials by name. A name whose probes the old release all refuses has none."""
    by_name: dict[str, list[Trial]] = defaultdict(list)
    count = 2 * ceil(len(probes) / _PROBES_AT_ONCE / 2) if probes[_FEW:] else 1
    # Neighbours stay together, as they share their templates and their settings.
    shares = [[p for n, p in enumerate(probes) if n // 100 % count == k] for k in range(count)]
    with ThreadPoolExecutor(2) as pool:
        for name, trial in chain.from_iterable(pool.map(lambda p: _try(p, old, new), shares)):
            by_name[name] += filter(None, [trial])
    return by_name


def _try(probes: list[Probe], old: HeaderTree, new: HeaderTree) -> list[tuple[str, Trial | None]]:
    """Returns each probe's name, with its trial unless the old release refuses it too."""
    refused = errors_of(old, probes)
    accepted = [probe for probe in probes if refused is not None and probe not in refused]
    errors = errors_of(new, accepted)
    if refused is None or errors is None:
        return []
    # The old release may have had a fault of a template too, and have reported it for another use.
    known = {trial.error for trial in refused.values() if trial.is_in_header}
    refused |= {
        p: trial for p, trial in errors.items() if trial.is_in_header and trial.error in known
    }
    # Among fewer probes, one that the others hid comes to light.
    refused |= (
        errors_of(old, [p for p in errors if errors[p].is_in_header and p not in refused]) or {}
    )
    return [(plain(p.name), None if p in refused else errors.get(p, Trial(p))) for p in probes]


def errors_of(
    tree: HeaderTree, probes: Sequence[Probe], headers: Sequence[str] | None = None
) -> dict[Probe, Trial] | None:
    """Finds the error of each probe that has one. Returns None if the compiler gave up."""
    # Settings go first: one that fails leaves unknown names, and GCC is slow over each of those.
    holders = [probe.holder for probe in probes if probe.holder]
    settings = list({p.setting: p for p in (*holders, *(probes if probes[_FEW:] else ()))}.values())
    void = _rejections(tree, settings, headers, with_uses=False)
    by_setting = {probe.setting: error for probe, error in (void or {}).items()}
    errors = {
        probe: error._replace(probe=probe)
        for probe in probes
        if (error := by_setting.get((probe.holder or probe).setting, by_setting.get(probe.setting)))
    }
    rejected = _rejections(tree, [p for p in probes if p not in errors], headers, with_uses=True)
    return None if void is None or rejected is None else errors | rejected


def _rejections(
    tree: HeaderTree, probes: Sequence[Probe], headers: Sequence[str] | None, with_uses: bool
) -> dict[Probe, Trial] | None:
    """Compiles the probes. A fault of a template is reported once, so the rest are tried again."""
    errors: dict[Probe, Trial] = {}
    for _ in range(_ROUNDS if probes else 0):
        untried = [probe for probe in probes if probe not in errors]
        code = (probe.code(number, with_uses) for number, probe in enumerate(untried))
        run = tree.compile("\n".join([PRELUDE, *code]), headers)
        if run.has_hit_limit or tree.is_tainted(run):
            tree.refused |= dict.fromkeys(headers or tree.compiling, TOO_COSTLY)
            return None
        is_hiding = False
        for error in run.errors:
            lines = [line for file, line in error.places if file == CODE and line > 1]
            if lines and (place := (lines[0] - 2) // 2) < len(untried):
                probe, is_in_setting = untried[place], lines[0] % 2 == 0 or not with_uses
                is_in_header = error.places[0][0] != CODE
                errors.setdefault(probe, Trial(probe, error.message, is_in_setting, is_in_header))
                is_hiding |= is_in_header or "expected" in error.message
            elif headers:  # the header does not compile alone
                return None
        if not (is_hiding and with_uses):
            break
    return errors
