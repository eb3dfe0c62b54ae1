"""Finding topics, and loading each from its folder."""

import importlib
import sys
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from outvote.author.topics.files import file_faults
from outvote.author.topics.outline import Outline, Section, lesson_sections, read_toml
from outvote.author.topics.stub import Stub, make_stub
from outvote.author.topics.version import files_in, topic_version
from outvote.engine.grading.cases import BrokenChecks
from outvote.engine.model.assignment import Assignment, Exercise, Question
from outvote.engine.model.checks import Role, with_role
from outvote.engine.model.data_files import FILES, checksum, data_folder, working_in
from outvote.engine.model.errors import UserError, unknown
from outvote.engine.model.libraries import distribution_of, missing

if TYPE_CHECKING:
    from outvote.author.homework.parts import Homework

OUTLINE, LESSON = "topic.toml", "lesson.md"
OF_A_LESSON = (LESSON, "figures.json", "recorded.json")
SETTINGS = "outvote.toml"
OWN_TOPICS = "topics"
"""The folder of a course in which its instructor keeps topics of their own."""


class Topic:
    overlay: Path | None = None
    """A course's folder whose lesson replaces this topic's own."""

    def __init__(self, folder: Path, overlay: Path | None = None) -> None:
        self.folder, self.overlay = folder, overlay
        self.slug = folder.name

    @property
    def home(self) -> Path:
        """The folder of the lesson in use, and of what is generated from that."""
        return self.overlay or self.folder

    @property
    def is_own(self) -> bool:
        """Has the course written the topic, or its lesson?"""
        return self.home.parent.name == OWN_TOPICS

    def path(self, name: str) -> Path:
        reworded = name in OF_A_LESSON and (self.home / name).exists()
        return (self.home if reworded else self.folder) / name

    def text(self, name: str) -> str:
        try:
            return self.path(name).read_text(encoding="utf-8-sig")
        except (OSError, ValueError) as error:
            raise BrokenChecks(f"{self.path(name)} cannot be read: {error}") from error

    @cached_property
    def outline(self) -> Outline:
        """Questions are numbered as the lesson places them."""
        outline = read_toml(self.folder / OUTLINE, Outline, every_fault=True)
        placed = [section.content for section in self.lesson if section.kind == "question"]
        questions = {n: outline.questions[n] for n in placed if n in outline.questions}
        exercises = {
            name: entry.model_copy(update={"points": 0.0}) if name in outline.carried else entry
            for name, entry in outline.exercises.items()
        }
        questions |= outline.questions
        return outline.model_copy(update={"exercises": exercises, "questions": questions})

    @cached_property
    def stub(self) -> Stub:
        solution = self.text("solution.py")
        try:
            stub = make_stub(solution, [*self.outline.exercises], self.outline.given)
            return replace(stub, allowed=(*self.allowed.values(),))
        except (ValueError, SyntaxError) as error:
            raise BrokenChecks(f"The solution of {self.slug} cannot be read: {error}.") from error

    @cached_property
    def lesson(self) -> list[Section]:
        return lesson_sections(self.text(LESSON))

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The data and images that are handed out beside the notebook."""
        if faults := file_faults(self.folder):
            raise BrokenChecks("\n".join(faults))
        return files_in(self.folder / FILES)

    @cached_property
    def allowed(self) -> dict[str, str]:
        return {name: distribution_of(name) for name in self.outline.allowed}

    def require_libraries(self) -> None:
        if absent := " ".join(missing(self.allowed)):
            raise BrokenChecks(
                f"{self.slug} allows {absent}, which is not installed where it is graded. "
                f"Install it there: {sys.executable} -m pip install {absent}"
            )

    @property
    def setup(self) -> str:
        """The notebook's first cell."""
        return f'from outvote.lesson import Lesson\n\nlesson = Lesson("{self.slug}", globals())'

    @cached_property
    def assignment(self) -> Assignment:
        from outvote.author.generate.editions import provided  # it generates a Topic's notebook

        outline, stub = self.outline, self.stub
        exercises = [
            Exercise(name, stub.functions[name].parameters, e.points, e.hints, e.quiz, e.limits)
            for name, e in outline.exercises.items()
        ]
        questions = [Question(n, q.points, q.prompt.strip()) for n, q in outline.questions.items()]
        return Assignment(
            self.slug,
            outline.number,
            outline.title,
            exercises,
            questions,
            outline.ruled_out,
            stub.source,
            sorted(provided(self)),
            allowed=self.allowed,
            files={name: checksum(content) for name, content in self.files.items()},
            data=self.files,
        )

    @cached_property
    def version(self) -> str:
        """Changes whenever a result could: with the topic, its data, the engine or a library."""
        return topic_version(self.folder, self.allowed.values())

    def module(self, name: str) -> ModuleType:
        """Import one of the topic's files, in a package that no other folder shares."""
        package = f"outvote_topic_{zlib.crc32(bytes(self.folder)):08x}"
        if package not in sys.modules:
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = [str(self.folder)]
        self.require_libraries()
        try:
            with working_in(data_folder(self.folder)):
                return importlib.import_module(f"{package}.{name}")
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise BrokenChecks(f"{self.folder / name}.py cannot be loaded: {problem}") from error

    @cached_property
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {name: getattr(self.module("solution"), name) for name in self.outline.exercises}

    def variants(self, kind: str) -> list[tuple[Role, Callable[..., Any]]]:
        """Return the topic's mistakes, ideas or alternatives."""
        if not (self.folder / f"{kind}s.py").exists():
            return []
        return with_role(self.module(f"{kind}s"), kind)


