#!/usr/bin/python3
"""Fits the polynomials and rational functions that builtins/maths/ evaluates, and rewrites its coefficient headers.

Run it without arguments after changing a fit below. It needs mpmath and clang-format-22.

Each fit uses Lawson's algorithm: least squares, repeated with more weight on the points of larger error, which comes
close to the minimax fit. The coefficients are then rounded to float or double one at a time, and after each the
remaining ones are fitted again to make up for the rounding.
"""
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from mpmath import mp

Real = Any
Function = Callable[[Real], Real]
mp.prec = 320
ITERATIONS = 24
HEAD = """\
// The coefficients of the polynomials that approximate the maths functions for {precision}, from the constant term up.
// Each comment shows how the polynomial or rational function R is used, and the largest error of the fit.
// tools/fit_polynomials.py writes this file, so do not edit it.
#pragma once
"""


@dataclass
class Fit:
    """Asks for the R that minimises the largest |weight * (R - exact)| between `low` and `high`."""
    name: str
    form: str  # How the maths function uses R, for the comment in the header.
    exact: Function
    weight: Function
    low: Real
    high: Real
    terms: int
    denominator_terms: int = 0  # After the constant term, which is 1.


def exponential(name: str, base: Real, terms: int) -> Fit:
    limit = mp.log(2, base) * 0.501
    return Fit(name, f"{name} x = 1 + x R(x)", lambda x: (base**x - 1) / x, lambda x: x / base**x, -limit, limit, terms)


def odd(name: str, form: str, f: Function, limit: Real, terms: int) -> Fit:
    return Fit(name, f"{form} = x + x^3 R(x^2)", lambda z: (f(z**0.5) / z**0.5 - 1) / z,
               lambda z: z**1.5 / f(z**0.5), 0, limit**2, terms)


def even(name: str, form: str, f: Function, limit: Real, terms: int) -> Fit:
    return Fit(name, f"{form} = 1 + x^2 R(x^2)", lambda z: (f(z**0.5) - 1) / z, lambda z: z / f(z**0.5),
               0, limit**2, terms)


def relative(name: str, form: str, f: Function, low: Real, high: Real, terms: int, denominator_terms: int = 0) -> Fit:
    return Fit(name, form, f, lambda x: 1 / f(x), low, high, terms, denominator_terms)


def scaled_erfc(x: Real) -> Real:
    return mp.erfc(x) * mp.exp(x * x)


def fits(single: bool) -> list[Fit]:
    def pick(for_float: Any, for_double: Any) -> Any:
        return for_float if single else for_double

    half_ln2, root2, octant = mp.ln2 * 0.501, mp.sqrt(2), mp.pi / 4 * pick(1.03, 1.0001)
    ratio = (root2 - 1) / (root2 + 1)
    common = [
        exponential("exp", mp.e, pick(5, 11)),
        exponential("exp2", mp.mpf(2), pick(5, 11)),
        exponential("exp10", mp.mpf(10), pick(6, 11)),
        Fit("expm1", "e^x - 1 = x + x^2 R(x)", lambda x: (mp.expm1(x) - x) / x**2, lambda x: x * x / mp.expm1(x),
            -half_ln2, half_ln2, pick(5, 10)),
        odd("sinh", "sinh x", mp.sinh, half_ln2, pick(2, 5)),
        even("cosh", "cosh x", mp.cosh, half_ln2, pick(3, 5)),
        odd("atanh", "2 atanh(x / 2)", lambda x: 2 * mp.atanh(x / 2), 2 * ratio, pick(3, 7)),
        odd("sin", "sin x", mp.sin, octant, pick(3, 6)),
        even("cos", "cos x", mp.cos, octant, pick(3, 7)),
        odd("asin", "asin x", mp.asin, mp.mpf(0.5), pick(5, 12)),
        odd("atan", "atan x", mp.atan, mp.mpf(1), pick(8, 19)),
        relative("erf", "erf x = x R(x^2)", lambda z: mp.erf(z**0.5) / z**0.5, 0, pick(3.92, 5.93)**2,
                 pick(6, 13), pick(5, 12)),
        Fit("erfc", "erfc x = exp(-x^2) / (1 + x R(x))", lambda x: (1 / scaled_erfc(x) - 1) / x,
            lambda x: x * scaled_erfc(x), 0, pick(10.1, 27.3), pick(5, 10), pick(4, 9)),
        relative("inverse_cbrt", "x^(-1/3) = R(x)", lambda x: 1 / mp.cbrt(x), root2 / 4, root2 * 2, 7),
        Fit("inverse_gamma", "1 / gamma(1 + x) = 1 + x R(x)", lambda x: (mp.rgamma(1 + x) - 1) / x,
            lambda x: x * mp.gamma(1 + x), -0.5, 0.5, pick(8, 15)),
        Fit("stirling", "ln gamma(1 / x) = (1 / x - 1 / 2) ln(1 / x) - 1 / x + ln(2 pi) / 2 + x R(x^2)",
            lambda z: (mp.loggamma(z**-0.5) + (z**-0.5 - 0.5) * mp.log(z) / 2 + z**-0.5 - mp.log(2 * mp.pi) / 2)
            / z**0.5, mp.sqrt, 0, mp.mpf(1) / 144, pick(2, 5)),
    ]
    float_only = [
        Fit("log1p", "ln(1 + x) = x + x^2 R(x)", lambda x: (mp.log1p(x) - x) / x**2, lambda x: x * x / mp.log1p(x),
            1 / root2 - 1, root2 - 1, 8),
        Fit("quick_exp2", "2^x = 1 + x R(x)", lambda x: (2**x - 1) / x, lambda x: x / 2**x, 0, 1, 4),
        relative("quick_log2", "log2(1 + x) = x R(x)", lambda x: mp.log(1 + x, 2) / x, 1 / root2 - 1, root2 - 1, 7),
        relative("quick_sinpi", "sin(pi x) = x R(x^2)", lambda z: mp.sinpi(z**0.5) / z**0.5, 0, 0.25, 4),
        Fit("quick_cospi", "cos(pi x) = 1 + x^2 R(x^2)", lambda z: (mp.cospi(z**0.5) - 1) / z, lambda z: z, 0, 0.25, 4),
    ]
    return common + (float_only if single else [])


