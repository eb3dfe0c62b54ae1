"""Wrong solutions that students really write, each with words that leave the fix to them."""

from itertools import combinations_with_replacement

import numpy as np
from numpy.random import Generator

from outvote.checks import mistake

from .solution import (
    Codes,
    Floats,
    Predictor,
    all_hypotheses,
    class_probabilities,
    expected_errors,
    gibbs,
    likelihoods,
    log_class_prior,
    log_conditionals,
    log_joint,
    naive_bayes,
)

Three = tuple[float, float, float]

ALWAYS_ONE = "You add 1 to each count, whatever `smoothing` is."
NOT_IN_LOGS = "Those are the probabilities themselves. What does the docstring ask for?"
UNWEIGHTED = "You combine the predictions without the posterior. Whose should count most?"
ONE_SHORT = "You stop one short. Is labelling everything 1 a hypothesis?"


@mistake(
    "posterior",
    "You return P(h and D), which does not sum to 1. What became of P(D)?",
    credit="understanding",
)
def unnormalised(prior: Floats, likelihood: Floats) -> Floats:
    return prior * likelihood


@mistake("posterior", "You only rescale the likelihoods. Where does the prior come in?")
def ignores_the_prior(prior: Floats, likelihood: Floats) -> Floats:
    return likelihood / likelihood.sum()


@mistake(
    "posterior",
    "You divide by the sum of the likelihoods. In P(D), do they count equally?",
    credit="understanding",
)
def divides_by_the_likelihoods(prior: Floats, likelihood: Floats) -> Floats:
    return prior * likelihood / likelihood.sum()


@mistake("posterior", "You add the prior to the likelihood. How is P(h and D) made from the two?")
def adds_prior_and_likelihood(prior: Floats, likelihood: Floats) -> Floats:
    return (prior + likelihood) / (prior + likelihood).sum()


@mistake(
    "posterior",
    "You scale the best hypothesis to 1. What must the whole posterior sum to?",
    credit="understanding",
)
def divides_by_the_largest(prior: Floats, likelihood: Floats) -> Floats:
    return prior * likelihood / (prior * likelihood).max()


@mistake(
    "posterior",
    "You add a small constant to the denominator, but P(D) can be far smaller than that constant.",
    credit="precision",
)
def pads_the_denominator(prior: Floats, likelihood: Floats) -> Floats:
    return prior * likelihood / (prior @ likelihood + 1e-12)


@mistake(
    "map_hypothesis",
    "You return the largest probability. Which hypothesis has it?",
    credit="understanding",
)
def returns_the_posterior(posterior: Floats) -> float:
    return posterior.max()


@mistake("map_hypothesis", "You pick the least probable hypothesis. What does the M stand for?")
def least_probable(posterior: Floats) -> int:
    return int(posterior.argmin())


@mistake(
    "map_hypothesis", "You count the hypotheses from 1. Where do indices start?", credit="form"
)
def counts_from_one(posterior: Floats) -> int:
    return int(posterior.argmax()) + 1


@mistake(
    "map_hypothesis",
    "In a tie you return all the most probable hypotheses. One index is enough.",
    credit="promise",
)
def returns_every_leader(posterior: Floats) -> Codes:
    return np.flatnonzero(posterior == posterior.max()).squeeze()


@mistake("class_probabilities", "Every hypothesis gets the same weight. Are they equally probable?")
def unweighted_mean(posterior: Floats, predictions: Floats) -> Floats:
    return predictions.mean(axis=0)


@mistake("class_probabilities", "You use only the MAP hypothesis. What about the others?")
def map_row(posterior: Floats, predictions: Floats) -> Floats:
    return predictions[posterior.argmax()]


@mistake(
    "class_probabilities",
    "Each hypothesis gives all its weight to its most probable class. What if it gives that "
    "class only 60%?",
    credit="understanding",
)
def hardens_the_predictions(posterior: Floats, predictions: Floats) -> Floats:
    return posterior @ np.eye(predictions.shape[1])[predictions.argmax(axis=1)]


