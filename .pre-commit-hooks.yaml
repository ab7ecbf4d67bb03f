- id: rama-obo-check
  name: rama-obo check
  description: Find the wrong and missing parents, duplicates, cycles, and clashing or temporary IDs that a commit adds.
  entry: python -m rama_obo.bootstrap.pre_commit
  language: python
  additional_dependencies: [--no-deps]  # the first run installs them, with the torch that suits the machine
  files: '-edit\.(obo|owl|ofn|owx|omn|ttl)$'
  require_serial: true
  verbose: true  # so that warnings show when the hook passes
