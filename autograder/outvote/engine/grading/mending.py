"""Searching for a small edit of the student's own code after which it earns points."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from outvote.engine.grading.edits import Edit, applied, crashes_at, names_in, slips_in
from outvote.engine.grading.run_case import CaseResult, run_case
from outvote.engine.grading.suite import ChecksResult, Suite
from outvote.engine.runner.failure import CodeFailure, ProcessLost
from outvote.engine.runner.runner import Runner
from outvote.engine.submission.statements import Statement, location

MOST_EDITS, MOST_CHARACTERS = 300, 20_000
MOST_CRASHES, MOST_ASSESSMENTS = 3, 8
LEAST_STEPS = 4
"""In code with fewer statements, one operator is much of the idea."""
SLIPS_OF_THE_PEN = re.compile(r"(Name|UnboundLocal|Attribute|Type|Index|Value|Key|Axis)Error")
NOT_FOUND = re.compile(r"(?:name|no attribute|local variable) '(\w+)'")
AFTER_THE_CRASH = "It keeps some credit, since it holds the idea once it no longer raises."
ONE_CHANGE = "One small change would make it right on the ordinary inputs. One place for it is {}."


@dataclass(frozen=True)
class _Edited:
    definition: Statement
    where: str
    """The line that is changed."""
    now_at: str
    """The same line in the new definition."""


@dataclass
class Search:
    suite: Suite
    exercise: str
    runner: Runner
    begin_trials: Callable[[], None]
    """Gives the code a short time, which the trials of one line or one function share."""
    earns: Callable[[], tuple[ChecksResult, float]]
    """Runs the checks on the code as it now stands, and returns its share with any credit."""
    assessments: int = 0

    def words(self, verdict: ChecksResult) -> str:
        """Return what to tell the student, or nothing if no edit is found."""
        try:
            if self._survives(verdict, MOST_CRASHES):
                return AFTER_THE_CRASH
            return ONE_CHANGE.format(where) if (where := self._slip(verdict)) else ""
        except (ProcessLost, RecursionError):
            return ""
        finally:
            if self.runner.was_edited:  # edited code may have left something behind
                self.runner.close()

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
        return False

    def _past_the_crash(self, failure: CaseResult) -> list[_Edited]:
        """Return the most promising edits: those that pass the case come first, then the wrong."""
        crash = failure.error
        if not isinstance(crash, CodeFailure) or not SLIPS_OF_THE_PEN.fullmatch(crash.kind):
            return []
        trees = self._trees()
        missing = found[1] if (found := NOT_FOUND.search(crash.message)) else ""
        edits = (
            (statement, edit)
            for statement, tree in trees.items()
            for line in range(1, statement.source.count("\n") + 2)
            if location(statement.place, statement.line + line - 1) == crash.where
            for edit in crashes_at(tree, line, missing, names_in(trees.values()))
        )
        by_status: dict[str, list[_Edited]] = {"passed": [], "wrong": [], "error": []}
        for edited in self._tried(edits, trees):
            with suppress(CodeFailure), self.runner.editing(edited.definition):
                result = self._run(failure)
                if getattr(result.error, "where", "") != edited.now_at:
                    by_status.get(result.status, []).append(edited)
        return [edited for found in by_status.values() for edited in found[:3]]

    def _slip(self, verdict: ChecksResult) -> str:
        trees = self._trees()
        steps = (n for tree in trees.values() for n in ast.walk(tree) if isinstance(n, ast.stmt))
        idle = ast.FunctionDef | ast.ClassDef | ast.Expr
        if sum(not isinstance(step, idle) for step in steps) < LEAST_STEPS:
            return ""
        edits = ((statement, edit) for statement, tree in trees.items() for edit in slips_in(tree))
        for edited in self._tried(edits, trees):
            with suppress(CodeFailure), self.runner.editing(edited.definition):
                mends = all(self._run(failure).passed for failure in verdict.failures)
                if mends and self.suite.judge(self.exercise, self.runner, thorough=False).share:
                    return edited.where
        return ""

    def _run(self, failure: CaseResult) -> CaseResult:
        result = run_case(failure.case, self.runner, self.suite.reference)
        if isinstance(result.error, ProcessLost):
            raise result.error
        return result

    def _tried(
        self, edits: Iterable[tuple[Statement, Edit]], trees: dict[Statement, ast.AST]
    ) -> Iterator[_Edited]:
        self.begin_trials()
        for statement, edit in islice(edits, MOST_EDITS):
            name, line = statement.function, statement.line + getattr(edit[0], "lineno", 1) - 1
            source, new_line = applied(trees[statement], edit)
            definition = Statement(source, 1, name, function=name)
            yield _Edited(definition, location(statement.place, line), location(name, new_line))

    def _trees(self) -> dict[Statement, ast.AST]:
        """Parse the exercise and its helpers, without other exercises and the given code."""
        program = self.runner.program
        others = {*program.assignment.names, *program.handed_out}
        names = [self.exercise, *sorted(program.calls(self.exercise) - others)]
        found = [s for name in names if (s := self.runner.definition(name))]
        if sum(len(statement.source) for statement in found) > MOST_CHARACTERS:
            return {}
        return {statement: ast.parse(statement.source) for statement in found}
