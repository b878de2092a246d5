# Everyday commands; docs/development.md explains each. CMake does the building.

BUILD ?= build
WERROR ?= OFF
UI ?= ON
CADASTRE_TOOLS ?= .tools
# Extra flags for `cadastre serve`, pytest or the benchmark: make run ARGS="--listen 127.0.0.1:9000"
ARGS ?=
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))

VENV := $(CADASTRE_TOOLS)/venv
KAFKA := $(CADASTRE_TOOLS)/kafka
CONFIGURE = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCADASTRE_WERROR=$(WERROR) \
	-DCADASTRE_UI=$(UI) -DCMAKE_CXX_COMPILER_LAUNCHER=$$(command -v ccache)
COMPILE = cmake --build $(BUILD) --parallel $$(nproc)
CTEST = ctest --output-on-failure --no-tests=error --parallel $$(nproc) --test-dir
# $(call sanitized,KIND,TARGETS) builds in $(BUILD)-KIND.
sanitized = $(CONFIGURE) -B $(BUILD)-$(1) -DCMAKE_CXX_COMPILER=clang++-16 -DCADASTRE_SANITIZE=$(1) \
	-DCADASTRE_UI=OFF -DCADASTRE_TESTS=ON && \
	cmake --build $(BUILD)-$(1) --parallel $$(nproc) --target $(2)
CONCURRENT_TESTS := tests/api/test_register.py tests/durability/test_crashes.py \
	tests/cluster/test_nodes.py tests/cluster/test_store_suite.py
RACE_REPORTS := $(abspath $(BUILD)-thread)/reports
sources = $$(git ls-files --cached --others --exclude-standard $(1))
CXX_SOURCES = $(call sources,'*.cc' '*.h')

# The steps of apt-packages.txt that the goals need, so that one apt run installs them all.
GOALS := $(MAKECMDGOALS)
STEPS := build \
	$(if $(filter test test-thread tools lint format,$(GOALS)),test) \
	$(if $(filter test-address test-thread fuzz,$(GOALS)),sanitize) \
	$(if $(filter test lint,$(GOALS)),bench) \
	$(if $(filter lint format,$(GOALS)),lint) \
	$(if $(filter test package,$(GOALS)),package) \
	$(if $(filter bench,$(GOALS)),test bench)

.PHONY: all run package test test-address test-thread fuzz lint format bench tools clean \
	system-packages everything

all: system-packages
	$(CONFIGURE) -DCADASTRE_TESTS=OFF -DCADASTRE_BENCH=OFF
	$(COMPILE)

package: all
	cpack --config $(BUILD)/CPackConfig.cmake

run: all
	$(BUILD)/cadastre serve $(ARGS)

test: everything tools
	$(CTEST) $(BUILD)
	CADASTRE_BIN=$(abspath $(BUILD))/cadastre $(VENV)/bin/pytest $(ARGS)

test-address: system-packages
	$(call sanitized,address,test_programs)
	$(CTEST) $(BUILD)-address

# Tests kill servers and never see how they end, so reports go to files, and any file is a failure.
test-thread: export TSAN_OPTIONS = log_path=$(RACE_REPORTS)/report
test-thread: $(VENV)/.installed $(KAFKA)/.installed | system-packages
	$(call sanitized,thread,test_programs cadastre)
	rm -rf $(RACE_REPORTS) && mkdir $(RACE_REPORTS)
	$(CTEST) $(BUILD)-thread && CADASTRE_BIN=$(abspath $(BUILD)-thread)/cadastre \
		$(VENV)/bin/pytest $(or $(ARGS),$(CONCURRENT_TESTS)); \
		status=$$?; ! grep -r '' $(RACE_REPORTS) && exit $$status

fuzz: system-packages
	$(call sanitized,address,fuzz)
	set -e; for target in $(FUZZ_TARGETS); do \
		corpus=$(BUILD)-address/corpus/$$target; mkdir -p $$corpus; \
		FUZZ_TARGET=$$target $(BUILD)-address/fuzz -max_total_time=$(FUZZ_SECONDS) -timeout=60 \
			-artifact_prefix=$$corpus- $(ARGS) $$corpus tests/fuzz/seeds/$$target; \
	done

# clang-tidy reads generated headers, so it follows the build.
lint: everything $(VENV)/.installed node_modules/.installed ui/node_modules/.installed
	clang-format-16 --dry-run --Werror $(CXX_SOURCES)
	python3 scripts/misplaced_try.py $(CXX_SOURCES)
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
	rm -rf $(BUILD) $(BUILD)-address $(BUILD)-thread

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
