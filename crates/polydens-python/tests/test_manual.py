"""The examples in the manual work as written, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
#: These build or measure the project, so .ci/full runs them.
TOOLS = ("cargo ", "pip ")


def run_page(page):
    """Runs a page's examples in order, in the current folder."""
    text, names = page.read_text(), {}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "csv":
            Path(re.findall(r"`(\w+\.csv)`", text[: block.start()])[-1]).write_text(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)  # noqa: S102
        elif language == "sh":
            lines = code.replace("cargo run --release --bin polydens --", "polydens").splitlines()
            script = "\n".join(line for line in lines if not line.startswith(TOOLS))
            environment = os.environ | {"PATH": path, "HOME": os.getcwd()}
            subprocess.run(["bash", "-euo", "pipefail", "-c", script], env=environment, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, penguins, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "docs/data", "docs/data")
    shutil.copy(ROOT / "docs/data/penguins.csv", ".")
    # The references take these for granted.
    penguins[0::2].to_csv("north.csv", index=False)
    penguins[1::2].to_csv("south.csv", index=False)
    Path("moments.csv").write_text("x,value\n0,1\n1,3/8\n2,1/6\n3,1/12\n4,1/22\n")
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ], link
