"""The likelihood of a linear model in which all that is unseen has been integrated out.

    W · columns(t) = noise(t) + Σ loadings[lag] · hidden(t − lag) + shared(t) + W · error(t)

Noises and hidden causes have variance 1, so a weight is in units of its child's noise. W has a row
for each variable, and may have cycles. Second moments give the Gaussian part of the likelihood, in
Whittle's form if hidden causes act later too. Each source's negentropy adds the rest.
"""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...kernels.jit import lean_kernel
from .negentropy import Negentropy

_BANDS_A_LAG = 3


class Terms(NamedTuple):
    """Views of one vector of parameters, or of one that has an entry for each parameter."""

    weights: Any  # variables × columns: W, which has minus the effects beside its diagonal
    loadings: Any  # lags × variables × hidden causes
    shared: Any  # variables × variables, above the diagonal: a cause of just these two
    blur: Any  # one number: the share of each continuous variable's variance that is error


def pair_loadings(shared: Floats) -> Floats:
    """Variables × the causes of two variables each."""
    first, second = np.nonzero(shared)
    sizes, loadings = shared[first, second], np.zeros((len(shared), len(first)))
    loadings[first, np.arange(len(first))] = abs(sizes) ** 0.5
    loadings[second, np.arange(len(first))] = abs(sizes) ** 0.5 * np.sign(sizes)
    return loadings


