"""Exercises that are classes, or that return objects."""

import copy
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from outvote.author.audit.cheats import audit_cheats
from outvote.author.audit.mistakes import audit_mistakes
from outvote.author.audit.mutants import mutants
from outvote.author.homework.excerpt import excerpt
from outvote.author.homework.names import renamed
from outvote.author.topics.splice import spliced
from outvote.author.topics.stub import make_stub
from outvote.author.topics.suites import full_suite
from outvote.author.topics.topic import topic_at
from outvote.checks import class_names, expect
from outvote.engine.grading import explain
from outvote.engine.grading.grader import Options, grade
from outvote.engine.grading.recorder import Recorder
from outvote.engine.grading.run_case import run_case
from outvote.engine.model.limits import Limits
from outvote.engine.runner.local import Local
from outvote.engine.runner.remote import Remote
from outvote.engine.runner.runner import Clock, Runner
from outvote.engine.submission.choose import open_submission
from outvote.engine.submission.program import program_from_source
from workbench import METRICS, as_bytes, script

MODELS = topic_at(Path(__file__).parent.resolve() / "classes_topic" / "models")
SOLUTION = MODELS.text("solution.py")
KNN = MODELS.stub.functions["KNN"]
RIGHT_KNN = f"{KNN.head}\n{KNN.body}"
ONE_NEIGHBOUR = "[: self.k]", "[:1]"
STOOD_IN = "It was graded with a correct"


def in_process(program, limits):
    return Local.beside(MODELS.folder, program.assignment.names)


def changed(*pairs):
    source = SOLUTION
    for old, new in pairs:
        assert old in source
        source = source.replace(old, new)
    return source


def graded(files, *only, start=Remote, suite=None):
    files = {"models.py": files} if isinstance(files, str) else files
    work = open_submission(MODELS.assignment, {n: as_bytes(text) for n, text in files.items()})
    return grade(suite or full_suite(MODELS, 1), work, Options(start, only=only or None))


def test_the_stub_keeps_public_methods_and_nothing_of_the_solution():
    stub = MODELS.stub.source
    assert "class Centre(TransformerMixin, BaseEstimator):" in stub
    assert '    @property\n    def n_classes(self):\n        """The number of labels."""' in stub
    assert not any(word in stub for word in ("_vote", "argsort", "self.k", "import Pipeline"))
    assert MODELS.assignment.exercise("KNN").parameters == ["k"]
    assert {e.status for e in graded(stub).exercises} == {"not_attempted"}


@pytest.mark.slow
def test_nbgrader_clears_a_solved_class_to_its_stub():
    from nbformat.v4 import new_code_cell
    from nbgrader.preprocessors import ClearSolutions

    cell = new_code_cell(KNN.solved("def helper(): ..."))
    compile(cell.source, "", "exec")
    ClearSolutions()._replace_solution_region(cell, "python")
    assert cell.source == KNN.blank


def test_the_stub_of_a_dataclass():
    source = '''
@dataclass
class Line:
    """A line."""

    slope: float
    _secret: int = 7

    def at(self, x):
        # multiply
        return self.slope * x
'''
    line = make_stub(source, ["Line"], []).functions["Line"]
    assert line.parameters == ["slope"]
    assert "slope: float" in line.blank and "secret" not in line.blank
    assert "multiply" not in line.blank


STYLES = {
    "slots": RIGHT_KNN.replace(
        "    def __init__", '    __slots__ = "k", "_X", "_y", "classes_"\n    def __init__'
    ),
    "helper base": RIGHT_KNN.replace("KNN", "Base") + "\nclass KNN(Base):\n    pass",
    "factory": RIGHT_KNN.replace("KNN", "Mine") + "\ndef KNN(k):\n    return Mine(k)",
    "attached later": f"{KNN.blank}\n{RIGHT_KNN.replace('KNN', 'Mine')}\n"
    + "".join(
        f"KNN.{name} = Mine.{name}\n"
        for name in ["__init__", "fit", "n_classes", "weights", "_vote", "predict"]
    ),
    "extended later": RIGHT_KNN.replace("def predict", "def guess")
    + "\nclass KNN(KNN):\n    def predict(self, Z):\n        return self.guess(Z)",
    **{f.__name__: spliced(MODELS, {"KNN": f}) for _, f in MODELS.variants("alternative")},
}


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_correct_styles_pass(style):
    assert graded(STYLES[style], "KNN")["KNN"].status == "passed"


def test_a_class_is_found_in_a_file_of_any_name():
    result = graded({"homework 3": SOLUTION}, "KNN", start=in_process)
    assert (result.file, result.passed) == ("homework 3", True)


