"""Generates a topic's folder for each homework, so that all other code treats it as a topic.

The folder is named by a digest of its sources, so a change to a topic gives a fresh one.
"""

import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

from outvote.author.generate.editions import PROVIDED, remember
from outvote.author.homework.excerpt import excerpt
from outvote.author.homework.names import clashes, defined, joined, renamed
from outvote.author.homework.parts import Homework
from outvote.author.topics.outline import Section
from outvote.author.topics.practice import has_practice
from outvote.author.topics.topic import OF_A_LESSON, OUTLINE, Topic, topic_at
from outvote.author.topics.version import code_digest, files_digest, files_in
from outvote.engine.model.data_files import FILES
from outvote.engine.model.disk import digest, write_whole
from outvote.engine.model.errors import UserError
from outvote.engine.sandbox.ruled_out import all_ruled_out
from outvote.student.notebook.recordings import FIGURES, RECORDED
from outvote.student.practice.problem import Kind

HOMEWORKS = ".homeworks"
KEEP_CHECKS = "from outvote.engine.model.chosen_checks import keep_checks\n"
MERGED = (OUTLINE, FIGURES, RECORDED)


@dataclass(frozen=True)
class Piece:
    """What a homework takes from one topic."""

    topic: Topic
    exercises: list[str]
    carried: list[str]
    questions: list[str]
    sections: list[Section]

    @property
    def package(self) -> str:
        return f"of_{self.topic.slug}"

    @property
    def code(self) -> str:
        cells = [section.content for section in self.sections if section.kind == "code"]
        return "\n".join([self.topic.text("solution.py"), *cells])


def homework_topic(course: Path, homework: Homework) -> Topic:
    sources = [f"{files_digest(files_in(t.folder))} {names}" for t, names in homework.parts.items()]
    sources += [topic.text(name) for topic in homework.parts for name in _reworded(topic)]
    generator = code_digest(sorted(Path(__file__).parent.glob("*.py")))
    version = digest(part.encode() for part in (*sources, generator, homework.title))
    folder = course.resolve() / HOMEWORKS / version / homework.slug
    if not folder.exists():
        files = _files(homework)
        editions = [place / PROVIDED for t in homework.parts for place in (t.folder, t.home)]
        editions += folder.parent.parent.glob(f"*/{homework.slug}/{PROVIDED}")
        _write(folder, files | {PROVIDED: _all_editions(editions)})
    return topic_at(folder)


def _reworded(topic: Topic) -> list[str]:
    return [name for name in OF_A_LESSON if topic.overlay and (topic.overlay / name).exists()]


