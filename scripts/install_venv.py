"""Creates .venv, and installs cityloom there for development.

The install is a tree of links to the source files, so that tools see the four source folders as one package. Edits
show at once, but the tree must be made again when a file is added or removed.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import build_web
from steps import ROOT, run_if_changed, taking_turns

VENV = ROOT / ".venv"
PYPROJECT = ROOT / "pyproject.toml"
CONSTRAINTS = ROOT / "constraints.txt"


def pip_install(*arguments: str) -> None:
    pip = [str(VENV / "bin" / "python"), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    # `build_bundle` is doing npm's part meanwhile.
    subprocess.run([*pip, "install", *arguments], cwd=ROOT, env=os.environ | {"CITYLOOM_SKIP_NPM": "1"}, check=True)


def create() -> None:
    subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], check=True)


def install_dependencies(requirements: list[str]) -> None:
    print("Installing dependencies into .venv", flush=True)
    # Most of what is installed is never imported, and the rest is compiled on first use.
    pip_install("--no-compile", "--constraint", CONSTRAINTS.name, *requirements)


def link_sources() -> None:
    pip_install("--no-deps", "--no-build-isolation", "--config-settings", "editable_mode=strict", "--editable", ".")


def source_files(folders: list[str]) -> list[str]:
    found = (path for folder in folders for path in (ROOT / folder).rglob("*") if build_web.BUNDLE not in path.parents)
    return sorted(str(path) for path in found if path.is_file() and "__pycache__" not in path.parts)


def build_bundle() -> str | None:
    """Returns what to tell the user if that cannot be done. All but the pages works without it."""
    try:
        with taking_turns("web"):
            return None if os.environ.get("CITYLOOM_SKIP_NPM") or build_web.build() else build_web.NO_NPM
    except build_web.WebBuildError as error:
        return f"{error}\nThe rest of cityloom is installed. To stop trying, set CITYLOOM_SKIP_NPM=1."


def main() -> None:
    settings = tomllib.loads(PYPROJECT.read_text())
    requirements = [*settings["project"]["dependencies"], *settings["project"]["optional-dependencies"]["dev"]]
    sources = source_files(list(settings["tool"]["setuptools"]["package-dir"].values()))

    # A virtual environment holds its own path, so it does not survive a move of the checkout.
    run_if_changed(VENV / "created.stamp", str(ROOT), create)
    run_if_changed(
        VENV / "dependencies.stamp",
        f"{requirements}{CONSTRAINTS.read_text()}",
        lambda: install_dependencies(requirements),
    )
    links = ROOT / "build"
    if not any(links.glob("__editable__.*")):
        (VENV / "sources.stamp").unlink(missing_ok=True)
    run_if_changed(VENV / "sources.stamp", f"{sources}{PYPROJECT.read_text()}", link_sources)


if __name__ == "__main__":
    try:
        with ThreadPoolExecutor() as pool:
            bundling = pool.submit(build_bundle)
            main()
    except subprocess.CalledProcessError:
        sys.exit("Could not set up .venv: see the messages above.")
    if advice := bundling.result():
        print(advice, file=sys.stderr)
