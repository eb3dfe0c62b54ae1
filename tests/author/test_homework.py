from itertools import pairwise

import pytest

from outvote.author.generate.notebook import build_notebook
from outvote.author.homework.names import renamed
from outvote.author.topics.practice import kinds_of
from outvote.author.topics.splice import spliced
from outvote.author.topics.suites import full_suite
from outvote.author.topics.topic import all_topics, find_topic
from outvote.engine.model.errors import UserError
from outvote.engine.submission.statements import split
from workbench import graded, not_passed


def homework(folder, *parts):
    (folder / "outvote.toml").write_text(f"[assignments.hw]\nparts = {list(parts)}\n")
    return find_topic("hw", folder)


def cases(topic, names):
    found = [case for case in full_suite(topic, 1).cases if case.check.exercise in names]
    return sorted((c.check.exercise, c.check.aspect, c.label, c.hidden) for c in found)


def test_renaming_spares_parameters_attributes_and_strings():
    source = 'é = rows.rows("rows")\ndef f(rows=rows):\n    return rows\ndef rows(): ...'
    expected = 'é = new.rows("rows")\ndef f(rows=new):\n    return rows\ndef new(): ...'
    assert renamed(source, {"rows": "new"}) == expected


def test_an_exercise_of_another_week_is_optional_and_costs_nothing(tmp_path):
    topic = homework(tmp_path, "metrics.f1_score")
    points = {exercise.name: exercise.points for exercise in topic.assignment.exercises}
    assert {name for name in points if points[name]} == {"f1_score"}
    assert "2 *" not in topic.stub.source
    answer = "def f1_score(t, p):\n    tp, fn, fp, _ = confusion_counts(t, p)\n"
    answer += "    return 2 * tp / (2 * tp + fp + fn) if tp + fp + fn else float('nan')\n"
    result = graded(f"{topic.stub.source}\n{answer}", topic)
    assert not_passed(result).keys() == set(topic.outline.carried)
    assert result.score == result.max_score == points["f1_score"]


def test_exercises_of_one_name_cannot_share_a_homework(tmp_path):
    with pytest.raises(UserError, match=r"trees\.predict and svm\.predict"):
        homework(tmp_path, "trees", "svm")


@pytest.mark.slow
def test_joined_topics_keep_all_their_checks_and_mistakes(tmp_path):
    topic, roc, voting = homework(tmp_path, "roc", "voting"), *map(find_topic, ["roc", "voting"])
    for part in (roc, voting):
        assert cases(topic, part.assignment.names) == cases(part, part.assignment.names)
    assert len(topic.variants("mistake")) == len(
        roc.variants("mistake") + voting.variants("mistake")
    )
    assert len(full_suite(topic, 1).ideas) == len(roc.variants("idea")) > 0
    assert graded(topic.text("solution.py"), topic).passed
    assert len(kinds_of(topic)) == len(kinds_of(roc) + kinds_of(voting))
    role, mistake = topic.variants("mistake")[-1]
    result = graded(spliced(topic, {role.exercise: mistake}), topic)
    assert result[role.exercise].cause == role.explanation


@pytest.mark.slow
def test_every_second_half_defines_what_its_lesson_uses(tmp_path):
    def undefined(topic):
        cells = [c["source"] for c in build_notebook(topic)["cells"] if c["cell_type"] == "code"]
        statements = [statement for cell in cells for statement in split(cell)]
        return {n for s in statements for n in s.uses} - {n for s in statements for n in s.binds}

    # Parts that allow different libraries cannot share a homework.
    for first, second in pairwise(t for t in all_topics() if not t.assignment.allowed):
        names = [s.content for s in first.lesson if s.kind == "exercise"]
        half = f"{first.slug}.{names[len(names) // 2]}..{names[-1]}"
        topic = homework(tmp_path, half, second.slug)
        assert undefined(topic) <= undefined(first) | undefined(second), half
