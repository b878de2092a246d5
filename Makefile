# Everyday commands; docs/development.md explains each. CMake does the building.

BUILD ?= build
WERROR ?= OFF
UI ?= ON
CADASTRE_TOOLS ?= .tools
# Extra flags for `cadastre serve`, pytest or the benchmark: make run ARGS="--listen 127.0.0.1:9000"
ARGS ?=

VENV := $(CADASTRE_TOOLS)/venv
KAFKA := $(CADASTRE_TOOLS)/kafka
CONFIGURE = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCADASTRE_WERROR=$(WERROR) \
	-DCADASTRE_UI=$(UI) -DCMAKE_CXX_COMPILER_LAUNCHER=$$(command -v ccache)
COMPILE = cmake --build $(BUILD) --parallel $$(nproc)
sources = $$(git ls-files --cached --others --exclude-standard $(1))
CXX_SOURCES = $(call sources,'*.cc' '*.h')

# The steps of apt-packages.txt that the goals need, so that one apt run installs them all.
GOALS := $(MAKECMDGOALS)
STEPS := build \
	$(if $(filter test tools lint format,$(GOALS)),test) \
	$(if $(filter test lint,$(GOALS)),bench) \
	$(if $(filter lint format,$(GOALS)),lint) \
	$(if $(filter test package,$(GOALS)),package) \
	$(if $(filter bench,$(GOALS)),test bench)

.PHONY: all run package test lint format bench tools clean system-packages everything

all: system-packages
	$(CONFIGURE) -DCADASTRE_TESTS=OFF -DCADASTRE_BENCH=OFF
	$(COMPILE)

package: all
	cpack --config $(BUILD)/CPackConfig.cmake

run: all
	$(BUILD)/cadastre serve $(ARGS)

test: everything tools
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $$(nproc)
	CADASTRE_BIN=$(abspath $(BUILD))/cadastre $(VENV)/bin/pytest $(ARGS)

# clang-tidy reads generated headers, so it follows the build.
lint: everything $(VENV)/.installed node_modules/.installed ui/node_modules/.installed
	clang-format-16 --dry-run --Werror $(CXX_SOURCES)
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy $(call sources,'*.py' ':!tests')
	npx --no-install eslint
	npx --no-install tsc --project ui
	shellcheck .ci/run packaging/debian/p* $(call sources,'*.sh')
	nice python3 scripts/tidy.py $(BUILD)

format: $(VENV)/.installed
	clang-format-16 -i $(CXX_SOURCES)
	$(VENV)/bin/ruff check --select I --fix
	$(VENV)/bin/ruff format

bench: system-packages $(VENV)/.installed $(KAFKA)/.installed
	$(CONFIGURE) -DCADASTRE_TESTS=OFF -DCADASTRE_BENCH=ON
	$(COMPILE)
	$(VENV)/bin/python bench/run.py --binary $(BUILD)/cadastre $(ARGS)

tools: $(VENV)/.installed $(KAFKA)/.installed node_modules/.installed

clean:
	rm -rf $(BUILD)

system-packages:
	scripts/install-packages.sh $(STEPS)

everything: system-packages
	$(CONFIGURE) -DCADASTRE_TESTS=ON -DCADASTRE_BENCH=ON
	$(COMPILE)

$(VENV)/.installed: requirements.lock | system-packages
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --no-compile --requirement requirements.lock
	touch $@

$(KAFKA)/.installed: tests/support/kafka-pom.xml | system-packages
	rm -rf $(KAFKA)
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies \
		-DoutputDirectory=$(abspath $(KAFKA))
	touch $@

node_modules/.installed ui/node_modules/.installed: %node_modules/.installed: %package-lock.json \
		| system-packages
	npm ci --prefix ./$* --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
