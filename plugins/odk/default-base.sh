#!/usr/bin/env bash
# Prints what to check against: a pull request's base, or else the main branch. Only `git clone` makes origin/HEAD.
set -euo pipefail

if [[ -n ${GITHUB_BASE_REF:-} ]]; then
  BASE="" EVENT_BASE=$GITHUB_BASE_REF exec bash "$(dirname "$0")/../github-action/find-base.sh"
fi
for ref in origin/HEAD origin/main origin/master main master; do
  if git rev-parse --verify --quiet "$ref^{commit}" > /dev/null; then
    echo "$ref"
    exit
  fi
done
echo "No main branch was found, so only what is not committed is checked. Set RAMA_OBO_BASE to check more." >&2
echo HEAD