@mistake("class_probabilities", "You sum over the classes. Which index should be summed away?")
def sums_over_classes(posterior: Floats, predictions: Floats) -> Floats:
    return (posterior[:, None] * predictions).sum(axis=1)


@mistake(
    "class_probabilities",
    "You also divide by the number of hypotheses. What do the weights already sum to?",
    credit="understanding",
)
def averages_twice(posterior: Floats, predictions: Floats) -> Floats:
    return (posterior[:, None] * predictions).mean(axis=0)


@mistake("class_probabilities", "You pair the posterior with the columns. Which axis holds h?")
def weights_the_columns(posterior: Floats, predictions: Floats) -> Floats:
    return predictions @ posterior


@mistake(
    "class_probabilities",
    "Your weights multiply the wrong axis: broadcasting lines up the last axes of two arrays.",
)
def broadcasts_along_rows(posterior: Floats, predictions: Floats) -> Floats:
    return (posterior * predictions).sum(axis=0)


@mistake("bayes_optimal", "That is the MAP hypothesis's answer. Can the others outvote it?")
def asks_the_map_hypothesis(posterior: Floats, predictions: Floats) -> int:
    return int(predictions[posterior.argmax()].argmax())


@mistake("bayes_optimal", "That is a plain majority. Should every hypothesis count the same?")
def plain_majority(posterior: Floats, predictions: Floats) -> int:
    return int(np.bincount(predictions.argmax(axis=1)).argmax())


@mistake("bayes_optimal", UNWEIGHTED)
def unweighted_vote(posterior: Floats, predictions: Floats) -> int:
    return int(predictions.sum(axis=0).argmax())


@mistake("bayes_optimal", UNWEIGHTED)
def unweighted_vote_from_the_right(posterior: Floats, predictions: Floats) -> int:
    return predictions.shape[1] - 1 - int(predictions.sum(axis=0)[::-1].argmax())


@mistake(
    "bayes_optimal",
    "Each hypothesis votes only for its most probable class. Should its probabilities for the "
    "other classes count?",
    credit="understanding",
)
def weighted_favourites(posterior: Floats, predictions: Floats) -> int:
    return int(np.bincount(predictions.argmax(axis=1), posterior).argmax())


@mistake(
    "bayes_optimal",
    "You return the best class's probability. Which class is it?",
    credit="understanding",
)
def returns_the_probability(posterior: Floats, predictions: Floats) -> float:
    return class_probabilities(posterior, predictions).max()


@mistake("bayes_optimal", "You return the index of a hypothesis. The answer is a class.")
def returns_a_hypothesis(posterior: Floats, predictions: Floats) -> int:
    return int(posterior.argmax())


@mistake(
    "bayes_optimal",
    "You follow the largest single term. A class's probability is a sum over all the hypotheses.",
)
def largest_term(posterior: Floats, predictions: Floats) -> int:
    return int((posterior[:, None] * predictions).max(axis=0).argmax())


@mistake(
    "gibbs",
    "All your runs give the same class. Each run should draw a hypothesis of its own.",
    by_symptom=True,
)
def draws_once(posterior: Floats, predictions: Floats, n: int, rng: Generator) -> Codes:
    return np.repeat(gibbs(posterior, predictions, 1, rng), n)


@mistake(
    "gibbs",
    "Your answers vary, but do not follow the posterior. How often is each hypothesis drawn?",
    by_symptom=True,
)
def draws_uniformly(posterior: Floats, predictions: Floats, n: int, rng: Generator) -> Codes:
    return predictions.argmax(axis=1)[rng.integers(len(posterior), size=n)]


@mistake(
    "gibbs",
    "Your answers are wrong only when hypotheses give probabilities between 0 and 1. Once a "
    "hypothesis is drawn, is its answer random?",
    by_symptom=True,
    credit="promise",
)
def draws_the_class(posterior: Floats, predictions: Floats, n: int, rng: Generator) -> Codes:
    return rng.choice(predictions.shape[1], n, p=class_probabilities(posterior, predictions))


