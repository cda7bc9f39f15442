# make bench [ONLY=name]   runs tests/bench/*_bench.py one after another, on an idle machine.

.PHONY: bench

bench: all
	@for bench in tests/bench/$(or $(ONLY),*)_bench.py; do \
	    PIPEGRADE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/support /usr/bin/python3 -B $$bench || exit; \
	done
