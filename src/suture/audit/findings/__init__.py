"""What to change, what to try, and what is not worth doing."""

from dataclasses import asdict

from suture.audit.corpus import Corpus
from suture.audit.findings import calls, context
from suture.audit.findings.finding import VERDICTS
from suture.audit.metrics import Figures

MOST_ADVICE = 7


def findings(corpus: Corpus, report: Figures) -> list[Figures]:
    found = [
        finding
        for source in (*calls.SOURCES, *context.SOURCES)
        for finding in source(corpus, report)
    ]
    found.sort(key=lambda finding: (VERDICTS.index(finding.verdict), -finding.reach))
    declined = [finding for finding in found if finding.verdict == "not worth doing"]
    advice = [finding for finding in found if finding not in declined][:MOST_ADVICE]
    return [asdict(finding) for finding in advice + declined]
