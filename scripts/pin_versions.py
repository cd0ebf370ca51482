"""Rewrites constraints.txt with the versions that pip chooses for pyproject.toml, keeping the existing pins."""

import json
import subprocess
import sys
import tomllib

from steps import ROOT

CONSTRAINTS = ROOT / "constraints.txt"
HEADER = "# The versions used for development and CI. `make constraints` writes this file.\n"


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    resolve = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--ignore-installed", "--report", "-"]
    report = json.loads(subprocess.check_output([*resolve, "--constraint", str(CONSTRAINTS), *requirements]))
    chosen = {entry["metadata"]["name"].lower().replace("_", "-"): entry["metadata"] for entry in report["install"]}
    CONSTRAINTS.write_text(HEADER + "".join(f"{name}=={chosen[name]['version']}\n" for name in sorted(chosen)))


if __name__ == "__main__":
    main()