class Likelihood:
    """Of standardised columns × rows. The first columns are the variables, one for each entry of
    `continuous`. There is room for so many hidden `causes`, which act up to `lags` rows later."""

    def __init__(self, columns: Floats, continuous: Mask, causes: int, lags: int) -> None:
        self.columns, self.continuous, self.causes, self.lags = columns, continuous, causes, lags
        self.variables = p = len(continuous)
        self._ends = np.cumsum([p * len(columns), (lags + 1) * p * causes, p * p, 1]).tolist()
        n = columns.shape[1]
        self.gram: Floats = columns @ columns.T / n
        self._spectra: Any = self.gram[None]
        self._delays: Any = np.ones((1, 1))
        if lags:  # the columns' products in bands of frequency, within which loadings hardly turn
            bands = _BANDS_A_LAG * lags
            waves = np.array_split(np.fft.rfft(columns)[:, 1:], bands, axis=1)
            self._spectra = np.array([each @ each.conj().T / each.shape[1] / n for each in waves])
            middles = np.pi * (np.arange(bands) + 0.5) / bands
            self._delays = np.exp(-1j * np.outer(middles, np.arange(lags + 1)))
        self._negentropy = None if lags else Negentropy(columns)

    def terms(self, vector: Any) -> Terms:
        p, (first, second, third, _) = self.variables, self._ends
        return Terms(
            vector[:first].reshape(p, -1),
            vector[first:second].reshape(self.lags + 1, p, self.causes),
            vector[second:third].reshape(p, p),
            vector[third:],
        )

    def zeros(self) -> Floats:
        return np.zeros(self._ends[-1])

    def within_row(self, terms: Terms) -> Floats:
        """The covariance of the noises and of what two variables share."""
        shared = terms.shared + terms.shared.T
        shared.flat[:: len(shared) + 1] = 1 + abs(shared).sum(axis=1)
        return shared  # type: ignore[no-any-return]

    def of_errors(self, terms: Terms) -> Floats:
        """The covariance that errors of measurement give the residuals."""
        square = terms.weights[:, : self.variables]
        return square * (terms.blur * self.continuous) @ square.T  # type: ignore[no-any-return]

    def loss(self, vector: Floats, shapes: bool = False) -> float:
        """Minus the log-likelihood of a row, up to a constant; with `shapes`, not just Gaussian."""
        terms = self.terms(vector)
        precision, _, inverted = self._precision(terms)
        loss = sum(np.linalg.slogdet(each)[1].mean() for each in inverted)
        loss += np.vdot(precision, self._products(terms)[1]).real / len(precision)
        loss /= 2
        loss -= np.linalg.slogdet(terms.weights[:, : self.variables])[1]
        if shapes and self._negentropy:
            causes = np.hstack([terms.loadings[0], pair_loadings(terms.shared)])
            loss -= self._negentropy.of(precision[0] @ terms.weights, causes, self.continuous)
        return float(loss)

    def gradient(self, vector: Floats) -> Floats:
        """Of the Gaussian loss."""
        terms = self.terms(vector)
        precision, loadings, _ = self._precision(terms)
        products, spectrum = self._products(terms)
        result = self._through(terms, loadings, precision - precision @ spectrum @ precision)
        slopes, side_by_side = self.terms(result).weights, np.hstack(precision)
        slopes += (side_by_side @ products.reshape(-1, slopes.shape[1])).real / len(products)
        slopes[:, : self.variables] -= np.linalg.inv(terms.weights[:, : self.variables]).T
        return result

    def shapes_gradient(self, vector: Floats) -> Floats:
        """What the sources' shapes add to that."""
        if not self._negentropy:
            return self.zeros()
        terms = self.terms(vector)
        (precision,), loadings, _ = self._precision(terms)
        noises = precision @ terms.weights
        of_noises, of_loadings = self._negentropy.slopes(noises, loadings[0], self.continuous)
        pull = precision @ of_noises
        half = pull @ noises.T
        result = self._through(terms, loadings, (half + half.T)[None])
        slopes = self.terms(result)
        slopes.weights[:] -= pull
        slopes.loadings[0] -= of_loadings
        return result

    def curvature(self, vector: Floats, used: Indices) -> Floats:
        """The Hessian of the Gaussian loss in these parameters, where the model fits the data."""
        terms, p = self.terms(vector), self.variables
        (precision, loadings, _), square = self._precision(terms), terms.weights[:, :p]
        k, m, last = np.searchsorted(used, self._ends[:3])
        rows, columns = np.divmod(used[:k], terms.weights.shape[1])
        lags, acted_on, causes = np.unravel_index(used[k:m] - self._ends[0], terms.loadings.shape)
        inside, own = columns < p, np.minimum(columns, p - 1)

        def information(rows: Indices, changes: Any, first: int = 0) -> Floats:
            """For changes of a covariance, each of which adds a vector to one row and column.

            Those before the `first` are not paired with each other.
            """
            filtered, later = precision @ changes, slice(first, None)
            between = precision.conj()[:, rows[later, None], rows]
            products = changes[:, :, later].conj().mT @ filtered * between
            products += filtered[:, rows[later]] * filtered[:, :, later][:, rows].mT
            result = np.zeros((len(rows), len(rows)))
            result[later] = products.real.mean(axis=0)
            result[:first, later] = result[later, :first].T
            return result

        # A weight changes the residuals' covariance, and the model's through the errors.
        spectra, residual = self._spectra, self._products(terms)[0][:, :, columns]
        blurred = square[:, own] * (terms.blur * self.continuous[own] * inside)
        loaded = loadings[:, :, causes] * self._delays[:, None, lags].conj()
        # What two variables share changes two rows and columns, each by half of one vector.
        pairs, signs = np.divmod(used[m:last] - self._ends[1], p), np.sign(vector[used[m:last]])
        first, second = (np.eye(p)[:, each] / 2 for each in pairs)
        halves = np.hstack([first * signs + second, first + second * signs])
        changes = [
            blurred - residual,
            loaded,
            np.broadcast_to(halves, (len(loaded), *halves.shape)),
        ]
        # Without errors, what two weights would get here is all taken off again below.
        changed, skipped = np.concatenate([rows, acted_on, *pairs]), 0 if terms.blur[0] else k
        found = information(changed, np.concatenate(changes, 2), skipped)
        found[m:last] += found[last:]
        found[:, m:last] += found[:, last:]
        hessian = np.pad(found[:last, :last], (0, len(used) - last))
        inverse = np.linalg.inv(square)[np.ix_(own, rows)] * inside[:, None]
        products = precision[:, rows[:, None], rows] * spectra[:, columns[:, None], columns].conj()
        hessian[:k, :k] += products.real.mean(axis=0) + inverse * inverse.T
        hessian[:k, :k] -= information(rows, residual, skipped)
        if last < len(used):  # the blur is not of that form
            moved = vector.copy()
            moved[-1] += 1e-6
            change = self.gradient(moved) - self.gradient(vector)
            hessian[-1] = hessian[:, -1] = change[used] / 1e-6
        return hessian

    def _precision(self, terms: Terms) -> tuple[Any, Any, list[Any]]:
        """Of the residuals at each frequency, and the loadings there.

        Also the matrices that were inverted, whose determinants multiply to the covariance's.
        """
        loadings, steady = _combined(self._delays, terms.loadings), self.within_row(terms)
        if terms.blur[0]:
            steady += self.of_errors(terms)
        if not self.lags:
            steady += loadings[0] @ loadings[0].T
        precision, inverted = np.linalg.inv(steady)[None], [steady]
        if self.lags:  # Woodbury's identity
            filtered = precision @ loadings
            inner = np.eye(self.causes) + loadings.conj().mT @ filtered
            precision = precision - filtered @ np.linalg.inv(inner) @ filtered.conj().mT
            inverted.append(inner)
        return precision, loadings, inverted

    def _through(self, terms: Terms, loadings: Any, doubled: Any) -> Floats:
        """The gradient of a function of the covariance, given twice its slope in that."""
        result, p = self.zeros(), self.variables
        slopes, square = self.terms(result), terms.weights[:, :p]
        slopes.loadings[:] = _combined(self._delays.conj().T, doubled @ loadings).real / len(
            doubled
        )
        doubled = doubled.real.sum(axis=0) / len(doubled)
        own = doubled.diagonal() / 2
        slopes.shared[:] = doubled + np.sign(terms.shared) * (own + own[:, None])
        if terms.blur[0]:
            through = doubled @ square * self.continuous
            slopes.weights[:, :p], slopes.blur[:] = (
                through * terms.blur,
                np.vdot(square, through) / 2,
            )
        return result

    def _products(self, terms: Terms) -> tuple[Any, Any]:
        """Of the residuals with the columns and with themselves, in each band."""

        def weighted(matrices: Any) -> Any:
            parts = np.ascontiguousarray(matrices).view(float)
            result = np.zeros((len(parts), self.variables, parts.shape[2]))
            _add_weighted_rows(terms.weights, parts, result)
            return result.view(matrices.dtype)

        products = weighted(self._spectra)
        return products, weighted(products.mT).mT


@lean_kernel
def _add_weighted_rows(weights: Floats, matrices: Floats, result: Floats) -> None:
    """weights · each matrix, for weights that are mostly 0."""
    for i in range(len(weights)):
        for j in range(weights.shape[1]):
            weight = weights[i, j]
            if weight != 0:
                for band in range(len(matrices)):
                    for k in range(matrices.shape[2]):
                        result[band, i, k] += weight * matrices[band, j, k]


def _combined(factors: Any, matrices: Any) -> Any:
    """For each row of factors, the sum of the matrices times these."""
    return (factors @ matrices.reshape(len(matrices), -1)).reshape(
        len(factors), *matrices.shape[1:]
    )
