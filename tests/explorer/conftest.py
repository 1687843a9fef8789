"""The small project with a second version, whose lab file holds text that looks like markup and like a formula."""

import subprocess
from contextlib import chdir, contextmanager

import pytest
from filelock import FileLock

from hessdb.explorer.app import create_app

MARKUP = "=1+1 </script><img src=x onerror=document.title='run'> {{ 7*7 }}"
LAB_FILE = f"""formula,dHf (kJ/mol),uncertainty (kJ/mol),reference
MgO,-601.3,0.2,{MARKUP}
Li3YCl6,-2260,4,{MARKUP}
"""


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def explored(built):
    """Tagged `v2`. Only read it."""
    root = built.root.with_name("explored")
    with FileLock(root.with_suffix(".lock")):
        if not (root / ".git/refs/tags/v2").exists():
            project = built.copy_to(root)
            (root / "data/lab/runs.csv").write_text(LAB_FILE)
            project.repro("publish")
            project.commit(f"Add runs {MARKUP}")
            project.run("git", "tag", "v2")
    return type(built)(root, built.home)


@pytest.fixture(scope="session")
def app(explored):
    with chdir(explored.root):
        return create_app(explored.root)


@pytest.fixture
def client(app, explored, monkeypatch):
    monkeypatch.chdir(explored.root)
    return app.test_client()


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(project):
        """The address of `hessdb serve`, which must also stop cleanly."""
        command = ["hessdb", "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=project.root, env=project.environment, stdout=subprocess.PIPE) as server:
            try:
                yield next(word for word in server.stdout.readline().decode().split() if word.startswith("http"))
            finally:
                server.terminate()
        assert server.returncode == 0

    return serve
