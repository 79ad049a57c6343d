"""Estimates from one study: typical values, and individual predictions. Variances are held fixed."""

from dataclasses import replace

import numpy as np

from vpc_widgets.arguments import Floats
from vpc_widgets.models.design import Design
from vpc_widgets.models.population import Model

VIRTUAL_SUBJECTS = 400
CANDIDATES = 10_000


def fit_typical(start: Model, one_subject: Design, curves: Floats, most_steps: int = 50) -> Model | None:
    """Generalised least squares on the mean curve; None if it does not converge.

    `curves` is subjects × samples, from subjects who all follow the design `one_subject`.
    """
    from scipy.optimize import least_squares  # late: it is slow to import

    half = np.random.default_rng(0).standard_normal((len(start.typical), VIRTUAL_SUBJECTS // 2, 1))
    eta = np.concatenate([half, -half], axis=1)  # mirrored, so that their mean is exactly 0
    f = start.individual_predictions(one_subject, eta)
    covariance = np.cov(f.T) + np.diag(np.mean(start.error.sd(f) ** 2, axis=0))
    whiten = np.linalg.inv(np.linalg.cholesky(covariance))

    def model(logs: Floats) -> Model:
        return replace(start, typical=dict(zip(start.typical, np.exp(logs).tolist(), strict=True)))

    def residuals(logs: Floats) -> Floats:
        return whiten @ (
            curves.mean(axis=0) - model(logs).individual_predictions(one_subject, eta).mean(axis=0)
        )

    first = np.log(np.array(list(start.typical.values()), float))
    fit = least_squares(
        residuals, first, bounds=(first - 5, first + 5), xtol=1e-3, ftol=1e-3, max_nfev=most_steps
    )
    return model(fit.x) if fit.success else None


def individual_curves(model: Model, one_subject: Design, curves: Floats) -> Floats:
    """Each subject's most probable F, given their own samples: the best of many subjects from the model."""
    eta = np.random.default_rng(0).standard_normal((len(model.typical), CANDIDATES, 1))
    f = model.individual_predictions(one_subject, eta)
    weights = model.error.sd(f) ** -2.0
    # −2 log(likelihood × prior), with the square expanded so that it is subjects × candidates.
    # With @, BLAS would start threads that keep every core busy while the browser tries to paint.
    terms = np.vstack([weights.T, -2 * (weights * f).T]).copy(order="C")
    misfit = np.einsum("st,tc->sc", np.hstack([curves**2, curves]), terms)
    misfit += (weights * f**2 - np.log(weights)).sum(axis=1) + (eta**2).sum(axis=(0, 2))
    return f[misfit.argmin(axis=1)]
