import pytest
from support.projects import make

from suture.guided import find
from suture.guided.asking import Asker
from suture.guided.pipeline import propose
from suture.models.scripted import ScriptedModel

LIBRARY = '''
    """A lending library."""

    import os
    import sys

    __all__ = ["Shelf", "late_fee", "old_report", "shorten"]

    MAX_LOANS = 3


    def late_fee(days, rate=0.25):
        """Return the fee for a late book.

        >>> late_fee(4)
        1.0
        """
        # Fees are capped.
        fee = days * rate  # per day

        return min(fee, 20)


    def shorten(title, width):
        if len(title) > width:
            return title[:width] + '...'
        return title


    def old_report(loans):
        print("Nothing is overdue", file=sys.stderr)


    def first(items):
        return items[0]


    class Shelf:
        def __init__(self, label):
            self.label = label
            self._books = []

        def add(self, book):
            """Put a book on the shelf."""
            self._books.append(book)

        def describe(self):
            return f"{self.label}: {len(self._books)} books"


    class Reader:
        def describe(self):
            return "a reader"
'''


@pytest.fixture
def project(tmp_path):
    return make(tmp_path, {"library.py": LIBRARY})


@pytest.fixture
def ask(project):
    """Runs a request against scripted replies, the plan first. All of them must be used."""

    def run(request, *replies, paths=("library.py",), **options):
        run.model = ScriptedModel(replies)
        asker = Asker(run.model, options.pop("progress", None))
        run.proposal = propose(project, asker, request, paths, **options)
        assert not run.model.replies
        change = run.proposal.change
        return change.files[0].after.decode() if change else run.proposal.answer

    return run


@pytest.fixture
def run(tmp_path):
    def edited(files, request, *replies, paths=(), at=None):
        project, edited.model = make(tmp_path, files), ScriptedModel(replies)
        at = at and find.at(project.draft(), tmp_path / at[0], *at[1:])
        change = propose(project, edited.model, request, paths, at=at).change
        assert not edited.model.replies
        return {file.path.name: file.after.decode() for file in change.files}

    edited.asked = lambda number: edited.model.prompts[number].messages[-1].content
    return edited
