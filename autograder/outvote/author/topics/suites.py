"""Builds a topic's suite, and grades files against it so that every fault ends in a result."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from outvote.author.topics.reference_first import reference_faults, with_faults
from outvote.author.topics.topic import Topic
from outvote.engine.grading.cases import DEFAULT_SEED, BrokenChecks, Case, collect
from outvote.engine.grading.diagnosis import signature
from outvote.engine.grading.grader import Options, grade, held
from outvote.engine.grading.reference import Reference
from outvote.engine.grading.suite import Suite
from outvote.engine.model.assignment import Assignment, Signature
from outvote.engine.model.checks import ORDINARY, Check
from outvote.engine.model.data_files import data_folder
from outvote.engine.model.results import Result
from outvote.engine.runner.local import Local
from outvote.engine.submission.choose import Submission
from outvote.engine.submission.files import Unreadable
from outvote.engine.submission.program import program_from_source


@lru_cache(maxsize=16)
def full_suite(topic: Topic, seed: int) -> Suite:
    return suite_of(topic, collect([topic.module("visible"), topic.module("hidden")], seed), seed)


def visible_suite(topic: Topic) -> Suite:
    return suite_of(topic, collect([topic.module("visible")], DEFAULT_SEED), None)


def suite_of(topic: Topic, cases: list[Case], seed: int | None) -> Suite:
    assignment = topic.assignment
    if faults := dict.fromkeys(_faults(assignment, cases)):
        raise BrokenChecks("\n".join(faults))

    @cache
    def signatures(exercise: str) -> list[Signature]:
        return [
            signature(f.__name__, role, suite.judge(exercise, with_variant(topic, exercise, f)))
            for role, f in topic.variants("mistake")
            if role.exercise == exercise
        ]

    solution = program_from_source(assignment, topic.text("solution.py"), "the reference")
    reference, ideas = Reference(topic.functions), _ideas(topic) if seed is not None else []
    suite = Suite(assignment, cases, signatures, seed, reference, solution, ideas)
    return suite


def _ideas(topic: Topic) -> list[Case]:
    """Each gets the same generator in every course, so the seed does not decide the credit."""
    cases, folder = [], data_folder(topic.folder)
    for role, test in topic.variants("idea"):
        check = Check(role.exercise, role.explanation, ORDINARY, None, None, (), None)
        values = {"rng": np.random.default_rng(0)}
        cases.append(Case(test.__name__, check, test, values, True, False, folder=folder))
    return cases


def with_variant(topic: Topic, exercise: str, function: Callable[..., Any]) -> Local:
    return Local.of(topic.functions, **{exercise: function})


@cache
def released_assignment(topic: Topic) -> Assignment:
    """Return the assignment with its mistakes' outputs on the visible inputs, for students."""
    suite = visible_suite(topic)
    recorded = {
        name: [found for found in suite.signatures(name) if found.symptoms]
        for name in suite.assignment.names
    }
    return replace(topic.assignment, signatures=recorded)


def _faults(assignment: Assignment, cases: list[Case]) -> Iterator[str]:
    names = assignment.names
    for case in cases:
        exercise = case.check.exercise
        if exercise not in names:
            yield f"A check names {exercise}, which is not in topic.toml."
            continue
        for name in (n for n in case.check.uses if n not in names[: names.index(exercise)]):
            yield f"A check of {exercise} uses {name}, which is not an earlier exercise."
        if not case.hidden and (case.needs_reference or case.check.draw):
            yield f"{case.test.__name__} is visible, so it cannot use the reference or a draw."
    checked = {case.check.exercise for case in cases if case.check.aspect == ORDINARY}
    for name in (name for name in names if name not in checked):
        yield f"{name} has no ordinary check, so anything would pass it."


def score(
    topic: Topic,
    opened: Callable[[], Submission],
    seed: int,
    options: Options,
    points: dict[str, float] | None = None,
) -> tuple[Result, Submission | None]:
    """Open a submission and grade it, after the reference. Return what was opened too, if any."""
    assignment, submission = topic.assignment.with_points(points or {}), None
    try:
        submission = opened()
        suite = replace(full_suite(topic, seed), assignment=assignment)
        faults = reference_faults((topic, seed), suite, Local.of(topic.functions), options)
        return with_faults(grade(suite, submission, options), faults), submission
    except Unreadable as error:
        return held(assignment, str(error), seed), None
    except Exception as error:
        problem = str(error) if isinstance(error, BrokenChecks) else repr(error)
        return held(assignment, f"A fault in the grader. {problem}", seed, ours=True), submission
