"""Bring a project made by an earlier hessdb up to date, and show what that changes.

Your own settings, stages and comments are kept. No data version is altered, and running it again changes nothing.
"""

import sys
from argparse import ArgumentParser, Namespace
from difflib import unified_diff

from hessdb.etl.lab.upgrade import upgraded_lab_files
from hessdb.project.layout import LAB, SNAPSHOT, find_root
from hessdb.project.params import check_params
from hessdb.project.upgrade import outdated, upgraded_files
from hessdb.schema.plumbing.files import replacing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only show the changes")


def run(args: Namespace) -> None:
    root = find_root()
    if not (versions := outdated(root)):
        print("The project is up to date; nothing changed.", file=sys.stderr)
        return
    files = upgraded_lab_files(root / LAB, root / SNAPSHOT) if 1 in versions.values() else {}  # read by other rules
    for path, new in (files | {root / name: text for name, text in upgraded_files(root).items()}).items():
        old, name = path.read_text(encoding="utf-8") if path.exists() else "", str(path.relative_to(root))
        sys.stdout.writelines(unified_diff(old.splitlines(True), new.splitlines(True), name, name, n=1))
        if new != old and not args.dry_run:
            with replacing(path) as draft:
                draft.write_text(new, encoding="utf-8")
    if not args.dry_run:
        check_params(root)  # an earlier hessdb passed over slips, which only the user can mend
        print("The project is upgraded. Run `dvc repro`, then commit.", file=sys.stderr)