@mistake(
    "gibbs", "Some of your randomness does not come from `rng`.", by_symptom=True, credit="promise"
)
def fresh_generator(posterior: Floats, predictions: Floats, n: int, rng: Generator) -> Codes:
    return gibbs(posterior, predictions, n, np.random.default_rng())


@mistake(
    "gibbs",
    "Your answers do not depend on `rng`. Do you fix a seed?",
    by_symptom=True,
    credit="promise",
)
def fixed_seed(posterior: Floats, predictions: Floats, n: int, rng: Generator) -> Codes:
    return gibbs(posterior, predictions, n, np.random.default_rng(0))


@mistake("expected_errors", "Those are the chances of being right.", credit="understanding")
def chances_of_being_right(posterior: Floats, predictions: Floats) -> Floats:
    return 1 - np.array(expected_errors(posterior, predictions))


@mistake(
    "expected_errors",
    "Your MAP error is the chance that the hypothesis is false. Can a false one answer rightly?",
    credit="understanding",
)
def map_hypothesis_is_false(posterior: Floats, predictions: Floats) -> Three:
    _, drawn, optimal = expected_errors(posterior, predictions)
    return 1 - posterior.max(), drawn, optimal


@mistake(
    "expected_errors",
    "You compute the MAP error from that hypothesis's own probabilities. Which probabilities "
    "does the true class follow?",
    credit="understanding",
)
def map_judges_itself(posterior: Floats, predictions: Floats) -> Three:
    _, drawn, optimal = expected_errors(posterior, predictions)
    return 1 - predictions[posterior.argmax()].max(), drawn, optimal


@mistake(
    "expected_errors",
    "You compute each hypothesis's error from its own probabilities. Which probabilities does "
    "the true class follow?",
    credit="understanding",
)
def each_judges_itself(posterior: Floats, predictions: Floats) -> Three:
    doubts = 1 - predictions.max(axis=1)
    return (
        doubts[posterior.argmax()],
        posterior @ doubts,
        expected_errors(posterior, predictions)[2],
    )


@mistake(
    "expected_errors",
    "Your Gibbs error treats all hypotheses alike. How does Gibbs draw?",
    credit="understanding",
)
def gibbs_unweighted(posterior: Floats, predictions: Floats) -> Three:
    leader, _, optimal = expected_errors(posterior, predictions)
    chances = class_probabilities(posterior, predictions)
    return leader, 1 - chances[predictions.argmax(axis=1)].mean(), optimal


@mistake(
    "expected_errors",
    "Your Gibbs classifier draws a class from P(v | D). Which class does a hypothesis answer, "
    "once it is drawn?",
    credit="promise",
)
def gibbs_draws_a_class(posterior: Floats, predictions: Floats) -> Three:
    leader, _, optimal = expected_errors(posterior, predictions)
    return leader, 1 - np.sum(class_probabilities(posterior, predictions) ** 2), optimal


@mistake(
    "expected_errors",
    "Twice the optimal error is a bound on the Gibbs error, not its value.",
    credit="understanding",
)
def gibbs_at_its_bound(posterior: Floats, predictions: Floats) -> Three:
    leader, _, optimal = expected_errors(posterior, predictions)
    return leader, 2 * optimal, optimal


@mistake(
    "expected_errors",
    "Your optimal error is the chance of the rarest class. What if there are three classes?",
    credit="promise",
)
def assumes_two_classes(posterior: Floats, predictions: Floats) -> Three:
    leader, drawn, _ = expected_errors(posterior, predictions)
    return leader, drawn, class_probabilities(posterior, predictions).min()


@mistake("all_hypotheses", "Your instances run down the rows. What should a row be?", credit="form")
def labellings_in_columns(n_instances: int) -> Codes:
    return all_hypotheses(n_instances).T


@mistake("all_hypotheses", ONE_SHORT, credit="form")
def misses_the_last(n_instances: int) -> Codes:
    return all_hypotheses(n_instances)[:-1]


