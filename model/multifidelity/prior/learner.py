"""One network on DFT energies: its inputs, its training, and what a committee of them says of a composition."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from hessdb.model.multifidelity.prior.constants import PriorConstants
from hessdb.model.multifidelity.prior.context import context_of
from hessdb.model.multifidelity.prior.features import HIGHEST_CHARGE, LOWEST_CHARGE, composition_features
from hessdb.model.multifidelity.prior.library import Library
from hessdb.model.multifidelity.prior.lookup import NONE
from hessdb.model.multifidelity.prior.network import Groups, Network, fit_network
from hessdb.model.multifidelity.prior.settings import Pretraining
from hessdb.model.numerics.arrays import Flags, Floats, Singles
from hessdb.model.numerics.chunks import in_chunks
from hessdb.model.numerics.storing import Tree
from hessdb.schema.chemistry.compositions import Compositions, rows_of
from hessdb.schema.chemistry.periodic import N_Z

# Training. These shape the weights, and play no part once those are stored.
MOST_TRAINING_ROWS = 150_000  # bounds the time and memory
BATCH = 768  # large enough for matrix products to run near their peak
FEWEST_STEPS_AN_EPOCH = 16  # a small library gets smaller batches
DROPOUT = 0.2  # of each group of inputs, so that the network leans on none alone
CONTEXT_DROPOUT = 0.4  # of all the context at once, since the network is also asked without it
OFF_REFERENCE_WEIGHT = 0.25  # what only other sources hold is mostly hypothetical
BINARY_WEIGHT = 5.0  # binaries are what is measured most
DEEP_EV_ATOM, DEEP_WEIGHT = 0.2, 2  # compounds this far below the others' hull are rare, and mostly well known
_ROWS_TO_SCALE_BY = 20_000
_LEAST_SPREAD = np.float32(0.05)  # or an input that hardly varies would shout


class Evidence(NamedTuple):
    """All that DFT says of some compositions: a row for each, and a column for each source, the reference first."""

    own: Floats  # its own energy or its nearest twin's; NaN where there is none
    hull: Floats  # the height of the other compounds' hull
    estimate: Floats  # the networks' estimate of its energy, made without `own`
    error: Floats  # the typical error of that estimate

    def rows(self, rows: Any) -> "Evidence":
        return Evidence(*(array[rows] for array in self))

    @property
    def distance(self) -> Floats:
        """Above each source's own hull."""
        return self.own - self.hull

    @property
    def has_own(self) -> Flags:
        return np.any(np.isfinite(self.own), axis=1)

    def blind(self) -> "Evidence":
        return self._replace(own=np.full_like(self.own, np.nan))


class Inputs(NamedTuple):
    values: Singles
    hull: Floats
    groups: Groups  # the first is all the context


