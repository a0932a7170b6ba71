.PHONY: demo test lint docs bench conformance fuzz dist

# Features resolve for the whole workspace, so each target here reuses what another has built.
demo:
	cargo build --workspace --bins
	"$${CARGO_TARGET_DIR:-target}/debug/demo"

test:
	cargo test --workspace

lint:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings

docs:
	cargo build --workspace --bins
	"$${CARGO_TARGET_DIR:-target}/debug/kubectl-scaling" explain -o markdown > docs/rules.md

bench:
	cargo build --workspace --bins --release
	"$${CARGO_TARGET_DIR:-target}/release/bench" $(ROWS)

# RELEASE names the recordings, and is by default the folder that ADAPTER is in.
RELEASE = $(notdir $(patsubst %/,%,$(dir $(abspath $(ADAPTER)))))
conformance:
	$(if $(ADAPTER),,$(error Name the adapter's binary: make conformance ADAPTER=path/to/binary))
	cargo build --workspace --bins
	"$${CARGO_TARGET_DIR:-target}/debug/conformance" "$(ADAPTER)" "$(RELEASE)" $(ONLY)

fuzz:
	scripts/fuzz.sh

dist:
	scripts/dist.sh
