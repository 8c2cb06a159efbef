"""Keeps the pictures that authors put in their text."""

from ..domain.coverage import Fact
from ..domain.facts import LARGEST_IMAGE_MB, Image
from ..domain.model import ImageRow
from ..domain.registry import Model
from ..text.terminal import count
from .corpus import Corpus
from .coverage import Coverage


def resolve_images(corpus: Corpus, model: Model, coverage: Coverage) -> None:
    for artifact in corpus.artifacts:
        if isinstance(image := artifact.facts, Image) and image.content is not None:
            path = artifact.path
            model.images[path] = ImageRow(path=path, content=image.content, artifact_id=path)
    shown = {path for page in corpus.all_pages() for path in page.images}
    shown.update(path for index in corpus.indexes.values() for path in index.images)
    missing = len(shown - model.images.keys())
    coverage.record(
        Fact.IMAGES,
        shown,
        "no text shows a picture that lies in the site",
        "all that the texts show, apart from those outside the site",
        missing and f"{count(missing, 'picture')} missing, or over {LARGEST_IMAGE_MB} MB",
    )