class Learner(NamedTuple):
    centre: Singles
    spread: Singles
    network: Network

    @classmethod
    def fit(cls, library: Library, settings: Pretraining, number: int) -> Self:
        rng = np.random.default_rng([settings.seed, number])
        rows = np.flatnonzero(~np.isnan(library.energies).all(axis=0))
        is_binary = np.count_nonzero(library.compositions.z[rows], axis=1) == 2
        is_off_reference = np.isnan(library.energies[0, rows])
        importance = np.where(is_off_reference, OFF_REFERENCE_WEIGHT, 1.0) * np.where(is_binary, BINARY_WEIGHT, 1.0)
        if len(rows) > MOST_TRAINING_ROWS:  # the others still serve as neighbours
            kept = np.sort(np.argsort(rng.exponential(1 / importance))[:MOST_TRAINING_ROWS])
            rows, importance = rows[kept], importance[kept]
        inputs, hull = in_chunks(
            lambda part: _inputs(rows_of(library.compositions, rows[part]), library)[:2], len(rows)
        )
        targets = library.energies.T[rows].astype(np.float32)
        importance[(targets < hull - DEEP_EV_ATOM).any(axis=1)] *= DEEP_WEIGHT

        shares = np.cumsum(importance)
        batch = min(BATCH, int(np.ceil(shares[-1] / FEWEST_STEPS_AN_EPOCH)))
        n_draws = batch * int(np.ceil(settings.epochs * shares[-1] / batch))
        draws = rng.permutation(np.searchsorted(shares, (np.arange(n_draws) + 0.5) * shares[-1] / n_draws))
        sample = inputs[:: 1 + len(rows) // _ROWS_TO_SCALE_BY]
        centre, spread = sample.mean(axis=0), sample.std(axis=0) + _LEAST_SPREAD
        spread[-N_Z:] = 1  # the elements' own inputs stay as they are, rare or not
        inputs -= centre
        inputs /= spread
        groups = _inputs(rows_of(library.compositions, rows[:1]), library).groups
        network = fit_network(inputs, targets, draws.reshape(-1, batch), groups, settings.width, library.constants, rng)
        return cls(centre, spread, network)

    def predict(self, values: Singles, context: slice) -> Singles:
        """The estimate and its typical error, each with and without the context.

        With context it follows the neighbours, and misses a compound far below them. The two err differently.
        """
        values = (values - self.centre) / self.spread
        informed = self.network.predict(values)
        values[:, context] = 0
        return np.stack([informed, self.network.predict(values)], axis=1)

    def arrays(self) -> Tree:
        layers = zip(self.network.weights, self.network.biases, strict=True)
        named = {str(depth): {"weight": weight, "bias": bias} for depth, (weight, bias) in enumerate(layers)}
        return {"centre": self.centre, "spread": self.spread, "layers": named}

    @classmethod
    def of(cls, arrays: Tree, constants: PriorConstants) -> Self:
        layers = arrays["layers"].values()
        network = Network([layer["weight"] for layer in layers], [layer["bias"] for layer in layers], constants)
        return cls(arrays["centre"], arrays["spread"], network)


def evidence_of(compositions: Compositions, library: Library, learners: Sequence[Learner], asked: Flags) -> Evidence:
    """`asked` says, for each learner and composition, whether that learner's answer counts."""
    values, hull, groups = _inputs(compositions, library)
    answers = np.ones((2, len(learners), 2, *hull.shape))
    for place, (learner, rows) in enumerate(zip(learners, asked, strict=True)):
        answers[:, place][:, :, rows] = learner.predict(values[rows], groups[0][0])
    estimates, errors = answers
    weights = asked[:, None, :, None] / errors**2
    estimate = np.average(estimates, axis=(0, 1), weights=weights)
    disagreement = library.constants.disagreement_share * np.abs(estimates - estimate)
    error = np.average(errors + disagreement, axis=(0, 1), weights=weights)
    twins = [library.neighbours(compositions, source).row[:, 0] for source in range(len(library.energies))]
    own = np.column_stack([np.where(t == NONE, np.nan, e[t]) for t, e in zip(twins, library.energies, strict=True)])
    return Evidence(own, hull, estimate, error)


def _inputs(compositions: Compositions, library: Library) -> Inputs:
    constants = library.constants
    contexts = [context_of(compositions, library, source) for source in range(len(library.energies))]
    hulls, systems, analogues = zip(*contexts, strict=True)
    features = composition_features(compositions, library.table, constants.most_elements)
    charges = features[:, [LOWEST_CHARGE, HIGHEST_CHARGE]]
    balance = np.exp(-constants.balance_sharpness * np.abs(charges)), np.tanh(constants.imbalance_sharpness * charges)
    elements = np.zeros((len(features), N_Z), dtype=np.float32)
    np.put_along_axis(elements, compositions.z, np.sqrt(compositions.fraction), axis=1)
    blocks = [*systems, *analogues, *hulls, features, *balance, elements]
    spans = [slice(*ends) for ends in pairwise(np.cumsum([0, *(block.shape[1] for block in blocks)]))]
    groups = [(span, DROPOUT) for span in (*spans[: len(systems) + len(analogues)], spans[-1])]
    context = slice(spans[len(systems) + len(analogues) + len(hulls)].start)
    hull = np.column_stack([each[:, 0] for each in hulls])
    return Inputs(np.hstack(blocks, dtype=np.float32), hull, [(context, CONTEXT_DROPOUT), *groups])
