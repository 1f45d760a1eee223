"""The official client talks to the server: over pipes once, and in this process for the rest."""

import os
import re
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from support import SCORES, command_line, git, measured_project, table

from tieout.confinement import OUTSIDE
from tieout.integrations.mcp.replies import PAGE
from tieout.integrations.mcp.server import server_for

PRIVATE = "0.7719"
PAGE_OF_A_SEARCH = {
    "query": "Orvane revenue",
    "answer": "Orvane's revenue was $99.9 million.",
    "results": [
        {
            "url": "https://orvane.example/report",
            "title": "Orvane revenue",
            "content": "Orvane said on Monday that its revenue rose to $41.7 million in the last year.",
        }
    ],
}


@pytest.fixture
def project(write, tmp_path, monkeypatch):
    """The server's one folder. Beside it lies what it may not read."""
    write("private/scores.json", {"dropout": {"accuracy": float(PRIVATE)}})
    write("private/paper.md", f"Dropout reaches an accuracy of {PRIVATE}.")
    write("private/part.tex", f"Dropout reaches an accuracy of {PRIVATE}.")
    write("project/results/scores.json", SCORES["scores.json"])
    monkeypatch.chdir(tmp_path / "project")
    return Path.cwd()


@pytest.fixture
def ask(project):
    def ask(tool, is_error=False, **arguments):
        async def call():
            async with Client(server_for([project])) as client:
                return await client.call_tool(tool, arguments)

        result = anyio.run(call)
        (content,) = result.content
        assert is_error in (None, result.is_error), content.text
        return content.text

    return ask


def test_a_client_starts_the_command_and_mends_a_document(project, write):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "tieout", "mcp", "project"],
        cwd=project.parent,
        env={**os.environ},
    )

    async def session():
        async with Client(command) as client:
            tools = (await client.list_tools()).tools
            replies = []
            for accuracy in ("88.9", "87.3"):
                write("paper.md", f"Mixup reaches an accuracy of {accuracy}%.")
                replies.append((await client.call_tool("check", {"documents": "paper.md"})).content[0].text)
            return tools, *replies

    tools, wrong, right = anyio.run(session)
    assert {tool.name: [*tool.input_schema["properties"]] for tool in tools} == {
        "check": ["documents", "evidence", "offset", "everything"],
        "audit": ["repository", "since", "offset", "everything"],
        "check_sentence": ["sentence", "evidence"],
        "find_value": ["subject", "evidence"],
        "context": ["files", "query", "budget"],
    }
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert re.search(
        r"paper.md:1:30 +(contradicted|unsupported) +88.9%.*0.8731.*Next: mend", wrong, re.DOTALL
    )
    assert right.startswith("tieout check: pass. 1 verified")


def test_a_value_is_found_for_its_subject_and_a_typed_one_is_not(ask, write):
    write("results/notes.txt", "cutout accuracy: 0.9911\n")
    reply = ask("find_value", subject="cutout accuracy")
    assert reply.splitlines()[2].startswith("0.8456  at results/scores.json /cutout/accuracy")
    assert "0.9911" not in reply
    assert "may not be measured yet" in ask("find_value", subject="dropout accuracy")
    assert "nothing in 2 files fits" in ask("find_value", subject="latency")


def test_a_configured_alias_names_a_subject(ask, write):
    write("tieout.toml", '[aliases]\nOurs = "cutout"\n')
    assert ask("find_value", subject="Ours loss").splitlines()[2].startswith("0.4689 ")


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("Mixup reaches an accuracy of 87.3%.", "pass"),
        ("Cutout reaches an accuracy of 87.3%.", "(fail|review)"),
        ("Mixup reaches an accuracy of 91.4%.", "(fail|review)"),
        ("We train for 40 epochs.", "no number was checked"),
    ],
)
def test_a_sentence_is_checked_but_not_against_the_draft_that_holds_it(ask, write, sentence, outcome):
    write("draft.md", sentence)
    assert re.match(f"tieout check_sentence: {outcome}", ask("check_sentence", sentence=sentence))


def test_context_gives_the_pages_and_a_sentence_is_held_to_them(ask, write):
    write("searches/1.json", PAGE_OF_A_SEARCH)
    write("searches/2.json", PAGE_OF_A_SEARCH | {"query": "tides", "answer": ""})
    reply = ask("context", files="searches")
    assert "$41.7 million" in reply
    assert "99.9" not in reply
    cited = "Orvane's revenue was ${} million ([Orvane](https://orvane.example/report))."
    right = ask("check_sentence", sentence=cited.format(41.7), evidence="searches")
    assert right.startswith("tieout check_sentence: pass. 1 verified; 0 findings")
    assert ": pass" not in ask("check_sentence", sentence=cited.format(99.9), evidence="searches")


