name: rama-obo
description: Find the faults that a change adds to an ontology or, on an `issues` event, answer a term request.

inputs:
  ontology:
    description: The ontology file, from the root of the repository.
    required: true
  base:
    description: A branch, tag, commit or file to compare with. By default, what the pull request or push changes.
    default: ""
  fail-on:
    description: The least severity that fails the step, which is error, warning or none.
    default: error
  model:
    description: Set to false to look only for the faults that take no model to see.
    default: "true"
  reference:
    description: For issues, other ontologies whose terms a request may name or duplicate. One file a line.
    default: ""
  judge:
    description: A language model for a second opinion. Give the step OPENAI_BASE_URL and OPENAI_API_KEY in `env`.
    default: ""
  token:
    description: Writes the comment on an issue, for which it needs `issues` permission to write.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: base
      name: Find the base
      shell: bash
      env:
        ONTOLOGY: ${{ inputs.ontology }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        source "$GITHUB_ACTION_PATH/environment.sh"
        if [[ ! -f $ONTOLOGY ]]; then
          echo "::error::The input 'ontology' must name a file of the checked-out repository, not '$ONTOLOGY'."
          exit 2
        fi
        base=$(bash "$GITHUB_ACTION_PATH/find-base.sh")
        echo "base=$base" >> "$GITHUB_OUTPUT"
        echo "cache-name=$(git hash-object --stdin <<< "$ONTOLOGY")" >> "$GITHUB_OUTPUT"

    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install rama-obo, with torch for the CPU
      shell: bash
      env:
        JUDGE: ${{ inputs.judge }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        source "$GITHUB_ACTION_PATH/environment.sh"
        "$PYTHON" --version || PYTHON=python3 # a container's C library may be too old for it
        "$PYTHON" "$GITHUB_ACTION_PATH/../../rama_obo/bootstrap/install.py" "$VENV" --quiet \
          "$GITHUB_ACTION_PATH/../..${JUDGE:+[judge]}"

    - id: cache
      name: Restore the encoder and the model
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/rama-obo-cache
        key: rama-obo-${{ runner.os }}-${{ steps.base.outputs.cache-name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: rama-obo-${{ runner.os }}-${{ steps.base.outputs.cache-name }}-

    - id: check
      name: Check
      if: ${{ github.event_name != 'issues' }}
      shell: bash
      env:
        ONTOLOGY: ${{ inputs.ontology }}
        BASE: ${{ steps.base.outputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        MODEL: ${{ inputs.model }}
        JUDGE: ${{ inputs.judge }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        source "$GITHUB_ACTION_PATH/environment.sh"
        options=(--format github --fail-on "$FAIL_ON")
        if [[ -n $BASE ]]; then options+=("--base=$BASE"); fi
        if [[ $MODEL == false ]]; then options+=(--no-model); fi
        if [[ -n $JUDGE ]]; then options+=("--judge=$JUDGE"); fi
        with_cache "$VENV/bin/rama-obo" check "${options[@]}" -- "$ONTOLOGY"

    - id: answer
      name: Answer the issue
      if: ${{ github.event_name == 'issues' }}
      shell: bash
      env:
        ONTOLOGY: ${{ inputs.ontology }}
        REFERENCE: ${{ inputs.reference }}
        JUDGE: ${{ inputs.judge }}
        TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        source "$GITHUB_ACTION_PATH/environment.sh"
        # An error may quote the issue, and the runner obeys commands anywhere in a line of the log.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        trap 'printf "\n::%s::\n" "$resume"' EXIT
        with_cache "$VENV/bin/python" "$GITHUB_ACTION_PATH/answer.py" 2>&1

    - name: Save the encoder and the model, also after a failed check
      if: ${{ !cancelled() && (steps.check.outputs.learned || steps.answer.outputs.learned) }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/rama-obo-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
