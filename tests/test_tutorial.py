import re
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs/tutorial.md"


def test_the_tutorials_commands_do_what_it_says(project):
    figures = {path.name: path.read_bytes() for path in (project.root / "data/report/figures").iterdir()}
    blocks = re.findall(r"```sh\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    script = "".join(blocks).replace(" && ", "\n").replace("hessdb check", "! hessdb check")
    script = re.sub(r" --temperature \S+", "", script)  # the sample's thermal tables are cut short
    done = project.run("bash", "-euo", "pipefail", "-c", script)

    assert re.search("CaO.*kcal", done.stderr)
    assert re.search(r"lab:runs\.csv +-635\.1", done.stdout)
    assert "MgTiO3" in (project.root / "table.csv").read_text()
    assert re.search(r"MgTiO3\(s\): ΔfH measured \((lab:runs.csv|pymatgen|ssub)", done.stdout)
    assert "MgO + TiO2 turns into MgTiO3(s)" in done.stdout
    assert project.value("SELECT snapshot_id FROM snapshot") in (project.root / "spring.bib").read_text()
    assert {path.name: path.read_bytes() for path in (project.root / "report-at-start/figures").iterdir()} == figures
