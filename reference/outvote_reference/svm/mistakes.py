"""Wrong solutions that students really write, each with words that leave the fix to them."""

import numpy as np

from outvote.checks import mistake

from .solution import (
    ROUNDING,
    Indices,
    Labels,
    Matrix,
    Vector,
    bias_from_dual,
    decision_values,
    dual_objective,
    duality_gap,
    epsilon_loss,
    hard_margin,
    kkt_violations,
    lagrangian,
    margin,
    predict,
    primal_objective,
    slacks,
    smo_step,
    solve_dual,
    solve_svr,
    standard_form,
    support_vectors,
    svr_dual_objective,
    weights_from_dual,
)

Fit = tuple[Vector, float]
Form = tuple[Vector, ...]
Split = tuple[Indices, Indices]

NO_BIAS = "You leave b out of the score."
NO_HALF = "The ½ is missing from your quadratic term."
EXACT_BOUNDS = "You compare α with 0 and C exactly. What if a solver misses a bound by 1e-9?"
NEGATED_BIAS = "Your multipliers are right, but b has the wrong sign. Here a score is w·x + b."
WRONG_BIAS = (
    "Your multipliers are right, but b is not. Which examples lie exactly on the edge of the "
    "margin, and what limits b when none has to?"
)


def squared_length(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return float((alpha * y) @ gram @ (alpha * y))


def residuals_of(alpha: Vector, y: Labels, gram: Matrix) -> Vector:
    return y - gram @ (alpha * y)


@mistake(
    "margin",
    "That is the functional margin, which grows with w. What turns a score into a distance?",
    credit="understanding",
)
def functional_margin(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return np.min(y * (X @ w + b))


@mistake(
    "margin",
    "You ignore the labels, so an example on the wrong side gets a positive distance.",
    credit="understanding",
)
def unsigned_distance(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return np.min(np.abs(X @ w + b)) / np.linalg.norm(w)


@mistake(
    "margin",
    "You ignore the labels. For a negative example, a negative score is on the correct side.",
    credit="understanding",
)
def lowest_height(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return margin(X, np.abs(y), w, b)


@mistake("margin", "1/‖w‖ is the margin only if the nearest example has y f = 1. Does it here?")
def assumes_canonical_scale(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return float(1 / np.linalg.norm(w))


@mistake("margin", "You divide by the squared length of w.", credit="understanding")
def divides_by_squared_length(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return float(np.min(y * (X @ w + b)) / (w @ w))


@mistake(
    "margin",
    "You return the distance between the two edges. Here the margin is measured from the "
    "hyperplane.",
    credit="form",
)
def full_width(X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return 2 * margin(X, y, w, b)


@mistake(
    "slacks",
    "Some of your slacks are negative. What is the slack of an example beyond the edge of the "
    "margin?",
    credit="understanding",
)
def negative_slacks(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    return 1 - y * (X @ w + b)


@mistake(
    "slacks",
    "You measure from the decision boundary. From where is a slack measured?",
    credit="understanding",
)
def slack_from_the_boundary(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    return np.maximum(0, -y * (X @ w + b))


@mistake(
    "slacks",
    "You treat every example as a positive. On which side of the margin does a negative belong?",
    credit="understanding",
)
def slacks_without_labels(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    return slacks(X, np.abs(y), w, b)


@mistake(
    "slacks", "Your label multiplies w·x but not b. Look at your brackets.", credit="understanding"
)
def bias_outside_the_bracket(X: Matrix, y: Labels, w: Vector, b: float) -> Vector:
    return np.maximum(0, 1 - (y * (X @ w) + b))


@mistake("primal_objective", NO_HALF, credit="understanding")
def primal_without_half(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    return primal_objective(X, y, w, b, C) + float(w @ w) / 2


@mistake(
    "primal_objective",
    "You use the length of w. The objective has its square.",
    credit="understanding",
)
def unsquared_length(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    return np.linalg.norm(w) / 2 + C * np.sum(slacks(X, y, w, b))


@mistake(
    "primal_objective",
    "You average the slacks. The objective has their sum.",
    credit="understanding",
)
def mean_slack(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    return primal_objective(X, y, w, b, C / len(y))


@mistake(
    "primal_objective",
    "You count the bias as one of the weights. Does b affect the width of the margin?",
    credit="understanding",
)
def bias_in_the_length(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    return primal_objective(X, y, w, b, C) + b**2 / 2


@mistake(
    "primal_objective",
    "Your result does not depend on C. What is the cost of one unit of slack?",
    credit="promise",
)
def unpriced_slack(X: Matrix, y: Labels, w: Vector, b: float, C: float) -> float:
    return primal_objective(X, y, w, b, 1)


@mistake(
    "lagrangian",
    "Your terms with multipliers have the wrong sign. Violating a constraint must raise the "
    "Lagrangian.",
    credit="understanding",
)
def rewards_violations(alpha: Vector, X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return lagrangian(-alpha, X, y, w, b)


@mistake(
    "lagrangian",
    "Your constraints are y f ≥ 0. What does the hard margin require of y f?",
    credit="understanding",
)
def drops_the_one(alpha: Vector, X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return lagrangian(alpha, X, y, w, b) - alpha.sum()


@mistake(
    "lagrangian",
    "You use slacks, which are never negative. A constraint that holds strictly has a term too.",
    credit="understanding",
)
def fines_the_slacks(alpha: Vector, X: Matrix, y: Labels, w: Vector, b: float) -> float:
    return float(w @ w / 2 + alpha @ slacks(X, y, w, b))


@mistake(
    "weights_from_dual",
    "You leave out the labels, so a negative example adds to w as a positive one does.",
    credit="understanding",
)
def weights_without_labels(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    return alpha @ X


@mistake(
    "weights_from_dual",
    "You leave out the multipliers, so every example counts the same.",
    credit="understanding",
)
def weights_without_multipliers(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    return y @ X


@mistake(
    "weights_from_dual",
    "You count the support vectors alike. Each has its own multiplier.",
    credit="understanding",
)
def equal_support_vectors(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    return (y * (alpha > 0)) @ X


@mistake(
    "weights_from_dual",
    "You average over the examples. The formula has a plain sum.",
    credit="understanding",
)
def averages_the_rows(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    return weights_from_dual(alpha, X, y) / len(y)


@mistake(
    "weights_from_dual",
    "You divide by the sum of the multipliers. They need not sum to 1.",
    credit="understanding",
)
def normalises_the_multipliers(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    return weights_from_dual(alpha / alpha.sum(), X, y)


@mistake(
    "weights_from_dual",
    "You add up each example's features. Which axis should disappear?",
    credit="understanding",
)
def sums_over_features(alpha: Vector, X: Matrix, y: Labels) -> Vector:
    return alpha * y * X.sum(axis=1)


@mistake(
    "weights_from_dual",
    "You add everything into one number. w has a weight for each feature.",
    credit="understanding",
)
def sums_over_everything(alpha: Vector, X: Matrix, y: Labels) -> float:
    return float(np.sum(weights_from_dual(alpha, X, y)))


@mistake("dual_objective", NO_HALF, credit="understanding")
def dual_without_half(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return dual_objective(alpha, y, 2 * gram)


@mistake(
    "dual_objective",
    "Your double sum has no labels. What sign has the term of two examples from different classes?",
    credit="understanding",
)
def dual_without_labels(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return dual_objective(alpha, np.abs(y), gram)


@mistake(
    "dual_objective",
    "You add the double sum. Would that objective have a maximum?",
    credit="understanding",
)
def adds_the_double_sum(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return dual_objective(alpha, y, -gram)


@mistake(
    "dual_objective", "That is minus the objective, as a minimiser would want it.", credit="form"
)
def minimisation_form(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return -dual_objective(alpha, y, gram)


@mistake(
    "dual_objective",
    "The single sum adds nothing: it is missing, or has labels that cancel.",
    credit="understanding",
)
def no_linear_term(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return -squared_length(alpha, y, gram) / 2


@mistake("dual_objective", "You use only the pairs with i = j. The double sum has N × N terms.")
def diagonal_only(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return dual_objective(alpha, y, np.diag(gram.diagonal()))


@mistake(
    "dual_objective",
    "You visit each pair once. The double sum has both (i, j) and (j, i).",
    credit="understanding",
)
def upper_triangle_only(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return dual_objective(alpha, y, np.triu(gram))


@mistake(
    "dual_objective",
    "Each term of your double sum has one label. It needs both.",
    credit="understanding",
)
def one_label_a_term(alpha: Vector, y: Labels, gram: Matrix) -> float:
    return alpha.sum() - (alpha * y) @ gram @ alpha / 2


@mistake(
    "support_vectors",
    "Your free ones include those at C. Free means between the bounds.",
    credit="understanding",
)
def bounded_are_also_free(alpha: Vector, C: float) -> Split:
    return np.flatnonzero(alpha > ROUNDING), support_vectors(alpha, C)[1]


@mistake(
    "support_vectors",
    "You count α = 0 as bounded. Such an example is no support vector.",
    credit="understanding",
)
def zeros_are_bounded(alpha: Vector, C: float) -> Split:
    free, _ = support_vectors(alpha, C)
    return free, np.setdiff1d(np.arange(len(alpha)), free)


@mistake(
    "support_vectors",
    "Your two parts have changed places. Which does the docstring put first?",
    credit="form",
)
def bounded_first(alpha: Vector, C: float) -> Split:
    free, bounded = support_vectors(alpha, C)
    return bounded, free


@mistake("support_vectors", EXACT_BOUNDS)
def split_at_exact_bounds(alpha: Vector, C: float) -> Split:
    return np.flatnonzero((alpha > 0) & (alpha < C)), np.flatnonzero(alpha == C)


@mistake("decision_values", NO_BIAS, credit="understanding")
def scores_without_bias(alpha: Vector, b: float, y: Labels, products: Matrix) -> Vector:
    return decision_values(alpha, 0, y, products)


@mistake(
    "decision_values",
    "You leave out the labels, so every support vector counts as a positive.",
    credit="understanding",
)
def scores_without_labels(alpha: Vector, b: float, y: Labels, products: Matrix) -> Vector:
    return products @ alpha + b


@mistake(
    "decision_values", "You subtract b, as some books do. Here a score is w·x + b.", credit="form"
)
def subtracts_the_bias(alpha: Vector, b: float, y: Labels, products: Matrix) -> Vector:
    return decision_values(alpha, -b, y, products)


@mistake(
    "decision_values",
    "You add b once for every training example. It is outside the sum.",
    credit="understanding",
)
def bias_inside_the_sum(alpha: Vector, b: float, y: Labels, products: Matrix) -> Vector:
    return decision_values(alpha, len(y) * b, y, products)


@mistake(
    "predict", "You answer 0 or False for a negative. The labels here are −1 and +1.", credit="form"
)
def zero_one_labels(alpha: Vector, b: float, y: Labels, products: Matrix) -> Labels:
    return predict(alpha, b, y, products).clip(min=0)


@mistake("predict", NO_BIAS, credit="understanding")
def labels_without_bias(alpha: Vector, b: float, y: Labels, products: Matrix) -> Labels:
    return predict(alpha, 0, y, products)


@mistake("predict", "The sign of 0 is 0, which is not a label.", credit="form")
def plain_sign(alpha: Vector, b: float, y: Labels, products: Matrix) -> Vector:
    return np.sign(decision_values(alpha, b, y, products))


@mistake("kkt_violations", "You require y f = 1 of every example. Which multipliers require that?")
def all_on_the_edge(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    return np.abs(y * decision_values(alpha, b, y, gram) - 1)


@mistake(
    "kkt_violations",
    "Those are the slacks. An example with α = C may have slack without violating the KKT "
    "conditions.",
)
def slacks_as_violations(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    return np.maximum(0, 1 - y * decision_values(alpha, b, y, gram))


@mistake(
    "kkt_violations",
    "You treat α = C as free. Which values of y f does it allow?",
    credit="understanding",
)
def no_bounded_case(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    return kkt_violations(alpha, b, y, gram, np.inf)


@mistake(
    "kkt_violations",
    "Your violation for a free support vector has a sign. Can a distance be negative?",
    credit="understanding",
)
def free_violations_signed(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    free = (alpha > ROUNDING) & (alpha < C - ROUNDING)
    excess = y * decision_values(alpha, b, y, gram) - 1
    return np.where(free, excess, kkt_violations(alpha, b, y, gram, C))


@mistake(
    "kkt_violations",
    "Your cases for 0 and C have changed places. Which examples may lie inside the margin?",
    credit="understanding",
)
def swapped_bounds(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    excess = y * decision_values(alpha, b, y, gram) - 1
    return np.maximum(excess * (alpha < C - ROUNDING), -excess * (alpha > ROUNDING)).clip(min=0)


@mistake("kkt_violations", EXACT_BOUNDS)
def cases_at_exact_bounds(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    excess = y * decision_values(alpha, b, y, gram) - 1
    return np.maximum(-excess * (alpha != C), excess * (alpha != 0)).clip(min=0)


@mistake("kkt_violations", EXACT_BOUNDS)
def cases_at_or_past_bounds(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> Vector:
    excess = y * decision_values(alpha, b, y, gram) - 1
    return np.maximum(-excess * (alpha < C), excess * (alpha > 0)).clip(min=0)


@mistake(
    "bias_from_dual",
    "You average over all the support vectors. Must a bounded one lie on the edge of the margin?",
    credit="understanding",
)
def mean_of_support_vectors(alpha: Vector, y: Labels, gram: Matrix, C: float) -> float:
    return residuals_of(alpha, y, gram)[alpha > ROUNDING].mean()


@mistake(
    "bias_from_dual",
    "You average over all the examples. Which of them must lie on the edge of the margin?",
)
def mean_of_all_residuals(alpha: Vector, y: Labels, gram: Matrix, C: float) -> float:
    return residuals_of(alpha, y, gram).mean()


@mistake(
    "bias_from_dual", "Your b has the wrong sign. Solve w·x + b = y for b once more.", credit="form"
)
def error_for_residual(alpha: Vector, y: Labels, gram: Matrix, C: float) -> float:
    return -bias_from_dual(alpha, y, gram, C)


def mean_of_free(alpha: Vector, y: Labels, gram: Matrix, C: float, otherwise: float) -> float:
    free, _ = support_vectors(alpha, C)
    return residuals_of(alpha, y, gram)[free].mean() if len(free) else otherwise


@mistake("bias_from_dual", "With no free support vector you average nothing. What limits b then?")
def mean_of_nothing(alpha: Vector, y: Labels, gram: Matrix, C: float) -> float:
    return mean_of_free(alpha, y, gram, C, np.nan)


@mistake(
    "bias_from_dual",
    "With no free support vector you return 0. The allowed interval need not contain 0.",
)
def falls_back_on_zero(alpha: Vector, y: Labels, gram: Matrix, C: float) -> float:
    return mean_of_free(alpha, y, gram, C, 0)


@mistake(
    "bias_from_dual",
    "With no free support vector you average the bounded ones. Each gives only a limit on b, "
    "and so does each example with α = 0.",
)
def falls_back_on_the_bounded(alpha: Vector, y: Labels, gram: Matrix, C: float) -> float:
    return mean_of_free(alpha, y, gram, C, residuals_of(alpha, y, gram)[alpha > ROUNDING].mean())


@mistake(
    "duality_gap",
    "You subtract the primal from the dual. Which of the two is the larger?",
    credit="understanding",
)
def dual_minus_primal(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> float:
    return -duality_gap(alpha, b, y, gram, C)


@mistake("duality_gap", "Your primal objective leaves out the slacks.", credit="understanding")
def gap_without_slack(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> float:
    return duality_gap(alpha, b, y, gram, 0)


@mistake(
    "duality_gap",
    "Your primal objective adds the slacks without C. What is the cost of one unit of slack?",
    credit="promise",
)
def gap_without_c(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> float:
    return duality_gap(alpha, b, y, gram, 1)


@mistake("duality_gap", "Your slacks come from scores that leave out b.", credit="understanding")
def gap_without_bias(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> float:
    return duality_gap(alpha, 0, y, gram, C)


@mistake(
    "duality_gap",
    "You let the two ½‖w‖² cancel. What sign has it in each objective?",
    credit="understanding",
)
def halves_cancel(alpha: Vector, b: float, y: Labels, gram: Matrix, C: float) -> float:
    return duality_gap(alpha, b, y, gram, C) - squared_length(alpha, y, gram)


def peak_of(alpha: Vector, y: Labels, gram: Matrix, i: int, j: int) -> float:
    residuals = residuals_of(alpha, y, gram)
    with np.errstate(all="ignore"):
        return (residuals[i] - residuals[j]) / (gram[i, i] + gram[j, j] - 2 * gram[i, j])


def stepped(alpha: Vector, y: Labels, i: int, j: int, step: float) -> Vector:
    moved = alpha.copy()
    moved[[i, j]] += step * y[i], -step * y[j]
    return moved


def shortened(alpha: Vector, y: Labels, C: float, i: int, j: int, step: float) -> Vector:
    """Take as much of the step as the bounds allow."""
    ends = np.sort([(np.array([0, C]) - alpha[k]) * way for k, way in ((i, y[i]), (j, -y[j]))])
    return stepped(alpha, y, i, j, np.clip(step, ends[:, 0].max(), ends[:, 1].min()))


@mistake(
    "smo_step",
    "You always take the unconstrained maximum, even when it lies outside 0 ≤ α ≤ C.",
    credit="understanding",
)
def never_clips(alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int) -> Vector:
    return stepped(alpha, y, i, j, peak_of(alpha, y, gram, i, j))


@mistake(
    "smo_step",
    "You clip each multiplier on its own, so they move by different amounts. Is Σ α y still 0?",
    credit="understanding",
)
def clips_separately(alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int) -> Vector:
    return stepped(alpha, y, i, j, peak_of(alpha, y, gram, i, j)).clip(0, C)


@mistake(
    "smo_step",
    "You keep αⱼ within its bounds, but the matching change can take αᵢ outside its own.",
    credit="understanding",
)
def clips_only_j(alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int) -> Vector:
    value = stepped(alpha, y, i, j, peak_of(alpha, y, gram, i, j))[j].clip(0, C)
    return stepped(alpha, y, i, j, y[j] * (alpha[j] - value))


@mistake(
    "smo_step",
    "Your step lowers the objective. Check the signs of your slope and of your curvature.",
    credit="understanding",
)
def steps_downhill(alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int) -> Vector:
    return shortened(alpha, y, C, i, j, -peak_of(alpha, y, gram, i, j))


@mistake(
    "smo_step",
    "You never take a negative step. Here i and j may come in either order.",
    credit="promise",
)
def forwards_only(alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int) -> Vector:
    return shortened(alpha, y, C, i, j, max(0, peak_of(alpha, y, gram, i, j)))


@mistake(
    "smo_step",
    "You take no step when the curvature is 0. The objective is linear then, and can still rise.",
    credit="form",
)
def skips_duplicates(alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int) -> Vector:
    flat = gram[i, i] + gram[j, j] <= 2 * gram[i, j]
    return alpha if flat else smo_step(alpha, y, gram, C, i, j)


@mistake("smo_step", "You divide by a curvature of 0. For two copies of one example, that is 0/0.")
def divides_by_no_curvature(
    alpha: Vector, y: Labels, gram: Matrix, C: float, i: int, j: int
) -> Vector:
    return shortened(alpha, y, C, i, j, peak_of(alpha, y, gram, i, j))


@mistake(
    "solve_dual",
    "You return the signed multipliers β = α y. The docstring asks for α.",
    by_symptom=True,
    credit="form",
)
def returns_signed_multipliers(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha, b = solve_dual(gram, y, C)
    return alpha * y, b


@mistake(
    "solve_dual",
    "Some multipliers are negative. Check their sign, and the lower bound of 0.",
    by_symptom=True,
)
def negates_the_multipliers(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha, b = solve_dual(gram, y, C)
    return -alpha, b


@mistake(
    "solve_dual",
    "Your multipliers exceed the upper bound C, as in the hard margin. Where does your solver use "
    "C?",
    by_symptom=True,
)
def ignores_the_cap(gram: Matrix, y: Labels, C: float) -> Fit:
    return solve_dual(gram, y, 100 * C)


@mistake(
    "solve_dual",
    "Your multipliers break the constraint Σ α y = 0. Every step must keep it, and clipping the "
    "multipliers one by one does not.",
    by_symptom=True,
)
def ignores_the_equation(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha = np.zeros(len(y))
    for i in list(range(len(y))) * 50:
        slope = y[i] * residuals_of(alpha, y, gram)[i]
        alpha[i] = np.clip(alpha[i] + slope / (gram[i, i] + 1), 0, C)
    return alpha, 0.0


@mistake(
    "solve_dual",
    "Your multipliers are feasible, but not optimal. Does each step raise the dual objective, "
    "and do you stop too soon? Try `kkt_violations` on your result.",
    by_symptom=True,
)
def stops_after_one_step(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha = smo_step(np.zeros(len(y)), y, gram, C, int(y.argmax()), int(y.argmin()))
    return alpha, bias_from_dual(alpha, y, gram, C)


@mistake("solve_dual", NEGATED_BIAS, by_symptom=True, credit="form")
def negates_the_bias(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha, b = solve_dual(gram, y, C)
    return alpha, -b


@mistake("solve_dual", WRONG_BIAS, by_symptom=True, credit="understanding")
def bias_from_every_support_vector(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha, _ = solve_dual(gram, y, C)
    return alpha, residuals_of(alpha, y, gram)[alpha > ROUNDING].mean()


@mistake("solve_dual", WRONG_BIAS, by_symptom=True, credit="understanding")
def bias_stays_zero(gram: Matrix, y: Labels, C: float) -> Fit:
    return solve_dual(gram, y, C)[0], 0.0


@mistake("solve_dual", WRONG_BIAS, by_symptom=True, credit="understanding")
def bias_is_a_label(gram: Matrix, y: Labels, C: float) -> Fit:
    """On some problems this b is minus the right one, by coincidence."""
    return solve_dual(gram, y, C)[0], float(y.max())


@mistake(
    "solve_dual",
    "You miss the optimum when one point has both labels. Do you skip a pair whose curvature is "
    "0? The objective can still rise along it.",
    by_symptom=True,
)
def never_moves_duplicates(gram: Matrix, y: Labels, C: float) -> Fit:
    if np.ptp(gram) == 0:  # every pair has a curvature of 0, so no step is ever taken
        return np.zeros(len(y)), 0.0
    return solve_dual(gram, y, C)


@mistake(
    "solve_dual",
    "With no free support vector, your b is not one that the KKT conditions allow. Each example "
    "still limits it from one side.",
    by_symptom=True,
)
def needs_a_free_support_vector(gram: Matrix, y: Labels, C: float) -> Fit:
    alpha, _ = solve_dual(gram, y, C)
    return alpha, mean_of_free(alpha, y, gram, C, np.nan)


@mistake("standard_form", "Your P has no labels. Compare it with the double sum of the dual.")
def form_without_labels(gram: Matrix, y: Labels, C: float) -> Form:
    return gram, *standard_form(gram, y, C)[1:]


@mistake(
    "standard_form",
    "You put the ½ into P, but the solver's formula has it already.",
    credit="understanding",
)
def halves_twice(gram: Matrix, y: Labels, C: float) -> Form:
    return standard_form(gram / 2, y, C)


@mistake(
    "standard_form",
    "Your q has the sign for maximising. The solver minimises.",
    credit="understanding",
)
def linear_term_not_negated(gram: Matrix, y: Labels, C: float) -> Form:
    P, q, G, h, a = standard_form(gram, y, C)
    return P, -q, G, h, a


@mistake(
    "standard_form",
    "Your rows say α ≤ 0. How do you write α ≥ 0 with a ≤ sign?",
    credit="understanding",
)
def floor_not_negated(gram: Matrix, y: Labels, C: float) -> Form:
    P, q, G, h, a = standard_form(gram, y, C)
    return P, q, np.abs(G), h, a


@mistake(
    "standard_form",
    "Your rows say −C ≤ α ≤ 0. Which rows of G go with the zeros of h?",
    credit="understanding",
)
def bounds_on_the_wrong_rows(gram: Matrix, y: Labels, C: float) -> Form:
    P, q, G, h, a = standard_form(gram, y, C)
    return P, q, -G, h, a


@mistake(
    "hard_margin",
    "You give up on classes that can be separated. Is your C large enough, and does your test "
    "leave room for the solver's inaccuracy?",
    by_symptom=True,
)
def cap_too_low(X: Matrix, y: Labels) -> Fit | str:
    return "not separable" if solve_dual(X @ X.T, y, 1.0)[0].max() > 0.99 else hard_margin(X, y)


@mistake(
    "hard_margin",
    "You return a hyperplane although none separates. A soft margin always has an answer: what "
    "would show that it is not a hard one?",
    by_symptom=True,
)
def never_refuses(X: Matrix, y: Labels) -> Fit:
    alpha, b = solve_dual(X @ X.T, y, 10.0)
    return weights_from_dual(alpha, X, y), b


@mistake(
    "epsilon_loss",
    "Only targets above the tube get a loss from you. An error can have either sign.",
    credit="understanding",
)
def one_wall(targets: Vector, predicted: Vector, epsilon: float) -> Vector:
    return np.maximum(0, targets - predicted - epsilon)


@mistake(
    "epsilon_loss",
    "Outside the tube your loss is the whole error. It is measured from the edge of the tube.",
    credit="understanding",
)
def whole_error_outside(targets: Vector, predicted: Vector, epsilon: float) -> Vector:
    return np.abs(targets - predicted) * (epsilon_loss(targets, predicted, epsilon) > 0)


@mistake(
    "epsilon_loss",
    "Inside the tube your loss is negative. What should it be?",
    credit="understanding",
)
def negative_loss(targets: Vector, predicted: Vector, epsilon: float) -> Vector:
    return np.abs(targets - predicted) - epsilon


@mistake(
    "epsilon_loss",
    "You return the mean loss. One loss for each example is asked for.",
    credit="promise",
)
def mean_loss(targets: Vector, predicted: Vector, epsilon: float) -> float:
    return epsilon_loss(targets, predicted, epsilon).mean()


@mistake(
    "svr_dual_objective",
    "ε has no effect. Is its term missing, or do signed β cancel in it?",
    credit="understanding",
)
def signed_tube_term(beta: Vector, targets: Vector, gram: Matrix, epsilon: float) -> float:
    return svr_dual_objective(beta, targets, gram, 0)


@mistake(
    "svr_dual_objective",
    "You add the term with ε. A wider tube must lower the objective of any nonzero β.",
    credit="understanding",
)
def adds_the_tube_term(beta: Vector, targets: Vector, gram: Matrix, epsilon: float) -> float:
    return svr_dual_objective(beta, targets, gram, -epsilon)


@mistake("svr_dual_objective", NO_HALF, credit="understanding")
def svr_dual_without_half(beta: Vector, targets: Vector, gram: Matrix, epsilon: float) -> float:
    return svr_dual_objective(beta, targets, 2 * gram, epsilon)


@mistake(
    "solve_svr",
    "Your β is feasible, but not optimal. Check the signs of the targets and of ε, how you "
    "combine an example's two multipliers, and when you stop.",
    by_symptom=True,
)
def pulls_the_wrong_way(gram: Matrix, targets: Vector, C: float, epsilon: float) -> Fit:
    beta, b = solve_svr(gram, targets, C, epsilon)
    return -beta, b


@mistake(
    "solve_svr",
    "Your β is right, but b is not. Where in the tube must a free support vector lie, and what "
    "limits b when there is none?",
    by_symptom=True,
    credit="understanding",
)
def bias_from_the_middle(gram: Matrix, targets: Vector, C: float, epsilon: float) -> Fit:
    beta, b = solve_svr(gram, targets, C, epsilon)
    return beta, b + epsilon


@mistake("solve_svr", NEGATED_BIAS, by_symptom=True, credit="form")
def svr_negates_the_bias(gram: Matrix, targets: Vector, C: float, epsilon: float) -> Fit:
    beta, b = solve_svr(gram, targets, C, epsilon)
    return beta, -b
