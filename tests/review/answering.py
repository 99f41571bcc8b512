"""Answers given to a session directly, as a page would."""

from cellmend.review.cell_answers import CellAnswer
from cellmend.review.fix_answers import FixesAnswer
from tests.review.parcels import parcels


def answer(session, given):
    return session.take(given, session.showing().version)[0]


def accept(session, *keys):
    return answer(session, FixesAnswer("accept", keys))


def reject(session, *keys):
    return answer(session, FixesAnswer("reject", keys))


def teach_bare_weights(session):
    for row, line in enumerate(parcels()[:3]):
        answer(session, CellAnswer(row, 4, line[4].removesuffix(" kg")))
    return session.caught_up()


def changes(session):
    return {(row, column): text for row, column, text in session.now.result.edits.rows()}


def fixes(session, section="open"):
    return dict(session.now.subject.section(section).select("key", "cells").rows())
