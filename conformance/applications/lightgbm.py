"""LightGBM fits boosted trees, with each of its three kernels for histograms."""

import time

import lightgbm
import numpy as np

from conformance.applications.workload import Results

ROWS, FEATURES, TREES = 40_000, 16, 5


def run(on_device: bool, results: Results) -> None:
    random = np.random.RandomState(1)
    features = random.normal(size=(ROWS, FEATURES))
    target = np.sin(features) @ random.normal(size=FEATURES) + features[:, 0] * features[:, 1]
    for bins in 15, 63, 255:
        # With sums in double precision, the device chooses the same splits as the CPU code.
        parameters = {"objective": "regression", "max_bin": bins, "num_leaves": 15, "verbose": -1, "num_threads": 1,
                      "device": "gpu" if on_device else "cpu", "gpu_use_dp": True}
        booster = lightgbm.Booster(parameters, lightgbm.Dataset(features, target, params=parameters))
        times = []
        for _ in range(TREES):
            start = time.perf_counter()
            booster.update()
            times.append(time.perf_counter() - start)
        results.milliseconds[f"a tree with {bins} bins"] = 1e3 * float(np.median(times))
        results.add(f"predictions with {bins} bins", booster.predict(features), 1e-6)