@mistake("all_hypotheses", ONE_SHORT, credit="form")
def misses_the_last_code(n_instances: int) -> Codes:
    return np.arange(2**n_instances - 1)[:, None] >> np.arange(n_instances) & 1


@mistake(
    "all_hypotheses",
    "You make n² hypotheses. How many are there, with two choices for each instance?",
)
def squares_for_powers(n_instances: int) -> Codes:
    return np.arange(n_instances**2)[:, None] >> np.arange(n_instances) & 1


@mistake(
    "all_hypotheses",
    "You list one labelling for each number of 1s. It also matters which instances have them.",
)
def ignores_order(n_instances: int) -> Codes:
    return np.array(list(combinations_with_replacement((0, 1), n_instances)))


@mistake(
    "likelihoods",
    "Your two factors have changed places. `noise` is the chance of what?",
    credit="understanding",
)
def noise_for_agreement(hypotheses: Codes, instances: Codes, labels: Codes, noise: float) -> Floats:
    return likelihoods(hypotheses, instances, labels, 1 - noise)


@mistake(
    "likelihoods",
    "Only disagreements give a factor. What is the probability that a label is not flipped?",
    credit="understanding",
)
def agreement_is_free(hypotheses: Codes, instances: Codes, labels: Codes, noise: float) -> Floats:
    return noise ** (hypotheses[:, instances] != labels).sum(axis=1)


@mistake("likelihoods", "You add the examples' probabilities. How do independent events combine?")
def adds_the_examples(hypotheses: Codes, instances: Codes, labels: Codes, noise: float) -> Floats:
    return np.where(hypotheses[:, instances] == labels, 1 - noise, noise).sum(axis=1)


@mistake(
    "likelihoods",
    "You make the results sum to 1. Is P(D | h) a distribution over h?",
    credit="promise",
)
def normalises(hypotheses: Codes, instances: Codes, labels: Codes, noise: float) -> Floats:
    chances = likelihoods(hypotheses, instances, labels, noise)
    return chances / chances.sum()


@mistake("likelihoods", "You rule out every hypothesis that disagrees. Could the label be wrong?")
def ignores_noise(hypotheses: Codes, instances: Codes, labels: Codes, noise: float) -> Floats:
    return likelihoods(hypotheses, instances, labels, 0.0)


@mistake("likelihoods", "You take example i to be about instance i. What does `instances` say?")
def ignores_the_instances(
    hypotheses: Codes, instances: Codes, labels: Codes, noise: float
) -> Floats:
    return likelihoods(hypotheses, np.arange(len(labels)), labels, noise)


@mistake(
    "likelihoods",
    "Your large likelihoods are right, but the tiny ones are not. Do you round them, or add a "
    "constant?",
    by_symptom=True,
    credit="precision",
)
def rounds_likelihoods(hypotheses: Codes, instances: Codes, labels: Codes, noise: float) -> Floats:
    return likelihoods(hypotheses, instances, labels, noise).round(6)


@mistake("survivors_quiz", "That is the number of unseen instances. How many ways to label them?")
def counts_instances() -> int:
    return 13


@mistake("survivors_quiz", "An example removes more than one hypothesis. What share disagrees?")
def one_hypothesis_each() -> int:
    return 2**32 - 19


@mistake("survivors_quiz", "You vary the labels that you have seen. Which ones are still open?")
def varies_the_seen() -> int:
    return 2**19