def solve(fit: Fit, bits: int) -> tuple[list[Real], Real]:
    """Returns the numerator's coefficients followed by the denominator's, and the largest weighted error."""
    size = fit.terms + fit.denominator_terms
    count = 8 * size
    nodes = [fit.low + (fit.high - fit.low) * mp.sinpi(mp.mpf(2 * i + 1) / (4 * count))**2 for i in range(count)]
    exact, weight = [fit.exact(x) for x in nodes], [fit.weight(x) for x in nodes]
    columns = [[x**k for x in nodes] for k in range(fit.terms)]
    columns += [[-y * x**(k + 1) for x, y in zip(nodes, exact)] for k in range(fit.denominator_terms)]

    def denominators(c: list[Real]) -> list[Real]:
        return [mp.polyval([*reversed(c[fit.terms:]), 1], x) for x in nodes]

    def errors(c: list[Real]) -> list[Real]:
        return [abs(w * (mp.polyval(c[:fit.terms][::-1], x) / q - y))
                for x, y, w, q in zip(nodes, exact, weight, denominators(c))]

    coefficients, emphasis = [mp.zero] * size, [mp.one] * count
    for iteration in range(ITERATIONS):
        scale = [e * (w / q)**2 for e, w, q in zip(emphasis, weight, denominators(coefficients))]
        scaled = [[s * v for s, v in zip(scale, column)] for column in columns]
        gram = mp.matrix([[mp.fdot(a, b) for b in columns] for a in scaled])
        right = mp.matrix([mp.fdot(a, exact) for a in scaled])
        coefficients = list(mp.lu_solve(gram, right))
        if iteration >= 4:  # Reweight only once a rational fit's denominator has settled.
            found = errors(coefficients)
            largest = max(found)
            emphasis = [e * error / largest for e, error in zip(emphasis, found)]
    for k in range(size):
        best = mp.lu_solve(gram[k:, k:], right[k:, 0])[0]
        with mp.workprec(bits):
            coefficients[k] = +best
        right -= gram[:, k] * coefficients[k]
    return coefficients, max(errors(coefficients))


def table(name: str, values: list[Real], suffix: str) -> str:
    literals = [float(v).hex().split("p") for v in values]
    items = ", ".join(f"{digits.rstrip('0').rstrip('.')}p{exponent}{suffix}" for digits, exponent in literals)
    return f"static constant real {name}[] = {{{items}}};\n"


def header(precision: str, bits: int, suffix: str) -> str:
    text = HEAD.format(precision=precision)
    for fit in fits(precision == "float"):
        coefficients, error = solve(fit, bits)
        text += f"\n// {fit.form}, with an error of 2^{float(mp.log(error, 2)):.1f}\n"
        if fit.denominator_terms:
            text += table(f"{fit.name}_numerator", coefficients[:fit.terms], suffix)
            text += table(f"{fit.name}_denominator", [1, *coefficients[fit.terms:]], suffix)
        else:
            text += table(f"{fit.name}_series", coefficients, suffix)
    return text


def main() -> None:
    folder = Path(__file__).resolve().parent.parent / "builtins" / "maths"
    for precision, bits, suffix in (("float", 24, "f"), ("double", 53, "")):
        path = folder / f"{precision}_coefficients.h"
        path.write_text(header(precision, bits, suffix))
        subprocess.run(["clang-format-22", "-i", path], check=True)


if __name__ == "__main__":
    main()
