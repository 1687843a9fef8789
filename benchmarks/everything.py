"""Time and peak memory of every stage, command and Python entry point, at the usual size and at ten times it.

    python benchmarks/everything.py [--usual-only] [--folder DIR]

It builds two projects from scratch, and prints a Markdown table with the ratio between them.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from enlarged import enlarge
from ruamel.yaml import YAML

SISSO_TABLE = Path(__file__).resolve().parent / "data/small.csv"
# Made up, but for the first two. It has salts and an alloy, with and without DFT values, so that every model changes.
LAB_FILE = """formula,formation_energy (kJ/mol),uncertainty (kJ/mol)
MgO,-601.6,0.3
Al2O3,-1675.7,1.3
MgSiN2,-500,8
Li3YCl6,-2240,6
LiP,-130,4
Ni3Sc,-160,5
"""
COMMANDS = {
    "no-op `dvc repro`": "dvc repro",
    "`hessdb --help`": "hessdb --help",
    "`hessdb sql`": "hessdb sql 'SELECT count(*) FROM recommended'",
    "`hessdb query compound`": "hessdb query compound",
    "`hessdb predict NaCl`": "hessdb predict NaCl",
    "`hessdb predict Li3YCl6`, which no source holds": "hessdb predict Li3YCl6",
    "`hessdb predict`, 100,000 formulas": "hessdb predict --input ../formulas.csv --format csv",
    "`hessdb screen Mg-Si-N`": "hessdb screen Mg-Si-N",
    "`hessdb screen Li-Fe-P-O`": "hessdb screen Li-Fe-P-O",
    "`hessdb show Fe2O3`": "hessdb show Fe2O3",
    "`hessdb react`": "hessdb react 'BaCO3 + TiO2 -> BaTiO3 + CO2' --temperature 1100",
    "`hessdb hull Li-Fe-O`, at 1,000 K": "hessdb hull Li-Fe-O --temperature 1000",
    "`hessdb sisso`, small.csv": f"hessdb sisso '{SISSO_TABLE}' --target y --search classic",
    "`hessdb check`": "hessdb check ../runs.csv",
    "`hessdb log`": "hessdb log",
    "`hessdb cite`": "hessdb cite",
    "`hessdb sql --rev`": "hessdb sql --rev HEAD 'SELECT count(*) FROM recommended'",
}
AFTER_A_LAB_FILE = {
    "`hessdb add`": "hessdb add ../runs.csv",
    "`dvc repro` after that": "dvc repro",
    "`hessdb diff`": "hessdb diff HEAD",
}
# The statement that prepares, and the call that is timed.
CALLS = {
    "`hessdb.connect()`": ("from hessdb import connect", "connect()"),
    "`hessdb.predict()`, second call": ("from hessdb import predict; predict(['NaCl'])", "predict(['LiFePO4'])"),
    "`SISSORegressor().fit`, small.csv": (
        f"import pandas; from hessdb import SISSORegressor; X = pandas.read_csv('{SISSO_TABLE}'); y = X.pop('y')",
        "SISSORegressor().fit(X, y)",
    ),
}
SLOWEST_QUERY = """
import time, pathlib, hessdb
from hessdb.database.questions import ask, find_questions
connection, seconds = hessdb.connect(), []
for question in find_questions(pathlib.Path()).values():
    start = time.perf_counter()
    ask(connection, question, {}).fetchall()
    seconds.append(time.perf_counter() - start)
