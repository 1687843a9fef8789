"""Which terms to hold while the refined search looks for one more."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from hessdb.model.sisso.jobs.settings import largest_pool
from hessdb.model.sisso.operators import NONE
from hessdb.model.sisso.search.fits import AnyFit, FittedTerms
from hessdb.model.sisso.space.features import Features

Held = frozenset[int]  # codes

MAX_STEPS = 8
REAL_GAIN = 0.01  # a start that lowers the error by a smaller share counts as fruitless
SIMILAR = 0.9  # the likeness from which a fit is no fresh start
FEWEST_SHARES = 5  # of a pool: no one held set fills more of it than one of so many
ANCHOR_SETS = 24  # ways to choose all terms but two, in a large pool


def fresh_starts(best_fits: Callable[[], list[AnyFit]], n_starts: int) -> Iterator[AnyFit]:
    """The best fit, or after a fruitless start the best that is unlike those tried; until `n_starts` in a row are."""
    starts: list[AnyFit] = []
    fruitless = 0
    while fruitless < n_starts and len(starts) < MAX_STEPS * n_starts:
        best = best_fits()[0]
        fresh = (fit for fit in best_fits() if is_fresh(fit, starts))
        if (start := next(fresh, None) if fruitless else best) is None:
            return
        starts.append(start)
        yield start
        fruitless = 0 if best_fits()[0].error < (1 - REAL_GAIN) * best.error else fruitless + 1


def is_fresh(fit: FittedTerms, others: Sequence[FittedTerms]) -> bool:
    return all(likeness(fit, other) < SIMILAR for other in others)


def anchors_for(n_terms: int) -> int:
    """How many candidates, at the head of a large pool, all but two terms of a subset come from."""
    return max(n_terms, largest_pool(n_terms - 2, ANCHOR_SETS))


def share_of(pool_size: int, n_held: int) -> int:
    """How many candidates each held set gives to a pool."""
    return pool_size // max(n_held, FEWEST_SHARES)


def first_of_each(codes: np.ndarray) -> np.ndarray:
    return codes[np.sort(np.unique(codes, return_index=True)[1])]


def all_terms(fit: FittedTerms) -> Held:
    return frozenset(fit.codes.tolist())


def all_but_one(fit: FittedTerms) -> list[Held]:
    """The best candidate beside each of these is the best replacement for the term left out."""
    terms = all_terms(fit)
    return [terms - {code} for code in sorted(terms)]


def loosened(fit: FittedTerms, features: Features) -> list[Held]:
    """Sets that fit the target more freely than a model may.

    Two wrong terms often share out the pieces of two right ones, so that neither can be replaced alone. With those
    pieces given coefficients of their own, the right terms stand out, and the subset search then puts them together.
    """
    terms = all_terms(fit)
    primaries = _pieces(terms, features)
    for _ in range(features.rung.max()):
        primaries = _pieces(primaries, features)
    sets = [terms, primaries, _pieces(terms, features)]
    for rest in all_but_one(fit):
        sets += [rest | primaries, rest | _pieces(rest, features)]
    return sets


def likeness(first: FittedTerms, second: FittedTerms) -> float:
    """1 if two fits span the same space, and near 0 or below if either has a term unlike all of the other's."""
    n_terms = len(first.basis)
    shared = np.square(first.basis @ second.basis.T).sum() / np.square(first.basis).sum()
    return float(1 - n_terms * (1 - shared))


def _pieces(terms: Held, features: Features) -> Held:
    operands = [operand for code in terms for operand in features.operands(code)]
    return frozenset(features.candidates(NONE, np.array(operands, dtype=np.int64)).tolist())
