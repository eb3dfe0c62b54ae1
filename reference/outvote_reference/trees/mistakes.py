"""Wrong solutions that students really write, each with words that leave the fix to them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from outvote.checks import mistake

from .solution import (
    Flags,
    Floats,
    Labels,
    Rule,
    Tree,
    all_equal,
    best_attribute,
    best_threshold,
    entropy,
    grow_regression_tree,
    grow_tree,
    misclassification,
    predict,
    regression_threshold,
    routes,
    rules,
    sides,
    split_entropy,
)

Array = np.ndarray
Score = Callable[[Array, Array], float]

UNWEIGHTED = (
    "Your branches count equally, whatever their size. How is each branch weighted in the split "
    "entropy?"
)
WORST = "You choose the split with the highest split entropy. Is a high value good here?"
UNSORTED = "You take midpoints of values that are next to each other as given. Are they in order?"
PARTS_EQUALS = (
    "You score cuts between equal values. Can `values <= t` send one of them left and the other "
    "right?"
)
EQUAL_ROWS = "You try to split rows that are all equal. What is the third reason to make a leaf?"
NO_GAIN = (
    "You stop when no split lowers the entropy. Is that one of the three reasons to make a leaf?"
)
FORGETS_THETA = "Your branches grow in full, whatever theta is. Does it reach the deeper nodes?"
BARE_INNER_NODES = (
    'Only your leaves have an "answer". Inner nodes need one too, for pruning and for unseen codes.'
)
ALL_CATEGORICAL = "You give every number a branch of its own. How do measurements split?"
KEEPS_OLD_TESTS = "Your rules keep tests from earlier paths. When should a test leave the list?"


def shares_of(labels: Labels) -> Floats:
    return np.unique(labels, return_counts=True)[1] / len(labels)


@mistake(
    "misclassification",
    "That is the share that a leaf gets right. What does it get wrong?",
    credit="understanding",
)
def share_of_the_commonest(labels: Labels) -> float:
    return shares_of(labels).max()


@mistake(
    "misclassification",
    "You take the share of the rarest class. With three classes, is it the only one that is "
    "misclassified?",
    credit="understanding",
)
def share_of_the_rarest(labels: Labels) -> float:
    return shares_of(labels).min()


@mistake(
    "misclassification",
    "You return how many are wrong. A share is out of how many?",
    credit="understanding",
)
def counts_the_errors(labels: Labels) -> float:
    return len(labels) * misclassification(labels)


@mistake("misclassification", "That is the Gini index. This measure uses only the largest share.")
def gini_index(labels: Labels) -> float:
    return 1 - np.sum(shares_of(labels) ** 2)


@mistake(
    "entropy",
    "You use the natural logarithm, which gives nats. Which base gives bits?",
    credit="form",
)
def entropy_in_nats(labels: Labels) -> float:
    return entropy(labels) * np.log(2)


@mistake("entropy", "You use logarithms to base 10. Which base gives bits?", credit="form")
def entropy_in_digits(labels: Labels) -> float:
    return entropy(labels) * np.log10(2)


@mistake(
    "entropy",
    "Your entropy is negative. What sign does the logarithm of a share have?",
    credit="understanding",
)
def forgets_the_minus(labels: Labels) -> float:
    return -entropy(labels)


@mistake(
    "entropy",
    "You use the counts of the classes as p. What must the p add up to?",
    credit="understanding",
)
def counts_for_shares(labels: Labels) -> float:
    counts = np.bincount(labels)
    return -float(counts @ np.log2(np.maximum(counts, 1)))


@mistake("entropy", "You add up the logarithms alone. What is each one weighted by?")
def unweighted_logarithms(labels: Labels) -> float:
    return -np.sum(np.log2(shares_of(labels)))


@mistake(
    "entropy",
    "You add a term for each example, so a class counts again and again.",
    credit="understanding",
)
def a_term_for_each_example(labels: Labels) -> float:
    p = np.bincount(labels)[labels] / len(labels)
    return -np.sum(p * np.log2(p))


@mistake(
    "entropy", "You allow for two classes only. How many can the labels hold?", credit="promise"
)
def two_classes_only(labels: Labels) -> float:
    return entropy((labels == 1).astype(int))


@mistake(
    "entropy",
    "You take the mean of the labels for a share, which holds only for the classes 0 and 1. How "
    "many classes can the labels hold?",
    credit="promise",
)
def mean_label_as_share(labels: Labels) -> float:
    p = np.mean(labels)
    return 0.0 if p in (0, 1) else -p * np.log2(p) - (1 - p) * np.log2(1 - p)


@mistake(
    "entropy",
    "An absent class gives you 0 × log 0, which is nan. What should it add?",
    credit="promise",
)
def log_of_zero(labels: Labels) -> float:
    return entropy(labels) if np.bincount(labels).all() else np.nan


def impurities(
    values: Array, y: Array, impurity: Callable[[Array], float] = lambda y: entropy(y)
) -> Floats:
    return np.array([impurity(y[values == value]) for value in np.unique(values)])


@mistake("split_entropy", UNWEIGHTED, credit="understanding")
def mean_of_branches(values: Floats, labels: Labels) -> float:
    return impurities(values, labels).mean()


@mistake(
    "split_entropy",
    "You add the branches' entropies as they are. What weights do they get?",
    credit="understanding",
)
def sum_of_branches(values: Floats, labels: Labels) -> float:
    return impurities(values, labels).sum()


@mistake(
    "split_entropy",
    "You weight by the branches' sizes. Do those weights add up to 1?",
    credit="understanding",
)
def weights_are_counts(values: Floats, labels: Labels) -> float:
    return len(labels) * split_entropy(values, labels)


@mistake(
    "split_entropy",
    "That is the information gain, the entropy removed. How much is left?",
    credit="understanding",
)
def information_gain(values: Array, labels: Labels) -> float:
    return entropy(labels) - split_entropy(values, labels)


@mistake(
    "split_entropy",
    "You make only two branches. How many does a column of codes need?",
    credit="understanding",
)
def two_branches_only(values: Floats, labels: Labels) -> float:
    return split_entropy(values != 0, labels)


def midpoints(values: Floats) -> Floats:
    return (values[:-1] + values[1:]) / 2


def lowest(score: Score, values: Floats, y: Array, candidates: Floats | None = None) -> float:
    candidates = midpoints(np.unique(values)) if candidates is None else candidates
    return min(candidates, key=lambda t: round(score(values <= t, y), 12))


def cut_by_position(score: Score, values: Floats, y: Array) -> float:
    order = np.argsort(values, kind="stable")
    positions = np.arange(len(y), dtype=float)
    return midpoints(values[order])[int(lowest(score, positions, y[order]))]


@mistake("best_threshold", WORST)
def highest_entropy(values: Floats, labels: Labels) -> float:
    return lowest(information_gain, values, labels)


@mistake("best_threshold", WORST)
def highest_entropy_from_above(values: Floats, labels: Labels) -> float:
    return lowest(information_gain, values, labels, np.unique(values)[-2::-1])


@mistake("best_threshold", UNWEIGHTED, credit="understanding")
def unweighted_sides(values: Floats, labels: Labels) -> float:
    return lowest(sum_of_branches, values, labels)


@mistake(
    "best_threshold",
    "You minimise the number of errors. Which impurity is asked for?",
    credit="understanding",
)
def fewest_errors(values: Floats, labels: Labels) -> float:
    def errors(left: Array, y: Array) -> float:
        return impurities(left, y, counts_the_errors).sum()

    return lowest(errors, values, labels)


@mistake("best_threshold", UNSORTED, credit="understanding")
def unsorted_midpoints(values: Floats, labels: Labels) -> float:
    return lowest(split_entropy, values, labels, midpoints(values))


@mistake(
    "best_threshold",
    "You sort the values, but their labels stay where they were.",
    credit="understanding",
)
def labels_left_unsorted(values: Floats, labels: Labels) -> float:
    return best_threshold(np.sort(values), labels)


@mistake(
    "best_threshold",
    "Your t is the first value of the right side. Where does <= send it?",
    credit="form",
)
def value_above_the_gap(values: Floats, labels: Labels) -> float:
    return values[values > best_threshold(values, labels)].min()


@mistake(
    "best_threshold",
    "You return the best split's entropy. Which t gave it?",
    credit="understanding",
)
def returns_the_entropy(values: Floats, labels: Labels) -> float:
    return split_entropy(values <= best_threshold(values, labels), labels)


@mistake("best_threshold", PARTS_EQUALS, credit="form")
def parts_equal_values(values: Floats, labels: Labels) -> float:
    return cut_by_position(split_entropy, values, labels)


@mistake(
    "best_threshold",
    "When no split lowers the entropy, your t leaves one side empty. Which of your candidates "
    "sends every value the same way?",
    by_symptom=True,
)
def leaves_a_side_empty(values: Floats, labels: Labels) -> float:
    return lowest(split_entropy, values, labels, np.unique(values)[::-1])


@mistake(
    "best_threshold",
    "You return no threshold unless a split lowers the entropy. The docstring asks for one even "
    "then.",
)
def needs_a_gain(values: Floats, labels: Labels) -> float | None:
    t = best_threshold(values, labels)
    return t if information_gain(values <= t, labels) > 1e-12 else None


def branches_of(values: Floats, y: Labels, categorical: Any) -> Array:
    return values if categorical else values <= best_threshold(values, y)


def lowest_column(score: Score, X: Floats, y: Labels, categorical: Flags) -> int:
    varying = [j for j in range(X.shape[1]) if not all_equal(X[:, j])]
    return min(varying, key=lambda j: round(score(branches_of(X[:, j], y, categorical[j]), y), 12))


@mistake("best_attribute", WORST)
def worst_column(X: Floats, y: Labels, categorical: Flags) -> int:
    return lowest_column(information_gain, X, y, categorical)


@mistake("best_attribute", ALL_CATEGORICAL, credit="understanding")
def all_columns_categorical(X: Floats, y: Labels, categorical: Flags) -> int:
    return lowest_column(split_entropy, X, y, np.ones_like(categorical))


@mistake("best_attribute", ALL_CATEGORICAL, credit="understanding")
def all_categorical_from_the_right(X: Floats, y: Labels, categorical: Flags) -> int:
    return X.shape[1] - 1 - lowest_column(split_entropy, X[:, ::-1], y, np.ones_like(categorical))


@mistake(
    "best_attribute",
    "You cut category codes at a threshold. Does their order mean anything?",
    credit="understanding",
)
def all_columns_numeric(X: Floats, y: Labels, categorical: Flags) -> int:
    return best_attribute(X, y, np.zeros_like(categorical))


@mistake("best_attribute", UNWEIGHTED, credit="understanding")
def unweighted_columns(X: Floats, y: Labels, categorical: Flags) -> int:
    return lowest_column(mean_of_branches, X, y, categorical)


@mistake("best_attribute", "You compare a numeric column's threshold, not the entropy it leaves.")
def threshold_as_score(X: Floats, y: Labels, categorical: Flags) -> int:
    scores = [split_entropy if flag else best_threshold for flag in categorical]
    return int(np.argmin([score(values, y) for score, values in zip(scores, X.T, strict=True)]))


@mistake(
    "best_attribute",
    "You can choose a constant column, which does not divide the rows at all.",
    credit="promise",
)
def keeps_constant_columns(X: Floats, y: Labels, categorical: Flags) -> int:
    branches = [branches_of(v, y, categorical[j] or all_equal(v)) for j, v in enumerate(X.T)]
    return int(np.argmin([round(split_entropy(branch, y), 12) for branch in branches]))


def walk(
    tree: Tree, X: Floats, stuck: Callable[[Tree, float], Tree], strict: bool = False
) -> list[float]:
    """Predict row by row. `stuck` says where to go when a code has no branch."""

    def answer(node: Tree, row: Any) -> float:
        if "branches" not in node:
            return node["answer"]
        key = value = row[node["column"]]
        if "threshold" in node:
            left = value < node["threshold"] if strict else value <= node["threshold"]
            key = "left" if left else "right"
        return answer(node["branches"].get(key) or stuck(node, value), row)

    return [answer(tree, row) for row in X]


def as_leaf(node: Tree, *_: Any) -> Tree:
    return {"answer": node["answer"]}


def each_branch(change: Callable[[Tree], Tree], node: Tree) -> Tree:
    if "branches" not in node:
        return node
    return node | {"branches": {key: change(child) for key, child in node["branches"].items()}}


def mirrored(node: Tree) -> Tree:
    node = each_branch(mirrored, node)
    if "threshold" in node:
        node["branches"] = {"left": node["branches"]["right"], "right": node["branches"]["left"]}
    return node


@mistake("predict", 'You stop at the root. Every node has an "answer": what marks a leaf?')
def stops_at_the_root(tree: Tree, X: Floats) -> Array:
    return predict(as_leaf(tree), X)


@mistake(
    "predict",
    "You take one step and stop. What if the branch is not a leaf?",
    credit="understanding",
)
def takes_one_step(tree: Tree, X: Floats) -> Array:
    return predict(each_branch(as_leaf, tree), X)


@mistake(
    "predict",
    "You send the small values right. Which branch is for value <= threshold?",
    credit="understanding",
)
def sides_swapped(tree: Tree, X: Floats) -> Array:
    return predict(mirrored(tree), X)


@mistake(
    "predict",
    "You store the answers as integers. What does that do to a regression tree's?",
    credit="promise",
)
def truncates_answers(tree: Tree, X: Floats) -> Array:
    return predict(tree, X).astype(int)


@mistake(
    "predict",
    "You send a value that equals the threshold right. Where does it belong?",
    credit="form",
)
def strictly_less(tree: Tree, X: Floats) -> list[float]:
    return walk(tree, X, as_leaf, strict=True)


@mistake(
    "predict",
    "You assume that every code has a branch. What does the docstring ask for when one has none?",
)
def unseen_code_raises(tree: Tree, X: Floats) -> list[float]:
    return walk(tree, X, lambda node, code: node["branches"][int(code)])


@mistake(
    "predict", "For an unseen code you return the root's answer. At which node does the row stop?"
)
def unseen_code_asks_the_root(tree: Tree, X: Floats) -> list[float]:
    return walk(tree, X, lambda *_: as_leaf(tree))


@mistake("predict", "You send an unseen code down another code's branch. It should stop there.")
def unseen_code_takes_a_branch(tree: Tree, X: Floats) -> list[float]:
    return walk(tree, X, lambda node, _: next(iter(node["branches"].values())))


def cut_back(node: Tree, X: Floats, y: Array, stop: Callable[[Tree, Array, Array], bool]) -> Tree:
    """Make a leaf of each highest node at which `stop` holds for the rows that reach it."""
    if "branches" not in node or stop(node, X, y):
        return as_leaf(node)
    parts = routes(node, X).items()
    return node | {
        "branches": {k: cut_back(node["branches"][k], X[r], y[r], stop) for k, r in parts}
    }


def entropy_after(node: Tree, X: Floats, y: Labels) -> float:
    return sum(rows.mean() * entropy(y[rows]) for rows in routes(node, X).values())


def gain_at(node: Tree, X: Floats, y: Labels) -> float:
    return entropy(y) - entropy_after(node, X, y)


def answers_on_leaves(node: Tree) -> Tree:
    inner = each_branch(answers_on_leaves, node)
    return {key: part for key, part in inner.items() if key != "answer" or "branches" not in node}


def without_equal_rows(tree: Tree, X: Floats, y: Array) -> Tree:
    """Raise, as a search for a split does, if some equal rows have different targets."""
    if len(np.unique(X, axis=0)) < len(np.unique(np.column_stack([X, y]), axis=0)):
        raise ValueError("no column can split these rows")
    return tree


@mistake(
    "grow_tree",
    "You grow the full tree, whatever theta is. When is a mixed node a leaf?",
    credit="promise",
)
def ignores_theta(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    return grow_tree(X, y, categorical, 0)


@mistake("grow_tree", FORGETS_THETA, credit="promise")
def theta_at_the_root_only(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    return grow_tree(X, y, categorical, theta if entropy(y) < theta else 0)


@mistake(
    "grow_tree",
    "You compare theta with the entropy after the split. Whose entropy counts?",
    credit="promise",
)
def theta_on_split_entropy(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    full = grow_tree(X, y, categorical, 0)
    return cut_back(full, X, y, lambda *at: entropy_after(*at) < theta)


@mistake(
    "grow_tree",
    "You compare theta with the gain of the split. Whose entropy counts?",
    credit="promise",
)
def theta_on_gain(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    full = grow_tree(X, y, categorical, 0)
    return cut_back(full, X, y, lambda *at: gain_at(*at) < theta)


@mistake(
    "grow_tree",
    "With theta = 0 you split pure nodes too. Is an entropy of 0 below 0?",
    credit="promise",
)
def splits_pure_nodes(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    if theta > 0 or all_equal(X):
        return grow_tree(X, y, categorical, theta)
    j = best_attribute(X, y, categorical)
    node: Tree = {"answer": int(np.bincount(y).argmax()), "column": j}
    parts = {int(code): X[:, j] == code for code in np.unique(X[:, j])}
    if not categorical[j]:
        node["threshold"] = t = best_threshold(X[:, j], y)
        parts = sides(X[:, j], t)
    branches = {k: splits_pure_nodes(X[r], y[r], categorical, 0) for k, r in parts.items()}
    return node | {"branches": branches}


@mistake(
    "grow_tree",
    "You use each column only once on a path. A numeric column can be split again, at another "
    "threshold.",
    credit="promise",
)
def uses_a_column_once(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    node = grow_tree(X, y, categorical, theta)
    if "branches" in node:
        spent = np.where(np.arange(X.shape[1]) == node["column"], 0, X)
        for key, rows in routes(node, X).items():
            node["branches"][key] = uses_a_column_once(spent[rows], y[rows], categorical, theta)
    return node


@mistake(
    "grow_tree",
    "You split category codes at a threshold. How many branches should they get?",
    credit="understanding",
)
def cuts_categories(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    return grow_tree(X, y, np.zeros_like(categorical), theta)


@mistake("grow_tree", BARE_INNER_NODES, credit="promise")
def inner_nodes_lack_answers(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    return answers_on_leaves(grow_tree(X, y, categorical, theta))


@mistake("grow_tree", NO_GAIN, credit="promise")
def stops_without_gain(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    tree = grow_tree(X, y, categorical, theta)
    return cut_back(tree, X, y, lambda *at: gain_at(*at) < 1e-12)


@mistake("grow_tree", EQUAL_ROWS, credit="promise")
def splits_equal_rows(X: Floats, y: Labels, categorical: Flags, theta: float) -> Tree:
    return without_equal_rows(grow_tree(X, y, categorical, theta), X, y)


@mistake(
    "rules",
    "Each of your rules has only the last test. What else must hold to reach a leaf?",
    credit="understanding",
)
def last_condition_only(tree: Tree) -> list[Rule]:
    return [(conditions[-1:], answer) for conditions, answer in rules(tree)]


@mistake("rules", KEEPS_OLD_TESTS, credit="understanding")
def never_drops_a_test(tree: Tree) -> list[Rule]:
    found: list[Rule] = []
    so_far: dict[Any, None] = {}
    for conditions, answer in rules(tree):
        so_far |= dict.fromkeys(conditions)
        found.append((list(so_far), answer))
    return found


@mistake("rules", KEEPS_OLD_TESTS, credit="understanding")
def never_backtracks(tree: Tree) -> list[Rule]:
    path: list[Any] = []

    def walk(node: Tree) -> list[Rule]:
        found = [] if "branches" in node else [(list(path), node["answer"])]
        for key, child in node.get("branches", {}).items():
            relation = {"left": "<=", "right": ">"}.get(key, "==")
            path.append((node["column"], relation, node.get("threshold", key)))
            found += walk(child)
        return found

    return walk(tree)


@mistake(
    "rules",
    "Your rules hold tests from other paths. Do several of them share one list?",
    credit="understanding",
)
def one_shared_list(tree: Tree) -> list[Rule]:
    everything = list(dict.fromkeys(test for conditions, _ in rules(tree) for test in conditions))
    return [(everything, answer) for _, answer in rules(tree)]


@mistake(
    "rules",
    "Your two sides have changed places. Which branch is for value <= threshold?",
    credit="understanding",
)
def relations_swapped(tree: Tree) -> list[Rule]:
    return rules(mirrored(tree))


@mistake(
    "rules",
    "You give both sides the same relation. What holds for a row that goes right?",
    credit="understanding",
)
def right_side_not_negated(tree: Tree) -> list[Rule]:
    return [([(j, s.replace(">", "<="), v) for j, s, v in tests], c) for tests, c in rules(tree)]


@mistake(
    "rules",
    "Both of your sides hold the threshold itself. Which way does a row on it go?",
    credit="form",
)
def right_side_inclusive(tree: Tree) -> list[Rule]:
    return [([(j, s.replace(">", ">="), v) for j, s, v in tests], c) for tests, c in rules(tree)]


@mistake(
    "rules",
    "A tree that is one leaf gives you no rule. What does it answer, and when?",
    credit="promise",
)
def no_rule_for_a_leaf(tree: Tree) -> list[Rule]:
    return [rule for rule in rules(tree) if rule[0]]


def leaf_excess(node: Tree, X: Floats, y: Labels) -> int:
    return np.sum(y != node["answer"]) - np.sum(y != predict(node, X))


def bottom_up(
    node: Tree, X: Floats, y: Labels, decide: Callable[[Tree, Floats, Labels], Tree]
) -> Tree:
    if "branches" not in node:
        return node
    parts = routes(node, X).items()
    branches = {k: bottom_up(node["branches"][k], X[r], y[r], decide) for k, r in parts}
    return decide(node | {"branches": branches}, X, y)


def leaf_if_no_worse(node: Tree, X: Floats, y: Labels) -> Tree:
    return as_leaf(node) if leaf_excess(node, X, y) <= 0 else node


@mistake(
    "prune",
    "You judge a node before its branches are pruned. Might they improve first?",
    credit="promise",
)
def prunes_from_the_top(tree: Tree, X: Floats, y: Labels) -> Tree:
    return cut_back(tree, X, y, lambda *at: leaf_excess(*at) <= 0)


@mistake(
    "prune",
    "You judge every node on all the held-out rows. Which of them ever reach it?",
    credit="understanding",
)
def all_rows_at_every_node(tree: Tree, X: Floats, y: Labels) -> Tree:
    return bottom_up(tree, X, y, lambda node, *_: leaf_if_no_worse(node, X, y))


@mistake(
    "prune",
    "Your new leaves answer the held-out majority. Which answer does a node keep?",
    credit="promise",
)
def relabels_from_held_out(tree: Tree, X: Floats, y: Labels) -> Tree:
    def decide(node: Tree, X: Floats, y: Labels) -> Tree:
        relabelled = node | {"answer": int(np.bincount(y).argmax())} if len(y) else node
        return as_leaf(relabelled) if leaf_excess(relabelled, X, y) <= 0 else node

    return bottom_up(tree, X, y, decide)


@mistake(
    "prune",
    "You keep a split that does no better than a leaf. Which way does a tie go?",
    credit="form",
)
def keeps_ties(tree: Tree, X: Floats, y: Labels) -> Tree:
    return bottom_up(tree, X, y, lambda *at: as_leaf(*at) if leaf_excess(*at) < 0 else at[0])


@mistake("prune", "You keep a node that no row reaches. How many errors would a leaf make there?")
def keeps_unreached_nodes(tree: Tree, X: Floats, y: Labels) -> Tree:
    return bottom_up(tree, X, y, lambda *at: leaf_if_no_worse(*at) if len(at[2]) else at[0])


@mistake("prune", "You judge only the root. Can a useful split have useless ones below it?")
def prunes_only_the_root(tree: Tree, X: Floats, y: Labels) -> Tree:
    return leaf_if_no_worse(tree, X, y)


def summed(impurity: Callable[[Array], float]) -> Score:
    return lambda left, y: impurities(left, y, impurity).sum()


def squared_error(targets: Floats) -> float:
    return len(targets) * targets.var()


@mistake(
    "regression_threshold",
    "You add the sides' mean errors, so a side of one example counts as much as a side of fifty.",
    credit="understanding",
)
def adds_the_variances(values: Floats, targets: Floats) -> float:
    return lowest(summed(np.var), values, targets)


@mistake(
    "regression_threshold",
    "You add up absolute distances. Which error is asked for?",
    credit="understanding",
)
def absolute_error(values: Floats, targets: Floats) -> float:
    return lowest(summed(lambda y: np.abs(y - y.mean()).sum()), values, targets)


@mistake(
    "regression_threshold",
    "You sort the values, but their targets stay where they were.",
    credit="understanding",
)
def targets_left_unsorted(values: Floats, targets: Floats) -> float:
    return regression_threshold(np.sort(values), targets)


@mistake("regression_threshold", UNSORTED, credit="understanding")
def unsorted_cuts(values: Floats, targets: Floats) -> float:
    return lowest(summed(squared_error), values, targets, midpoints(values))


@mistake("regression_threshold", PARTS_EQUALS, credit="form")
def parts_equal_inputs(values: Floats, targets: Floats) -> float:
    return cut_by_position(summed(squared_error), values, targets)


@mistake(
    "regression_threshold",
    "You find no threshold when no split lowers the error. What does your best so far start at?",
)
def needs_a_lower_error(values: Floats, targets: Floats) -> float | None:
    threshold = regression_threshold(values, targets)
    return None if np.isclose(targets[values <= threshold].mean(), targets.mean()) else threshold


def stopped_by(impurity: Callable[[Array], float], X: Floats, y: Floats, theta: float) -> Tree:
    return cut_back(grow_regression_tree(X, y, 0), X, y, lambda *at: impurity(at[2]) < theta)


@mistake(
    "grow_regression_tree",
    "You compare theta with the sum of squared errors, not the mean.",
    credit="promise",
)
def theta_on_the_sum(X: Floats, targets: Floats, theta: float) -> Tree:
    return stopped_by(squared_error, X, targets, theta)


@mistake(
    "grow_regression_tree",
    "You compare theta with the root of the mean squared error.",
    credit="promise",
)
def theta_on_the_deviation(X: Floats, targets: Floats, theta: float) -> Tree:
    return stopped_by(np.std, X, targets, theta)


@mistake(
    "grow_regression_tree",
    "You divide a node's squared error by n − 1. Is that its mean?",
    credit="form",
)
def theta_on_the_sample_variance(X: Floats, targets: Floats, theta: float) -> Tree:
    return stopped_by(lambda y: y.var(ddof=1), X, targets, theta)


@mistake("grow_regression_tree", BARE_INNER_NODES, credit="promise")
def inner_nodes_lack_means(X: Floats, targets: Floats, theta: float) -> Tree:
    return answers_on_leaves(grow_regression_tree(X, targets, theta))


@mistake("grow_regression_tree", EQUAL_ROWS, credit="promise")
def splits_equal_inputs(X: Floats, targets: Floats, theta: float) -> Tree:
    return without_equal_rows(grow_regression_tree(X, targets, theta), X, targets)


@mistake(
    "grow_regression_tree",
    "You grow the full tree, whatever theta is. When is a mixed node a leaf?",
    credit="promise",
)
def regression_ignores_theta(X: Floats, targets: Floats, theta: float) -> Tree:
    return grow_regression_tree(X, targets, 0)


@mistake("noise_quiz", "You allow for one flipped label. Which two labels are being compared?")
def one_label_flips() -> float:
    return 0.15


@mistake("noise_quiz", "You add the two chances. Do the labels differ when both are flipped?")
def adds_the_chances() -> float:
    return 0.3