_one_topic = cache(Topic)


def topic_at(folder: Path) -> Topic:
    """A folder with no topic.toml holds another lesson for the built-in topic of its name."""
    original = None if (folder / OUTLINE).exists() else _built_in().get(folder.name)
    return _one_topic(original, folder) if original else _one_topic(folder)


def _built_in() -> dict[str, Path]:
    shipped = find_spec("outvote_reference")
    roots = [Path(root) for root in (shipped.submodule_search_locations or [] if shipped else [])]
    return {folder.name: folder for root in roots for folder in _folders_with(OUTLINE, root)}


def _folders_with(name: str, root: Path) -> list[Path]:
    return [path.parent.resolve() for path in sorted(root.glob(f"*/{name}"))]


def topics_by_slug(course: Path | None) -> dict[str, Topic]:
    built_in = _built_in()
    folders = list(built_in.values())
    if course:
        folders += [f for f in _folders_with(LESSON, course / OWN_TOPICS) if f.name in built_in]
        folders += _folders_with(OUTLINE, course / OWN_TOPICS)
    if not folders:
        raise UserError("This needs the instructor's package, which holds the hidden checks.")
    return {folder.name: topic_at(folder) for folder in folders}


def homeworks_of(course: Path | None) -> dict[str, "Homework"]:
    """Return the assignments that the course's settings make from parts of topics."""
    if not (course and (course / SETTINGS).is_file()):
        return {}
    from outvote.author.homework.parts import read_homeworks  # homeworks are built on topics

    return {each.slug: each for each in read_homeworks(course, topics_by_slug(course))}


def all_topics(course: Path | None = None) -> list[Topic]:
    """Return the topics in teaching order. A course's own replaces ours of the same slug."""
    topics = topics_by_slug(course).values()
    return sorted(topics, key=lambda topic: (topic.outline.number, topic.slug))


def unused_lessons(course: Path) -> list[Path]:
    """Return the course's lessons that have no topic.toml, and no built-in topic's name either."""
    used = {topic.home for topic in topics_by_slug(course).values()}
    return [f / LESSON for f in _folders_with(LESSON, course / OWN_TOPICS) if f not in used]


def find_topic(slug: str, course: Path | None = None) -> Topic:
    """Return a topic or one of the course's homeworks."""
    topics = topics_by_slug(course)
    if slug in topics:
        return topics[slug]
    homeworks = homeworks_of(course)
    if not (course and slug in homeworks):
        raise unknown("assignment", slug, [*topics, *homeworks])
    from outvote.author.homework.build import homework_topic

    return homework_topic(course, homeworks[slug])
