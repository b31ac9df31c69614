"""Runs an outside test suite or real programs, and compares the outcomes with those that are recorded."""

import argparse
import os
import random
import sys
from fnmatch import fnmatchcase
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from conformance import cts, piglit, programs, sycl_programs
from conformance.applications import catalogue as applications
from conformance.dpcpp import Dpcpp
from conformance.execute import Journal, require_platform, run_cases
from conformance.faults import cases as faulty_kernels
from conformance.model import Case, Collection, Outcome, SetUpError
from conformance.records import Fault, Record, load_faults, load_record, save_record
from conformance.report import results_table, rewrite_section

ROOT = Path(__file__).resolve().parent.parent


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m conformance", description=__doc__)
    collections = parser.add_subparsers(dest="collection", required=True)
    cts_parser = collections.add_parser("cts", help="the Khronos OpenCL-CTS")
    cts_parser.add_argument("build", type=Path, help="an existing build of the suite")
    cts_parser.add_argument("--full", action="store_true", help="run the suites that have quick options, without those")
    piglit_parser = collections.add_parser("piglit", help="the cl profile of Debian's piglit")
    programs_parser = collections.add_parser("programs", help="real programs, from Debian's packages")
    programs_parser.add_argument("--build", type=Path, default=ROOT / "build",
                                 help="the build that holds the checks written in C and C++ (default: build)")
    programs_parser.add_argument("--pyopencl-source", type=Path, metavar="FOLDER",
                                 help="PyOpenCL's source, for its own tests")
    applications_parser = collections.add_parser("applications", help="whole applications, against their CPU code")
    applications_parser.add_argument("conda", type=Path, help="the conda environment with GROMACS and LightGBM")
    applications_parser.add_argument("--build", type=Path, default=ROOT / "build",
                                     help="the build that holds the target `applications` (default: build)")
    sycl_parser = collections.add_parser("sycl", help="our SYCL programs, built with DPC++")
    sycl_parser.add_argument("build", type=Path, help="the folder for the programs; those up to date are kept")
    sycl_parser.add_argument("--dpcpp", type=Path, metavar="FOLDER",
                             help="where DPC++ is installed (default: that of the icpx on the PATH)")
    faults_parser = collections.add_parser("faults", help="other tools' faulty and sound kernels, in check mode")
    faults_parser.add_argument("--oclgrind", type=Path, metavar="FOLDER", help="Oclgrind's source")
    faults_parser.add_argument("--gpuverify", type=Path, metavar="FOLDER", help="GPUVerify's source")
    for command in cts_parser, piglit_parser, programs_parser, applications_parser, sycl_parser, faults_parser:
        command.add_argument("patterns", nargs="*", metavar="PATTERN", help="a suite, or cases such as 'basic/vload*'")
        command.add_argument("-j", "--jobs", type=int, default=1, help="cases to run at once (default: 1)")
        command.add_argument("--time-limit", type=float, default=900, metavar="SECONDS",
                             help="for each case (default: 900)")
        command.add_argument("--sample", type=int, metavar="COUNT",
                             help="run only this many cases of each suite, and the same ones each time")
        command.add_argument("--platform", default="WeftCL", metavar="NAME",
                             help="the platform that OCL_ICD_VENDORS selects (default: WeftCL)")
        command.add_argument("--resume", action="store_true", help="run the cases that have no outcome yet")
        command.add_argument("--failed", action="store_true", help="run the cases that failed last time")
        command.add_argument("--record", action="store_true", help="record the outcomes and rewrite the page's table")
        for option, default, purpose in [("--logs", "build/conformance", "the folder for logs and the journal"),
                                         ("--results", "conformance/results", "the folder of recorded results"),
                                         ("--page", "docs/results/conformance.md", "the page with the tables")]:
            command.add_argument(option, type=Path, default=ROOT / default, help=f"{purpose} (default: {default})")
    return parser.parse_args()


