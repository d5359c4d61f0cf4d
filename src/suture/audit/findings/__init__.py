"""What to change, what to try, and what is not worth doing."""

from typing import get_args

from suture.audit.corpus import Corpus
from suture.audit.figures import Report
from suture.audit.finding import Finding, Verdict
from suture.audit.findings import calls, context

MOST_ADVICE = 7
_SOURCES = (*calls.SOURCES, *context.SOURCES)


def findings(corpus: Corpus, report: Report) -> list[Finding]:
    found = [finding for source in _SOURCES for finding in source(corpus, report)]
    found.sort(key=lambda finding: (get_args(Verdict).index(finding.verdict), -finding.reach))
    declined = [finding for finding in found if finding.verdict == "not worth doing"]
    advice = [finding for finding in found if finding not in declined][:MOST_ADVICE]
    return advice + declined
