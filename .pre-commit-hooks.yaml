- id: rama-obo-check
  name: rama-obo check
  description: Find missing, doubtful, obsolete and redundant parents, duplicates and cycles that a commit adds.
  entry: rama-obo check --base HEAD
  language: python
  files: '-edit\.(obo|owl|ofn|owx|omn|ttl)$'
  require_serial: true
  verbose: true  # so that warnings show when the hook passes
