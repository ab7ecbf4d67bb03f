#!/usr/bin/env bash
# Prints the base of a GitHub job's change: a file, or a commit that is present, which it fetches if need be.
# That is empty, which asks for an audit, on events that change nothing, such as a schedule.
set -euo pipefail

fail() {
  echo "::error::${1//$'\n'/ }" >&2
  exit 2
}

commit_of() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }

fetch() {
  local options=(--quiet --no-tags)
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then options+=(--depth=1); fi
  git fetch "${options[@]}" --end-of-options origin "${1#origin/}" && commit_of FETCH_HEAD
}

from_event() {
  if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    # GitHub's trial merge. The event may name an older base than the first parent, which a shallow clone hides.
    git cat-file commit HEAD | sed -n '2s/^parent //p'
  elif [[ $EVENT_BASE =~ ^0+$ ]]; then # the first push of a branch
    echo "$DEFAULT_BRANCH"
  else
    echo "$EVENT_BASE"
  fi
}

wanted=${BASE:-$(from_event)}
if [[ -z $wanted || -f $wanted ]]; then
  echo "$wanted"
else
  commit_of "$wanted" || commit_of "origin/$wanted" || fetch "$wanted" ||
    fail "Cannot fetch the base '$wanted'. Check its name, or check out with fetch-depth: 0."
fi
