name: tieout
description: Ties every number in your documents to its evidence, and marks the lines that do not hold.
branding:
  icon: check-square
  color: green

inputs:
  command:
    description: check or audit. By default check, if the inputs or tieout.toml name documents, and else audit.
    default: ""
  path:
    description: The project's folder. The other paths start there.
    default: .
  documents:
    description: For check, the documents, one on each line.
    default: ""
  evidence:
    description: For check, the files, folders or sealed runs that back them, one on each line.
    default: ""
  trust:
    description: For check, the public keys that may have signed runs, one on each line.
    default: ""
  since:
    description: For audit, a commit. Only what changed after it is checked.
    default: ""
  require-approval:
    description: Whether to pass only with a signed approval that still matches. By default, as configured.
    default: ""
  approvers:
    description: The public keys that may approve, one on each line, in place of the configuration's.
    default: ""
  online:
    description: Whether to fetch the cited pages.
    default: "false"
  fail-on:
    description: The mildest decision that fails the step. It is review, fail or never.
    default: review
  upload-sarif:
    description: Whether to send the findings to code scanning. The job needs to write security-events.
    default: "false"

outputs:
  decision:
    description: pass, review or fail.
    value: ${{ steps.tieout.outputs.decision }}
  cas:
    description: The share of results that hold. It is empty if there are none.
    value: ${{ steps.tieout.outputs.cas }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.tieout.outputs.report }}
  page:
    description: The path of the review page.
    value: ${{ steps.tieout.outputs.page }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.tieout.outputs.sarif }}

# No script holds an expression: every value arrives through the environment.
# -P keeps the checked repository off Python's import path.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install tieout
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home="$RUNNER_TEMP/tieout-environment"
        "$PYTHON" -P -m venv --clear --without-pip "$home"
        python="$home/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$home/Scripts/python.exe"; fi
        "$PYTHON" -P -m pip --python "$python" install --quiet --no-compile "${GITHUB_ACTION_PATH}[tables]"
        echo "python=$python" >>"$GITHUB_OUTPUT"

    - id: tieout
      name: Tie out the numbers
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_DOCUMENTS: ${{ inputs.documents }}
        INPUT_EVIDENCE: ${{ inputs.evidence }}
        INPUT_TRUST: ${{ inputs.trust }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_REQUIRE_APPROVAL: ${{ inputs.require-approval }}
        INPUT_APPROVERS: ${{ inputs.approvers }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: '"$PYTHON" -P -m tieout.integrations.github'

    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.tieout.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.tieout.outputs.sarif }}
        category: tieout/${{ steps.tieout.outputs.command }}/${{ inputs.path }}
