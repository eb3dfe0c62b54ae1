"""Wrong solutions that students really write, each with words that leave the fix to them."""

from itertools import combinations, pairwise

import numpy as np
from numpy.random import Generator

from outvote.checks import mistake

from .solution import (
    Array,
    Classes,
    Floats,
    Indices,
    Learner,
    Predictor,
    ambiguity_decomposition,
    bag,
    bootstrap_indices,
    commonest,
    instability,
    lemma_terms,
    noise_bias_variance,
    out_of_bag_error,
    posterior_weights,
    zero_one_bias_variance,
)

Two = tuple[float, float]
Three = tuple[float, float, float]
Sets = list[tuple[Array, Classes]]

OTHER_RANDOMNESS = (
    "Your draws do not come from `rng`, so the caller cannot repeat them. Where do they come from?"
)
OWN_SEED = "Your draws are the same whatever `rng` is. Do you make a generator with a fixed seed?"
SUMS_OVER_INSTANCES = "You add over the instances. Should the result grow with their number?"
N_MINUS_ONE = (
    "You divide by one less than the number of rows, as for a sample variance. Do your terms "
    "still add up as the lesson says?"
)
ALL_THE_ROWS = "You divide by all the rows, so one with no vote counts as right."
IN_BAG = "You let the models that were fitted to a row vote on it. For which is it out of bag?"
POSITION = (
    "You return the winner's position among the classes that got a vote. Is that the class itself "
    "when some class gets none?"
)


@mistake(
    "bootstrap_indices",
    "You draw without replacement, so you get every row once. What could such a replicate change?",
    by_symptom=True,
)
def without_replacement(n: int, rng: Generator) -> Indices:
    return rng.permutation(n)


@mistake(
    "bootstrap_indices",
    "One index never comes up. Look up whether the ends of your range are included.",
    by_symptom=True,
    credit="form",
)
def never_the_last_row(n: int, rng: Generator) -> Indices:
    return rng.integers(0, n - 1, size=n)


@mistake(
    "bootstrap_indices",
    "The indices are not equally likely. If you round a uniform number, how much of the range "
    "goes to the first index, and how much to the second?",
    by_symptom=True,
    credit="promise",
)
def rounds_uniform_numbers(n: int, rng: Generator) -> Indices:
    return np.round(rng.random(n) * (n - 1)).astype(int)


@mistake(
    "bootstrap_indices",
    "Some of your indices lie outside the rows. What are the first and the last index of n rows?",
    by_symptom=True,
    credit="form",
)
def counts_from_one(n: int, rng: Generator) -> Indices:
    return rng.integers(1, n + 1, size=n)


@mistake(
    "bootstrap_indices",
    "You do not return n draws. About 63% of the rows occur in a replicate, but it keeps its "
    "repeats.",
    by_symptom=True,
)
def drops_the_repeats(n: int, rng: Generator) -> Indices:
    return np.unique(bootstrap_indices(n, rng))


@mistake(
    "bootstrap_indices",
    "Your draws are fractions, and no row has such an index. Can the generator draw whole numbers?",
    by_symptom=True,
)
def draws_fractions(n: int, rng: Generator) -> Floats:
    return rng.uniform(0, n - 1, size=n)


@mistake(
    "bootstrap_indices",
    "Your result is not one flat array of draws. What shape do you ask the generator for?",
    credit="form",
)
def draws_a_column(n: int, rng: Generator) -> Indices:
    return rng.integers(n, size=(n, 1))


@mistake("bootstrap_indices", OTHER_RANDOMNESS, by_symptom=True, credit="promise")
def draws_from_global_state(n: int, rng: Generator) -> Indices:
    return np.random.randint(n, size=n)


@mistake("bootstrap_indices", OWN_SEED, by_symptom=True, credit="promise")
def draws_from_own_seed(n: int, rng: Generator) -> Indices:
    return np.random.default_rng(0).integers(n, size=n)


@mistake(
    "in_bag_share",
    "That is the share of the rows that a replicate leaves out.",
    credit="understanding",
)
def out_of_bag_share(n: int) -> float:
    return (1 - 1 / n) ** n


