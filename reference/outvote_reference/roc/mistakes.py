"""Wrong solutions that students really write, each with words that leave the fix to them."""

import numpy as np

from outvote.checks import mistake

from .solution import (
    Floats,
    Labels,
    Point,
    auc,
    average_precision,
    cheapest_threshold,
    mixed_point,
    pr_curve,
    rank_auc,
    rates_at,
    roc_curve,
    roc_point,
    threshold_average,
    tpr_at,
    vertical_average,
)

Curve = tuple[Floats, Floats, Floats]
Two = tuple[Floats, Floats]

SPLITS_TIES = (
    "You take tied examples one at a time, so their order matters. Can any threshold separate "
    "two equal scores?"
)
MERGES_CLOSE = (
    "You treat close scores as tied, by rounding or with a tolerance. Only equal scores are tied."
)
STRICT = (
    "You predict negative for an example whose score equals the threshold. How is a positive "
    "prediction defined?"
)
SWAPPED = "Your two rates have changed places. Which of them comes first?"
UNSORTED = (
    "You take the examples in the order given. In what order does a falling threshold reach them?"
)
COSTS_SWAPPED = "Your two costs have changed places. Which examples are the false negatives?"


def falling(scores: Floats, later_first: bool = False) -> np.ndarray:
    """Return the order of the scores from high to low, with ties in one order or the other."""
    if later_first:
        return np.argsort(scores, kind="stable")[::-1]
    return np.argsort(-scores, kind="stable")


def one_by_one(truth: Labels, scores: Floats, order: np.ndarray) -> Curve:
    fp, tp = np.cumsum([0, *~truth[order]]), np.cumsum([0, *truth[order]])
    return fp / fp[-1], tp / tp[-1], np.append(np.inf, scores[order])


def ranks_in(order: np.ndarray) -> Floats:
    """Return distinct scores that put the examples in this order."""
    return -np.argsort(order).astype(float)


@mistake("roc_point", SWAPPED, credit="form")
def true_rate_first(truth: Labels, predicted: Labels) -> Point:
    return roc_point(truth, predicted)[::-1]


@mistake(
    "roc_point",
    "You divide by all the examples. Each rate is a share of one class only.",
    credit="understanding",
)
def point_over_everything(truth: Labels, predicted: Labels) -> Point:
    return float(np.mean(predicted & ~truth)), float(np.mean(predicted & truth))


@mistake(
    "roc_point",
    "You divide the false positives by all the examples. Which could have become one?",
    credit="understanding",
)
def false_rate_over_everything(truth: Labels, predicted: Labels) -> Point:
    return float(np.mean(predicted & ~truth)), roc_point(truth, predicted)[1]


@mistake("roc_point", "You divide by the predicted positives. Which examples is each rate about?")
def point_over_alarms(truth: Labels, predicted: Labels) -> Point:
    return np.sum(predicted & ~truth) / predicted.sum(), np.sum(predicted & truth) / predicted.sum()


@mistake(
    "roc_point",
    "Your first number is specificity, the share of negatives that are predicted negative.",
    credit="understanding",
)
def point_with_specificity(truth: Labels, predicted: Labels) -> Point:
    fpr, tpr = roc_point(truth, predicted)
    return 1 - fpr, tpr


@mistake(
    "flipped_point",
    "You mirror the point in the diagonal, which exchanges the two rates. What share of the "
    "positives is predicted positive after the flip?",
)
def mirrors_in_the_diagonal(fpr: float, tpr: float) -> Point:
    return tpr, fpr


@mistake("flipped_point", SWAPPED, credit="form")
def flips_and_swaps(fpr: float, tpr: float) -> Point:
    return 1 - tpr, 1 - fpr


@mistake(
    "flipped_point",
    "You flip only points below the diagonal. This classifier always flips.",
    credit="promise",
)
def flips_only_bad_points(fpr: float, tpr: float) -> Point:
    return (1 - fpr, 1 - tpr) if tpr < fpr else (fpr, tpr)


@mistake(
    "mixed_point",
    "You give the probability p to the first classifier. Which one is used when p is 1?",
    credit="form",
)
def p_for_the_first(first: Point, second: Point, p: float) -> Point:
    return mixed_point(second, first, p)


@mistake(
    "mixed_point", "Your first classifier keeps a weight of 1. With what probability is it used?"
)
def first_keeps_its_weight(first: Point, second: Point, p: float) -> Point:
    return first[0] + p * second[0], first[1] + p * second[1]


