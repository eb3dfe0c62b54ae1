"""Partial credit for code that holds the right idea. See docs/scoring.md."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from outvote.engine.grading.arguments import misreadings
from outvote.engine.grading.diagnosis import (
    accounts_for,
    diagnose,
    matching,
    resembles_a_wrong_idea,
)
from outvote.engine.grading.floor import OFTEN_RIGHT, idea_shown, nearly_right, plain_class
from outvote.engine.grading.patterns import partly_right
from outvote.engine.grading.repairs import Repair, lacks_a_removed_name, worth_trying
from outvote.engine.grading.run_case import Code
from outvote.engine.grading.slips import PRINTED, Diagnosis, returns_its_input
from outvote.engine.grading.suite import ChecksResult, Suite
from outvote.engine.model.assignment import Exercise, Signature
from outvote.engine.model.checks import CREDIT, ORDINARY
from outvote.engine.runner.aids import OLD_NAMES
from outvote.engine.runner.runner import Runner

TRIAL_SHARE = 0.2
WITH_OLD_NAMES = Repair(Diagnosis("", ""), "form", aid=OLD_NAMES)


@dataclass(frozen=True)
class Assessment:
    verdict: ChecksResult
    share: float
    """The share of the exercise's points, with any partial credit."""
    diagnosis: Diagnosis | None = None
    condition: Diagnosis | None = None
    """What the failing inputs share, if the floor has shown that."""
    nearly: Diagnosis | None = None
    """How near it comes, if it is nearly right on most inputs or right on easy ones."""
    mended: str = ""
    """What to tell the student, if the credit is for code that a small edit mends."""


def _unlimited(share: float = 1) -> None:
    """Code that runs in this process has no limits to renew."""


def assess(
    suite: Suite, exercise: str, code: Code, begin: Callable[..., None] = _unlimited
) -> Assessment:
    """Run the checks, and name and price any mistake.

    `begin` renews the code's time limits, or gives it a share of them.
    """
    found = credited(suite, exercise, code, suite.judge(exercise, code), begin)
    if not (isinstance(code, Runner) and _may_be_mended(suite, exercise, found)):
        return found
    from outvote.engine.grading.mending.search import Search  # a student's check never needs it

    crashes = any(result.status == "error" for result in found.verdict.failures)
    aided = WITH_OLD_NAMES.applied(code) if crashes else code

    def earns() -> tuple[ChecksResult, float]:
        begin()
        now = credited(suite, exercise, aided, suite.judge(exercise, aided), begin)
        return now.verdict, now.share

    search = Search(suite, exercise, code, aided, partial(begin, 2 * TRIAL_SHARE), earns)
    words = search.words(found.verdict)
    begin()
    return replace(found, share=CREDIT["understanding"], mended=words) if words else found


def _may_be_mended(suite: Suite, exercise: str, found: Assessment) -> bool:
    """A wrong idea can be one edit from the right one. Only a catalogue tells it from a slip."""
    verdict = found.verdict
    if found.share or not suite.reference or suite.assignment.exercise(exercise).quiz:
        return False
    if verdict.scores or any(result.fatal for result in verdict.outcomes):
        return False
    if not (signatures := suite.signatures(exercise)):
        return False
    if found.diagnosis == PRINTED or all(result.status == "error" for result in verdict.failures):
        return True
    return not (found.diagnosis or matching(verdict, signatures))


def credited(
    suite: Suite,
    exercise: str,
    code: Code,
    verdict: ChecksResult,
    begin: Callable[..., None] = _unlimited,
) -> Assessment:
    """A slip keeps its level's share of what the code would earn without it."""
    if not verdict.failures or any(result.fatal for result in verdict.outcomes):
        return Assessment(verdict, verdict.share)
    signatures = suite.signatures(exercise)
    diagnosis, fitting = diagnose(verdict, signatures), matching(verdict, signatures)
    if any(score.share < 1 for score in verdict.scores):  # credit by degree is the only credit
        return Assessment(verdict, verdict.share, diagnosis)
    if fitting and all(each.credit for each in fitting):
        begin()
        later = verdict.later()
        others = min(sum(not accounts_for(each, results) for results in later) for each in fitting)
        share = min(CREDIT[each.credit] for each in fitting) * suite.share(exercise, others)
        return Assessment(verdict, max(share, verdict.share), diagnosis)
    if (own := suite.assignment.exercise(exercise)).quiz:
        return Assessment(verdict, verdict.share, diagnosis)
    may_hold_the_idea = _may_hold_the_idea(verdict, signatures)
    unknown = may_hold_the_idea and not fitting
    further = _further(own, verdict, begin) if unknown and not diagnosis else ()
    for repair in worth_trying(suite, verdict, code, further):
        begin()
        repaired = repair.judge(suite, exercise, code)
        earned = repaired.share if repaired.aspect != verdict.aspect else 0
        if repair.aid == OLD_NAMES and not lacks_a_removed_name(repaired):
            # Until now the code could not run at all, so any other slip has yet to be priced.
            earned = credited(suite, exercise, repair.applied(code), repaired, begin).share
        if earned > verdict.share:
            share = max(CREDIT[repair.credit] * earned, verdict.share)
            specific = diagnosis if fitting else None
            return Assessment(verdict, share, specific or repair.diagnosis)
    if not verdict.share:
        begin()
        if plain := plain_class(suite, exercise, verdict, code):
            share = CREDIT["understanding"]
            return Assessment(verdict, share, diagnosis, plain.condition, OFTEN_RIGHT)
        if may_hold_the_idea and (idea := idea_shown(suite, exercise, code)):
            return Assessment(verdict, CREDIT["understanding"], diagnosis, nearly=idea)
        if unknown and _varies(verdict) and (nearly := nearly_right(suite, exercise, code)):
            return Assessment(verdict, CREDIT["understanding"], diagnosis, nearly=nearly)
    return Assessment(verdict, verdict.share, diagnosis)


def _varies(verdict: ChecksResult) -> bool:
    """Code that always raises, or always gives one wrong answer, is not worth further inputs."""
    return len({(r.passed, repr(r.observed)) for r in verdict.outcomes}) > 1


def _further(
    exercise: Exercise, verdict: ChecksResult, begin: Callable[..., None]
) -> Iterator[Repair]:
    """Each is tried on one input, which the docstring may not allow, so it gets little time."""
    for repair in chain(misreadings(exercise, verdict.failures), partly_right(verdict.failures)):
        begin(TRIAL_SHARE)
        yield repair
    begin()


def _may_hold_the_idea(verdict: ChecksResult, signatures: list[Signature]) -> bool:
    """A wrong idea can misread an argument, or come near by chance. So can doing nothing at all."""
    if verdict.aspect != ORDINARY or resembles_a_wrong_idea(verdict, signatures):
        return False
    return not all(returns_its_input(r.calls[-1]) for r in verdict.failures if r.calls)
