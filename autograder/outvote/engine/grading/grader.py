"""Grading one submission."""

from collections.abc import Collection, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from outvote.engine.grading import explain
from outvote.engine.grading.behaviour import digest_of
from outvote.engine.grading.causes import cause_and_behaviour
from outvote.engine.grading.chain import uses_objects
from outvote.engine.grading.credit import Assessment, assess
from outvote.engine.grading.doubts import doubts
from outvote.engine.grading.explain import bulk, smallest_failure
from outvote.engine.grading.secret import secret_problem
from outvote.engine.grading.stand_ins import StandIns
from outvote.engine.grading.suite import Suite
from outvote.engine.model.assignment import Assignment, Exercise
from outvote.engine.model.limits import Limits
from outvote.engine.model.results import ExerciseResult, Result, Status
from outvote.engine.model.scores import Score
from outvote.engine.runner.failure import CodeFailure, ProcessLost
from outvote.engine.runner.runner import Clock, Runner, Start
from outvote.engine.submission.choose import Submission
from outvote.engine.submission.program import Program

FAILED = ("wrong", "not_attempted", "error", "timed_out")
STOOD_IN = "It was graded with a correct {} in place of yours, so no slip counts twice."
NOT_REPLACED = "It builds on {}. Start there: our version may not fit the rest of your code."
BLOCKED_SECONDS = 2.0
WITHHELD = "It fails on a hidden input, which is shown after the due date."


@dataclass(frozen=True)
class Options:
    start: Start
    limits: Limits = field(default_factory=Limits)
    exercise_limits: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The course's adjustments for single exercises, over the topic's own."""
    only: Collection[str] | None = None
    """The exercises to grade, if not all."""
    withhold: bool = False
    """Keep hidden inputs out of the feedback."""


def held(assignment: Assignment, reason: str, seed: int | None, *, ours: bool = False) -> Result:
    """Return the result of a submission that could not be graded at all."""
    status: Status = "grader_error" if ours else "not_attempted"
    exercises = [
        ExerciseResult(e.name, status, 0.0, e.points, problem=reason) for e in assignment.exercises
    ]
    return Result(assignment.slug, tuple(exercises), seed, held=reason)


def grade(suite: Suite, submission: Submission, options: Options) -> Result:
    """Grade the script and the notebook, whichever hold work, and keep the higher total."""
    results = [grade_program(suite, program, options) for program in submission.programs]
    best = max(results, key=_rank)
    notes = [*submission.notes, *best.notes]
    if len(results) > 1 and not best.held:
        totals = " and ".join(f"{result.file} earns {result.score:g}" for result in results)
        notes.insert(0, f"Both files hold work: {totals}. The higher total, {best.file}'s, counts.")

    def regrade(other: Suite, program: Program, only: list[str]) -> Result:
        return grade_program(other, program, replace(options, only=only))

    found = doubts(suite, submission, results, best, regrade)
    return replace(best, notes=tuple(notes), doubts=found)


def _rank(result: Result) -> tuple[bool, float, int]:
    """A fault on either file holds the submission, since that file might have been the better."""
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    return bool(result.held), result.score or 0, passed


def grade_program(suite: Suite, program: Program, options: Options) -> Result:
    """If an exercise fails after the load budget ran out, try again with the full limits."""
    result, cut_short = _grade_once(suite, program, options, patient=False)
    if cut_short and any(
        e.name in program.attempted for e in result.exercises if e.status in FAILED
    ):
        second, _ = _grade_once(suite, program, options, patient=True)
        return max(result, second, key=_rank)
    return result


def _grade_once(
    suite: Suite, program: Program, options: Options, *, patient: bool
) -> tuple[Result, bool]:
    with ExitStack() as processes:
        session = _Session(suite, program, options, processes)
        session.own.patient = session.repaired.patient = patient
        session.reference.patient = True
        exercises = tuple(session.grade_all())
    faults = [e for e in exercises if e.status == "grader_error"]
    # Dropping an exercise is how an instructor works around its broken check.
    dropped = [e for e in faults if not e.max_score and any(x.max_score for x in exercises)]
    excused = [f"The grader failed on {e.name}, which is worth no points." for e in dropped]
    notes = (*program.notes, *session.own.notes, *excused)
    fault = next((e for e in faults if e not in dropped), None)
    reason = f"A fault in the grader. {fault.name}: {fault.problem}" if fault else None
    result = Result(suite.assignment.slug, exercises, suite.seed, reason, program.path, notes)
    return result, session.own.cut_short or session.repaired.cut_short


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _is_preferred(own: Assessment, repaired: Assessment) -> bool:
    """At equal credit, avoid showing a failure that the student's own file does not have."""
    passed = {result.case for result in own.verdict.outcomes if result.passed}
    unrepeatable = any(result.case in passed for result in repaired.verdict.failures)
    return own.share > repaired.share or (own.share == repaired.share > 0 and unrepeatable)


