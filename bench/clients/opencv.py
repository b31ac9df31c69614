"""Prints the milliseconds that OpenCV's operations take on a 1920x1080 UMat, checked against its own CPU code."""

import ctypes
import json
import os
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from conformance.timing import steady_seconds

WIDTH, HEIGHT = 1920, 1080
ROTATION = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 20, 1.1)
# Each takes a colour image, a grey image and a destination to reuse.
Operation = Callable[[Any, Any, Any], Any]
OPERATIONS: dict[str, Operation] = {
    "cvtColor": lambda colour, grey, out: cv2.cvtColor(colour, cv2.COLOR_BGR2HSV, out),
    "resize": lambda colour, grey, out: cv2.resize(colour, (1280, 720), out),
    "warpAffine": lambda colour, grey, out: cv2.warpAffine(colour, ROTATION, (WIDTH, HEIGHT), out),
    "addWeighted": lambda colour, grey, out: cv2.addWeighted(colour, 0.3, colour, 0.6, 5, out),
    "GaussianBlur": lambda colour, grey, out: cv2.GaussianBlur(grey, (7, 7), 1.5, out),
    "Sobel": lambda colour, grey, out: cv2.Sobel(grey, cv2.CV_16S, 1, 0, out),
    "medianBlur": lambda colour, grey, out: cv2.medianBlur(grey, 3, out),
    "erode": lambda colour, grey, out: cv2.erode(grey, np.ones((5, 5), np.uint8), out),
    "bilateralFilter": lambda colour, grey, out: cv2.bilateralFilter(grey, 5, 30, 3, out),
    "equalizeHist": lambda colour, grey, out: cv2.equalizeHist(grey, out),
}


def launch_counts() -> tuple[int, int]:
    layer = ctypes.CDLL(os.environ["OPENCL_LAYERS"])
    accepted, refused = (ctypes.c_uint.in_dll(layer, f"{kind}_launches").value for kind in ("accepted", "refused"))
    return accepted, refused


def measure(operation: Operation, colour: Any, grey: Any) -> float | str:
    on_device = cv2.UMat(colour), cv2.UMat(grey)
    accepted, refused = launch_counts()
    out = operation(*on_device, None)
    if launch_counts()[0] == accepted or launch_counts()[1] != refused:
        return "fell back"
    # The two versions round differently, and treat the edge of a warped image differently.
    if np.mean(np.abs(out.get().astype(int) - operation(colour, grey, None)) > 2) > 0.005:
        return "wrong"

    def run() -> None:
        operation(*on_device, out)
        cv2.ocl.finish()

    return 1e3 * steady_seconds(run)


if __name__ == "__main__":
    os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:0"
    noise = np.random.default_rng(1).integers(0, 256, (HEIGHT // 8, WIDTH // 8, 3), np.uint8)
    picture = cv2.resize(noise, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    images = picture, cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    print(json.dumps({name: measure(operation, *images) for name, operation in OPERATIONS.items()}))