def test_a_long_report_comes_in_short_pages_that_leave_nothing_out(ask, write):
    write("paper.md", "\n\n".join(f"Variant {n} has a recall of 0.{n}37." for n in range(10, 90)))
    lines, offset = [], 0
    while offset is not None:
        reply = ask("check", documents="paper.md", offset=offset, everything=True)
        assert len(reply) < 1.5 * PAGE
        lines += re.findall(r"^paper.md:(\d+):\d+  \w+  0\.", reply, re.MULTILINE)
        offset = int(more[1]) if (more := re.search(r"offset=(\d+)", reply)) else None
    assert sorted(map(int, lines)) == [*range(1, 160, 2)]
    assert "start again at 0" in ask("check", documents="paper.md", offset=999, is_error=True)


def test_an_audit_runs_and_writes_nothing_whatever_it_is_asked(ask, write, project):
    measured_project(write, accuracy="91.4")
    write("bench/run.py", "open('ran', 'w')\n" + Path("bench/run.py").read_text())
    before = git("status", "--porcelain").stdout
    reply = ask("audit", rerun=True, fix=True, write=True, since="", is_error=None)
    assert "91.4" in reply
    assert ask("audit", since="--output=ran", is_error=True)
    assert git("status", "--porcelain").stdout == before


def test_a_required_approval_is_named_and_not_given(ask, write):
    write("tieout.toml", "[approval]\nrequired = true\n")
    write("paper.md", "Mixup reaches an accuracy of 87.3%.")
    assert "requires a person's approval" in ask("check", documents="paper.md")
    assert not [*Path().glob("*.approval.json")]


def test_a_saved_reply_is_no_evidence(ask, write):
    write("paper.md", "Dropout reaches a recall of 0.6173.")
    write("results/reply.txt", ask("check", documents="paper.md"))
    assert "1 unsupported" in ask("check", documents="paper.md")


@pytest.mark.parametrize("name", ["../private/paper.md", "../private/none.md", "{}/private/paper.md", "link"])
@pytest.mark.parametrize(
    ("tool", "key", "others"),
    [
        ("check", "documents", {}),
        ("audit", "repository", {}),
        ("context", "files", {}),
        ("find_value", "evidence", {"subject": "accuracy"}),
        ("check_sentence", "evidence", {"sentence": "The accuracy is 0.5."}),
    ],
)
def test_a_path_outside_is_refused_whether_or_not_it_exists(ask, project, name, tool, key, others):
    Path("link").symlink_to("../private/paper.md")
    assert OUTSIDE in ask(tool, is_error=True, **{key: name.format(project.parent)}, **others)


@pytest.mark.parametrize(
    ("link", "target"),
    [("more", ""), *((f"more.{suffix}", "scores.json") for suffix in ("json", "parquet", "db", "xlsx"))],
)
def test_a_link_in_the_evidence_is_reported_and_not_followed(ask, link, target):
    Path("results", link).symlink_to(f"../../private/{target}")
    reply = ask("find_value", subject="dropout accuracy", evidence=["results/scores.json", "results"])
    assert PRIVATE not in reply
    assert OUTSIDE in reply or not target


def test_an_include_or_a_configuration_cannot_lead_outside(ask, write):
    Path("part.tex").symlink_to("../private/part.tex")
    write("paper.tex", "Mixup has a loss of 0.418. \\input{part} \\input{../private/part}")
    assert PRIVATE not in ask("check", documents="paper.tex", everything=True, is_error=None)
    write("tieout.toml", '[check]\ndocuments = ["../private/paper.md"]\nevidence = ["../private"]\n')
    assert PRIVATE not in ask("check", everything=True, is_error=True)


@pytest.mark.parametrize("route", ["above", "gitdir", "alternates", "include"])
def test_git_is_not_sent_outside(ask, write, project, route):
    write("README.md", table(("Method", "Accuracy"), ("mixup", "0.8731")))
    git("init", "--quiet", {"above": "..", "gitdir": "../private"}.get(route, "."))
    if route == "gitdir":
        write(".git", "gitdir: ../private/.git\n")
    elif route == "alternates":
        write(".git/objects/info/alternates", f"{project.parent}/private\n")
    elif route == "include":
        git("config", "include.path", "../../private/paper.md")
    assert "would make git read" in ask("audit", is_error=True)


def test_bad_arguments_get_their_cause_and_the_rest_of_the_process_is_not_confined(ask):
    assert "missing.md: no such file" in ask("check", documents="missing.md", is_error=True).lower()
    assert "sentence" in ask("check_sentence", sentence=" ", is_error=True)
    assert ask("check", documents="a\0b", is_error=True)
    assert PRIVATE in Path("../private/paper.md").read_text()


def test_the_home_folder_is_not_offered_unasked(project):
    done = command_line("mcp", env=os.environ | {"HOME": str(project)})
    assert (done.returncode, done.stdout) == (2, "")
    assert "name the folders" in done.stderr
