# shellcheck shell=bash
# Sourced by the action's steps. It sets nothing for the job's other steps.

# In a `container:` job, setup-python's Python is not where it was built, and finds its library only through this.
if [[ -n ${PYTHON:-} ]]; then export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; fi

# There the checkout also belongs to another user, which git refuses by default.
setting=${GIT_CONFIG_COUNT:-0}
export "GIT_CONFIG_KEY_$setting=safe.directory" "GIT_CONFIG_VALUE_$setting=$GITHUB_WORKSPACE"
export GIT_CONFIG_COUNT=$((setting + 1))

export VENV=$RUNNER_TEMP/rama-obo-venv

# Runs a command on the cache that the action restored, and sets the output `learned` if that is worth saving again.
with_cache() {
  local cache=$RUNNER_TEMP/rama-obo-cache before status=0
  mkdir -p "$cache"
  before=$(find "$cache" -type f | sort)
  RAMA_OBO_CACHE=$cache/models HF_HOME=$cache/encoders "$@" || status=$?
  if [[ $(find "$cache" -type f | sort) != "$before" ]]; then echo learned=true >> "$GITHUB_OUTPUT"; fi
  return "$status"
}
