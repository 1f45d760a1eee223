import shlex
import sys

from support import rules


def remeasure(repo):
    repo.edit("eval/model.py", "8731", "8842")
    repo.measure()
    repo.edit("README.md", "87.3", "88.4")


def test_a_script_its_result_and_the_text_can_be_committed_together(sound):
    remeasure(sound)
    assert set(rules(sound.audit(staged=True))) == {"uncommitted-script"}
    sound.git("add", "--all")
    assert sound.audit().decision == "fail"
    report = sound.audit(staged=True)
    assert (report.decision, rules(report)) == ("pass", [])


def test_the_first_commit(sound):
    sound.git("update-ref", "-d", "HEAD")
    assert sound.audit(staged=True).decision == "pass"


def test_a_staged_script_without_a_new_result_is_stale(sound):
    sound.edit("eval/model.py", "8731", "8842")
    sound.git("add", "--all")
    assert rules(sound.audit(staged=True)) == ["stale-result"]


def test_an_untracked_draft_is_no_part_of_the_commit(sound):
    sound.write("draft.md", "Mixup reaches an accuracy of 99.1%.")
    assert (sound.audit().decision, sound.audit(staged=True).decision) == ("fail", "pass")


def test_a_hook_sees_what_commit_all_adds(sound):
    command = shlex.join([sys.executable, "-m", "tieout", "audit", "--staged"])
    sound.write(".git/hooks/pre-commit", f"#!/bin/sh\n{command}\n").chmod(0o755)
    remeasure(sound)
    sound.git("commit", "--all", "--message", "Measure again")
    assert sound.git("rev-list", "--count", "HEAD") == b"2\n"