@mistake("log_class_prior", NOT_IN_LOGS, credit="promise")
def prior_without_logs(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return np.exp(log_class_prior(y, n_classes, smoothing))


@mistake(
    "log_class_prior",
    "You use the unsmoothed shares. Where does `smoothing` come in?",
    credit="promise",
)
def prior_unsmoothed(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return log_class_prior(y, n_classes, 0.0)


@mistake(
    "log_class_prior",
    "The counts grew but your total did not. Do the shares sum to 1?",
    credit="understanding",
)
def prior_keeps_the_total(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return np.log((np.bincount(y, minlength=n_classes) + smoothing) / len(y))


@mistake(
    "log_class_prior",
    "You add `smoothing` to the total once. How many counts received it?",
    credit="understanding",
)
def prior_total_smoothed_once(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return np.log((np.bincount(y, minlength=n_classes) + smoothing) / (len(y) + smoothing))


@mistake("log_class_prior", ALWAYS_ONE, credit="promise")
def prior_adds_one(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return log_class_prior(y, n_classes, 1.0)


@mistake(
    "log_class_prior",
    "Your logarithms are to base 2. The course asks for natural ones here.",
    credit="form",
)
def prior_in_bits(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return log_class_prior(y, n_classes, smoothing) / np.log(2)


@mistake(
    "log_class_prior",
    "Your counts stop at the largest class in `y`. How many are there?",
    credit="promise",
)
def drops_the_last_classes(y: Codes, n_classes: int, smoothing: float) -> Floats:
    counts = np.bincount(y) + smoothing
    return np.log(counts / (len(y) + n_classes * smoothing))


@mistake(
    "log_class_prior",
    "You list only the classes that occur in `y`. How many are there?",
    credit="promise",
)
def seen_classes_only(y: Codes, n_classes: int, smoothing: float) -> Floats:
    return log_class_prior(y, n_classes, smoothing)[np.unique(y)]


def value_counts(X: Codes, y: Codes, n_values: int, n_classes: int) -> Floats:
    return np.einsum("iv,ija->vja", np.eye(n_classes)[y], np.eye(n_values)[X])


def class_sizes(y: Codes, n_classes: int) -> Codes:
    return np.bincount(y, minlength=n_classes)[:, None, None]


@mistake("log_conditionals", NOT_IN_LOGS, credit="promise")
def tables_without_logs(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    return np.exp(log_conditionals(X, y, n_values, n_classes, smoothing))


@mistake(
    "log_conditionals",
    "You use the plain shares, so a value that a class lacks gets log 0.",
    credit="promise",
)
def tables_unsmoothed(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    return log_conditionals(X, y, n_values, n_classes, 0.0)


@mistake("log_conditionals", ALWAYS_ONE, credit="promise")
def tables_add_one(X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float) -> Floats:
    return log_conditionals(X, y, n_values, n_classes, 1.0)


@mistake(
    "log_conditionals",
    "The counts grew but your totals did not. Do the shares sum to 1?",
    credit="understanding",
)
def tables_keep_the_total(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    return np.log((value_counts(X, y, n_values, n_classes) + smoothing) / class_sizes(y, n_classes))


@mistake(
    "log_conditionals",
    "You add `smoothing` to each total once. How many counts received it?",
    credit="understanding",
)
def totals_smoothed_once(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    counts = value_counts(X, y, n_values, n_classes) + smoothing
    return np.log(counts / (class_sizes(y, n_classes) + smoothing))


@mistake(
    "log_conditionals",
    "Your total grows once for each class. What is this a distribution over?",
    credit="understanding",
)
def smooths_by_classes(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    counts = value_counts(X, y, n_values, n_classes) + smoothing
    return np.log(counts / (class_sizes(y, n_classes) + n_classes * smoothing))


@mistake(
    "log_conditionals",
    "You divide by all the examples. Which ones does 'given v' leave?",
    credit="understanding",
)
def divides_by_all_rows(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    counts = value_counts(X, y, n_values, n_classes) + smoothing
    return np.log(counts / (len(y) + n_values * smoothing))


@mistake("log_conditionals", "That is P(class | value). Which of the two is given?")
def reverses_the_condition(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    counts = value_counts(X, y, n_values, n_classes) + smoothing
    return np.log(counts / counts.sum(axis=0))


@mistake(
    "log_conditionals",
    "None of your counts passes 1. With an array of indices, `+=` counts a repeated index once.",
    credit="understanding",
)
def counts_repeats_once(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    counts = np.minimum(value_counts(X, y, n_values, n_classes), 1) + smoothing
    return np.log(counts / counts.sum(axis=2, keepdims=True))


@mistake(
    "log_joint",
    "You return log P(row | v). What else does the joint probability hold?",
    credit="understanding",
)
def joint_without_prior(X: Codes, log_prior: Floats, log_tables: Floats) -> Floats:
    return log_joint(X, 0 * log_prior, log_tables)


@mistake(
    "log_joint",
    "You add the prior with every feature. How often is it in the product?",
    credit="understanding",
)
def prior_for_each_feature(X: Codes, log_prior: Floats, log_tables: Floats) -> Floats:
    return log_joint(X, X.shape[1] * log_prior, log_tables)


@mistake("log_joint", "You multiply logarithms. What does a product become in logs?")
def multiplies_logs(X: Codes, log_prior: Floats, log_tables: Floats) -> Floats:
    return log_prior * log_tables[:, np.arange(X.shape[1]), X].prod(axis=2).T


@mistake(
    "log_joint",
    "You go on to log P(v | row). The joint probability is not normalised.",
    credit="promise",
)
def normalises_the_joint(X: Codes, log_prior: Floats, log_tables: Floats) -> Floats:
    scores = log_joint(X, log_prior, log_tables)
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


@mistake("log_joint", "You multiply probabilities and take the log last. By then the product is 0.")
def log_of_the_product(X: Codes, log_prior: Floats, log_tables: Floats) -> Floats:
    return np.log(np.exp(log_joint(X, log_prior, log_tables)))


@mistake(
    "naive_bayes",
    "You pick the class under which the row is likeliest. What about P(v)?",
    credit="understanding",
)
def maximum_likelihood(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    log_tables = log_conditionals(X, y, n_values, n_classes, smoothing)
    return lambda rows: log_joint(rows, np.zeros(n_classes), log_tables).argmax(axis=1)


@mistake("naive_bayes", ALWAYS_ONE, credit="promise")
def drops_the_smoothing(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    return naive_bayes(X, y, n_values, n_classes)


@mistake(
    "naive_bayes",
    "Your conditionals add 1 to each count, whatever `smoothing` is. Do you pass it on?",
    credit="promise",
)
def conditionals_drop_the_smoothing(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    prior = log_class_prior(y, n_classes, smoothing)
    tables = log_conditionals(X, y, n_values, n_classes, 1.0)
    return lambda rows: log_joint(rows, prior, tables).argmax(axis=1)


@mistake(
    "naive_bayes",
    "Your predictor classifies the training rows, not those that it is given.",
    credit="understanding",
)
def classifies_the_training_rows(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    return lambda rows: naive_bayes(X, y, n_values, n_classes, smoothing)(X)


def scores_of(
    rows: Codes, X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float
) -> Floats:
    log_tables = log_conditionals(X, y, n_values, n_classes, smoothing)
    return log_joint(rows, log_class_prior(y, n_classes, smoothing), log_tables)


@mistake(
    "naive_bayes",
    "You pick the least probable class. Which is larger, −2 or −9?",
    credit="understanding",
)
def lowest_score(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    return lambda rows: scores_of(rows, X, y, n_values, n_classes, smoothing).argmin(axis=1)


@mistake(
    "naive_bayes",
    "You find the best row for each class. Along which axis are the classes?",
    credit="understanding",
)
def best_row_for_each_class(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    return lambda rows: scores_of(rows, X, y, n_values, n_classes, smoothing).argmax(axis=0)


@mistake(
    "naive_bayes",
    "You compare probabilities, which all underflow to 0. Do their logarithms have the same order?",
)
def leaves_logs(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    return lambda rows: np.exp(scores_of(rows, X, y, n_values, n_classes, smoothing)).argmax(axis=1)


@mistake(
    "naive_bayes",
    "Your class prior is not smoothed. The docstring smooths both the prior and the conditionals.",
    credit="promise",
)
def leaves_the_prior_unsmoothed(
    X: Codes, y: Codes, n_values: int, n_classes: int, smoothing: float = 1.0
) -> Predictor:
    tables = log_conditionals(X, y, n_values, n_classes, smoothing)
    return lambda rows: log_joint(rows, log_class_prior(y, n_classes, 0.0), tables).argmax(axis=1)
