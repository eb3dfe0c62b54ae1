"""Searching for a small edit of the student's own code after which it earns points."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from outvote.engine.grading.diagnosis import is_alike
from outvote.engine.grading.mending.crashes import crashes_at, names_in, with_self
from outvote.engine.grading.mending.edits import Edit, applied, variables
from outvote.engine.grading.mending.results import slips_in, with_a_return
from outvote.engine.grading.repairs import lacks_a_removed_name
from outvote.engine.grading.run_case import CaseResult, Code, run_case
from outvote.engine.grading.suite import ChecksResult, Suite
from outvote.engine.model.assignment import Signature
from outvote.engine.model.checks import ORDINARY
from outvote.engine.runner.failure import CodeFailure, ProcessLost
from outvote.engine.runner.runner import Runner
from outvote.engine.submission.blocks import PARSE_ERRORS
from outvote.engine.submission.statements import Statement, location

MOST_EDITS, MOST_CHARACTERS = 300, 20_000
MOST_CRASHES, MOST_ASSESSMENTS, MOST_LOSSES = 5, 10, 2
MOST_SECOND_SEARCHES = 3
"""How many edits that get past a crash are also searched for a second slip."""
LEAST_STEPS = 4
"""In code with fewer statements, one operator is much of the idea."""
MENDABLE = re.compile(r"(Name|UnboundLocal|Attribute|Type|Index|Value|Key|Axis|Assertion)Error")
NOT_FOUND = re.compile(r"(?:name|no attribute|local variable) '(\w+)'")
AFTER_THE_CRASH = (
    "It keeps some credit, since it is at least partly right once it no longer raises."
)
ONE_CHANGE = "One small change would make it right on the ordinary inputs. One place for it is {}."
TWO_SLIPS = "It keeps some credit, since only two small slips keep it from being right."
RIGHT = Signature("", "", False, ORDINARY, {})
"""How code behaves that fails nothing."""


@dataclass(frozen=True)
class _Edited:
    definition: Statement
    where: str
    """The line that is changed."""
    now_at: str
    """The same line in the new definition, unless the edit is to a whole function."""


@dataclass
class Search:
    suite: Suite
    exercise: str
    runner: Runner
    code: Code
    """The runner, with any aid that its calls get."""
    begin_trials: Callable[[], None]
    """Gives the code a short time, which the trials of one line or one function share."""
    earns: Callable[[], tuple[ChecksResult, float]]
    """Runs the checks on the code as it now stands, and returns its share with any credit."""
    assessments: int = 0
    losses: int = 0

    def words(self, verdict: ChecksResult) -> str:
        """Return what to tell the student, or nothing if no edit is found."""
        kinds = {r.error.kind for r in verdict.failures if isinstance(r.error, CodeFailure)}
        if "RuledOut" in kinds or (
            verdict.always_raises and not any(map(MENDABLE.fullmatch, kinds))
        ):
            return ""
        try:
            with warnings.catch_warnings(action="ignore"):  # of escapes in the student's strings
                return self._words(verdict)
        except (ProcessLost, CodeFailure, *PARSE_ERRORS):
            return ""
        finally:
            if self.runner.was_edited:  # edited code may have left something behind
                self.runner.close()

    def _words(self, verdict: ChecksResult) -> str:
        if lacks_a_removed_name(verdict):
            verdict, share = self.earns()
            if share:
                return AFTER_THE_CRASH
        return AFTER_THE_CRASH if self._survives(verdict, MOST_CRASHES) else self._slip(verdict)

    def _survives(self, verdict: ChecksResult, crashes: int) -> bool:
        """Mend the line that raises, and then any line that raises next."""
        failure = next((r for r in verdict.failures if isinstance(r.error, CodeFailure)), None)
        for edited in self._past_the_crash(failure) if failure and crashes else ():
            if self.assessments == MOST_ASSESSMENTS:
                break
            self.assessments += 1
            with self.runner.editing(edited.definition):
                after, share = self.earns()
                if share or self._survives(after, crashes - 1):
                    return True
                ran = all(result.status == "wrong" for result in after.failures)
                if ran and self.assessments <= MOST_SECOND_SEARCHES and self._slip(after):
                    return True
        return False

    def _past_the_crash(self, failure: CaseResult) -> Iterator[_Edited]:
        """Yield the edits that pass this case, and then a few that only get past its crash."""
        crash = failure.error
        if not isinstance(crash, CodeFailure) or not MENDABLE.fullmatch(crash.kind):
            return
        trees = self._trees(())
        missing = found[1] if (found := NOT_FOUND.search(crash.message)) else ""
        edits = (
            (statement, edit)
            for statement, tree in trees.items()
            for line in range(1, statement.source.count("\n") + 2)
            if location(statement.place, statement.line + line - 1) == crash.where
            for edit in crashes_at(tree, line, missing, names_in(trees.values()))
        )
        methods = _each(with_self, trees) if crash.kind == "TypeError" else ()
        later: dict[str, list[_Edited]] = {"wrong": [], "error": []}
        for edited in self._tried(chain(methods, edits), trees):
            result = failure
            with suppress(CodeFailure), self.runner.editing(edited.definition):
                result = self._run(failure)
            if result.passed:
                yield edited
            elif result is not failure and not _is_stuck(result.error, crash, edited):
                later.get(result.status, []).append(edited)
        yield from (edited for found in later.values() for edited in found[:3])

    def _slip(self, verdict: ChecksResult) -> str:
        trees = self._trees(self.suite.assignment.names)  # or an edit could spoil a right one
        is_long = sum(map(_steps, trees.values())) >= LEAST_STEPS
        kinds = [with_a_return] * (not verdict.always_raises) + [slips_in] * is_long
        edits = chain.from_iterable(_each(kind, trees) for kind in kinds)
        known = [s for s in self.suite.signatures(self.exercise) if s.credit and not s.by_symptom]
        failures_first, words = sorted(verdict.outcomes, key=lambda result: result.passed), ""
        for edited in self._tried(edits, trees):
            fitting = []
            with suppress(CodeFailure), self.runner.editing(edited.definition):
                fitting = self._fitting([RIGHT, *known], failures_first)
            if RIGHT in fitting:
                return ONE_CHANGE.format(edited.where)
            words = TWO_SLIPS if fitting else words
        return words

    def _fitting(self, signatures: list[Signature], outcomes: list[CaseResult]) -> list[Signature]:
        """Return those that the code now behaves like, on every case of the ordinary aspect."""
        for before in outcomes:
            result = self._run(before)
            if not (signatures := [each for each in signatures if is_alike(each, result)]):
                break
        return signatures

    def _run(self, failure: CaseResult) -> CaseResult:
        result = run_case(failure.case, self.code, self.suite.reference)
        if isinstance(result.error, ProcessLost):  # an edit can hang, or the code can be slow
            self.losses += 1
            if self.losses > MOST_LOSSES:
                raise result.error
            self.begin_trials()
        return result

    def _tried(
        self, edits: Iterable[tuple[Statement, Edit]], trees: dict[Statement, ast.AST]
    ) -> Iterator[_Edited]:
        self.begin_trials()
        for statement, edit in islice(edits, MOST_EDITS):
            name, line = statement.function, statement.line + getattr(edit[0], "lineno", 1) - 1
            source, new_line = applied(trees[statement], edit)
            definition = Statement(source, 1, name, function=name)
            whole = isinstance(edit[0], ast.Module | ast.FunctionDef)
            now_at = "" if whole else location(name, new_line)
            yield _Edited(definition, location(statement.place, line), now_at)

    def _trees(self, left_out: Collection[str]) -> dict[Statement, ast.AST]:
        """Parse the exercise and the student's own functions and classes that it uses."""
        program = self.runner.program
        others = {*left_out, *program.handed_out}
        names = [self.exercise, *sorted(program.calls(self.exercise) - others)]
        found = [s for name in names if (s := self.runner.definition(name))]
        if sum(len(statement.source) for statement in found) > MOST_CHARACTERS:
            return {}
        return {statement: ast.parse(statement.source) for statement in found}


def _steps(tree: ast.AST) -> int:
    """Count the statements that work with a variable."""
    own, idle = set(variables(tree)), ast.FunctionDef | ast.ClassDef | ast.Expr
    steps = (n for n in ast.walk(tree) if isinstance(n, ast.stmt) and not isinstance(n, idle))
    return sum(not own.isdisjoint(names_in([step])) for step in steps)


def _each(
    edits_of: Callable[[ast.AST], Iterator[Edit]], trees: dict[Statement, ast.AST]
) -> Iterator[tuple[Statement, Edit]]:
    return ((statement, edit) for statement, tree in trees.items() for edit in edits_of(tree))


def _is_stuck(error: BaseException | None, before: CodeFailure, edited: _Edited) -> bool:
    """After an edit of one line, another line may well raise the same."""
    if not isinstance(error, CodeFailure):
        return False
    if edited.now_at:
        return error.where == edited.now_at
    return (error.message, error.function) == (before.message, before.function)