print(max(seconds))
"""


# A child inherits its parent's peak memory, so a small process stands between this one and the command.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print("\\n", time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def run(command, root):
    """Seconds, peak GB and the output of a command."""
    words = ["sh", "-c", command] if isinstance(command, str) else command
    output, seconds, gb = subprocess.check_output([sys.executable, "-c", METER, *words], cwd=root).rsplit(b" ", 2)
    return float(seconds), float(gb), output


def build(root):
    """Seconds and peak GB of each stage of one `dvc repro`, DVC's own overhead included."""
    process = psutil.Popen(["dvc", "repro"], cwd=root, stdout=subprocess.PIPE, text=True)
    stages = [["start-up", time.perf_counter(), 0.0]]

    def watch_memory():
        while process.poll() is None:
            with suppress(psutil.Error):
                used = sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e9
                stages[-1][2] = max(stages[-1][2], used)
            time.sleep(0.2)

    threading.Thread(target=watch_memory).start()
    for line in process.stdout:
        print(line, end="", file=sys.stderr)
        if line.startswith("Running stage"):
            stages.append([line.split("'")[1], time.perf_counter(), 0.0])
    assert not process.wait()
    table = pd.DataFrame(stages, columns=["step", "start", "gb"])
    table["seconds"] = np.diff(table["start"], append=time.perf_counter())
    table["step"] = table["step"].str.replace(r"^(start-up|code|fetch@.*|ingest@.*)$", "fetch, ingest", regex=True)
    steps = table.groupby("step", sort=False).agg({"seconds": "sum", "gb": "max"})
    steps.loc["**whole build**"] = steps["seconds"].sum(), steps["gb"].max()
    return {step: tuple(row) for step, row in steps.iterrows()}


def measure(root, rebuild):
    results = build(root)
    run("git add --all && git -c user.name=benchmark -c user.email=benchmark@example.org commit -m Build", root)
    for name, command in COMMANDS.items():
        results[name] = min(run(command, root)[:2] for _ in range(2))  # the first run may compile kernels
    scripts = {
        name: f"import time; {prepare}; start = time.perf_counter(); {call}; print(time.perf_counter() - start)"
        for name, (prepare, call) in CALLS.items()
    }
    for name, script in (scripts | {"slowest shipped query, once connected": SLOWEST_QUERY}).items():
        _, gb, output = run([sys.executable, "-c", script], root)
        results[name] = float(output), gb
    for name, command in AFTER_A_LAB_FILE.items():
        if rebuild or command != "dvc repro":  # at ten times the size, it only repeats the slowest stages
            results[name] = run(command, root)[:2]
    print(results, file=sys.stderr)  # something to read during the long second build
    return results


def write_inputs(folder):
    chance = np.random.default_rng(0)
    cations = ["Li", "Na", "K", "Mg", "Ca", "Sr", "Al", "Ga", "Ti", "V", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Y", "La"]
    pools = (cations, ["Si", "Ge", "Sn", "P", "Sb", "Nb", "Mo", "W", "Zr", "Ag"], ["O", "S", "Se", "N", "F", "Cl"])
    columns = [np.char.add(chance.choice(pool, 100_000), chance.integers(2, 10, 100_000).astype(str)) for pool in pools]
    (folder / "formulas.csv").write_text("formula\n" + "\n".join(map("".join, zip(*columns, strict=True))))
    (folder / "runs.csv").write_text(LAB_FILE)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--usual-only", action="store_true", help="leave out the project of ten times the size")
    parser.add_argument("--folder", type=Path, help="an empty folder to build in, and keep")
    args = parser.parse_args()
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.folder or Path(scratch)
        run(["hessdb", "init", "usual"], folder)
        write_inputs(folder)
        sizes = [measure(folder / "usual", rebuild=True)]
        if not args.usual_only:
            run(["hessdb", "init", "large"], folder)
            params = YAML().load(folder / "large/params.yaml")
            for source, pin in enlarge(folder / "usual/data/snapshot", folder).items():
                params[source].update(pin)
            YAML().dump(params, folder / "large/params.yaml")
            (folder / "large/data/corrections.yaml").write_text("")
            os.environ |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
            sizes.append(measure(folder / "large", rebuild=False))
    table = pd.concat([pd.DataFrame(size, ["Seconds", "Peak GB"]).T for size in sizes], axis=1)
    if not args.usual_only:
        table.columns = ["Seconds", "Peak GB", "Seconds at 10×", "Peak GB at 10×"]
        table["Time ratio"] = table["Seconds at 10×"] / table["Seconds"]
    print(table.to_markdown(floatfmt=".2f"))


if __name__ == "__main__":
    main()