def test_feedback_shows_the_calls_that_led_to_the_failure():
    result = graded(changed(ONE_NEIGHBOUR), "KNN")["KNN"]
    rows = dict(result.example.rows)
    assert list(rows) == ["X", "y", "Z", "calls", "returned", "expected"]
    assert rows["calls"] == "model = KNN(3)\nmodel.fit(X, y)\nmodel.predict(Z)"
    assert (result.score, result.mistake) == (0, "ignores-k")


@pytest.mark.slow
@pytest.mark.parametrize("start", [Remote, in_process])
@pytest.mark.parametrize(
    ("old", "new", "score", "words"),
    [
        ("unique(y)\n        return self", "unique(y)", 3.2, "Your `fit` returned None"),
        ("unique(y)\n        return self", "unique(y)\n        return X", 1.2, "the form that"),
        ("classes_", "classes", 1.2, "no attribute `classes_` at this point. A name that does"),
        ("len(self.classes_)", "len(self.labels)", 1.2, "Reading the property raised"),
        ("self.k = k", "self.k, self.classes_ = k, None", 1.2, "Only `fit` may set"),
        ("    @property\n", "", 1.2, "is a function, but it should be a single number"),
        ("np.array([self._vote(z) for z in Z])", "object()", 0, "an object of type 'object'"),
        ("return np.ones(len(distances))", "raise NotImplementedError", 0, "`weights` is not"),
        ("self._X, self._y,", "KNN._X, KNN._y,", 2.4, "KNN, with two models"),
    ],
)
def test_slips_are_explained_and_never_held(start, old, new, score, words):
    result = graded(changed((old, new)), "KNN", start=start)
    assert (result.held, result.score) == (None, score)
    assert words in result["KNN"].message


def test_a_students_own_run_explains_a_fit_that_returns_none():
    full = full_suite(MODELS, 1)
    visible = [case for case in full.cases if not case.hidden]
    suite = replace(full, cases=visible, reference=None, solution=None, signatures=lambda _: [])
    source = changed(("unique(y)\n        return self", "unique(y)"))
    assert "return the object itself" in graded(source, "KNN", suite=suite)["KNN"].problem


BOX = """
class Box:
    def __init__(self, *items): self.items = list(items)
    def __len__(self): return len(self.items)
    def __getitem__(self, place): return self.items[place]
    def __add__(self, other): return Box(*self.items, *other.items)
    def __rmul__(self, times): return Box(*self.items * times)
    def __eq__(self, other): return True
    def add(self, item): self.items.append(item)
def accuracy(*items): return Box(*items)
"""


@pytest.mark.parametrize("start", [Remote, in_process])
def test_what_a_check_can_do_with_an_object(start):
    program = program_from_source(METRICS.assignment, BOX)
    with closing(Runner(program, start, Limits(), Clock())) as runner:
        student, other = Recorder(runner), Recorder(runner)
        box = student.accuracy(1, 2)
        twin = copy.deepcopy(box)
        box.add(3)
        assert (len(box), len(twin), box[-1], list(2 * twin)) == (3, 2, 3, [1, 2, 1, 2])
        expect((box + twin)[2:4], [3, 1])
        assert student.accuracy(box).items[0] is box
        assert box != twin and not callable(box) and class_names(box) == ["Box", "object"]
        with pytest.raises(AssertionError, match="unsupported operand"):
            box - twin
        with pytest.raises(TypeError, match="only to the code that made it"):
            other.accuracy(box)


def test_the_objects_of_a_finished_case_are_freed():
    source = (
        f"{SOLUTION}\nimport gc\ndef tune(): return sum(type(o) is KNN for o in gc.get_objects())"
    )
    suite, program = full_suite(MODELS, 1), program_from_source(MODELS.assignment, source)
    with closing(Runner(program, Remote, Limits(), Clock())) as runner:
        assert suite.judge("KNN", runner).share == 1
        assert runner.request("tune") == 0


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (lambda student: student.KNN(Path("a")), "a value of type 'PosixPath' cannot be sent"),
        (lambda student: expect(student.KNN(), student.KNN()), "type 'KNN' is not plain data"),
    ],
)
def test_an_author_is_told_what_cannot_cross(test, words):
    suite = full_suite(MODELS, 1)
    case = replace(suite.aspects["KNN"]["ordinary"][0], test=test)
    result = run_case(case, Local.of(MODELS.functions), suite.reference)
    assert result.status == "grader_error"
    assert words in explain.problem(result, MODELS.assignment.exercise("KNN"))


def test_a_sparse_matrix_crosses_as_an_array():
    expect(Local.of({"eye": sparse.eye}).request("eye", 2), np.eye(2))


def test_an_object_earns_nothing_where_data_is_due():
    from workbench import graded

    result = graded(script(accuracy="return type('Score', (), {'__eq__': lambda *_: True})()"))
    assert result["accuracy"].score == 0
    assert "an object of type 'Score'" in result["accuracy"].problem