@mistake(
    "roc_curve",
    "Your curve lacks its first point. Where is it before any score is reached?",
    credit="form",
)
def no_origin(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr[1:], tpr[1:], thresholds[1:]


@mistake(
    "roc_curve",
    "You add a second (1, 1) at the end. Which point does the lowest score already give?",
    credit="form",
)
def extra_last_point(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return np.append(fpr, 1), np.append(tpr, 1), np.append(thresholds, -np.inf)


@mistake(
    "roc_curve",
    "Your curve stops one point short. Which point does the lowest score give?",
    credit="form",
)
def no_last_point(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr[:-1], tpr[:-1], thresholds[:-1]


@mistake("roc_curve", STRICT, credit="form")
def strictly_above(truth: Labels, scores: Floats) -> Curve:
    thresholds = roc_curve(truth, scores)[2]
    return *rates_at(truth, scores, np.nextafter(thresholds, np.inf)), thresholds


@mistake("roc_curve", SWAPPED, credit="form")
def axes_swapped(truth: Labels, scores: Floats) -> Curve:
    return roc_curve(~truth, scores)


@mistake(
    "roc_curve",
    "After (0, 0) your thresholds rise. Which score should be reached first?",
    credit="understanding",
)
def rising_thresholds(truth: Labels, scores: Floats) -> Curve:
    thresholds = np.append(np.inf, np.unique(scores))
    return *rates_at(truth, scores, thresholds), thresholds


@mistake(
    "roc_curve",
    "Your curve runs backwards, from (1, 1). Which way should thresholds go?",
    credit="form",
)
def runs_backwards(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr[::-1], tpr[::-1], thresholds[::-1]


@mistake(
    "roc_curve",
    "Your curve runs backwards, from (1, 1), and never reaches (0, 0). Which way should thresholds "
    "go, and where should they start?",
    credit="understanding",
)
def backwards_without_origin(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr[:0:-1], tpr[:0:-1], thresholds[:0:-1]


@mistake(
    "roc_curve",
    "You call the low scores positive first. What does a high score mean?",
    credit="understanding",
)
def low_scores_first(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, -scores)
    return fpr, tpr, -thresholds


@mistake(
    "roc_curve",
    "Your thresholds are evenly spaced, so points repeat or are skipped. At which thresholds can "
    "the point change?",
    by_symptom=True,
    credit="understanding",
)
def thresholds_on_a_grid(truth: Labels, scores: Floats) -> Curve:
    thresholds = np.linspace(scores.max(), scores.min(), 200)
    return *rates_at(truth, scores, thresholds), thresholds


@mistake(
    "roc_curve",
    "You sort the scores, but leave the labels in the order given.",
    credit="understanding",
)
def labels_not_sorted(truth: Labels, scores: Floats) -> Curve:
    return roc_curve(truth, np.sort(scores)[::-1])


@mistake(
    "roc_curve",
    "You return counts. What turns each of them into a rate from 0 to 1?",
    credit="understanding",
)
def counts_for_rates(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr * np.sum(~truth), tpr * np.sum(truth), thresholds


@mistake(
    "roc_curve",
    "You divide by all the examples. Each rate is a share of one class only.",
    credit="understanding",
)
def curve_over_everything(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr * np.mean(~truth), tpr * np.mean(truth), thresholds


@mistake(
    "roc_curve",
    "You divide false positives by the positives. Which class are they from?",
    credit="understanding",
)
def class_sizes_swapped(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    odds = np.sum(truth) / np.sum(~truth)
    return fpr / odds, tpr * odds, thresholds


@mistake(
    "roc_curve",
    "Your first rate is the share of predicted positives that are false. Which examples could "
    "have become a false positive?",
    credit="understanding",
)
def false_share_of_alarms(truth: Labels, scores: Floats) -> Curve:
    _, tpr, thresholds = roc_curve(truth, scores)
    return np.append(0, 1 - pr_curve(truth, scores)[1]), tpr, thresholds


@mistake(
    "roc_curve",
    "You drop the points within straight stretches. Each score needs its point.",
    credit="form",
)
def keeps_only_corners(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    turns = (np.abs(np.diff(fpr, 2)) + np.abs(np.diff(tpr, 2)) > 1e-9)[1:]
    keep = np.r_[True, True, turns, True][: len(fpr)]
    return fpr[keep], tpr[keep], thresholds[keep]


@mistake(
    "roc_curve",
    "Your points are right, but your first threshold is not above the top score, so it does not "
    "give (0, 0).",
    by_symptom=True,
    credit="form",
)
def starts_at_the_top_score(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr, tpr, np.append(scores.max(), thresholds[1:])


SOMETIMES_ABOVE = (
    "Your first threshold is above the top score only for some scores. Must they be positive, or "
    "lie below any fixed number?"
)


@mistake("roc_curve", SOMETIMES_ABOVE, by_symptom=True, credit="form")
def starts_at_twice_the_top_score(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr, tpr, np.append(2 * scores.max(), thresholds[1:])


@mistake("roc_curve", SOMETIMES_ABOVE, by_symptom=True, credit="form")
def starts_at_a_fixed_threshold(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr, tpr, np.append(1.1, thresholds[1:])


@mistake("roc_curve", SPLITS_TIES)
def point_per_example(truth: Labels, scores: Floats) -> Curve:
    return one_by_one(truth, scores, falling(scores))


@mistake("roc_curve", SPLITS_TIES)
def point_per_example_later_first(truth: Labels, scores: Floats) -> Curve:
    return one_by_one(truth, scores, falling(scores, later_first=True))


@mistake("roc_curve", SPLITS_TIES)
def point_per_example_positives_first(truth: Labels, scores: Floats) -> Curve:
    return one_by_one(truth, scores, np.lexsort((~truth, -scores)))


@mistake("roc_curve", "Tied scores give you the same point several times. How many are due?")
def repeats_tied_points(truth: Labels, scores: Floats) -> Curve:
    thresholds = np.append(np.inf, np.sort(scores)[::-1])
    return *rates_at(truth, scores, thresholds), thresholds


@mistake(
    "roc_curve",
    "You record a tie's point after its first example. How many of them reach that threshold?",
)
def first_of_each_tie(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = one_by_one(truth, scores, falling(scores))
    keep = np.append(True, np.diff(thresholds) != 0)
    return fpr[keep], tpr[keep], thresholds[keep]


@mistake("roc_curve", MERGES_CLOSE)
def curve_of_rounded_scores(truth: Labels, scores: Floats) -> Curve:
    return roc_curve(truth, scores.round(6))


@mistake(
    "roc_curve",
    "Your curve has its first and last points twice. Each is needed once.",
    credit="form",
)
def both_ends_twice(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return np.r_[0, fpr, 1], np.r_[0, tpr, 1], np.r_[np.inf, thresholds, -np.inf]


@mistake(
    "roc_curve",
    "Your points are right, but you leave out the third array, the thresholds.",
    credit="form",
)
def no_thresholds(truth: Labels, scores: Floats) -> Two:
    return roc_curve(truth, scores)[:2]


@mistake(
    "roc_curve",
    "Your points are right, but you do not return one threshold for each of them. Has (0, 0) got "
    "one?",
    by_symptom=True,
    credit="form",
)
def no_first_threshold(truth: Labels, scores: Floats) -> Curve:
    fpr, tpr, thresholds = roc_curve(truth, scores)
    return fpr, tpr, thresholds[1:]


@mistake(
    "auc",
    "You use each strip's left height only. What shape is a strip under a slope?",
    credit="promise",
)
def left_rectangles(fpr: Floats, tpr: Floats) -> float:
    return float(np.diff(fpr) @ tpr[:-1])


@mistake(
    "auc",
    "You use each strip's right height only. What shape is a strip under a slope?",
    credit="promise",
)
def right_rectangles(fpr: Floats, tpr: Floats) -> float:
    return float(np.diff(fpr) @ tpr[1:])


@mistake(
    "auc",
    "That is the area above the curve. Which rate gives widths, and which heights?",
    credit="understanding",
)
def area_above(fpr: Floats, tpr: Floats) -> float:
    return auc(tpr, fpr)


@mistake(
    "auc",
    "Your area has the right size but the wrong sign. In which direction do the points run?",
    credit="form",
)
def negative_widths(fpr: Floats, tpr: Floats) -> float:
    return -auc(fpr, tpr)


@mistake(
    "auc",
    "Your area is twice too large. You add a strip's two heights: what comes next?",
    credit="understanding",
)
def heights_not_halved(fpr: Floats, tpr: Floats) -> float:
    return 2 * auc(fpr, tpr)


@mistake("auc", "You make every strip one unit wide. Where should the widths come from?")
def unit_widths(fpr: Floats, tpr: Floats) -> float:
    return float(np.trapezoid(tpr))


@mistake("auc", "You average the heights, as if the points were evenly spaced. Are they?")
def mean_height(fpr: Floats, tpr: Floats) -> float:
    return float(np.mean(tpr))


@mistake(
    "auc",
    "You leave out the last strip. How many strips lie between n points?",
    credit="understanding",
)
def misses_the_last_strip(fpr: Floats, tpr: Floats) -> float:
    return auc(fpr[:-1], tpr[:-1])


@mistake("auc", "You add only the triangle on top of each strip. What lies beneath it?")
def only_triangles(fpr: Floats, tpr: Floats) -> float:
    return float(np.diff(fpr) @ np.diff(tpr) / 2)


@mistake(
    "auc",
    "You turn an area under ½ into its complement. The area under a curve can be less than ½.",
    credit="promise",
)
def area_never_below_half(fpr: Floats, tpr: Floats) -> float:
    return max(auc(fpr, tpr), 1 - auc(fpr, tpr))


def pair_gaps(truth: Labels, scores: Floats) -> Floats:
    return np.subtract.outer(scores[truth], scores[~truth])


@mistake(
    "rank_auc",
    "You count the pairs in which the negative has the higher score. Which class should rank "
    "higher?",
    credit="understanding",
)
def negative_wins(truth: Labels, scores: Floats) -> float:
    return rank_auc(~truth, scores)


@mistake(
    "rank_auc",
    "You return the number of correctly ranked pairs. A probability is a share: of how many pairs?",
    credit="understanding",
)
def counts_wins(truth: Labels, scores: Floats) -> float:
    return rank_auc(truth, scores) * pair_gaps(truth, scores).size


@mistake(
    "rank_auc",
    "You divide by all pairs of examples. Which pairs did you compare?",
    credit="understanding",
)
def over_all_pairs(truth: Labels, scores: Floats) -> float:
    return counts_wins(truth, scores) / (len(truth) * (len(truth) - 1) / 2)


@mistake(
    "rank_auc",
    "You divide by the number of examples, squared. Which pairs did you compare?",
    credit="understanding",
)
def over_n_squared(truth: Labels, scores: Floats) -> float:
    return counts_wins(truth, scores) / len(truth) ** 2


@mistake(
    "rank_auc",
    "You divide by the number of examples. How many pairs do the classes make?",
    credit="understanding",
)
def over_examples(truth: Labels, scores: Floats) -> float:
    return counts_wins(truth, scores) / len(truth)


@mistake(
    "rank_auc",
    "Your rank sum is short by one for each positive. Where do your ranks start?",
    credit="understanding",
)
def ranks_from_zero(truth: Labels, scores: Floats) -> float:
    return rank_auc(truth, scores) - 1 / np.sum(~truth)


@mistake(
    "rank_auc",
    "You turn a probability under ½ into its complement. A ranking can be worse than random.",
    credit="promise",
)
def chance_never_below_half(truth: Labels, scores: Floats) -> float:
    return max(rank_auc(truth, scores), rank_auc(~truth, scores))


@mistake("rank_auc", "You count a tied pair as 0. What does the docstring count it as?")
def tie_is_a_loss(truth: Labels, scores: Floats) -> float:
    return float(np.mean(pair_gaps(truth, scores) > 0))


@mistake("rank_auc", "You count a tied pair as 1. What does the docstring count it as?")
def tie_is_a_win(truth: Labels, scores: Floats) -> float:
    return float(np.mean(pair_gaps(truth, scores) >= 0))


@mistake("rank_auc", "You leave tied pairs out altogether. They are pairs too: what is each worth?")
def ties_left_out(truth: Labels, scores: Floats) -> float:
    gaps = pair_gaps(truth, scores)
    return np.sum(gaps > 0) / np.sum(gaps != 0)


@mistake("rank_auc", "Your ranks put tied examples in some order. What rank should they share?")
def ranks_split_ties(truth: Labels, scores: Floats) -> float:
    return rank_auc(truth, ranks_in(falling(scores, later_first=True)))


@mistake("rank_auc", MERGES_CLOSE)
def ranks_of_rounded_scores(truth: Labels, scores: Floats) -> float:
    return rank_auc(truth, scores.round(6))


@mistake(
    "rank_auc",
    "With one class you return ½. There are no pairs then, so the probability is undefined.",
)
def half_for_one_class(truth: Labels, scores: Floats) -> float:
    return float(np.nan_to_num(rank_auc(truth, scores), nan=0.5))


@mistake(
    "rank_auc",
    "With one class you return 0. There are no pairs then, so the probability is undefined.",
)
def zero_for_one_class(truth: Labels, scores: Floats) -> float:
    return float(np.nan_to_num(rank_auc(truth, scores)))


@mistake(
    "rank_auc",
    "You divide by zero. When are there no pairs, and what does the docstring ask for then?",
)
def divides_by_no_pairs(truth: Labels, scores: Floats) -> float:
    gaps = pair_gaps(truth, scores)
    return float(np.sum(gaps > 0) + np.sum(gaps == 0) / 2) / gaps.size


@mistake(
    "accuracy_at",
    "You count false positives as right. What share of negatives is right?",
    credit="understanding",
)
def false_positives_are_right(fpr: float, tpr: float, positive_share: float) -> float:
    return positive_share * tpr + (1 - positive_share) * fpr


@mistake(
    "accuracy_at",
    "You weight each class by the other's share. Which class is the TPR about?",
    credit="understanding",
)
def shares_swapped(fpr: float, tpr: float, positive_share: float) -> float:
    return (1 - positive_share) * tpr + positive_share * (1 - fpr)


@mistake("accuracy_at", "You weigh the classes equally. What is positive_share for?")
def equal_classes(fpr: float, tpr: float, positive_share: float) -> float:
    return (tpr + 1 - fpr) / 2


@mistake("accuracy_at", "You count only the true positives. Is there another way to be right?")
def only_true_positives(fpr: float, tpr: float, positive_share: float) -> float:
    return positive_share * tpr


@mistake("accuracy_at", "You weigh both classes by the positives' share. What is the negatives'?")
def one_share_for_both(fpr: float, tpr: float, positive_share: float) -> float:
    return positive_share * (tpr + 1 - fpr)


@mistake("cheapest_threshold", COSTS_SWAPPED, credit="understanding")
def costs_swapped(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    return cheapest_threshold(truth, scores, fn_cost, fp_cost)


@mistake("cheapest_threshold", COSTS_SWAPPED, credit="understanding")
def costs_swapped_from_below(
    truth: Labels, scores: Floats, fp_cost: float, fn_cost: float
) -> float:
    def cost(threshold: float) -> float:
        alarms = scores >= threshold
        return fn_cost * np.sum(alarms & ~truth) + fp_cost * np.sum(~alarms & truth)

    return min([*np.unique(scores), np.inf], key=cost)


@mistake(
    "cheapest_threshold",
    "You apply the costs to rates, as if the classes were equally large. Each error has a cost, "
    "so the numbers of errors matter.",
    credit="understanding",
)
def costs_of_rates(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    return cheapest_threshold(truth, scores, fp_cost / np.sum(~truth), fn_cost / np.sum(truth))


@mistake(
    "cheapest_threshold",
    "You minimise the number of errors. Do both kinds cost the same?",
    credit="understanding",
)
def fewest_errors(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    return cheapest_threshold(truth, scores, 1, 1)


@mistake("cheapest_threshold", STRICT, credit="form")
def one_score_too_low(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    best = cheapest_threshold(truth, scores, fp_cost, fn_cost)
    return max(scores[scores < best], default=best)


@mistake(
    "cheapest_threshold",
    "You try only the scores themselves as thresholds. Does any of them predict every example "
    "negative?",
)
def always_some_alarm(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    return min(
        np.sort(scores)[::-1],
        key=lambda t: np.where(truth, fn_cost, fp_cost)[(scores >= t) != truth].sum(),
    )


@mistake("cheapest_threshold", SPLITS_TIES)
def cuts_through_ties(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    fpr, tpr, thresholds = one_by_one(truth, scores, falling(scores))
    return thresholds[np.argmin(fp_cost * np.sum(~truth) * fpr - fn_cost * np.sum(truth) * tpr)]


@mistake("cheapest_threshold", MERGES_CLOSE)
def cheapest_of_rounded_scores(
    truth: Labels, scores: Floats, fp_cost: float, fn_cost: float
) -> float:
    return cheapest_threshold(truth, scores.round(6), fp_cost, fn_cost)


@mistake(
    "cheapest_threshold",
    "You return the least cost. Which threshold gives it?",
    credit="understanding",
)
def returns_the_cost(truth: Labels, scores: Floats, fp_cost: float, fn_cost: float) -> float:
    wrong = (scores >= cheapest_threshold(truth, scores, fp_cost, fn_cost)) != truth
    return float(np.where(truth, fn_cost, fp_cost)[wrong].sum())


@mistake(
    "pr_curve", "Your two arrays have changed places. Which of them comes first?", credit="form"
)
def precision_first(truth: Labels, scores: Floats) -> Two:
    return pr_curve(truth, scores)[::-1]


@mistake(
    "pr_curve", "You add a point at recall 0. Which score would be its threshold?", credit="form"
)
def adds_a_first_point(truth: Labels, scores: Floats) -> Two:
    recall, precision = pr_curve(truth, scores)
    return np.append(0, recall), np.append(1, precision)


@mistake(
    "pr_curve", "Your curve runs backwards. Which score is the first threshold?", credit="form"
)
def lowest_score_first(truth: Labels, scores: Floats) -> Two:
    recall, precision = pr_curve(truth, scores)
    return recall[::-1], precision[::-1]


@mistake(
    "pr_curve",
    "You compute precision from the two rates, as if the classes were equal. It needs counts.",
    credit="understanding",
)
def precision_from_rates(truth: Labels, scores: Floats) -> Two:
    fpr, tpr, _ = roc_curve(truth, scores)
    return tpr[1:], tpr[1:] / (tpr + fpr)[1:]


@mistake("pr_curve", SPLITS_TIES)
def precision_per_example(truth: Labels, scores: Floats) -> Two:
    return pr_curve(truth, ranks_in(falling(scores)))


@mistake("pr_curve", SPLITS_TIES)
def precision_per_example_later_first(truth: Labels, scores: Floats) -> Two:
    return pr_curve(truth, ranks_in(falling(scores, later_first=True)))


@mistake("pr_curve", MERGES_CLOSE)
def precisions_at_rounded_scores(truth: Labels, scores: Floats) -> Two:
    return pr_curve(truth, scores.round(6))


@mistake(
    "pr_curve",
    "Your curve runs backwards, and ends with an extra point at recall 0. See the docstring for "
    "both.",
    credit="form",
)
def backwards_with_a_last_point(truth: Labels, scores: Floats) -> Two:
    recall, precision = adds_a_first_point(truth, scores)
    return recall[::-1], precision[::-1]


TRAPEZOIDS = "You use trapezoids, which interpolate. Which one precision goes with each step?"


@mistake("average_precision", TRAPEZOIDS, credit="promise")
def trapezoids_from_one(truth: Labels, scores: Floats) -> float:
    return auc(*adds_a_first_point(truth, scores))


@mistake("average_precision", TRAPEZOIDS, credit="promise")
def trapezoids_between_points(truth: Labels, scores: Floats) -> float:
    return auc(*pr_curve(truth, scores))


@mistake(
    "average_precision",
    "You leave out the first step. What is recall before any point?",
    credit="understanding",
)
def misses_the_first_step(truth: Labels, scores: Floats) -> float:
    recall, precision = pr_curve(truth, scores)
    return float(np.diff(recall) @ precision[1:])


@mistake(
    "average_precision",
    "You weight each step by the precision before it. Which precision does the docstring name?",
    credit="understanding",
)
def precision_before_the_step(truth: Labels, scores: Floats) -> float:
    recall, precision = adds_a_first_point(truth, scores)
    return float(np.diff(recall) @ precision[:-1])


@mistake(
    "average_precision",
    "You take the plain mean of the precisions. What weight has a point at which recall does not "
    "rise?",
)
def mean_of_all_precisions(truth: Labels, scores: Floats) -> float:
    return float(np.mean(pr_curve(truth, scores)[1]))


@mistake(
    "average_precision",
    "You replace each precision by the best one further on. That is a kind of interpolation.",
    credit="promise",
)
def best_precision_ahead(truth: Labels, scores: Floats) -> float:
    recall, precision = pr_curve(truth, scores)
    return float(np.diff(recall, prepend=0) @ np.maximum.accumulate(precision[::-1])[::-1])


@mistake("average_precision", "You multiply by recall itself. How much of it is new at each point?")
def recall_for_its_step(truth: Labels, scores: Floats) -> float:
    recall, precision = pr_curve(truth, scores)
    return float(recall @ precision)


@mistake(
    "average_precision",
    "You divide by all the examples. How large is one step in recall?",
    credit="understanding",
)
def steps_over_everything(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, scores) * float(np.mean(truth))


@mistake(
    "average_precision",
    "You start from the lowest score. What does a high score mean?",
    credit="understanding",
)
def precision_from_below(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, -scores)


@mistake("average_precision", UNSORTED)
def precision_in_given_order(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, ranks_in(np.arange(len(truth))))


@mistake("average_precision", SPLITS_TIES)
def step_per_example(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, ranks_in(falling(scores)))


@mistake("average_precision", SPLITS_TIES)
def step_per_example_later_first(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, ranks_in(falling(scores, later_first=True)))


@mistake("average_precision", SPLITS_TIES)
def step_per_example_positives_first(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, ranks_in(np.lexsort((~truth, -scores))))


@mistake("average_precision", MERGES_CLOSE)
def precision_of_rounded_scores(truth: Labels, scores: Floats) -> float:
    return average_precision(truth, scores.round(6))


@mistake("balance_quiz", "There are ten times the false positives, but out of how many negatives?")
def both_fall() -> str:
    return "a"


@mistake(
    "balance_quiz",
    "There are now ten times as many false positives at each threshold. Which measures does that "
    "change?",
)
def neither_moves() -> str:
    return "e"


@mistake(
    "tpr_at",
    "You return the height of the point to the left. What happens on a slope?",
    credit="understanding",
)
def height_on_the_left(fpr: Floats, tpr: Floats, x: float) -> float:
    return float(tpr[fpr <= x][-1])


@mistake(
    "tpr_at",
    "You return the height of the point to the right. What happens on a slope?",
    credit="understanding",
)
def height_on_the_right(fpr: Floats, tpr: Floats, x: float) -> float:
    return float(tpr[fpr >= x][0])


@mistake(
    "tpr_at", "You take the bottom of a vertical segment. Which end does the docstring ask for?"
)
def foot_of_the_upright(fpr: Floats, tpr: Floats, x: float) -> float:
    return float(tpr[fpr == x][0]) if x in fpr else tpr_at(fpr, tpr, x)


@mistake("tpr_at", "You look for a point to the right of x. Is there always one?")
def runs_off_the_end(fpr: Floats, tpr: Floats, x: float) -> float:
    right = np.searchsorted(fpr, x, side="right")
    return float(np.interp(x, fpr[[right - 1, right]], tpr[[right - 1, right]]))


@mistake("vertical_average", "You average along each curve. What should each result stand for?")
def mean_of_each_curve(curves: list[Two], grid: Floats) -> Floats:
    return np.array([vertical_average([curve], grid).mean() for curve in curves])


@mistake(
    "vertical_average",
    "You add the heights up. Can a mean rate be above 1?",
    credit="understanding",
)
def sum_of_heights(curves: list[Two], grid: Floats) -> Floats:
    return vertical_average(curves, grid) * len(curves)


@mistake(
    "vertical_average",
    "You divide by the size of the grid. How many heights are in a sum?",
    credit="understanding",
)
def over_the_grid(curves: list[Two], grid: Floats) -> Floats:
    return sum_of_heights(curves, grid) / len(grid)


@mistake(
    "threshold_average",
    "You merge the folds' examples, so a larger fold counts for more. How much should each count?",
    credit="promise",
)
def pools_the_folds(folds: list[tuple[Labels, Floats]], thresholds: Floats) -> Two:
    truth, scores = (np.concatenate(parts) for parts in zip(*folds, strict=True))
    return rates_at(truth, scores, thresholds)


@mistake("threshold_average", STRICT, credit="form")
def folds_strictly_above(folds: list[tuple[Labels, Floats]], thresholds: Floats) -> Two:
    return threshold_average(folds, np.nextafter(thresholds, np.inf))


@mistake("threshold_average", SWAPPED, credit="form")
def mean_rates_swapped(folds: list[tuple[Labels, Floats]], thresholds: Floats) -> Two:
    return threshold_average(folds, thresholds)[::-1]


@mistake("threshold_average", MERGES_CLOSE)
def folds_with_a_tolerance(folds: list[tuple[Labels, Floats]], thresholds: Floats) -> Two:
    return threshold_average(folds, thresholds - 1e-9)