def select(collection: Collection, patterns: list[str]) -> list[Case]:
    def matches(case: Case, pattern: str) -> bool:
        return fnmatchcase(case.suite, pattern) or fnmatchcase(case.id, pattern)

    for pattern in patterns:
        if not any(matches(case, pattern) for case in collection.cases):
            raise SetUpError(f"no case matches '{pattern}'")
    return [case for case in collection.cases if any(matches(case, pattern) for pattern in patterns or ["*"])]


def draw_sample(cases: list[Case], count: int) -> list[Case]:
    """A larger sample includes every smaller one."""
    sample = []
    for suite, members in groupby(cases, attrgetter("suite")):
        runnable = [case for case in members if not case.omitted]
        random.Random(suite).shuffle(runnable)
        sample += runnable[:count]
    return sample


def is_due(previous: Outcome, options: argparse.Namespace) -> bool:
    if not options.resume and not options.failed:
        return True
    return bool(options.resume and previous == Outcome.NOT_RUN or options.failed and previous.is_failure)


def final_outcome(case: Case, journal: Journal, faults: list[Fault]) -> Outcome:
    outcome = journal.outcome(case)
    if outcome.is_failure and any(fault.explains(case, journal.log(case)) for fault in faults):
        return Outcome.TEST_FAULT
    return outcome


def show_differences(outcomes: dict[Case, Outcome], record: Record, journal: Journal) -> int:
    """Returns the number of problems: failures, and recorded passes that became anything else."""
    problems = 0
    for case, outcome in outcomes.items():
        recorded = record.outcome(case)
        changed = outcome != recorded and Outcome.NOT_RUN not in (outcome, recorded)
        if outcome.is_failure or changed:
            print(f"{case.id}: {outcome} (recorded: {recorded}), see {journal.log_path(case)}")
        problems += outcome.is_failure or changed and recorded == Outcome.PASS
    return problems


def load_collection(options: argparse.Namespace) -> Collection:
    if options.collection == "programs":
        return programs.load(options.build.resolve(), options.pyopencl_source, options.logs.resolve())
    if options.collection == "applications":
        return applications.load(options.conda.resolve(), options.build.resolve() / "bench", options.platform)
    if options.collection == "sycl":
        return sycl_programs.load(Dpcpp.find(options.dpcpp), options.build.resolve(), options.platform)
    if options.collection == "faults":
        return faulty_kernels.load(options.oclgrind, options.gpuverify)
    return cts.load(options.build, options.full) if options.collection == "cts" else piglit.load()


def main(options: argparse.Namespace) -> int:
    if options.record and options.platform != "WeftCL":
        raise SetUpError("only WeftCL's outcomes are recorded")
    collection = load_collection(options)
    cases = select(collection, options.patterns)
    if options.sample:
        cases = draw_sample(cases, options.sample)
    record, faults = load_record(options.results, collection.name), load_faults(options.results, options.collection)
    journal = Journal(options.logs / collection.name)

    # The cases run in other folders, so these paths must be absolute.
    os.environ["OCL_ICD_VENDORS"] = os.path.abspath(os.environ.get("OCL_ICD_VENDORS", ROOT / "build/vendors"))
    os.environ["XDG_CACHE_HOME"] = os.path.abspath(options.logs / "cache")
    require_platform(options.platform)
    due = [case for case in cases if not case.omitted and is_due(journal.outcome(case), options)]
    if options.collection == "sycl":
        sycl_programs.build(Dpcpp.find(options.dpcpp), due)
    run_cases(due, journal, options.jobs, options.time_limit)

    outcomes = {case: final_outcome(case, journal, faults) for case in cases}
    print(results_table(Record().updated(Collection(collection.name, collection.version, cases), outcomes)))
    problems = show_differences(outcomes, record, journal)
    if options.record:
        record = record.updated(collection, {case: got for case, got in outcomes.items() if got != Outcome.NOT_RUN})
        save_record(options.results, collection.name, record)
        rewrite_section(options.page, collection.name, record, faults if collection.name == options.collection else [],
                        shows_suites=not options.sample)
    return 1 if problems else 0


if __name__ == "__main__":
    try:
        sys.exit(main(parse_options()))
    except (SetUpError, OSError) as error:
        print(f"conformance: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("conformance: interrupted; --resume continues", file=sys.stderr)
        sys.exit(130)
