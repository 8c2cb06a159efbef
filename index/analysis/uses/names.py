"""What a user's file may call a library's classes and headers."""

from collections import defaultdict
from functools import cache, cached_property

from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.uses.project import is_spelled
from doxygen_to_sqlite.domain.names import last_part
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_arguments
from doxygen_to_sqlite.domain.source_code import words_in


class Names:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.of_class = cache(self._of_class)
        self.of_family = cache(self._of_family)
        self.included_by = cache(self._included_by)
        self._derived = library.snapshot.hierarchy.reversed()
        self._headers = defaultdict(list)
        for path in library.snapshot.files:
            self._headers[last_part(path)].append(path)

    @cached_property
    def _aliases(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for member in self.library.snapshot.members:
            if (
                member.kind == "typedef"
                and not (meant := self.library.types.type_of(member)).suffix
            ):
                found[split_arguments(meant.name)[0]].add(member.short_name)
        return found

    @cached_property
    def giving(self) -> dict[str, set[str]]:
        """For each word of a type, the names of the members that have it in theirs."""
        found = defaultdict(set)
        for member in self.library.snapshot.members:
            for word in words_in(member.declared.type or ""):
                found[word].add(member.short_name)
        return found

    @cached_property
    def all_classes(self) -> set[str]:
        return {bare_name(key) for key in self.library.snapshot.classes}

    def _of_class(self, key: str) -> frozenset[str]:
        return frozenset({bare_name(key), *self._aliases.get(split_arguments(key)[0], ())})

    def _of_family(self, key: str) -> frozenset[str]:
        """With those of the classes that derive from it."""
        return self.of_class(key).union(*map(self.of_class, self._derived.reached_from(key)))

    def _included_by(self, spelling: str) -> set[str]:
        paths = [path for path in self._headers[last_part(spelling)] if is_spelled(path, spelling)]
        return {path for one in paths for path in (one, *self.library.pulled_in(one)) if path}
