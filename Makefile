PYTHON ?= python3
# Replace these to run part of the suite: make test PYTEST_ARGS=tests/storage
# Tests spend much of their time waiting for servers, so three processes keep two cores busy.
PYTEST_ARGS ?= -n 3 --dist loadgroup --no-loadscope-reorder
BIN := .venv/bin
# The Blender that `make blender` tests in. For the oldest supported: make blender BPY=4.2.23
BPY ?= 5.0.1
# The tests start hundreds of processes, each of which would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE
# Processes are the unit of parallel work, and idle BLAS threads spin.
export OPENBLAS_NUM_THREADS = 1

.PHONY: demo test test-fast blender drill lint format bench walk venv web tools constraints golden lowest

# Generate the example town into out/.
demo: venv
	$(BIN)/cityloom generate examples/town.toml -o out

test:
	@$(MAKE) --no-print-directory --jobs=2 web tools
	$(BIN)/pytest -ra $(PYTEST_ARGS)

# Validate the Blender extension and build it into dist/, with Blender's own tool, and test that archive under bpy.
blender: venv tools
	@mkdir -p dist
	tool=$$($(PYTHON) scripts/install_bpy.py $(BPY)) && \
	.tools/bpy-$(BPY)/bin/python "$$tool" validate editors/blender/cityloom_blender && \
	.tools/bpy-$(BPY)/bin/python "$$tool" build --source-dir editors/blender/cityloom_blender --output-filepath dist/cityloom-blender.zip
	.tools/bpy-$(BPY)/bin/python -m pytest -ra tests/editors/blender/with_bpy $(BLENDER_ARGS)

# A part of each stage's tests, with no server or browser.
test-fast: venv
	$(BIN)/pytest -q -n 2 --dist loadgroup -m "not tools" @tests/fast.txt

# Jobs under 200 injected faults. For another seed: make drill DRILL_ARGS="--seed 2"
drill: venv tools
	$(BIN)/python -m tests.drills $(DRILL_ARGS)

# Record the hashes of a few small results, after ENGINE_VERSION was raised.
golden: venv
	$(BIN)/python -m tests.golden

# A quick part of the tests, in a venv of its own with each dependency at its lowest declared version.
lowest: web tools
	$(PYTHON) scripts/try_lowest.py

lint: web
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy scripts
	$(BIN)/mypy --config-file editors/blender/mypy.ini
	$(BIN)/lint-imports --no-logo
	npm --prefix web run --silent check

format: web
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npm --prefix web run --silent format

bench: venv
	$(BIN)/python -m benchmarks.run
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.interiors
	$(BIN)/python -m benchmarks.homes
	$(BIN)/python -m benchmarks.reuse
	$(BIN)/python -m benchmarks.profiles
	$(BIN)/python -m benchmarks.levels
	$(BIN)/python -m benchmarks.estimates
	$(BIN)/python -m benchmarks.prices
	$(BIN)/python -m benchmarks.released
	$(BIN)/python -m benchmarks.shards
	$(BIN)/python -m benchmarks.exports
	$(BIN)/python -m benchmarks.roofs
	$(BIN)/python -m benchmarks.ground
	$(BIN)/python -m benchmarks.random_towns

# Recast through 20,000 rooms for each of three agents. On real outlines too: make walk WALK_ARGS=madrid.geojson
walk: venv tools
	$(BIN)/python -m benchmarks.walking $(WALK_ARGS)

# Create .venv and the console's bundle, or bring them up to date.
venv:
	@command -v $(PYTHON) >/dev/null || { echo "$(PYTHON) not found: cityloom needs Python 3.11 or later." >&2; exit 1; }
	@$(PYTHON) scripts/check_python.py
	@$(PYTHON) scripts/install_venv.py

# The same, but a bundle that npm cannot build is a failure.
web: venv
	@$(PYTHON) scripts/build_web.py

# Install the servers, validators and viewers that the tests use.
tools:
	@$(PYTHON) scripts/install_tools.py

# Pin what pyproject.toml needs. Existing pins stay; empty constraints.txt first to upgrade them.
constraints:
	$(PYTHON) scripts/pin_versions.py
