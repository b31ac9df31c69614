"""sasmodels, which is SasView's engine, computes small-angle scattering by particles that vary in size."""

import os
from functools import partial

import numpy as np

from conformance.applications.workload import Results

# Each model's precision and parameters.
MODELS = {
    "cylinder": ("single", {"radius_pd": 0.1, "radius_pd_n": 10, "length_pd": 0.1, "length_pd_n": 5}),
    "core_shell_ellipsoid": ("double", {"radius_equat_core_pd": 0.1, "radius_equat_core_pd_n": 30}),
    "parallelepiped": ("single", {}),
}


def run(on_device: bool, results: Results) -> None:
    os.environ.setdefault("SAS_OPENCL", "none")
    from sasmodels import core, direct_model

    q = np.logspace(-3, -0.5, 512)
    for name, (precision, parameters) in MODELS.items():
        model = core.load_model(name, dtype=precision, platform="ocl" if on_device else "dll")
        compute = partial(direct_model.call_kernel, model.make_kernel([q]), parameters)
        # The intensity falls by many powers of ten.
        results.add(name, np.log(compute()), 1e-4 if precision == "single" else 1e-10)
        results.time(f"`{name}`", compute)
