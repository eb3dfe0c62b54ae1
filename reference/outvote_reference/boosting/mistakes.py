"""Wrong solutions that students really write, each with words that leave the fix to them."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np

from outvote.checks import mistake

from .solution import (
    Floats,
    Labels,
    Predictor,
    Stump,
    WeightedLearner,
    adaboost,
    best_stump,
    boosted_scores,
    model_weight,
    reweight,
    stump_predict,
    training_error_bound,
    weighted_error,
)

Ensemble = tuple[list[Predictor], list[float]]
NEVER_CONSTANT = "You try only thresholds between two values. Which stumps does that leave out?"
HALF_AS_FAR = "Your update is only half as strong as it should be. Does it reach every example?"
COUNTS_MISTAKES = "Your stump makes the fewest mistakes. Do all the examples have the same weight?"


@mistake("weighted_error", "That is the plain error rate. Where do the weights come in?")
def ignores_the_weights(weights: Floats, y: Labels, predicted: Labels) -> float:
    return float(np.mean(y != predicted))


@mistake(
    "weighted_error",
    "You divide by the number of examples. The weights sum to 1 already.",
    credit="understanding",
)
def averages_the_weights(weights: Floats, y: Labels, predicted: Labels) -> float:
    return weighted_error(weights, y, predicted) / len(y)


@mistake(
    "weighted_error", "You add the weights of the examples that are right.", credit="understanding"
)
def weighted_accuracy(weights: Floats, y: Labels, predicted: Labels) -> float:
    return 1 - weighted_error(weights, y, predicted)


@mistake(
    "weighted_error",
    "Each mistake counts twice. How far apart are −1 and +1?",
    credit="understanding",
)
def distance_between_labels(weights: Floats, y: Labels, predicted: Labels) -> float:
    return float(weights @ abs(y - predicted))


@mistake(
    "model_weight",
    "Your weight is twice the one defined here. Some books and scikit-learn use that, with "
    "another update rule.",
    credit="form",
)
def forgets_the_half(error: float) -> float:
    return 2 * model_weight(error)


@mistake(
    "model_weight",
    "Your ratio is inverted. Should a good model get a negative weight?",
    credit="understanding",
)
def ratio_upside_down(error: float) -> float:
    return -model_weight(error)


@mistake(
    "model_weight",
    "You use base 2. The update uses exp, so which logarithm undoes it?",
    credit="form",
)
def logarithm_base_two(error: float) -> float:
    return model_weight(error) / np.log(2)


@mistake(
    "model_weight",
    "You use base 10. The update uses exp, so which logarithm undoes it?",
    credit="form",
)
def logarithm_base_ten(error: float) -> float:
    return model_weight(error) / np.log(10)


@mistake(
    "model_weight",
    "You divide the logarithm by ε. Which brackets hold the whole ratio?",
    credit="understanding",
)
def divides_outside_the_logarithm(error: float) -> float:
    return np.log(1 - error) / error / 2


@mistake(
    "model_weight",
    "You never return a negative weight. The formula holds above ½ too.",
    credit="promise",
)
def zero_when_worse_than_chance(error: float) -> float:
    return max(model_weight(error), 0)


@mistake(
    "reweight",
    "Your factors are right, but what must the new weights sum to?",
    credit="understanding",
)
def not_normalised(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return weights * np.exp(-alpha * y * predicted)


@mistake(
    "reweight",
    "You favour the examples that are already right. Which should gain weight?",
    credit="understanding",
)
def favours_the_right_ones(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return reweight(weights, y, predicted, -alpha)


@mistake(
    "reweight",
    "The weights of right and wrong examples move apart too little. Do both groups change, one up "
    "and one down?",
    credit="understanding",
)
def changes_one_group(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return reweight(weights, y, predicted, alpha / 2)


@mistake(
    "reweight",
    "You change only the weights of the mistakes, and the result does not sum to 1. What happens "
    "to the examples that are right?",
    credit="understanding",
)
def only_mistakes_not_normalised(
    weights: Floats, y: Labels, predicted: Labels, alpha: float
) -> Floats:
    return weights * np.exp(alpha * (y != predicted))


@mistake(
    "reweight",
    "You favour the examples that are already right, and the result does not sum to 1. Which "
    "should gain weight?",
)
def wrong_sign_not_normalised(
    weights: Floats, y: Labels, predicted: Labels, alpha: float
) -> Floats:
    return weights * np.exp(alpha * y * predicted)


@mistake(
    "reweight",
    "You start again from equal weights. Where do the old weights enter the update?",
    credit="understanding",
)
def forgets_old_weights(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return reweight(np.ones(len(y)), y, predicted, alpha)


@mistake(
    "reweight",
    "Your factor depends on the prediction alone. What makes a prediction wrong?",
    credit="understanding",
)
def forgets_the_label(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return reweight(weights, np.ones_like(y), predicted, alpha)


@mistake(
    "reweight",
    "You always give the mistakes half the weight. That holds for one special α, not for all.",
    credit="understanding",
)
def assumes_the_best_alpha(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return reweight(weights, y, predicted, model_weight(weighted_error(weights, y, predicted)))


@mistake(
    "stump_predict",
    "You always answer +1 above the threshold. What is `sign` for?",
    credit="understanding",
)
def ignores_the_sign(stump: Stump, X: Floats) -> Labels:
    return stump_predict((*stump[:2], 1), X)


@mistake(
    "stump_predict",
    "Your sides have changed places. Where does the stump answer `sign`?",
    credit="understanding",
)
def sign_below(stump: Stump, X: Floats) -> Labels:
    return -stump_predict(stump, X)


@mistake(
    "stump_predict",
    "You answer 0 on the lower side. What are the two labels?",
    credit="understanding",
)
def zero_below(stump: Stump, X: Floats) -> Labels:
    return stump[2] * (X[:, stump[0]] > stump[1])


@mistake(
    "stump_predict",
    "Your labels are 0 and 1, or False and True. Which two does this lesson use?",
    credit="form",
)
def zero_and_one(stump: Stump, X: Floats) -> Labels:
    return (stump_predict(stump, X) + 1) // 2


@mistake(
    "stump_predict",
    "A value equal to the threshold is on the wrong side. Is it above?",
    credit="form",
)
def threshold_counts_as_above(stump: Stump, X: Floats) -> Labels:
    return np.where(X[:, stump[0]] >= stump[1], stump[2], -stump[2])


@mistake(
    "stump_predict", "A value equal to the threshold gets 0, which is not a label.", credit="form"
)
def zero_on_the_threshold(stump: Stump, X: Floats) -> Floats:
    return stump[2] * np.sign(X[:, stump[0]] - stump[1])


def best_among(stumps: Iterable[Stump], X: Floats, y: Labels, weights: Floats) -> Stump:
    return min(stumps, key=lambda stump: weighted_error(weights, y, stump_predict(stump, X)))


@mistake("best_stump", COUNTS_MISTAKES, credit="understanding")
def counts_mistakes(X: Floats, y: Labels, weights: Floats) -> Stump:
    return best_stump(X, y, np.full(len(y), 1 / len(y)))


@mistake("best_stump", COUNTS_MISTAKES, credit="understanding")
def counts_mistakes_from_the_end(X: Floats, y: Labels, weights: Floats) -> Stump:
    stumps = [(j, t, s) for j, column in enumerate(X.T) for t in np.unique(column) for s in (1, -1)]
    return min(reversed(stumps), key=lambda stump: np.sum(stump_predict(stump, X) != y))


@mistake(
    "best_stump",
    "You try only one sign. The positives may lie below the threshold.",
    credit="understanding",
)
def one_sign_only(X: Floats, y: Labels, weights: Floats) -> Stump:
    return best_among([(j, t, 1) for j, column in enumerate(X.T) for t in column], X, y, weights)


@mistake(
    "best_stump",
    "You return the best stump of the first column. What about the others?",
    credit="understanding",
)
def first_column_only(X: Floats, y: Labels, weights: Floats) -> Stump:
    return best_stump(X[:, :1], y, weights)


@mistake(
    "best_stump",
    "You return the best stump of the last column. Do you reset your best error for each column?",
    credit="understanding",
)
def last_column_only(X: Floats, y: Labels, weights: Floats) -> Stump:
    return X.shape[1] - 1, *best_stump(X[:, -1:], y, weights)[1:]


@mistake(
    "best_stump",
    "Your stump is the worst one. On which side does it answer `sign`?",
    credit="understanding",
)
def opposite_sign(X: Floats, y: Labels, weights: Floats) -> Stump:
    feature, threshold, sign = best_stump(X, y, weights)
    return feature, threshold, -sign


@mistake(
    "best_stump",
    "You try evenly spaced thresholds, which can miss the gap between two close values. Where can "
    "the error change?",
    credit="understanding",
)
def grid_of_thresholds(X: Floats, y: Labels, weights: Floats) -> Stump:
    grids = np.linspace(X.min(axis=0), X.max(axis=0), 11).T
    stumps = [(j, t, sign) for j, grid in enumerate(grids) for t in grid for sign in (1, -1)]
    return best_among(stumps, X, y, weights)


@mistake(
    "best_stump",
    "You search as if a value equal to the threshold were above it. On which side does "
    "`stump_predict` put it?",
    credit="form",
)
def searches_with_the_threshold_above(X: Floats, y: Labels, weights: Floats) -> Stump:
    stumps = [(j, t, s) for j, column in enumerate(X.T) for t in np.unique(column) for s in (-1, 1)]
    return min(stumps, key=lambda s: weights[np.where(X[:, s[0]] >= s[1], s[2], -s[2]) != y].sum())


@mistake(
    "best_stump",
    NEVER_CONSTANT,
    by_symptom=True,
)
def never_constant(X: Floats, y: Labels, weights: Floats) -> Stump:
    cuts = [(j, t) for j, column in enumerate(X.T) for t in np.unique(column)[:-1]]
    stumps = [(j, t, sign) for (j, t), sign in product(cuts, (1, -1))]
    return best_among(stumps, X, y, weights) if stumps else best_stump(X, y, weights)


@mistake("best_stump", NEVER_CONSTANT, by_symptom=True)
def never_constant_or_none(X: Floats, y: Labels, weights: Floats) -> Stump | None:
    return never_constant(X, y, weights) if np.ptp(X, axis=0).any() else None


def boosted_with(
    learner: WeightedLearner,
    X: Floats,
    y: Labels,
    n_rounds: int,
    update: Callable[[Floats, Labels, Labels, float], Floats] = lambda *args: reweight(*args),
    measure: Callable[[Floats, Labels, Labels], float] = lambda *args: weighted_error(*args),
    keep: Callable[[float], bool] = lambda error: error < 0.5,
    stop: Callable[[float], bool] = lambda error: not 0 < error < 0.5,
) -> Ensemble:
    """AdaBoost with one of its steps replaced."""
    weights = np.full(len(y), 1 / len(y))
    predictors: list[Predictor] = []
    alphas: list[float] = []
    for _ in range(n_rounds):
        predictor = learner(X, y, weights)
        predicted = predictor(X)
        error = measure(weights, y, predicted)
        if keep(error):
            predictors.append(predictor)
            alphas.append(model_weight(error) if error else sum(alphas) + 1)
            weights = update(weights, y, predicted, alphas[-1])
        if stop(error):
            break
    return predictors, alphas


@mistake("adaboost", "Your weights never change. Do you keep what the update returns?")
def never_reweights(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, update=lambda weights, *_: weights)


@mistake(
    "adaboost",
    "Your weights do not sum to 1 after an update, so ε is no longer a weighted error rate.",
    credit="understanding",
)
def weights_drift(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, update=not_normalised)


@mistake(
    "adaboost",
    "Your weights are in the right proportions, but those that the learner gets do not sum to 1.",
    by_symptom=True,
    credit="form",
)
def hands_over_raw_weights(
    learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int
) -> Ensemble:
    return adaboost(lambda X, y, weights: learner(X, y, len(y) * weights), X, y, n_rounds)


@mistake(
    "adaboost",
    "You stop once the ensemble makes no mistake. Which rounds end the training in the docstring?",
    credit="promise",
)
def stops_when_the_ensemble_is_right(
    learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int
) -> Ensemble:
    scores = np.zeros(len(y))

    def update(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
        scores[:] += alpha * predicted
        return reweight(weights, y, predicted, alpha)

    def stop(error: float) -> bool:
        return not 0 < error < 0.5 or bool((scores * y > 0).all())

    return boosted_with(learner, X, y, n_rounds, update, stop=stop)


def half_update(weights: Floats, y: Labels, predicted: Labels, alpha: float) -> Floats:
    return reweight(weights, y, predicted, alpha / 2)


@mistake("adaboost", HALF_AS_FAR, credit="understanding")
def reweights_by_half(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, update=half_update)


@mistake("adaboost", HALF_AS_FAR, credit="understanding")
def reweights_by_half_to_the_end(
    learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int
) -> Ensemble:
    return boosted_with(
        learner, X, y, n_rounds, half_update, keep=lambda _: True, stop=lambda e: not e
    )


@mistake(
    "adaboost",
    "Your α comes from the plain error rate. Which error does a round measure?",
    credit="understanding",
)
def unweighted_rounds(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, measure=ignores_the_weights)


@mistake(
    "adaboost",
    "Your weights are right, but each α is twice the one defined here, as in AdaBoost.M1.",
    credit="form",
)
def doubled_alphas(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    predictors, alphas = adaboost(learner, X, y, n_rounds)
    return predictors, [2 * alpha for alpha in alphas]


@mistake("adaboost", "You keep the round with ε ≥ ½. Should the test come before or after that?")
def keeps_the_weak_round(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, keep=lambda _: True)


@mistake("adaboost", "You skip a round with ε ≥ ½ and go on. It should end the training.")
def skips_the_weak_round(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, stop=lambda error: error == 0)


@mistake("adaboost", "You go on through rounds with ε ≥ ½. What should such a round do?")
def never_stops_when_weak(
    learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int
) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, keep=lambda _: True, stop=lambda error: not error)


@mistake("adaboost", "You keep a round whose ε is exactly ½. Is that model better than chance?")
def keeps_a_coin(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return boosted_with(
        learner, X, y, n_rounds, keep=lambda e: e <= 0.5, stop=lambda e: not 0 < e <= 0.5
    )


@mistake(
    "adaboost",
    "A perfect round should be kept. Do you stop before you have added its model?",
    by_symptom=True,
)
def drops_the_perfect_round(
    learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int
) -> Ensemble:
    return boosted_with(learner, X, y, n_rounds, keep=lambda error: 0 < error < 0.5)


def with_perfect_alpha(ensemble: Ensemble, X: Floats, y: Labels, alpha: float) -> Ensemble:
    predictors, alphas = ensemble
    if predictors and np.array_equal(predictors[-1](X), y):
        return predictors, [*alphas[:-1], alpha]
    return ensemble


@mistake(
    "adaboost",
    "The formula for α has no finite value at ε = 0. Treat that round before you use it.",
    by_symptom=True,
)
def infinite_alpha(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return with_perfect_alpha(adaboost(learner, X, y, n_rounds), X, y, np.inf)


@mistake(
    "adaboost",
    "Your perfect model has a weight of 0 or less. How much should the best model count?",
    by_symptom=True,
)
def no_perfect_alpha(learner: WeightedLearner, X: Floats, y: Labels, n_rounds: int) -> Ensemble:
    return with_perfect_alpha(adaboost(learner, X, y, n_rounds), X, y, 0.0)


@mistake(
    "boosted_scores",
    "You return the ensemble's answers. The score comes before the sign.",
    credit="understanding",
)
def takes_the_sign(predictors: list[Predictor], alphas: list[float], X: Floats) -> Floats:
    return np.sign(boosted_scores(predictors, alphas, X))


@mistake(
    "boosted_scores",
    "Every model has the same weight in your sum. Where is α?",
    credit="understanding",
)
def equal_says(predictors: list[Predictor], alphas: list[float], X: Floats) -> Floats:
    return boosted_scores(predictors, [1.0] * len(alphas), X)


@mistake(
    "boosted_scores",
    "Only the last model is in your score. Do you add each term, or overwrite the total?",
)
def last_model_only(predictors: list[Predictor], alphas: list[float], X: Floats) -> Floats:
    return boosted_scores(predictors[-1:], alphas[-1:], X)


@mistake(
    "boosted_scores",
    "You take a weighted mean. The score is the plain weighted sum.",
    credit="understanding",
)
def normalised_scores(predictors: list[Predictor], alphas: list[float], X: Floats) -> Floats:
    return boosted_scores(predictors, alphas, X) / sum(alphas)


@mistake(
    "training_error_bound",
    "You return each round's own factor. How do rounds combine?",
    credit="understanding",
)
def factors_alone(errors: Floats) -> Floats:
    return 2 * np.sqrt(errors * (1 - errors))


@mistake(
    "training_error_bound",
    "You return only the last bound. One is due after each round.",
    credit="promise",
)
def last_bound_only(errors: Floats) -> float:
    return training_error_bound(errors)[-1]


@mistake(
    "training_error_bound",
    "Your factor for ε = ½ is not 1. Should a model that is no better than chance lower the bound?",
    credit="understanding",
)
def forgets_the_two(errors: Floats) -> Floats:
    return np.sqrt(errors * (1 - errors)).cumprod()


@mistake(
    "training_error_bound",
    "Your factors have no square root. What should a round with ε = ½ do to the bound?",
    credit="understanding",
)
def forgets_the_root(errors: Floats) -> Floats:
    return (2 * errors * (1 - errors)).cumprod()


@mistake(
    "training_error_bound",
    "You add the factors, so your bound grows. It should shrink.",
    credit="understanding",
)
def adds_the_factors(errors: Floats) -> Floats:
    return np.cumsum(factors_alone(errors))


@mistake("training_error_bound", "That is the looser, exponential bound. Use the product itself.")
def exponential_bound(errors: Floats) -> Floats:
    return np.exp(-2 * np.cumsum((0.5 - errors) ** 2))


@mistake(
    "margins",
    "Your margins grow with the alphas. What keeps them between −1 and 1?",
    credit="understanding",
)
def unscaled_margins(
    predictors: list[Predictor], alphas: list[float], X: Floats, y: Labels
) -> Floats:
    return y * boosted_scores(predictors, alphas, X)


@mistake(
    "margins",
    "You leave out the label. What margin should an example of class −1 get when every model is "
    "right?",
    credit="understanding",
)
def margins_without_labels(
    predictors: list[Predictor], alphas: list[float], X: Floats, y: Labels
) -> Floats:
    return normalised_scores(predictors, alphas, X)


@mistake(
    "margins",
    "Your margins are never negative. What should a wrong answer get?",
    credit="understanding",
)
def absolute_scores(
    predictors: list[Predictor], alphas: list[float], X: Floats, y: Labels
) -> Floats:
    return abs(normalised_scores(predictors, alphas, X))


@mistake(
    "margins",
    "You divide by the number of models. What is the largest possible score?",
    credit="understanding",
)
def divides_by_the_count(
    predictors: list[Predictor], alphas: list[float], X: Floats, y: Labels
) -> Floats:
    return y * boosted_scores(predictors, alphas, X) / len(alphas)
