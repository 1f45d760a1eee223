# Both run on every commit: a changed or deleted result, or a changed script, can break a document that the
# commit does not touch.
- id: tieout-audit
  name: tieout audit
  description: Checks that each result in the docs comes from a committed script.
  entry: tieout audit --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: tieout-check
  name: tieout check
  description: Checks the documents that tieout.toml or `args` names against their evidence.
  entry: tieout check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
