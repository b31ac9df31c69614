"""OpenMM simulates its box of 895 molecules of water with PME, and a small protein in implicit solvent."""

from pathlib import Path
from typing import Any

import openmm
from openmm import app

from conformance.applications.workload import Results

DATA = Path(app.__file__).parent / "data"
STEPS = 10


def simulate(name: str, system: Any, positions: Any, on_device: bool, results: Results) -> None:
    integrator = openmm.VerletIntegrator(0.001)
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL" if on_device else "CPU"))
    context.setPositions(positions)
    start = context.getState(getForces=True, getEnergy=True)
    results.add(f"{name}, forces", start.getForces(asNumpy=True), 2e-4)
    results.add(f"{name}, energy", start.getPotentialEnergy().value_in_unit(openmm.unit.kilojoule_per_mole), 1e-4)

    def advance() -> Any:
        integrator.step(STEPS)
        return context.getState(getVelocities=True).getVelocities(asNumpy=True)

    results.add(f"{name}, velocities", advance(), 2e-3)
    results.time(f"{STEPS} steps of {name}", advance)


def run(on_device: bool, results: Results) -> None:
    water = app.PDBFile(str(DATA / "tip3p.pdb"))
    system = app.ForceField("tip3p.xml").createSystem(water.topology, nonbondedMethod=app.PME)
    simulate("water", system, water.positions, on_device, results)

    solvated = app.PDBFile(str(DATA / "test.pdb"))
    protein = app.Modeller(solvated.topology, solvated.positions)
    protein.delete([residue for residue in solvated.topology.residues() if residue.name in ("HOH", "Cl", "CL")])
    system = app.ForceField("amber99sb.xml", "amber99_obc.xml").createSystem(protein.topology, constraints=app.HBonds)
    simulate("a protein", system, protein.positions, on_device, results)