def _stood_in(result: ExerciseResult, names: str) -> ExerciseResult:
    """A cause that says where the code is right may hold only with the stand-ins."""
    if (result.mistake or "").startswith("only-"):
        cause = f"With a correct {names}, {result.cause[0].lower()}{result.cause[1:]}"
        result = replace(result, cause=cause)
    return replace(result, note=f"{result.note} {STOOD_IN.format(names)}".strip())


def _told(scores: Iterable[Score]) -> str:
    return " ".join(score.words for score in scores)


class _Session:
    """Up to three processes, each started only when it is needed.

    `own` runs the student's code as it is. `repaired` runs it with broken exercises replaced by
    calls to `reference`, which runs our solution. That gets a limited process too, since
    the student's code chooses its arguments.
    """

    def __init__(self, suite: Suite, program: Program, options: Options, stack: ExitStack) -> None:
        self.suite, self.program, self.options = suite, program, options
        clock = Clock()
        self.own, self.repaired, self.reference = (
            stack.enter_context(closing(Runner(code, options.start, options.limits, clock)))
            for code in (program, program, suite.solution or program)
        )
        self.stand_ins = StandIns(self.repaired, self.reference)

    def _calls(self, name: str) -> set[str]:
        """Return the names that an exercise uses, and those that its checks call beside it."""
        cases = (case for cases in self.suite.aspects[name].values() for case in cases)
        used = {name, *(other for case in cases for other in case.check.uses)}
        return used.union(*map(self.program.calls, used)) - {name}

    def grade_all(self) -> list[ExerciseResult]:
        names = self.suite.assignment.names
        wanted = set(names if self.options.only is None else self.options.only)
        calls = cache(self._calls)
        needed = wanted.union(*map(calls, wanted))
        results: dict[str, ExerciseResult] = {}
        for exercise in self.suite.assignment.exercises:
            if exercise.name in needed:
                used = calls(exercise.name)
                broken = [n for n, r in results.items() if n in used and r.status in FAILED]
                results[exercise.name] = self._grade(exercise, broken)
        return [result for name, result in results.items() if name in wanted]

    def _grade(self, exercise: Exercise, broken: list[str]) -> ExerciseResult:
        if exercise.name not in self.program.attempted:
            return self._not_attempted(exercise)
        if not broken:
            return self._result(exercise, self._judge(exercise, self.own), self.own)
        if self.suite.solution is None:
            return self._with_broken_prerequisite(exercise, broken)

        for name in broken:
            self.stand_ins.lend(name)
        self.stand_ins.used.clear()
        self.reference.begin(self._limits(exercise))
        repaired = self._judge(exercise, self.repaired)
        used = [name for name in self.suite.assignment.names if name in self.stand_ins.used]
        raised = any(failure.status != "wrong" for failure in repaired.verdict.failures)
        doubtful = self.stand_ins.may_be_at_fault(exercise.name, broken, raised=raised)
        # Two slips can cancel out, and then the student's own code is the better one.
        retry = (used or doubtful) and repaired.share < 1
        if retry and _is_preferred(own := self._judge(exercise, self.own), repaired):
            result = self._result(exercise, own, self.own)
        else:
            result = self._result(exercise, repaired, self.repaired)
            if names := _listed([name for name in used if name in broken]):
                result = _stood_in(result, names)
        if doubtful and result.status in FAILED:
            return replace(result, note=NOT_REPLACED.format(_listed(broken)), blocked=True)
        return result

    def _with_broken_prerequisite(self, exercise: Exercise, broken: list[str]) -> ExerciseResult:
        """A loop around a wrong step may never end, so it gets little time."""
        limits = self._limits(exercise)
        limits = replace(limits, cpu_seconds=min(limits.cpu_seconds, BLOCKED_SECONDS))
        result = self._result(exercise, self._judge(exercise, self.own, limits), self.own)
        if result.status == "passed":
            return result
        if result.status == "timed_out":
            result = replace(result, problem="It was stopped early, to save you the wait.")
        do = "does" if len(broken) == 1 else "do"
        note = f"It calls {_listed(broken)}, which {do} not pass yet. Start there."
        return replace(result, mistake=None, cause="", note=note, blocked=True)

    def _limits(self, exercise: Exercise) -> Limits:
        course = self.options.limits
        own = {name: max(value, getattr(course, name)) for name, value in exercise.limits.items()}
        return course.adjusted(own | self.options.exercise_limits.get(exercise.name, {}))

    def _judge(
        self, exercise: Exercise, runner: Runner, limits: Limits | None = None
    ) -> Assessment:
        full = limits or self._limits(exercise)

        def begin(share: float = 1) -> None:
            runner.begin(replace(full, cpu_seconds=share * full.cpu_seconds))

        begin()
        return assess(self.suite, exercise.name, runner, begin)

    def _not_attempted(self, exercise: Exercise) -> ExerciseResult:
        name = exercise.name
        result = ExerciseResult(name, "not_attempted", 0.0, exercise.points)
        if near := self.program.near_miss(name):
            problem = f"{name} is not written, but {near} is. Is that name misspelt?"
            return replace(result, problem=problem, near_miss=near)
        if name not in self.program.definitions:
            kind = "class" if name in self.program.classes else "function"
            return replace(result, problem=f"There is no {kind} named {name}.")
        return result

    def _result(self, exercise: Exercise, checks: Assessment, runner: Runner) -> ExerciseResult:
        name, points, failures = exercise.name, float(exercise.points), checks.verdict.failures
        scores = checks.verdict.scores
        if not failures:
            return ExerciseResult(name, "passed", points, points, note=_told(scores), scores=scores)
        failures = [r for r in failures if not r.short] or [min(failures, key=lambda r: r.share)]
        if not checks.share and self._is_absent(name, failures[0].error):
            return self._not_attempted(exercise)

        visible = [case for case in failures if not case.case.hidden]
        showable = [case for case in failures if not case.case.secret]
        if failures[-1].fatal or failures[-1].short or not showable:
            shown = failures[-1]
        elif self.options.withhold:
            shown = min(visible or showable, key=bulk)
        else:
            shown = smallest_failure(self.suite, showable, runner)
        secret = shown.case.secret or (self.options.withhold and shown.case.hidden)
        if shown.short:  # no one input is at fault, so only the catalogue can name a cause
            diagnosis = checks.diagnosis
            behaviour = digest_of(name, diagnosis.mistake if diagnosis else shown.site)
        else:
            guarded = secret or len(showable) < len(failures)
            diagnosis, behaviour = cause_and_behaviour(
                self.suite, exercise, runner, checks, shown, secret=guarded
            )
        problem = explain.problem(shown, exercise, self.program)
        if shown.case.secret and not (shown.short or isinstance(shown.error, ProcessLost)):
            problem = secret_problem(shown.case.label, shown.error)
        elif secret and not (shown.fatal or shown.short):
            problem = WITHHELD
        definition = self.program.definitions.get(name)
        raised_at = shown.error.where if isinstance(shown.error, CodeFailure | ProcessLost) else ""
        if secret or not raised_at:  # the code can put its input into the name of a place
            raised_at = definition.where if definition else ""
        unloaded = isinstance(shown.error, CodeFailure) and not shown.error.function
        unloaded = unloaded and not uses_objects(shown.calls)  # a library's method may raise
        example = None
        if shown.short:
            example = explain.example(shown, exercise)
        elif not (unloaded or secret):
            example = explain.example(
                shown, exercise, explain.last_query(self.suite, shown, runner)
            )
        known = diagnosis if diagnosis and diagnosis.mistake else None
        remark = diagnosis.explanation if diagnosis and not known else ""
        told = _told(score for score in scores if score.words != problem)
        return ExerciseResult(
            name,
            "wrong" if checks.share and not checks.mended else shown.status,
            round(points * checks.share, 2),
            points,
            mistake=known.mistake if known else None,
            cause=known.explanation if known else "",
            problem=problem,
            note=" ".join(filter(None, [remark, checks.mended, told])),
            scores=scores,
            where=raised_at,
            example=example,
            behaviour=behaviour,
        )

    def _is_absent(self, name: str, error: BaseException | None) -> bool:
        """Did a star import, which might have defined the exercise, bring nothing or a stub?"""
        if not isinstance(error, CodeFailure):
            return False
        definition = self.program.definitions.get(name)
        stub = error.kind == "NotImplementedError" and error.function == name
        return error.missing == name or (stub and (definition is None or definition.blank))