@mistake("in_bag_share", "That is the limit for large n. What is the exact share for this n?")
def limit_for_every_n(n: int) -> float:
    return 1 - np.exp(-1)


@mistake(
    "in_bag_share",
    "You return a number of rows. A share is out of how many?",
    credit="understanding",
)
def expected_row_count(n: int) -> float:
    return n * (1 - (1 - 1 / n) ** n)


@mistake("in_bag_share", "With what probability does one draw miss a given row? It is not 1/n.")
def confuses_hit_and_miss(n: int) -> float:
    return 1 - (1 / n) ** n


@mistake(
    "bag",
    "Every model is fitted to the same replicate, so all the votes agree. When do you draw, and "
    "from which generator?",
    by_symptom=True,
)
def one_replicate_for_all(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    rows = bootstrap_indices(len(y), rng)
    return [learner(X[rows], y[rows]) for _ in range(n_models)]


@mistake(
    "bag",
    "Your models see every row exactly once. Do you pass on the resampled rows, and are they "
    "drawn with replacement?",
    by_symptom=True,
)
def fits_the_whole_set(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    return [learner(X, y) for _ in range(n_models)]


@mistake(
    "bag",
    "The rows no longer match their targets. Are `X` and `y` resampled with the same indices?",
    by_symptom=True,
)
def resamples_apart(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    return [learner(rng.choice(X, len(y)), rng.choice(y, len(y))) for _ in range(n_models)]


@mistake(
    "bag",
    "Your replicates hold the wrong share of the rows. Is each drawn afresh from the original "
    "data, or do you overwrite `X` and `y` as you go?",
    by_symptom=True,
    credit="understanding",
)
def resamples_the_last_replicate(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    models = []
    for _ in range(n_models):
        rows = bootstrap_indices(len(y), rng)
        X, y = X[rows], y[rows]
        models.append(learner(X, y))
    return models


@mistake(
    "bag",
    "Your replicates do not have the shape of the data. How many rows are drawn for each, "
    "counting repeats?",
    by_symptom=True,
)
def smaller_replicates(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    replicates = [np.unique(bootstrap_indices(len(y), rng)) for _ in range(n_models)]
    return [learner(X[rows], y[rows]) for rows in replicates]


@mistake(
    "bag",
    "Your list holds one model several times. Is the learner called for each entry, and does "
    "each entry keep its own result?",
    by_symptom=True,
)
def repeats_one_model(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    return bag(learner, X, y, 1, rng) * n_models


@mistake(
    "bag",
    "You do not return a list of the models themselves. Predicting and combining come later.",
    by_symptom=True,
)
def returns_predictions(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Array]:
    return [model(X) for model in bag(learner, X, y, n_models, rng)]


@mistake("bag", OTHER_RANDOMNESS, by_symptom=True, credit="promise")
def bags_from_global_state(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    return bag(learner, X, y, n_models, np.random.default_rng())


@mistake("bag", OWN_SEED, by_symptom=True, credit="promise")
def bags_from_own_seed(
    learner: Learner, X: Array, y: Array, n_models: int, rng: Generator
) -> list[Predictor]:
    return bag(learner, X, y, n_models, np.random.default_rng(0))


def answers_of(predictors: list[Predictor], X: Array) -> Array:
    return np.array([predict(X) for predict in predictors])


@mistake(
    "bagged_mean",
    "You get one mean for each model. What should there be one of?",
    credit="understanding",
)
def averages_over_the_rows(predictors: list[Predictor], X: Array) -> Floats:
    return answers_of(predictors, X).mean(axis=1)


@mistake(
    "bagged_mean",
    "You average everything into one number. Each row of `X` needs its own.",
    credit="understanding",
)
def averages_everything(predictors: list[Predictor], X: Array) -> float:
    return answers_of(predictors, X).mean()


@mistake(
    "bagged_mean",
    "You add the predictions up. What turns a sum into a mean?",
    credit="understanding",
)
def sums_the_predictions(predictors: list[Predictor], X: Array) -> Floats:
    return answers_of(predictors, X).sum(axis=0)


@mistake(
    "bagged_mean",
    "You divide by the number of rows. How many numbers went into each sum?",
    credit="understanding",
)
def divides_by_the_rows(predictors: list[Predictor], X: Array) -> Floats:
    return answers_of(predictors, X).sum(axis=0) / len(X)


@mistake(
    "bagged_vote",
    "You average the class indices, which are only names. Should votes for 0 and 2 give class 1?",
)
def rounds_the_mean_class(predictors: list[Predictor], X: Array) -> Floats:
    return np.round(answers_of(predictors, X).mean(axis=0))


@mistake("bagged_vote", "You take the median class. Classes have no order: count their votes.")
def median_class(predictors: list[Predictor], X: Array) -> Floats:
    return np.median(answers_of(predictors, X), axis=0)


@mistake(
    "bagged_vote",
    "You only ever answer 0 or 1. There may be more than two classes.",
    credit="promise",
)
def assumes_two_classes(predictors: list[Predictor], X: Array) -> Classes:
    return (answers_of(predictors, X).mean(axis=0) > 0.5).astype(int)


@mistake(
    "bagged_vote",
    "You find each model's most frequent class. Along which axis should the votes be counted?",
    credit="understanding",
)
def votes_along_the_rows(predictors: list[Predictor], X: Array) -> list[int]:
    return [commonest(answers) for answers in answers_of(predictors, X)]


@mistake(
    "bagged_vote",
    "You return how many votes the winner got, not which class it is.",
    credit="understanding",
)
def returns_the_top_count(predictors: list[Predictor], X: Array) -> list[int]:
    return [np.bincount(votes).max() for votes in answers_of(predictors, X).T]


@mistake("bagged_vote", POSITION, credit="promise")
def position_among_unique(predictors: list[Predictor], X: Array) -> list[int]:
    columns = answers_of(predictors, X).T
    return [int(np.unique(votes, return_counts=True)[1].argmax()) for votes in columns]


@mistake("bagged_vote", POSITION, credit="promise")
def position_among_all_votes(predictors: list[Predictor], X: Array) -> Classes:
    votes = answers_of(predictors, X)
    return np.sum(votes[:, :, None] == np.unique(votes), axis=0).argmax(axis=1)


def unseen_by(replicates: Indices) -> Array:
    return np.array([~np.isin(np.arange(len(rows)), rows) for rows in replicates])


def wrong_votes(predictions: Classes, voters: Array, y: Classes) -> list[bool]:
    rows = np.flatnonzero(voters.any(axis=0))
    return [commonest(predictions[voters[:, i], i]) != y[i] for i in rows]


@mistake(
    "out_of_bag_error",
    "Every model votes on every row, so this is the training error. Who may vote on a row?",
)
def everybody_votes(predictions: Classes, replicates: Indices, y: Classes) -> float:
    return float(np.mean([commonest(votes) for votes in predictions.T] != y))


@mistake("out_of_bag_error", IN_BAG, credit="understanding")
def in_bag_models_vote(predictions: Classes, replicates: Indices, y: Classes) -> float:
    return float(np.mean(wrong_votes(predictions, ~unseen_by(replicates), y)))


@mistake("out_of_bag_error", IN_BAG, credit="understanding")
def in_bag_models_vote_high(predictions: Classes, replicates: Indices, y: Classes) -> float:
    top = max(predictions.max(), y.max())  # mirrored classes send a tie to the highest
    return float(np.mean(wrong_votes(top - predictions, ~unseen_by(replicates), top - y)))


@mistake(
    "out_of_bag_error",
    "You average the single models' errors on their left-out rows. Where is the vote?",
    credit="understanding",
)
def mean_of_model_errors(predictions: Classes, replicates: Indices, y: Classes) -> float:
    pairs = zip(predictions != y, unseen_by(replicates), strict=True)
    return float(np.mean([wrong[unseen].mean() for wrong, unseen in pairs if unseen.any()]))


@mistake(
    "out_of_bag_error",
    "You count the wrong votes of single models. Each row has one outcome: the class with the "
    "most votes.",
    credit="understanding",
)
def share_of_wrong_ballots(predictions: Classes, replicates: Indices, y: Classes) -> float:
    return float(np.mean((predictions != y)[unseen_by(replicates)]))


@mistake(
    "out_of_bag_error",
    "That is the out-of-bag accuracy, as scikit-learn reports it. Which rate is asked for?",
    credit="understanding",
)
def out_of_bag_accuracy(predictions: Classes, replicates: Indices, y: Classes) -> float:
    return 1 - out_of_bag_error(predictions, replicates, y)


@mistake("out_of_bag_error", ALL_THE_ROWS)
def unvoted_rows_are_right(predictions: Classes, replicates: Indices, y: Classes) -> float:
    return sum(wrong_votes(predictions, unseen_by(replicates), y)) / len(y)


@mistake("out_of_bag_error", ALL_THE_ROWS)
def unvoted_rows_are_right_or_nan(predictions: Classes, replicates: Indices, y: Classes) -> float:
    wrong = wrong_votes(predictions, unseen_by(replicates), y)
    return sum(wrong) / len(y) if wrong else np.nan


@mistake(
    "out_of_bag_error",
    "You treat a row that got no vote as class 0. What does argmax return when all the counts are "
    "0?",
)
def unvoted_rows_are_class_zero(predictions: Classes, replicates: Indices, y: Classes) -> float:
    tally = np.sum(np.eye(10)[predictions] * unseen_by(replicates)[:, :, None], axis=0)
    return float(np.mean(tally.argmax(axis=1) != y))


@mistake(
    "out_of_bag_error",
    "You return 0 when no row gets a vote. The error rate is undefined then.",
    credit="promise",
)
def zero_without_votes(predictions: Classes, replicates: Indices, y: Classes) -> float:
    return float(np.nan_to_num(out_of_bag_error(predictions, replicates, y)))


@mistake(
    "out_of_bag_error",
    "You divide by zero when no row gets a vote. What does the docstring ask for then?",
    credit="promise",
)
def divides_by_no_rows(predictions: Classes, replicates: Indices, y: Classes) -> float:
    wrong = wrong_votes(predictions, unseen_by(replicates), y)
    return int(sum(wrong)) / len(wrong)


@mistake(
    "lemma_terms", "You treat the values as equally likely. Where do the probabilities come in?"
)
def ignores_the_chances(values: Floats, probabilities: Floats) -> Three:
    return values.var(), float(np.mean(values**2)), values.mean() ** 2


@mistake(
    "lemma_terms",
    "E[Z²] and (EZ)² have changed places. Which is squared before averaging?",
    credit="form",
)
def swaps_the_squares(values: Floats, probabilities: Floats) -> Three:
    variance, mean_square, squared_mean = lemma_terms(values, probabilities)
    return variance, squared_mean, mean_square


@mistake(
    "lemma_terms",
    "Your third term is the mean itself. What does the lemma subtract?",
    credit="understanding",
)
def mean_left_unsquared(values: Floats, probabilities: Floats) -> Three:
    return *lemma_terms(values, probabilities)[:2], float(probabilities @ values)


@mistake(
    "lemma_terms",
    "Your variance ignores the probabilities, though the other two terms use them.",
    credit="understanding",
)
def unweighted_variance(values: Floats, probabilities: Floats) -> Three:
    return values.var(), *lemma_terms(values, probabilities)[1:]


@mistake(
    "lemma_terms",
    "Your mean treats the values as equally likely, though your other sums use the probabilities.",
    credit="understanding",
)
def unweighted_mean(values: Floats, probabilities: Floats) -> Three:
    mean = values.mean()
    return probabilities @ (values - mean) ** 2, float(probabilities @ values**2), mean**2


@mistake("ambiguity_decomposition", SUMS_OVER_INSTANCES, credit="understanding")
def ambiguity_summed(predictions: Floats, y: Floats) -> Floats:
    return np.multiply(ambiguity_decomposition(predictions, y), len(y))


@mistake("ambiguity_decomposition", N_MINUS_ONE, credit="promise")
def ambiguity_as_sample_variance(predictions: Floats, y: Floats) -> Three:
    return *ambiguity_decomposition(predictions, y)[:2], predictions.var(axis=0, ddof=1).mean()


@mistake(
    "ambiguity_decomposition",
    "Your ambiguity is the spread of all the predictions around one grand mean. Each instance has "
    "its own ensemble prediction.",
    credit="understanding",
)
def ambiguity_around_grand_mean(predictions: Floats, y: Floats) -> Three:
    return *ambiguity_decomposition(predictions, y)[:2], predictions.var()


@mistake(
    "ambiguity_decomposition",
    "Your ambiguity is how much each model varies across instances. Along which axis do the "
    "models differ?",
    credit="understanding",
)
def ambiguity_along_instances(predictions: Floats, y: Floats) -> Three:
    return *ambiguity_decomposition(predictions, y)[:2], predictions.var(axis=1).mean()


@mistake(
    "ambiguity_decomposition",
    "The first two terms have changed places. Which averages the models before it squares?",
    credit="form",
)
def swaps_the_two_errors(predictions: Floats, y: Floats) -> Three:
    ensemble_error, mean_error, ambiguity = ambiguity_decomposition(predictions, y)
    return mean_error, ensemble_error, ambiguity


@mistake(
    "ambiguity_decomposition",
    "Your ambiguity is negative. Which error is the larger one?",
    credit="understanding",
)
def subtracts_the_wrong_way(predictions: Floats, y: Floats) -> Three:
    ensemble_error, mean_error, _ = ambiguity_decomposition(predictions, y)
    return ensemble_error, mean_error, ensemble_error - mean_error


@mistake(
    "ambiguity_decomposition",
    "You average the models' errors before you square them, which gives the ensemble's error "
    "twice. The mean error uses each model's own squared error.",
    credit="understanding",
)
def squares_after_averaging(predictions: Floats, y: Floats) -> Three:
    ensemble_error, _, ambiguity = ambiguity_decomposition(predictions, y)
    return ensemble_error, ensemble_error, ambiguity


@mistake(
    "ambiguity_decomposition",
    "You use absolute distances. The identity needs squares.",
    credit="understanding",
)
def absolute_distances(predictions: Floats, y: Floats) -> Three:
    mean = predictions.mean(axis=0)
    return abs(mean - y).mean(), abs(predictions - y).mean(), abs(predictions - mean).mean()


@mistake(
    "ambiguity_decomposition",
    "Your ambiguity is a standard deviation. It should be squared.",
    credit="understanding",
)
def ambiguity_as_deviation(predictions: Floats, y: Floats) -> Three:
    return *ambiguity_decomposition(predictions, y)[:2], predictions.std(axis=0).mean()


@mistake(
    "ambiguity_decomposition",
    "You return one value for each instance. Average over the instances too.",
    credit="promise",
)
def one_value_an_instance(predictions: Floats, y: Floats) -> tuple[Floats, ...]:
    errors = predictions - y
    return errors.mean(axis=0) ** 2, np.mean(errors**2, axis=0), errors.var(axis=0)


@mistake("noise_bias_variance", N_MINUS_ONE, credit="promise")
def sample_variances(predictions: Floats, targets: Floats) -> Three:
    _, bias, _ = noise_bias_variance(predictions, targets)
    return targets.var(axis=0, ddof=1).mean(), bias, predictions.var(axis=0, ddof=1).mean()


@mistake(
    "noise_bias_variance",
    "You measure the bias against the noisy targets, so it includes the noise a second time. What "
    "estimates the true value?",
    credit="understanding",
)
def bias_includes_noise(predictions: Floats, targets: Floats) -> Three:
    noise, bias, variance = noise_bias_variance(predictions, targets)
    return noise, bias + noise, variance


@mistake(
    "noise_bias_variance",
    "You measure the bias of each model, so it holds the variance a second time. Bias belongs to "
    "the average model.",
    credit="understanding",
)
def bias_includes_variance(predictions: Floats, targets: Floats) -> Three:
    noise, bias, variance = noise_bias_variance(predictions, targets)
    return noise, bias + variance, variance


@mistake(
    "noise_bias_variance",
    "You average the bias over the instances before you square it. Should too high here cancel "
    "too low there?",
    credit="understanding",
)
def biases_cancel(predictions: Floats, targets: Floats) -> Three:
    noise, _, variance = noise_bias_variance(predictions, targets)
    return noise, (predictions.mean() - targets.mean()) ** 2, variance


@mistake(
    "noise_bias_variance",
    "Your spreads are around one grand mean, so they count real differences between instances. "
    "Take each instance by itself.",
    credit="understanding",
)
def spreads_around_grand_means(predictions: Floats, targets: Floats) -> Three:
    return targets.var(), noise_bias_variance(predictions, targets)[1], predictions.var()


@mistake(
    "noise_bias_variance",
    "Your variance is around one grand mean, so it counts real differences between instances. "
    "Take each instance by itself.",
    credit="understanding",
)
def variance_around_the_grand_mean(predictions: Floats, targets: Floats) -> Three:
    return *noise_bias_variance(predictions, targets)[:2], predictions.var()


@mistake(
    "noise_bias_variance",
    "Your bias is not squared, so the terms cannot add up.",
    credit="understanding",
)
def bias_left_unsquared(predictions: Floats, targets: Floats) -> Three:
    noise, _, variance = noise_bias_variance(predictions, targets)
    return noise, predictions.mean() - targets.mean(), variance


@mistake(
    "bagged_variance",
    "That holds for independent models. Which part of the variance remains when they are "
    "correlated?",
)
def assumes_independence(variance: float, correlation: float, n_models: int) -> float:
    return variance / n_models


@mistake("bagged_variance", "You square the variance. It is σ² already.", credit="understanding")
def squares_the_variance(variance: float, correlation: float, n_models: int) -> float:
    return variance**2 * (correlation + (1 - correlation) / n_models)


@mistake(
    "bagged_variance",
    "You count the shared part of the variance twice. Try one model: do you get its own variance "
    "back?",
    credit="understanding",
)
def shared_part_counted_twice(variance: float, correlation: float, n_models: int) -> float:
    return correlation * variance + variance / n_models


@mistake(
    "bagged_variance",
    "You average away the shared part. Which part differs among models?",
    credit="understanding",
)
def averages_the_shared_part(variance: float, correlation: float, n_models: int) -> float:
    return (1 - correlation) * variance + correlation * variance / n_models


def refitted(learner: Learner, training_sets: Sets, X: Array) -> Classes:
    return np.array([learner(*pair)(X) for pair in training_sets])


@mistake(
    "instability",
    "You also compare each model with itself, which always agrees.",
    credit="understanding",
)
def includes_self_pairs(learner: Learner, training_sets: Sets, X: Array) -> float:
    return instability(learner, training_sets, X) * (1 - 1 / len(training_sets))


@mistake(
    "instability",
    "You compare only neighbours in the list. Every two models make a pair.",
    credit="understanding",
)
def neighbours_only(learner: Learner, training_sets: Sets, X: Array) -> float:
    return float(np.mean([a != b for a, b in pairwise(refitted(learner, training_sets, X))]))


@mistake(
    "instability",
    "You compare each model with the first only. Every two make a pair.",
    credit="understanding",
)
def against_the_first(learner: Learner, training_sets: Sets, X: Array) -> float:
    predictions = refitted(learner, training_sets, X)
    return float(np.mean(predictions[1:] != predictions[0]))


@mistake(
    "instability",
    "You subtract classes. Is class 2 further from class 0 than class 1 is?",
    credit="understanding",
)
def distance_between_classes(learner: Learner, training_sets: Sets, X: Array) -> float:
    pairs = combinations(refitted(learner, training_sets, X), 2)
    return float(np.mean([abs(first - second) for first, second in pairs]))


@mistake(
    "instability",
    "You count the rows on which the models do not all agree. Compare two models at a time.",
)
def any_dissent(learner: Learner, training_sets: Sets, X: Array) -> float:
    return float(np.mean(np.ptp(refitted(learner, training_sets, X), axis=0) > 0))


@mistake(
    "zero_one_bias_variance",
    "Your terms add up to twice the error rate. What is missing?",
    credit="understanding",
)
def forgets_the_halves(predictions: Classes, y: Classes) -> Floats:
    return np.multiply(zero_one_bias_variance(predictions, y), 2)


@mistake(
    "zero_one_bias_variance",
    "Your bias is twice what it should be. Which factor do both terms have?",
    credit="understanding",
)
def bias_without_its_half(predictions: Classes, y: Classes) -> Floats:
    return np.multiply(zero_one_bias_variance(predictions, y), [2, 1])


@mistake("zero_one_bias_variance", SUMS_OVER_INSTANCES, credit="understanding")
def zero_one_summed(predictions: Classes, y: Classes) -> Floats:
    return np.multiply(zero_one_bias_variance(predictions, y), len(y))


@mistake(
    "zero_one_bias_variance",
    "Your bias looks at the true class only. The sum runs over the wrong classes too.",
    credit="understanding",
)
def bias_of_the_true_class(predictions: Classes, y: Classes) -> Two:
    bias = np.mean(np.mean(predictions != y, axis=0) ** 2) / 2
    return bias, zero_one_bias_variance(predictions, y)[1]


@mistake(
    "zero_one_bias_variance",
    "You measure both terms from the commonest answer, which is another decomposition. Kohavi "
    "and Wolpert use the share of every class.",
)
def from_the_main_prediction(predictions: Classes, y: Classes) -> Two:
    main = np.array([commonest(votes) for votes in predictions.T])
    return float(np.mean(main != y)), float(np.mean(predictions != main))


def terms_over(classes: Classes, predictions: Classes, y: Classes) -> Two:
    shares = np.mean(predictions[:, :, None] == classes, axis=0)
    bias = np.sum(((y[:, None] == classes) - shares) ** 2, axis=1).mean() / 2
    return bias, (1 - np.sum(shares**2, axis=1).mean()) / 2


@mistake("zero_one_bias_variance", "You miss a class that is predicted but is never the true one.")
def only_true_classes(predictions: Classes, y: Classes) -> Two:
    return terms_over(np.unique(y), predictions, y)


@mistake("zero_one_bias_variance", "You miss a true class that no model ever predicts.")
def only_predicted_classes(predictions: Classes, y: Classes) -> Two:
    return terms_over(np.unique(predictions), predictions, y)


@mistake(
    "zero_one_bias_variance",
    "You sum over the classes that are predicted for an instance. What if no model gets it right?",
    credit="understanding",
)
def only_classes_predicted_there(predictions: Classes, y: Classes) -> Floats:
    columns = [(predictions[:, [i]], y[[i]]) for i in range(len(y))]
    return np.mean([terms_over(np.unique(votes), votes, true) for votes, true in columns], axis=0)


def likelihoods(predictions: Classes, y: Classes, noise: float) -> Floats:
    return np.where(predictions == y, 1 - noise, noise).prod(axis=1)


@mistake(
    "posterior_weights",
    "Those are likelihoods. What must a posterior sum to?",
    credit="understanding",
)
def not_normalised(predictions: Classes, y: Classes, noise: float) -> Floats:
    return likelihoods(predictions, y, noise)


@mistake(
    "posterior_weights",
    "Your worst model gets the most weight. Of which event is `noise` the probability?",
    credit="understanding",
)
def noise_for_agreement(predictions: Classes, y: Classes, noise: float) -> Floats:
    return posterior_weights(predictions, y, 1 - noise)


@mistake(
    "posterior_weights",
    "You weight by accuracy. How do the probabilities of independent rows combine?",
)
def weights_by_accuracy(predictions: Classes, y: Classes, noise: float) -> Floats:
    right = np.sum(predictions == y, axis=1)
    return right / right.sum()


@mistake(
    "posterior_weights",
    "You count only the mistakes. A row that is predicted correctly has a probability below 1 too.",
    credit="understanding",
)
def right_rows_are_free(predictions: Classes, y: Classes, noise: float) -> Floats:
    return posterior_weights(predictions, y, noise / (1 + noise))


@mistake(
    "posterior_weights",
    "Your likelihoods underflow to 0, and you divide 0 by 0. Only their ratios matter. Would "
    "logarithms keep those?",
)
def underflows(predictions: Classes, y: Classes, noise: float) -> Floats:
    products = likelihoods(predictions, y, noise)
    return products / products.sum()


@mistake(
    "posterior_weights",
    "All your weights are 0 once the likelihoods underflow. An epsilon in the denominator avoids "
    "0/0, but it does not restore their ratios.",
)
def epsilon_hides_underflow(predictions: Classes, y: Classes, noise: float) -> Floats:
    products = likelihoods(predictions, y, noise)
    return products / (products.sum() + 1e-12)
