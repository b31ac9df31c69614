"""pyFAI integrates an X-ray diffraction image over rings, with two kinds of sparse matrix and with a histogram."""

from typing import Any

import numpy as np
from pyFAI.azimuthalIntegrator import AzimuthalIntegrator

from conformance.applications.workload import Results

SIZE, RINGS = 768, 500
# How pixels are split between rings, the algorithm, and the tolerance. The histogram's kernel finds rings in single
# precision, which moves a few pixels to the next one.
METHODS = [("bbox", "csr", 1e-5), ("bbox", "lut", 1e-5), ("no", "histogram", 2e-3)]


def run(on_device: bool, results: Results) -> None:
    integrator = AzimuthalIntegrator(dist=0.1, poni1=0.03, poni2=0.04, pixel1=1e-4, pixel2=1e-4, wavelength=1e-10)
    angles = integrator.twoThetaArray((SIZE, SIZE))
    image = np.random.RandomState(1).poisson(200 + 150 * np.sin(90 * angles)).astype("i4")
    for split, algorithm, tolerance in METHODS:
        def integrate() -> Any:
            return integrator.integrate1d(image, RINGS, unit="2th_deg", error_model="poisson",
                                          method=(split, algorithm, "opencl" if on_device else "cython"))

        rings = integrate()
        results.add(f"intensity by {algorithm}", rings.intensity, tolerance)
        results.add(f"error by {algorithm}", rings.sigma, tolerance)
        results.time(f"an image by `{algorithm}`", integrate)
