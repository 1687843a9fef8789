"""A term with constants: a plain expression, times factors such as exp(a·x) that each hold one constant."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from hessdb.model.sisso.operators import WITH_CONSTANT
from hessdb.model.sisso.space.features import Features, evaluate
from hessdb.model.sisso.term import Term

LARGEST_EXPONENT = 300  # its square still fits a double


class Form(NamedTuple):
    """A constant is fitted through its `shape`, a number near one at any value of which the factor has no pole."""

    operator: str
    constant: Callable[[float, float, float], float]  # from the shape, and the argument's lowest and highest values
    grid: tuple[float, ...]  # of shapes, close enough that a fit converges from the best of them
    limits: tuple[float, float]


def _rate(shape: float, low: float, high: float) -> float:
    largest = LARGEST_EXPONENT / max(-low, high)
    return min(max(shape / (high - low), -largest), largest)


_DISTANCES = (-7, -4.5, -2.3, -0.7, 1)  # from the data to the pole: logarithms of a share of the data's range
_DISTANCE_LIMITS = (-25, 5)  # any farther, and the factor is a straight line
POWER = Form("x^a", lambda shape, *_: shape, (-4, -1.5, -0.6, 0.3, 0.7, 1.5, 3.5), (-30, 30))
FORMS = (
    Form("exp(a*x)", _rate, (-25, -10, -4, -1.5, 1.5, 4, 10), (-1e5, 1e5)),
    Form("log(x+a)", lambda shape, low, high: (high - low) * np.exp(shape) - low, _DISTANCES, _DISTANCE_LIMITS),
    Form("1/(x+a)", lambda shape, low, high: (high - low) * np.exp(shape) - low, _DISTANCES, _DISTANCE_LIMITS),
    Form("1/(x+a)", lambda shape, low, high: (low - high) * np.exp(shape) - high, _DISTANCES[1:], _DISTANCE_LIMITS),
    POWER,
)


class Factor(NamedTuple):
    form: Form
    argument: int  # a stored feature
    shape: float

    def constant(self, features: Features) -> float:
        return float(self.form.constant(self.shape, features.low[self.argument], features.high[self.argument]))

    def values(self, features: Features) -> np.ndarray:
        """NaN throughout for a power that has a pole within the domain."""
        if self.form is POWER and self.shape < 0 and not features.is_divisor[self.argument]:
            return np.full(features.values.shape[1], np.nan)
        return WITH_CONSTANT[self.form.operator].apply(features.values[self.argument], self.constant(features))


class Product(NamedTuple):
    plain: int | None  # a candidate's code
    factors: tuple[Factor, ...] = ()

    def values(self, features: Features) -> np.ndarray:
        start = np.ones(features.values.shape[1])
        if self.plain is not None:
            (start,) = evaluate(np.array([self.plain]), features.values)
        return reduce(np.multiply, (factor.values(features) for factor in self.factors), start)

    def term(self, features: Features, names: tuple[str, ...], digits: int = 17) -> Term:
        parts = [] if self.plain is None else [features.term(self.plain, names)]
        for factor in self.factors:
            argument = features.term(features.codes[factor.argument], names)
            parts.append(Term(factor.form.operator, (argument,), float(f"{factor.constant(features):.{digits}g}")))
        return reduce(lambda left, right: Term("*", (left, right)), parts)

    def parts(self) -> Iterator["Product"]:
        """Itself, and what is left without one of its pieces."""
        yield self
        yield Product(None, self.factors)
        for factor in self.factors:
            yield Product(self.plain, tuple(other for other in self.factors if other is not factor))


def as_power_law(product: Product, features: Features, names: tuple[str, ...]) -> list[Product]:
    """The product of powers of its features that is most like it, if they are all positive.

    One factor at a time would not get there, since a near miss has already made up for each wrong exponent.
    """
    arguments = [names.index(name) for name in product.term(features, names).features]
    sizes = abs(product.values(features))
    if not (features.is_positive[arguments].all() and np.all(np.isfinite(np.log(sizes)))):
        return []
    design = np.column_stack([np.log(features.values[arguments].T), np.ones(len(sizes))])
    exponents = np.linalg.lstsq(design, np.log(sizes))[0][:-1].clip(*POWER.limits)
    return [Product(None, tuple(Factor(POWER, *pair) for pair in zip(arguments, exponents.tolist(), strict=True)))]


def forms_for(features: Features, argument: int) -> list[Form]:
    low, high = features.low[argument], features.high[argument]
    return [form for form in FORMS if low < high and (form is not POWER or low >= 0)]
