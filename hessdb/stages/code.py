"""What the other stages depend on beside data: the libraries, and outside the repository a copy of the installed code.

This stage always runs, since nothing else would notice an upgrade, or that the database is gone.
"""

from pathlib import Path

from hessdb.project.installation import files_under, installed_code, is_repository
from hessdb.project.layout import DATABASE, LAB, MIRROR, PRETRAINED, STAMP, STRUCTURES, Params, origin_of
from hessdb.project.wiring import CHECKED, is_checked, state_of_project, wiring_files
from hessdb.schema.plumbing.errors import HessdbError


def run(params: Params) -> None:
    _require_users_files()
    if not is_checked(state := state_of_project()):
        _mirror(wiring_files(params) | ({} if is_repository(Path()) else installed_code()))
        CHECKED.write_text(state)
    # `train` depends on a folder for each estimator, and DVC warns of an empty one. `pretrain` fills multifidelity's.
    for estimator in {entry["estimator"] for entry in params["models"].values()} - {"multifidelity"}:
        (PRETRAINED / estimator).mkdir(parents=True, exist_ok=True)
        (PRETRAINED / estimator / "nothing.txt").write_text("This estimator needs no pretraining.\n")
    # `publish` gives the stamp the database's time. Without the stamp, it runs again.
    if len({path.exists() and path.stat().st_mtime_ns for path in (DATABASE, STAMP)}) > 1:
        STAMP.unlink(missing_ok=True)


def _mirror(wanted: dict[Path, bytes]) -> None:
    present = {path.relative_to(MIRROR): path.read_bytes() for path in files_under(MIRROR)}
    for path in present.keys() - wanted.keys():
        (MIRROR / path).unlink()
    for path, content in wanted.items() - present.items():
        (MIRROR / path).parent.mkdir(parents=True, exist_ok=True)
        (MIRROR / path).write_bytes(content)


def _require_users_files() -> None:
    """DVC runs a temporary or queued experiment in a copy of what git tracks."""
    if (origin := origin_of(Path.cwd())) != Path.cwd():
        from hessdb.versions.revisions import git

        untracked = git(origin, "ls-files", "--others", "--exclude-standard", "-z", "--", LAB, STRUCTURES)
        if left_out := [name for name in untracked.split("\0") if name and not Path(name).exists()]:
            raise HessdbError(f"this experiment would leave out {left_out[0]}, which git does not track; `git add` it")
