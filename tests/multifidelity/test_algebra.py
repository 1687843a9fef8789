"""The fast routes of the kernel, the process and the optimiser, against plain ones."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from hessdb.model.multifidelity.correction.kernel import PARTS, Kernel, WeightedKernel, with_relatives
from hessdb.model.multifidelity.correction.posterior import leave_one_out, with_extra
from hessdb.model.multifidelity.correction.tuning import first_scales
from hessdb.model.multifidelity.prior.optimiser import Adam, Soap
from hessdb.model.numerics.inverse import inverse_root


@pytest.mark.parametrize("n_rows", [1, 211])
@pytest.mark.parametrize("outlying_share", [0, 0.1, 1])
def test_weights_and_precisions_are_those_of_the_plain_inverse(n_rows, outlying_share):
    rng = np.random.default_rng(n_rows)
    factor, noise, targets = rng.normal(size=(n_rows, 9)), rng.uniform(0.01, 1, n_rows), rng.normal(size=n_rows)
    extra = rng.uniform(1e-6, 10, n_rows) * (rng.random(n_rows) < outlying_share)
    root = inverse_root(factor @ factor.T, noise)
    weights, precisions = with_extra(root, *leave_one_out(root, targets), extra)
    inverse = np.linalg.inv(factor @ factor.T + np.diag(noise + extra))
    np.testing.assert_allclose([weights, precisions], [inverse @ targets, inverse.diagonal()], atol=1e-7)


def test_the_kernel_is_the_formula_that_it_states():
    rng = np.random.default_rng(0)

    def blocks(n_rows):
        dense = {name: rng.random((n_rows, 5), np.float32) for name in ("chemistry", "setting", "trend", "size")}
        return dense | {name: rng.random((n_rows, 8), np.float32) * (rng.random((n_rows, 8)) < 0.3) for name in PARTS}

    left, right, relatives = blocks(7), blocks(11), {"cations": rng.random((8, 8), np.float32)}
    scales = {name: value + rng.normal(0, 0.3, len(value)) for name, value in first_scales(left).items()}
    factor = {name: np.exp(value) for name, value in scales.items()}
    a, b = with_relatives(left, relatives), with_relatives(right, relatives)
    dot = {name: a[name] @ b[name].T for name in PARTS}
    far = {name: cdist(a[name] * factor[name], b[name] * factor[name]) for name in ("chemistry", "setting")}
    near = {name: (1 + distance) * np.exp(-distance) for name, distance in far.items()}
    terms = {
        "like_compounds": near["chemistry"],
        "like_elements_in_like_settings": dot["elements"] * near["setting"],
        "pairs_of_elements": dot["elements"] ** 2,
        "same_ions": dot["ions"],
        "like_bonds": dot["cations"] * dot["anions"],
    }
    sizes = np.exp((a["size"] @ scales["size"])[:, None] + b["size"] @ scales["size"])
    shared = sizes * sum(factor[name] ** 2 * term for name, term in terms.items())
    expected = shared + a["trend"] * factor["trend"] ** 2 @ b["trend"].T
    kernel, weights = Kernel(b, relatives, scales), rng.random(11, np.float32)
    np.testing.assert_allclose(kernel.covariance(left), [expected, near["chemistry"]], rtol=1e-5)
    np.testing.assert_allclose(WeightedKernel(kernel, weights).sums(left)[0], expected @ weights, rtol=1e-5)


def test_soap_tells_correlated_inputs_apart_sooner_than_adam():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(500, 1)) + 0.05 * rng.normal(size=(500, 20))
    targets = inputs @ rng.normal(0, 0.3, (20, 4))

    def error_of(optimiser):
        for rate in np.linspace(0.02, 0, 150):
            optimiser.step((inputs.T @ (inputs @ optimiser.values - targets) / 500).astype(np.float32), float(rate))
        return np.abs(inputs @ optimiser.values - targets).mean()

    assert error_of(Soap(np.zeros((20, 4), np.float32))) < error_of(Adam(np.zeros((20, 4), np.float32))) / 3
