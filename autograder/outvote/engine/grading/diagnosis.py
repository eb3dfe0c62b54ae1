"""Identifying the mistake behind a failure, by comparing the code's results with known ones."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from outvote.engine.grading.run_case import CaseResult
from outvote.engine.grading.slips import Diagnosis, general_slip
from outvote.engine.grading.suite import ChecksResult
from outvote.engine.model.assignment import Signature
from outvote.engine.model.checks import Mismatch, Role
from outvote.engine.model.compare import close, form, normalise, numeric
from outvote.engine.model.tables import as_plain, is_table

DIGITS = 9  # few enough that a recorded value is the same on every machine
RTOL, ATOL = 1e-6, 1e-9


def signature(name: str, role: Role, verdict: ChecksResult) -> Signature:
    def symptoms(results: list[CaseResult]) -> dict[str, list[Any]]:
        return {
            r.case.id: [r.site, None if role.by_symptom else _recorded(r.observed)]
            for r in results
            if not r.passed
        }

    later = [result for results in verdict.later() for result in results] if role.credit else []
    return Signature(
        name.replace("_", "-"),
        role.explanation,
        role.by_symptom,
        verdict.aspect,
        symptoms(verdict.outcomes),
        role.credit,
        symptoms(later),
    )


def _recorded(value: Any) -> Any:
    """Return a normalised value as JSON data."""
    if is_table(value):
        return _recorded(as_plain(value))
    if isinstance(value, np.ndarray | np.generic):
        return _recorded(value.tolist())
    if isinstance(value, float):
        return float(f"{round(value, 12):.{DIGITS}g}") + 0.0
    if isinstance(value, list):
        return [_recorded(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _recorded(item) for key, item in value.items()}
    return value if value is None or isinstance(value, int | str) else "an object"


def diagnose(verdict: ChecksResult, signatures: list[Signature]) -> Diagnosis | None:
    """Return the matching mistake, or None if none or several match."""
    if any(result.fatal for result in verdict.outcomes):
        return None
    fitting = matching(verdict, signatures)
    if len({s.explanation for s in fitting}) == 1:
        return Diagnosis(fitting[0].mistake, fitting[0].explanation)
    return None if fitting else general_slip(verdict)


def matching(verdict: ChecksResult, signatures: list[Signature]) -> list[Signature]:
    """Return the catalogued mistakes that fit best."""
    known = [s for s in signatures if s.aspect == verdict.aspect and s.symptoms]
    by_value = [s for s in known if not s.by_symptom]
    return (
        [s for s in by_value if all(is_alike(s, result) for result in verdict.outcomes)]
        or [s for s in by_value if _alike_where_defined(s, verdict.outcomes)]
        or [s for s in known if s.by_symptom and _same_sites(s, verdict.failures)]
        or _with_another_tie_break(by_value, verdict)
    )


def resembles_a_wrong_idea(verdict: ChecksResult, signatures: list[Signature]) -> bool:
    """Does it share most failures with a mistake that earns nothing? A second slip must not pay."""
    ideas = (s for s in signatures if s.aspect == verdict.aspect and not s.credit)
    failures = verdict.failures
    return any(
        2 * sum(is_alike(idea, result) for result in failures)
        > max(len(failures), len(idea.symptoms))
        for idea in ideas
        if not idea.by_symptom
    )


def among_others(
    shown: CaseResult, failures: list[CaseResult], signatures: list[Signature]
) -> Diagnosis | None:
    """Name a mistake that is known by its lines, in code that fails further lines too."""
    failed = {result.site for result in failures}
    known = (s for s in signatures if s.by_symptom)
    words = {s.explanation for s in known if {shown.site} <= _sites(s) <= failed}
    if shown.status != "wrong" or len(words) != 1:
        return None
    return Diagnosis("one-of-several", f"It fails in more than one way. Here is one. {words.pop()}")


def accounts_for(signature: Signature, results: list[CaseResult]) -> bool:
    """Does the mistake alone explain every failure in a later aspect?"""
    failures = [result for result in results if not result.passed]
    if signature.by_symptom:
        sites = {site for site, _ in (signature.symptoms | signature.later).values()}
        return all(result.site in sites for result in failures)
    later = replace(signature, symptoms=signature.later)
    return all(is_alike(later, result) for result in failures)


def is_alike(signature: Signature, result: CaseResult) -> bool:
    symptom = signature.symptoms.get(result.case.id)
    if symptom is None or result.passed:
        return symptom is None and result.passed
    site, value = symptom
    if site != result.site:
        return False
    error, observed = result.error, result.observed
    rtol, atol = (error.rtol, error.atol) if isinstance(error, Mismatch) else (0, 0)
    observed = observed if numeric(observed) else normalise(_recorded(observed))
    return close(observed, normalise(value), max(rtol, RTOL), max(atol, ATOL))


def _alike_where_defined(signature: Signature, results: list[CaseResult]) -> bool:
    """Ignore cases where the mistake gives nan or divides by zero: code differs on 0/0."""
    defined = [r for r in results if not _undefined(signature.symptoms.get(r.case.id))]
    failed = sum(not result.passed for result in defined)
    return failed >= 2 and all(is_alike(signature, result) for result in defined)


def _with_another_tie_break(signatures: list[Signature], verdict: ChecksResult) -> list[Signature]:
    """Code that splits ties may take them in any order, so its values can differ from any entry's.

    Its result still has the same wrong shape on every input, and on small ones the same values.
    """
    if verdict.aspect != "ties":
        return []
    shaped = [s for s in signatures if all(_same_wrong_shape(s, r) for r in verdict.outcomes)]
    exact = Counter(
        words
        for result in verdict.failures
        for words in {s.explanation for s in shaped if is_alike(s, result)}
    )
    return [s for s in shaped if exact[s.explanation] == max([2, *exact.values()])]


def _same_wrong_shape(signature: Signature, result: CaseResult) -> bool:
    error, symptom = result.error, signature.symptoms.get(result.case.id)
    if not (symptom and isinstance(error, Mismatch)):
        return is_alike(signature, result)
    same = symptom[0] == result.site and form(error.got) == form(normalise(symptom[1]))
    return same and form(error.got) != form(error.expected)


def _undefined(symptom: list[Any] | None) -> bool:
    if symptom is None:
        return False
    site, value = symptom[0], normalise(symptom[1])
    return site == "ZeroDivisionError" or (numeric(value) and not np.isfinite(value * 1.0).all())


def _same_sites(signature: Signature, failures: list[CaseResult]) -> bool:
    return _sites(signature) == {r.site for r in failures}


def _sites(signature: Signature) -> set[str]:
    return {site for site, _ in signature.symptoms.values()}
