"""Everything needed to grade one assignment with one seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from outvote.engine.grading.batching import run_in_a_batch
from outvote.engine.grading.cases import Case
from outvote.engine.grading.run_case import CaseResult, Code, run_case
from outvote.engine.model.assignment import Assignment, Signature
from outvote.engine.model.checks import ORDINARY
from outvote.engine.model.scores import Score
from outvote.engine.runner.runner import Runner
from outvote.engine.submission.program import Program

ORDINARY_SHARE = 0.6


@dataclass(frozen=True)
class ChecksResult:
    share: float
    """The share of the exercise's points that was earned."""
    aspect: str = ""
    """The first aspect that failed, if any. One that only misses a target comes last."""
    outcomes: list[CaseResult] = field(default_factory=list)
    """The results of that aspect's cases."""
    later: Callable[[], list[list[CaseResult]]] = list
    """Runs every case of the aspects after that one, and returns the results by aspect."""
    scores: tuple[Score, ...] = ()
    """What the checks awarded by degree: the lowest score of each name."""

    @property
    def failures(self) -> list[CaseResult]:
        return [result for result in self.outcomes if not result.passed]

    @property
    def always_raises(self) -> bool:
        return all(result.status == "error" for result in self.outcomes)

    @property
    def short(self) -> bool:
        """Is the only fault a score that is short of its target?"""
        return bool(self.failures) and all(result.short for result in self.failures)


@dataclass(frozen=True)
class Suite:
    assignment: Assignment
    cases: list[Case]
    signatures: Callable[[str], list[Signature]]
    """Returns how each of an exercise's known mistakes fails these cases."""
    seed: int | None = None
    reference: Code | None = None
    solution: Program | None = None
    """The reference as a program, to replace a broken exercise that a later one calls."""
    ideas: Sequence[Case] = ()
    """Easy checks that show the idea of an exercise. The label of each is its explanation."""

    @cached_property
    def aspects(self) -> dict[str, dict[str, list[Case]]]:
        """Each exercise's cases by aspect, with the ordinary ones first and the edges last."""
        found: dict[str, dict[str, list[Case]]] = {name: {} for name in self.assignment.names}
        order = {ORDINARY: 0, "edges": 2}
        for case in sorted(self.cases, key=lambda case: order.get(case.check.aspect, 1)):
            found[case.check.exercise].setdefault(case.check.aspect, []).append(case)
        return found

    def judge(self, exercise: str, code: Code, *, thorough: bool = True) -> ChecksResult:
        """Run an exercise's cases. Unless `thorough`, stop at the first that fails."""
        aspects = self.aspects[exercise]
        failed: dict[str, list[CaseResult]] = {}
        earned: dict[str, float] = {}
        scores: list[Score] = []
        for aspect, cases in aspects.items():
            results = self.run(cases, code, thorough=thorough and not _faulty(failed))
            earned[aspect] = min(result.share for result in results)
            scores += [score for result in results for score in result.scores]
            if all(result.passed for result in results):
                continue
            if results[-1].status == "grader_error":
                return ChecksResult(0, aspect, results[-1:])
            failed[aspect] = results
            if earned.get(ORDINARY) == 0 or results[-1].status == "timed_out" or not thorough:
                break
        scores.sort(key=lambda score: -score.share)
        lowest = tuple({score.what: score for score in scores}.values())
        if not failed:
            return ChecksResult(1, scores=lowest)
        first = next(iter(_faulty(failed) or failed))
        rest = list(aspects.values())[list(aspects).index(first) + 1 :]
        lost = sum(1 - earned.get(aspect, 0) for aspect in aspects if aspect != ORDINARY)
        return ChecksResult(
            earned.get(ORDINARY, max(earned.values())) * self.share(exercise, lost),
            first,
            failed[first],
            lambda: [self.run(cases, code) for cases in rest],
            lowest,
        )

    def share(self, exercise: str, failed: float) -> float:
        """Return the share of code that passes the ordinary aspect, and fails so many others."""
        others = max(len(self.aspects[exercise]) - 1, 1)
        return ORDINARY_SHARE + (1 - ORDINARY_SHARE) * (others - failed) / others

    def run(self, cases: list[Case], code: Code, *, thorough: bool = True) -> list[CaseResult]:
        if self.reference and isinstance(code, Runner):
            running = run_in_a_batch(cases, code, self.reference)
        else:
            running = (run_case(case, code, self.reference) for case in cases)
        results = []
        for result in running:
            results.append(result)
            if result.fatal or not (result.passed or result.short or thorough):
                break
        return results


def _faulty(failed: dict[str, list[CaseResult]]) -> list[str]:
    """Return the aspects in which more is wrong than a score that misses its target."""
    return [
        name for name, results in failed.items() if not all(r.passed or r.short for r in results)
    ]
