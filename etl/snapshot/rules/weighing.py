"""Which of the votes for one phase is believed, and why. All energies are in eV/atom."""

from collections.abc import Callable, Sequence
from math import fsum, hypot, inf
from statistics import fmean
from typing import NamedTuple

from hessdb.etl.snapshot.rules.votes import Vote

COPY_EV_ATOM = 0.002  # nearer than this, two values are one measurement, rounded or converted differently
SAME_EV_ATOM = 0.001  # and nearer than this, they are the same printed number
FLOOR_EV_ATOM = 0.005  # values this near always agree: 0.5 kJ per mole of atoms
UNSTATED_EV_ATOM = 0.02  # for judging agreement, where no copy has an error bar: the median of those in pymatgen
DFT_RESOLVES_EV_ATOM = 0.05  # about the error of DFT after its bias is removed
# Who is named for a number that several sources print: those that give its origin come first.
CREDIT = ("janaf", "nasa", "thermochimie", "obigt", "llnl", "supcrtbl", "holland_powell", "crc", "pymatgen", "iit")

Witness = Callable[[], tuple[Sequence[float], Sequence[float]]]  # DFT's values, as computed and without their bias
Criteria = dict[str, tuple[Callable[[Vote], float], float]]  # by its reason: a score, and how near the best is as good


class Verdict(NamedTuple):
    chosen: Vote
    stated: float | None  # its error bar, or that of a copy
    copies: list[Vote]
    agreeing: list[Vote]  # with the chosen one and its copies
    conflicting: list[Vote]
    n_independent: int
    why: str
    open_gap: float  # how far off a conflicting value lies that the evidence does not rule out


def weigh(votes: Sequence[Vote], witness: Witness = lambda: ((), ()), onlookers: Sequence[Vote] = ()) -> Verdict:
    """`onlookers` are only compared with the result."""
    everyone = [*votes, *onlookers]
    stated = {vote: _stated(vote, everyone) for vote in everyone}
    bars = {vote: stated[vote] or UNSTATED_EV_ATOM for vote in everyone}
    eligible, barred_for = _eligible(votes)
    camp, won_by, standing = _best_camp(eligible, bars, witness)
    chosen = _representative(camp)
    agreeing = [vote for vote in everyone if _agree(chosen, vote, bars[chosen], bars[vote])]
    conflicting = [vote for vote in everyone if vote not in agreeing]
    origins = _origins(agreeing)
    if chosen.action == "replace":
        why = "a cited correction replaces the source's own value"
    elif conflicting:
        why = won_by or barred_for or "the others are less precise, or may be of another phase"
    elif len(origins) > 1:
        why = f"the weighted median of {len(origins)} independent values that agree"
    else:
        why = "the only value" if len(everyone) == 1 else "the sources repeat one value"
    copies = next(origin for origin in origins if chosen in origin)
    open_gap = max((abs(vote.energy - chosen.energy) for vote in standing if vote in conflicting), default=0)
    return Verdict(chosen, stated[chosen], copies, agreeing, conflicting, len(origins), why, open_gap)


def _stated(vote: Vote, votes: Sequence[Vote]) -> float | None:
    """Most compilations drop the error bar of what they copy."""
    if vote.stated or vote.is_lab or vote.action == "replace":
        return vote.stated
    copies = (other for other in votes if not other.is_lab and abs(other.energy - vote.energy) <= COPY_EV_ATOM)
    return max((other.stated for other in copies if other.stated), default=None)


def _agree(one: Vote, other: Vote, one_bar: float, other_bar: float) -> bool:
    return abs(one.energy - other.energy) <= max(hypot(one_bar, other_bar), FLOOR_EV_ATOM)


def _eligible(votes: Sequence[Vote]) -> tuple[list[Vote], str | None]:
    """The votes that may be chosen, and why the others may not."""
    tests: dict[str, Callable[[Vote], bool]] = {
        "a cited correction": lambda vote: vote.action == "replace",
        "a correction flags the other value": lambda vote: vote.action != "flag",
        "a value with no error bar displaces no evaluated one": lambda vote: not vote.is_lab or bool(vote.stated),
    }
    return _narrowed(list(votes), tests)


