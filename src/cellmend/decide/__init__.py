"""Models give probabilities. This layer alone turns them into what is applied, suggested or left."""

from cellmend.decide.decisions import Decision
from cellmend.decide.findings import decide, findings_of
from cellmend.decide.fixes import fixes_of
from cellmend.decide.outlook import Outlook, group_findings, group_runs, outlook
from cellmend.decide.policy import Answers, Policy
from cellmend.decide.suspects import Suspected, gather_suspects
from cellmend.defaults import MIN_CONFIDENCE, MIN_PROBABILITY

__all__ = [
    "MIN_CONFIDENCE",
    "MIN_PROBABILITY",
    "Answers",
    "Decision",
    "Outlook",
    "Policy",
    "Suspected",
    "decide",
    "findings_of",
    "fixes_of",
    "gather_suspects",
    "group_findings",
    "group_runs",
    "outlook",
]
