"""Lists the applications, and says how the workload of each is started. NAME.py in this folder is that workload."""

from dataclasses import dataclass, field
from pathlib import Path

from conformance.model import Case, Collection, SetUpError
from conformance.programs import PYTHON, passes_if

ROOT = Path(__file__).resolve().parents[2]
LAUNCH_LOG = "launches.log"


@dataclass(frozen=True)
class Application:
    title: str
    kernels: str  # Patterns, each of which must match a kernel that ran.
    settings: dict[str, str] = field(default_factory=dict)  # The variables that make it use a CPU device.
    is_from_conda: bool = False
    refused_builds: int = 0  # How many it may try in vain before it turns to other kernels.
    times_first_launches: bool = False  # So its time includes compiling, unless the cache is warm.


APPLICATIONS = {
    "gromacs": Application("GROMACS", "nbnxn_kernel_* pmeSplineAndSpread* fft_fwd pmeSolve* fft_back pmeGather*",
                           {"GMX_OCL_FORCE_CPU": "1", "GMX_GPU_DISABLE_COMPATIBILITY_CHECK": "1"}, is_from_conda=True),
    "openmm": Application("OpenMM", "computeNonbonded gridSpreadCharge execFFT computeBornSum integrateVerlet*"),
    "darktable": Application("darktable", "rawprepare* rcd_* sharpen_* filmicrgb_* laplacian_* colorout",
                             times_first_launches=True),
    "lightgbm": Application("LightGBM", "histogram16 histogram64 histogram256", is_from_conda=True),
    "viennacl": Application("ViennaCL", "_prod_* vec_mul upper_solve cg_csr_prod"),
    # It first tries atomic_cmpxchg on 64 bits, which other drivers refuse.
    "pyfai": Application("pyFAI", "csr_integrate4 lut_integrate4 histogram_1d_preproc", refused_builds=1),
    "gegl": Application("GEGL", "bilateral_filter kernel_blur_* motion_blur_linear knl_edgelaplace",
                        {"GEGL_USE_OPENCL": "cpu"}, times_first_launches=True),
    # It first tries NVIDIA's assembly for tensor cores.
    "leela_zero": Application("Leela Zero", "in_transform XgemmBatched out_transform_* convolve1", refused_builds=1),
    "sasmodels": Application("sasmodels", "cylinder_Iq core_shell_ellipsoid_Iq parallelepiped_Iq", {"SAS_OPENCL": "0"}),
    "dtcwt": Application("dtcwt", "convolve_kernel q2c_kernel"),
}


@dataclass(frozen=True)
class Installation:
    conda: Path
    tools: Path  # The folder in which the target `applications` is built.

    def command(self, name: str, folder: Path, on_device: bool) -> list[str]:
        """The workload keeps all its files in the folder, including those that it would keep in the user's home."""
        application, layer = APPLICATIONS[name], self.tools / "libcount_launches.so"
        python = self.conda / "bin/python" if application.is_from_conda else Path(PYTHON[0])
        for needed in layer, python:
            if not needed.exists():
                raise SetUpError(f"{needed} is missing; docs/results/conformance.md lists what the applications need")
        # Idle threads of the BLAS library must not compete with the driver's.
        settings = {"HOME": folder, "PYTHONPATH": ROOT, "OPENBLAS_NUM_THREADS": 1, "OPENCL_LAYERS": layer,
                    "PATH": f"{self.tools}:{python.parent}:/usr/bin:/usr/games", "LAUNCH_LOG": folder / LAUNCH_LOG,
                    **(application.settings if on_device else {})}
        return ["env", "-C", str(folder), *(f"{variable}={value}" for variable, value in settings.items()),
                str(python), "-B", "-m", "conformance.applications.workload", name, "device" if on_device else "cpu"]


def load(conda: Path, tools: Path, platform: str) -> Collection:
    check = *PYTHON, "-m", "conformance.applications.check", str(conda), str(tools), platform
    cases = [Case(application.title.replace(" ", "-"), name, "", (*check, name), ROOT, passes_if(r"^Passed$"))
             for name, application in APPLICATIONS.items()]
    return Collection("applications", "Debian 12, GROMACS 2026.3, LightGBM 4.7", cases)
