"""Keeps the pictures that authors put in their text."""

from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.facts import LARGEST_IMAGE_MB, Image
from doxygen_to_sqlite.domain.model import ImageRow
from doxygen_to_sqlite.domain.registry import Model
from doxygen_to_sqlite.resolve.corpus import Corpus
from doxygen_to_sqlite.resolve.coverage import Coverage
from doxygen_to_sqlite.text.terminal import count


def resolve_images(corpus: Corpus, model: Model, coverage: Coverage) -> None:
    for artifact in corpus.artifacts:
        if isinstance(image := artifact.facts, Image) and image.content is not None:
            path = artifact.path
            model.images[path] = ImageRow(path=path, content=image.content, artifact_id=path)
    shown = {path for page in corpus.all_pages() for path in page.images}
    shown.update(path for index in corpus.indexes.values() for path in index.images)
    missing = len(shown - model.images.keys())
    coverage.say(
        Fact.IMAGES,
        shown,
        "no text shows a picture that lies in the site",
        "all that the texts show, apart from those outside the site",
        missing and f"{count(missing, 'picture')} missing, or over {LARGEST_IMAGE_MB} MB",
    )