def _write(folder: Path, files: dict[str, str | bytes]) -> None:
    """The folder appears whole or not at all, since several processes may be writing it."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        for name, content in files.items():
            write_whole(draft / name, content)
        remember(Topic(draft))
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise


def _files(homework: Homework) -> dict[str, str | bytes]:
    _require_same_libraries(homework)
    pieces = [_piece(topic, chosen) for topic, chosen in homework.parts.items()]
    names = _new_names(homework.slug, pieces)
    exercises = [name for piece in pieces for name in piece.exercises]
    conventions = [piece.topic.stub.docstring.partition("\n\n")[2] for piece in pieces]
    if len(pieces) > 1:
        pairs = zip(pieces, conventions, strict=True)
        conventions = [f"{p.topic.outline.title}: {text}" for p, text in pairs if text]
    docstring = "\n\n".join(filter(None, [homework.title, *conventions]))
    docstring = docstring.replace("\\", "\\\\").replace('"', '\\"')
    solutions = [renamed(p.topic.text("solution.py"), names[p.package]) for p in pieces]
    files: dict[str, str | bytes] = {
        OUTLINE: _outline(homework.title, pieces, names),
        "solution.py": f'"""{docstring}"""\n\n{joined(solutions)}',
        "lesson.md": "\n\n".join(_lesson(pieces, names)) + "\n",
        "visible.py": f"{_visible(pieces)}\n\nkeep_checks(globals(), {exercises})\n",
        "hidden.py": KEEP_CHECKS
        + _imported(pieces, "hidden", f"\nkeep_checks(globals(), {exercises})"),
        "mistakes.py": _imported(pieces, "mistakes"),
        "ideas.py": _imported(pieces, "ideas"),
        "alternatives.py": _imported(pieces, "alternatives"),
        **_recordings(homework.slug, pieces, names),
    }
    if practice := _practice(pieces):
        files["practice.py"] = practice
    for piece in pieces:
        own = files_in(piece.topic.folder).items()
        files |= {
            f"{piece.package}/{name}": data
            for name, data in own
            if name not in MERGED and not name.startswith(f"{FILES}/")
        }
    return files | _shared_files(homework)


def _shared_files(homework: Homework) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for topic in homework.parts:
        for name, content in topic.files.items():
            if files.setdefault(f"{FILES}/{name}", content) != content:
                first = next(other.slug for other in homework.parts if name in other.files)
                raise UserError(
                    f"{homework.slug} cannot hold parts of both {first} and {topic.slug}, "
                    f"which have different files named {name}."
                )
    return files


def _require_same_libraries(homework: Homework) -> None:
    """One file holds all the exercises, so a library cannot be allowed in only some of them."""
    for topic, other in permutations(homework.parts, 2):
        if banned := topic.allowed.keys() & all_ruled_out(other.assignment):
            raise UserError(
                f"{homework.slug} cannot hold parts of both {topic.slug}, which allows "
                f"{min(banned)}, and {other.slug}, which rules it out."
            )


def _piece(topic: Topic, chosen: list[str]) -> Piece:
    cut, outline = excerpt(topic, chosen), topic.outline
    exercises = [name for name in outline.exercises if name in [*chosen, *cut.carried]]
    questions = [name for name in outline.questions if name in chosen]
    return Piece(topic, exercises, cut.carried, questions, cut.sections)


def _new_names(slug: str, pieces: list[Piece]) -> dict[str, dict[str, str]]:
    """Return what to rename in each piece. Exercises and questions keep their names."""
    owners: dict[str, str] = {}
    for piece in pieces:
        for name in [*piece.exercises, *piece.questions]:
            if (owner := owners.setdefault(name, piece.topic.slug)) != piece.topic.slug:
                raise UserError(
                    f"{slug} cannot hold both {owner}.{name} and {piece.topic.slug}.{name}, "
                    "which have the same name."
                )
    names, taken = {}, dict.fromkeys(owners, "")
    for piece in pieces:
        own = {n: code for n, code in defined(piece.code).items() if n not in piece.exercises}
        names[piece.package] = clashes(piece.topic.slug, own, taken)
        taken = own | taken
    return names


def _outline(title: str, pieces: list[Piece], names: dict[str, dict[str, str]]) -> str:
    def table(values: dict[str, Any]) -> list[str]:
        return [f"{key} = {text(value)}" for key, value in values.items()]

    def text(value: Any) -> str:
        inline = isinstance(value, dict)
        return f"{{{', '.join(table(value))}}}" if inline else json.dumps(value, ensure_ascii=False)

    top = {
        "number": pieces[0].topic.outline.number,
        "title": title,
        "given": [names[p.package].get(n, n) for p in pieces for n in p.topic.outline.given],
        "ruled_out": sorted({name for p in pieces for name in p.topic.outline.ruled_out}),
        "allowed": sorted({name for p in pieces for name in p.topic.outline.allowed}),
        "carried": [name for piece in pieces for name in piece.carried],
    }
    lines = table(top)
    for piece in pieces:
        for kind, chosen in (("exercises", piece.exercises), ("questions", piece.questions)):
            for name in chosen:
                entry = getattr(piece.topic.outline, kind)[name]
                lines += ["", f"[{kind}.{name}]", *table(entry.model_dump())]
    return "\n".join(lines) + "\n"


def _lesson(pieces: list[Piece], names: dict[str, dict[str, str]]) -> Iterator[str]:
    for piece in pieces:
        if len(pieces) > 1:
            yield f"# {piece.topic.outline.title}"
        for section in piece.sections:
            if section.kind == "text":
                yield section.content
            elif section.kind == "code":
                yield f"```python\n{renamed(section.content, names[piece.package])}\n```"
            else:
                yield f'```python {section.kind}="{section.content}"\n```'


def _visible(pieces: list[Piece]) -> str:
    """Students get this file alone, so it holds the checks themselves."""
    sources, taken = [], dict[str, str]()
    for piece in pieces:
        own = defined(source := piece.topic.text("visible.py"))
        sources.append(renamed(source, clashes(piece.topic.slug, own, taken)))
        taken = own | taken
    sources[0] += f"\n{KEEP_CHECKS}"
    return joined(sources)


def _imported(pieces: list[Piece], module: str, ending: str = "") -> str:
    """Return a module that imports each topic's checks, or the variants of its exercises."""
    lines = []
    for piece in pieces:
        if module == "hidden":
            found = [
                name for name in defined(piece.topic.text("hidden.py")) if name.startswith("test")
            ]
        else:
            variants = piece.topic.variants(module.removesuffix("s"))
            found = [f.__name__ for role, f in variants if role.exercise in piece.exercises]
        lines += [
            f"from .{piece.package}.{module} import {name} as {name}_{piece.topic.slug}"
            for name in found
        ]
    return "\n".join([*lines, ending, ""])


def _practice(pieces: list[Piece]) -> str:
    """Return a module that imports each topic's kinds of practice problem."""
    lines: dict[str, str] = {}
    for piece in pieces:
        module = vars(piece.topic.module("practice")) if has_practice(piece.topic) else {}
        for name, kind in module.items():
            if isinstance(kind, Kind):
                line = f"from .{piece.package}.practice import {name} as {name}_{piece.topic.slug}"
                lines.setdefault(kind.name, f"{line}\n")
    return "".join(lines.values())


def _recordings(slug: str, pieces: list[Piece], names: dict[str, dict[str, str]]) -> dict[str, str]:
    """Keep the recorded figures and experiments of the chapters that are in the homework."""
    index: dict[str, Any] = {"figures": {}, "experiments": {}}
    results: dict[str, Any] = {}
    ours = {piece.topic.slug: piece.exercises for piece in pieces}
    for piece in pieces:
        new = {name: names[piece.package].get(name, name) for name in defined(piece.code)}
        recorded = _json(piece.topic.path(RECORDED))
        results |= {new[name]: value for name, value in recorded.items() if name in new}
        for kind, entries in index.items():
            for name, entry in _json(piece.topic.path(FIGURES)).get(kind, {}).items():
                if name in new:
                    uses = entry["uses"]
                    own = [n for topic in ours for n in uses.get(topic, []) if n in ours[topic]]
                    others = {topic: used for topic, used in uses.items() if topic not in ours}
                    entries[new[name]] = entry | {"uses": others | ({slug: own} if own else {})}
    return {FIGURES: json.dumps(index), RECORDED: json.dumps(results) + "\n"}


def _all_editions(paths: Iterable[Path]) -> str:
    editions = [*map(_json, paths)]
    kinds = ("parts", "lines")
    return json.dumps({k: sorted({n for each in editions for n in each.get(k, [])}) for k in kinds})


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}
