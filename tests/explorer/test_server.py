"""`hessdb serve` as a process: beside a rebuild, and under many readers."""

import socket
from concurrent.futures import ThreadPoolExecutor

import duckdb
import requests

from hessdb.project.layout import DATABASE


def test_it_serves_many_readers_through_a_rebuild_and_then_shows_the_new_data(explored, serving, tmp_path):
    project = explored.copy_to(tmp_path / "study")
    pages = [f"compound/Na{n}MgCl{n + 2}" for n in range(1, 15)] + ["system/Li-O", "history/MgO", "candidates/Li-P"] * 2
    with serving(project) as address, ThreadPoolExecutor(len(pages)) as readers:

        def read(page):
            reply = requests.get(address + page, timeout=120)
            assert reply.status_code == 200
            return reply.text

        assert "lab:runs" in read("compound/Li3YCl6")
        duckdb.connect(project.root / DATABASE).close()  # for writing, which any reader's lock would refuse
        project.run("git", "checkout", "v1")
        assert "stale" in read("")
        replies = readers.map(read, pages)
        project.run("dvc", "checkout", "--allow-missing", "--force")
        project.repro("publish")
        assert all("Cite as" in text for text in replies)
        page = read("compound/Li3YCl6")
        assert project.value("SELECT snapshot_id FROM snapshot") in page
        assert "lab:runs" not in page and "stale" not in page

        (project.root / DATABASE).unlink()
        assert "as it was last read" in read("compound/MgO")


def test_a_port_in_use_is_named(built):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = built.run("hessdb", "serve", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1 and "choose another with --port" in done.stderr
