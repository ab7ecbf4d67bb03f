# rama-obo for an ODK repository. Add this to src/ontology/ONT.Makefile:
#
#   include path/to/rama-obo/plugins/odk/rama-obo.Makefile
#
#   make rama-obo-check                    what the edit file has gained since RAMA_OBO_BASE
#   make rama-obo-audit                    the whole edit file
#   make rama-obo-suggest TERMS=new.tsv    parents for new terms; add ID_RANGE="owner" to mint their IDs
#   make rama-obo-patch                    rebuild the patch after a review, and print the ROBOT command for it

TMPDIR ?= tmp
REPORTDIR ?= reports
RAMA_OBO_HOME := $(dir $(lastword $(MAKEFILE_LIST)))../..
RAMA_OBO_GOAL := $(.DEFAULT_GOAL)
RAMA_OBO_VENV = $(TMPDIR)/rama-obo-venv

RAMA_OBO_BASE ?= $$(bash $(RAMA_OBO_HOME)/plugins/odk/default-base.sh)
RAMA_OBO_OUT ?= rama-obo-out
RAMA_OBO_OPTIONS ?=
# The ODK image has no torch, so rama-obo is installed under tmp/ unless this names a program.
RAMA_OBO ?= $(RAMA_OBO_VENV)/bin/rama-obo
RAMA_OBO_INSTALLED = $(filter $(RAMA_OBO_VENV)/%,$(RAMA_OBO))
# A container's home folder goes with it, so there the encoder and the model are kept under tmp/ too.
RAMA_OBO_RUN = $(if $(RAMA_OBO_INSTALLED),RAMA_OBO_CACHE="$${RAMA_OBO_CACHE:-$(TMPDIR)/rama-obo-cache}" \
	HF_HOME="$${HF_HOME:-$(TMPDIR)/rama-obo-encoders}") $(RAMA_OBO)

.PHONY: rama-obo-check rama-obo-audit rama-obo-suggest rama-obo-patch

rama-obo-check: $(RAMA_OBO_INSTALLED)
	$(RAMA_OBO_RUN) check $(SRC) --base "$(RAMA_OBO_BASE)" -o $(REPORTDIR)/rama-obo-check.txt $(RAMA_OBO_OPTIONS)

rama-obo-audit: $(RAMA_OBO_INSTALLED)
	$(RAMA_OBO_RUN) check $(SRC) --fail-on none -o $(REPORTDIR)/rama-obo-audit.txt $(RAMA_OBO_OPTIONS)

rama-obo-suggest: $(RAMA_OBO_INSTALLED)
	$(if $(TERMS),,$(error Name the table of new terms: make $@ TERMS=new_terms.tsv))
	$(RAMA_OBO_RUN) suggest $(SRC) "$(TERMS)" -o "$(RAMA_OBO_OUT)" \
		$(if $(ID_RANGE),--id-ranges $(ONT)-idranges.owl --id-range "$(ID_RANGE)") $(RAMA_OBO_OPTIONS)

rama-obo-patch: $(RAMA_OBO_INSTALLED)
	$(RAMA_OBO_RUN) patch $(SRC) "$(RAMA_OBO_OUT)/suggestions.tsv"

$(RAMA_OBO_VENV)/bin/rama-obo: $(RAMA_OBO_HOME)/setup.cfg $(shell find $(RAMA_OBO_HOME)/rama_obo -name '*.py')
	python3 $(RAMA_OBO_HOME)/rama_obo/bootstrap/install.py $(RAMA_OBO_VENV) --quiet "$(abspath $(RAMA_OBO_HOME))"

.DEFAULT_GOAL := $(RAMA_OBO_GOAL)
