"""Loads a program: its statements run in order, and one that fails is skipped.

After a crash, the next call loads it again in a fresh process.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from outvote.engine.model.limits import Limits
from outvote.engine.runner.failure import CodeFailure, ProcessLost
from outvote.engine.runner.load_budget import CUT_SHORT, LOAD_SECONDS
from outvote.engine.runner.namespace import skipped
from outvote.engine.runner.rpc import Reply
from outvote.engine.submission.notes import quoted
from outvote.engine.submission.program import STUB, Program, is_ours
from outvote.engine.submission.statements import Statement, in_notebook

MAX_FATAL_STATEMENTS = 10
MAX_PASSES = 10
MAX_NOTES = 5

in_secret: ContextVar[bool] = ContextVar("in_secret", default=False)
"""Whether the check that is running reads hidden files."""


class Host(Protocol):
    """Where code runs: see Local and Remote."""

    alive: bool
    output: str
    """What the last request printed."""

    @property
    def spent(self) -> float: ...

    def request(self, target: str, *args: Any, **kwargs: Any) -> Any: ...

    def allow(self, limits: Limits) -> None: ...

    def close(self) -> int: ...


Start = Callable[[Program, Limits], Host]


class Clock:
    """The time that one submission has used, over all its processes."""

    def __init__(self) -> None:
        self.hosts: list[Host] = []

    @property
    def spent(self) -> float:
        return sum(host.spent for host in self.hosts)

    def rationed(self, limits: Limits) -> Limits:
        """Shorten the limits once the total is used up. A quick, correct exercise still passes."""
        if self.spent < limits.total_seconds:
            return limits
        return replace(
            limits, cpu_seconds=limits.cpu_seconds / 10, wall_seconds=limits.wall_seconds / 10
        )


class Runner:
    def __init__(
        self, program: Program, start: Start, limits: Limits, clock: Clock, *, patient: bool = False
    ) -> None:
        """If `patient`, each statement gets an exercise's time, and not the short load budget."""
        self.program, self.patient = program, patient
        self.notes: dict[str, None] = {}
        self._start, self._limits, self._clock = start, limits, clock
        self._allowed = limits
        self._host: Host | None = None
        self._saw_secrets = False
        self._lent: dict[str, Callable[..., Any]] = {}
        self._failed: dict[Statement, CodeFailure] = {}
        self._fatal: set[Statement] = set()
        self._survived: set[Statement] = set()
        self._edited: dict[str, Statement] = {}
        self.was_edited = False
        """Whether a definition has been replaced in this process, even if it is back now."""

    @property
    def output(self) -> str:
        return self._host.output if self._host else ""

    @property
    def cut_short(self) -> bool:
        """Whether the load budget has stopped a statement, which a patient load might finish."""
        reasons = [*self.notes, *(failure.message for failure in self._failed.values())]
        return any(CUT_SHORT in reason for reason in reasons)

    def begin(self, limits: Limits) -> None:
        """Start an exercise, with fresh limits and freshly seeded generators."""
        if limits != self._allowed and _sizes(limits) != _sizes(self._allowed):
            self.close()
        self._allowed = limits
        if self._host and self._host.alive:
            self._host.allow(self._clock.rationed(limits))
            try:
                self._host.request(":reset")
            except (CodeFailure, ProcessLost):
                self.close()  # the last exercise left it broken, which is no fault of this one

    def request(self, target: str, *args: Any, **kwargs: Any) -> Any:
        return self._explaining(lambda: self._loaded().request(target, *args, **kwargs))

    def batch(self, target: str, arguments: list[bytes]) -> list[Reply | None]:
        """Make many encoded calls at once. Those that get no reply must be made singly."""
        return [
            reply and Reply(reply.raw, reply.printed, partial(self._explaining, reply.take))
            for reply in self.request(":batch", target, arguments)
        ]

    def lend(self, name: str, function: Callable[..., Any]) -> None:
        if name not in self._lent:
            self._lent[name] = function
            self.close()  # decorators and aliases may hold on to the student's own

    def definition(self, name: str) -> Statement | None:
        """Return the `def` or `class` that now gives this name its meaning, if one does."""
        last = next((s for s in reversed(self.program.statements) if name in s.binds), None)
        if name in self._lent:
            return None
        return self._edited.get(name) or (
            last if last and last.function == name and not last.error else None
        )

    @contextmanager
    def editing(self, new: Statement) -> Iterator[None]:
        """Use another definition for a while."""
        old, edited = self.definition(new.function), self._edited
        self._redefine(self._loaded(), new)
        self._edited = edited | {new.function: new}
        try:
            yield
        finally:
            self._edited = edited
            if old and self._host and self._host.alive:
                self._redefine(self._host, old)

    def _redefine(self, host: Host, definition: Statement) -> None:
        self.was_edited = True
        host.request(":run", definition.source, definition.place, definition.line)

    def close(self) -> None:
        if self._host:
            self._host.close()
        self._host, self.was_edited = None, False

    def _explaining(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except CodeFailure as failure:
            raise self._explained(failure) from failure.__cause__

    def _explained(self, failure: CodeFailure) -> CodeFailure:
        """Trace a missing name back to the statement that should have defined it."""
        for statement in reversed(self._failed):
            if failure.missing in statement.binds:
                cause = self._failed[statement]
                return replace(cause, where=cause.where or statement.where, missing="")
        return failure

    def _loaded(self) -> Host:
        if self._saw_secrets and not in_secret.get():
            self.close()  # or the code could keep hidden data, and print it in another check
        self._saw_secrets = in_secret.get()
        while not (self._host and self._host.alive):
            self._host = self._start(self.program, self._allowed)
            self._clock.hosts.append(self._host)
            self._load(self._host)
        return self._host

    def _load(self, host: Host) -> None:
        self._failed = {s: self._failed[s] for s in self._fatal}
        if self.program.classes:
            host.allow(self._clock.rationed(self._limits))
            host.request(":classes", *self.program.classes)
        statements = _without_replaced_stubs(self.program)
        if not all(self._run(host, statement) for statement in statements):
            return
        for _ in range(MAX_PASSES):
            if not (early := self._out_of_order(statements)):
                break
            if not all(self._run(host, statement) for statement in early):
                return
            for statement in (s for s in early if s not in self._failed):
                self.notes[f"{statement.where} was run after the later cell that it needs."] = None
        handed_out = is_ours(self.program.assignment)
        failed = [
            f"{skipped(s.where, cause).rstrip('.')} (in {quoted(s)})."
            for s, cause in self._failed.items()
            if not (s.error or handed_out(s))
        ]
        self.notes |= dict.fromkeys(failed[:MAX_NOTES])
        if len(failed) > MAX_NOTES:
            self.notes[f"{len(failed) - MAX_NOTES} more statements failed, too."] = None
        host.allow(self._clock.rationed(self._allowed))
        self._lend(host, self._lent)
        for edited in self._edited.values():
            self._redefine(host, edited)

    def _lend(self, host: Host, names: Collection[str]) -> None:
        for name, function in self._lent.items():
            if name in names:
                host.request(":lend", name, function, self.program.classes.get(name, ""))

    def _out_of_order(self, statements: list[Statement]) -> list[Statement]:
        """Return the cells that failed for lack of a name that a later cell has now defined."""
        bound = {n: i for i, s in enumerate(statements) if s not in self._failed for n in s.binds}
        return [
            s
            for i, s in enumerate(statements)
            if s in self._failed
            and in_notebook(s.place)
            and self._failed[s].missing in bound
            and all(bound.get(name, i) <= i for name in s.binds)
        ]

    def _run(self, host: Host, statement: Statement) -> bool:
        """Run one statement, and return whether the process has survived it."""
        if statement in self._fatal:
            return True
        limits = self._clock.rationed(self._limits)
        # A long call into a library ignores the budget's alarm, so the process is stopped instead.
        hurried = statement.computes and not self.patient and limits.cpu_seconds > 2 * LOAD_SECONDS
        host.allow(replace(limits, cpu_seconds=2 * LOAD_SECONDS) if hurried else limits)
        self._failed.pop(statement, None)
        try:
            if statement.error:
                raise CodeFailure(*statement.error.split(": ", 1))
            if self._given_up(statement):
                raise CodeFailure("Stopped", "Too much top-level code has crashed or hung.")
            # A subclass needs its base at once, even where the student's own has failed to load.
            classes = set() if statement.place == STUB else statement.uses & {*self.program.classes}
            self._lend(host, self.program.classes if classes else ())
            self.notes |= dict.fromkeys(self._execute(host, statement))
            self._survived.add(statement)
            self._lend(host, statement.binds)
        except CodeFailure as failure:
            self._failed[statement] = failure
        except ProcessLost as lost:
            if lost.status == "grader_error":
                raise
            self._fatal.add(statement)
            reason = CUT_SHORT if hurried and lost.status == "timed_out" else lost.message
            self._failed[statement] = CodeFailure("Stopped", reason)
            return False
        return True

    def _execute(self, host: Host, s: Statement) -> list[str]:
        duties = self.program.duties[s]
        notes = host.request(":run", s.source, s.place, s.line, duties, s.computes, self.patient)
        # They come from the student's process, which may say anything.
        notes = notes[:MAX_NOTES] if type(notes) is list else []
        return [str(note)[:500].encode(errors="replace").decode() for note in notes]

    def _given_up(self, statement: Statement) -> bool:
        """Bound the cost of a file full of crashes or slow code. Definitions are the last to go."""
        most = MAX_FATAL_STATEMENTS if statement.computes else 2 * MAX_FATAL_STATEMENTS
        overdue = statement.computes and self._clock.spent > self._limits.total_seconds
        return (overdue or len(self._fatal) >= most) and statement not in self._survived


def _without_replaced_stubs(program: Program) -> list[Statement]:
    """A stub that the file redefines must not outlive a definition that fails."""
    last = {name: s for s in program.statements for name in s.binds - s.uses}
    stubs = {s for s in program.statements if s.blank and s.function in program.attempted}
    return [s for s in program.statements if s not in stubs or last.get(s.function, s) is s]


def _sizes(limits: Limits) -> Limits:
    """Return the limits that are fixed when a process starts."""
    return replace(limits, cpu_seconds=1, wall_seconds=1, total_seconds=1)