def _best_camp(
    votes: list[Vote], bars: dict[Vote, float], witness: Witness
) -> tuple[list[Vote], str | None, list[Vote]]:
    """The best supported set of agreeing votes, what decided for it, and the votes that the evidence left standing."""
    # Every leader gets the same error bar, since a vague value would otherwise gather all sides.
    camps = {one: [vote for vote in votes if _agree(one, vote, UNSTATED_EV_ATOM, bars[vote])] for one in votes}
    if all(len(camp) == len(votes) for camp in camps.values()):
        return votes, None, []
    computed, unbiased = witness()
    favourites = [min(votes, key=lambda vote: abs(vote.energy - energy)) for energy in (*computed, *unbiased)]
    is_unanimous = all(favourite in camps[favourites[0]] for favourite in favourites)
    evidence: Criteria = {
        "more independent values lie near it": (lambda vote: len(_origins(camps[vote])), 0),
        "the sources conflict, and DFT sides with it": (
            lambda vote: -_distance(vote, unbiased if is_unanimous else []),
            DFT_RESOLVES_EV_ATOM,
        ),
    }
    tie_breaks: Criteria = {
        "the conflict is open; DFT leans to this value": (lambda v: _distance(v, computed) <= DFT_RESOLVES_EV_ATOM, 0),
        "the conflict is open; more sources adopt this value": (lambda vote: len(camps[vote]), 0),
        "the conflict is open; this value has the smaller error bar": (lambda vote: -(vote.stated or inf), 0),
        "the conflict is open; this source is the better documented": (lambda vote: -_obscurity(vote), 0),
    }
    standing, won_by = _leaders(votes, evidence, camps)
    leaders, tie_broken_by = _leaders(standing, tie_breaks, camps)
    return camps[min(leaders, key=_credit)], tie_broken_by or won_by, standing


def _leaders(votes: list[Vote], criteria: Criteria, camps: dict[Vote, list[Vote]]) -> tuple[list[Vote], str | None]:
    """The best by each criterion in turn, and the last criterion that put out a whole camp."""
    won_by = None
    for reason, (score, slack) in criteria.items():
        best = max(map(score, votes))
        kept = [vote for vote in votes if score(vote) >= best - slack]
        if any(set(camps[vote]).isdisjoint(kept) for vote in votes):
            won_by = reason
        votes = kept
    return votes, won_by


def _distance(vote: Vote, energies: Sequence[float]) -> float:
    return fmean(abs(vote.energy - energy) for energy in energies) if energies else 0


def _narrowed(votes: list[Vote], tests: dict[str, Callable[[Vote], bool]]) -> tuple[list[Vote], str | None]:
    narrowed_by = None
    for reason, passes in tests.items():
        if 0 < len(kept := list(filter(passes, votes))) < len(votes):
            votes, narrowed_by = kept, reason
    return votes, narrowed_by


def _representative(camp: list[Vote]) -> Vote:
    """The weighted median. It is one source's own number, so it can be traced and cited."""

    def distance(vote: Vote) -> float:
        weights = (1 / max(other.stated or UNSTATED_EV_ATOM, FLOOR_EV_ATOM) for other in camp)
        return round(fsum(abs(vote.energy - other.energy) * w for other, w in zip(camp, weights, strict=True)), 9)

    middle = min(camp, key=lambda vote: (distance(vote), _credit(vote)))
    return min((vote for vote in camp if abs(vote.energy - middle.energy) <= SAME_EV_ATOM), key=_credit)


def _credit(vote: Vote) -> tuple[int, str, float]:
    return _obscurity(vote), vote.source, vote.energy


def _obscurity(vote: Vote) -> int:
    """Its place among the sources, with a lab last. Every vote with a reference comes before those without."""
    of_other, of_lab, n_places = range(len(CREDIT), len(CREDIT) + 3)
    place = CREDIT.index(vote.source) if vote.source in CREDIT else of_lab if vote.is_lab else of_other
    return place if vote.reference is not None else n_places + place


def _origins(votes: Sequence[Vote]) -> list[list[Vote]]:
    """The votes in groups, each of which goes back to one measurement."""
    groups: list[list[Vote]] = []
    for vote in votes:
        related = [group for group in groups if any(_is_copy(vote, other) for other in group)]
        groups = [group for group in groups if group not in related]
        groups.append([vote, *(other for group in related for other in group)])
    return groups


def _is_copy(one: Vote, other: Vote) -> bool:
    cite_one_work = one.reference_key is not None and one.reference_key == other.reference_key
    return cite_one_work or one.source == other.source or abs(one.energy - other.energy) <= COPY_EV_ATOM
