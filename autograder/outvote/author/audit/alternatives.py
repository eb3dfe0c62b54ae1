"""Checking that the reference and every alternative earn full marks, at every seed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import Any

from outvote.author.audit.findings import Findings, Tally
from outvote.author.topics.splice import spliced
from outvote.author.topics.suites import full_suite, with_variant
from outvote.author.topics.topic import Topic
from outvote.engine.grading import explain
from outvote.engine.grading.cases import DEFAULT_SEED
from outvote.engine.grading.grader import Options, grade_program
from outvote.engine.grading.run_case import run_case
from outvote.engine.grading.suite import Suite
from outvote.engine.runner.remote import Remote
from outvote.engine.submission.program import program_from_source

LEAST_ALTERNATIVES = 2
SEEDS_IF_EXACT = 10


def audit_alternatives(topic: Topic, seeds: int) -> Findings:
    """Exercises that state a false-alarm rate get all the seeds, and the others up to ten."""
    suite, exercises = full_suite(topic, DEFAULT_SEED), topic.assignment.exercises
    variants = [(role.exercise, function) for role, function in topic.variants("alternative")]
    counts = Counter(exercise for exercise, _ in variants)
    stated = {case.check.exercise for case in suite.cases if case.check.false_alarm is not None}
    form = Tally()
    for exercise in exercises:
        name = exercise.name
        if not exercise.quiz:
            form.add(counts[name] >= LEAST_ALTERNATIVES, f"{name} has fewer than two alternatives")
        if "rng" in exercise.parameters:
            form.add(name in stated, f"no check of {name} states its false-alarm rate")

    solutions = [*topic.functions.items(), *variants]
    failures = {function: _failure_as_a_file(topic, name, function) for name, function in solutions}
    for seed in range(DEFAULT_SEED + 1, DEFAULT_SEED + seeds):
        due = [(n, f) for n, f in solutions if n in stated or seed <= SEEDS_IF_EXACT]
        drawn = drawn_again(suite, {name for name, _ in due}, seed)
        for name, function in due:
            checked = drawn.judge(name, with_variant(topic, name, function))
            if checked.failures and not failures[function]:
                result, exercise = checked.failures[0], topic.assignment.exercise(name)
                example = explain.example(result, exercise)
                lines = [explain.problem(result, exercise), *(example.lines() if example else [])]
                failures[function] = f"at seed {seed}, {result.case.label}: " + "\n".join(lines)

    passed = Tally()
    for name, function in solutions:
        passed.add(not failures[function], f"{function.__name__} ({name}) {failures[function]}")
    return {
        "correct solutions at full marks": passed,
        "correct solutions that show the idea": _showing_the_idea(topic, suite, solutions),
        "requirements of form": form,
    }


def _showing_the_idea(
    topic: Topic, suite: Suite, solutions: list[tuple[str, Callable[..., Any]]]
) -> Tally:
    tally = Tally()
    for case in suite.ideas:
        name = case.check.exercise
        for function in (f for exercise, f in solutions if exercise == name):
            result = run_case(case, with_variant(topic, name, function), suite.reference)
            tally.add(result.passed, f"{function.__name__} fails {case.id}: {result.error!r}")
    return tally


def drawn_again(suite: Suite, exercises: set[str], seed: int) -> Suite:
    """Return these exercises' drawn cases at another seed. No other case depends on the seed."""
    cases = []
    attempts: dict[tuple[int, int], cycle[int]] = {}
    for case in suite.cases:
        if case.size is not None and case.check.exercise in exercises:
            key = id(case.check), case.size
            if key not in attempts:
                attempts[key] = cycle(i for i, n in enumerate(case.check.sizes) if n == case.size)
            cases.append(case.redrawn(seed, case.size, next(attempts[key])))
    return replace(suite, cases=cases, seed=seed)


def _failure_as_a_file(topic: Topic, name: str, function: object) -> str:
    """Grade it as a student's file is graded: in its own process, under the limits."""
    assert callable(function)
    replacements = {} if function is topic.functions[name] else {name: function}
    program = program_from_source(topic.assignment, spliced(topic, replacements))
    result = grade_program(full_suite(topic, DEFAULT_SEED), program, Options(Remote, only=[name]))
    graded = result[name]
    return "" if graded.status == "passed" and not graded.mistake else f"fails: {graded.message}"