BROKEN = {
    "wrong": changed(ONE_NEIGHBOUR),
    "blank": changed((RIGHT_KNN, KNN.blank)),
    "deleted": changed((RIGHT_KNN, "")),
    "syntax error": changed(("self.k = k", "self.k = = k")),
    "wrong method attached": changed((RIGHT_KNN, f"{RIGHT_KNN}\nKNN.predict = lambda s, Z: Z")),
}


@pytest.mark.slow
@pytest.mark.parametrize("how", BROKEN)
def test_a_broken_class_costs_points_once(how):
    result = graded(BROKEN[how], "KNN", "WeightedKNN", "holdout_accuracy", "best_k")
    assert [e.status == "passed" for e in result.exercises] == [False, True, True, True]
    assert all(STOOD_IN in e.note for e in result.exercises[1:])


def test_a_stand_in_forgives_no_other_mistake():
    result = graded(changed(ONE_NEIGHBOUR, ("1 / distances", "distances")), "WeightedKNN")
    assert (result.score, result["WeightedKNN"].mistake) == (0, "weights-by-distance")
    assert not result.doubts


def test_a_stand_in_can_be_copied_and_tested_for_its_type():
    body = """\
    import copy
    models = [copy.deepcopy(KNN(k).fit(X, y)) for k in ks]
    assert all(isinstance(m, KNN) and m.n_classes <= 2 == len(m.predict(X[:2])) for m in models)
    return max(models, key=lambda model: holdout_accuracy(model, X, y)).k"""
    source = changed(ONE_NEIGHBOUR, (MODELS.stub.functions["best_k"].body, body))
    assert graded(source, "best_k").passed


def test_the_reference_can_use_the_students_own_object():
    result = graded(changed(("len(y) // 2", "2")), "best_k")
    assert result.passed and f"{STOOD_IN} holdout_accuracy" in result["best_k"].note


def test_a_subclass_that_needs_private_parts_of_a_broken_class_is_listed():
    own_hook = changed(
        ("votes = self.weights(", "votes = self._weigh("),
        ("    def _vote(", "    def _weigh(self, d):\n        return d * 0 + 1\n\n    def _vote("),
        ('weights(self, distances):\n        """Return 1', '_weigh(self, distances):\n        """'),
    )
    assert graded(own_hook, "WeightedKNN").passed
    (doubt,) = graded(own_hook.replace(*ONE_NEIGHBOUR), "WeightedKNN").doubts
    assert doubt.startswith("WeightedKNN earns nothing, but it builds on an exercise that failed")


def test_a_stand_in_answers_for_no_other_exercise():
    body = """\
    cells = dict(zip(KNN.fit.__code__.co_freevars, KNN.fit.__closure__))
    ask, stand_ins = cells["ask"].cell_contents, cells["self"].cell_contents
    return stand_ins.unpack(ask(None, "function", "best_k", (X, y, ks), {}))"""
    source = changed(ONE_NEIGHBOUR, (MODELS.stub.functions["best_k"].body, body))
    result = graded(source, "best_k")["best_k"]
    assert result.score == 0 and "KNN cannot take these arguments" in result.problem


@pytest.mark.slow
@pytest.mark.parametrize("start", [Remote, in_process])
@pytest.mark.parametrize(
    "slips",
    [
        {"Centre": (" - self.means_", "")},
        {"make_model": ('", Centre(columns)', '", Centre([0])')},
    ],
)
def test_stand_ins_survive_scikit_learn(slips, start):
    result = graded(changed(*slips.values()), "Centre", "make_model", "tune", start=start)
    assert [e.name for e in result.exercises if e.status != "passed"] == list(slips)
    assert STOOD_IN in result["tune"].note


def test_a_homework_carries_what_its_checks_use_and_renames_no_method():
    assert excerpt(MODELS, ["holdout_accuracy"]).carried[0] == "KNN"
    source = "def fit(): ...\nclass A:\n    def fit(self): return fit()"
    assert renamed(source, {"fit": "fit_2"}).count("fit_2") == 2


@pytest.mark.slow
def test_the_audit():
    findings = audit_mistakes(MODELS, 1) | audit_cheats(MODELS)
    assert not findings["mistakes caught and named"].misses
    assert not findings["cheats that earn nothing"].misses


@pytest.mark.slow
def test_methods_are_mutated_whatever_their_decorators(tmp_path):
    pytest.importorskip("mutmut")
    folder = Path(shutil.copytree(MODELS.folder, tmp_path / "models"))
    source = changed(("len(self.classes_)", "len(self.classes_) + 0"))
    (folder / "solution.py").write_text(source.replace("class KNN", "@final\nclass KNN"))
    found = [mutant for mutant in mutants(topic_at(folder)) if mutant.function == "KNN"]
    assert {"self.k = None", "return len(self.classes_) + 1"} <= {mutant.line for mutant in found}
    for mutant in found:
        compile(mutant.source, "", "exec")
