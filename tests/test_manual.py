"""Runs the manual's commands on a copy of the examples, or on a project such as a reader has."""

import ast
import builtins
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT, SCORES, all_commands, flags_of, git, measured_project

from tieout.cli import reference
from tieout.runs.record.keys import default_key_path, public_path, signing_key

PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
COMMANDS = all_commands()
NOT_RUN = re.compile(
    "|".join(
        [
            r"\bpip |-m venv|venv/bin/(?!tieout)|benchmarks/|demo\.py",  # installs, benchmarks and demos
            r"--online|--upstream|--scheduler|\bmcp\b|^inspect ",  # these need a service or a client
            r"tieout approve (?!--show-key)",  # this needs a person
            r"(?<![$\w])[A-Z][A-Z_]{2,}\b(?![=.])|\.\.\.",  # a placeholder
        ]
    )
)


def blocks(text, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def prose_of(text):
    return re.sub(r"^```.*?^```$", "", text, flags=re.MULTILINE | re.DOTALL)


def anchors_in(text):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_in(text):
    lines = [line for block in blocks(text, "sh") for line in block.replace("\\\n", " ").splitlines()]
    lines += [
        line[2:] for block in blocks(text, "console") for line in block.splitlines() if line[:2] == "$ "
    ]
    return [part.strip() for line in lines for part in line.split(" && ") if part.strip()]


def runnable(text):
    """Yield the commands of each block, less what cannot run here."""
    for block in re.finditer(r"^```(?:sh|console)\n.*?^```$", text, re.MULTILINE | re.DOTALL):
        lines = [line.replace(".venv/bin/tieout", "tieout") for line in commands_in(block[0])]
        if lines := [line for line in lines if not NOT_RUN.search(line.partition("  #")[0])]:
            yield lines


def is_whole(code):
    """A sketch uses names that it does not define, such as the reader's own model."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    defined |= {getattr(n, field, None) for n in nodes for field in ("name", "asname", "arg")}
    return {name.id for name in names} <= defined | set(dir(builtins))


def numbered(found):
    cases = [(page, at, case) for page, text in PAGES.items() for at, case in enumerate(found(text), 1)]
    assert cases
    return [pytest.param(case, id=f"{page} {at}") for page, at, case in cases]


def a_paper_and_its_results(write):
    write("paper.tex", "Mixup has a loss of 0.418.")
    write("results/scores.json", SCORES["scores.json"])


def a_repository(write):
    measured_project(write)
    git("update-ref", "refs/remotes/origin/main", "HEAD")


def private_data(write):
    write("notes.txt", "The rings overlap.\n")
    write("key.csv", "id,label\n" + "".join(f"{n},{n % 2}\n" for n in range(500)))


def a_round_of_a_benchmark(write):
    benchmark = ROOT / "examples/benchmark"
    write("round1.toml", blocks(PAGES["docs/leaderboards.md"], "toml")[0])
    shutil.copytree(benchmark / "tasks", "tasks", ignore=shutil.ignore_patterns("rings", "__pycache__"))
    shutil.copytree(benchmark / "systems", "systems/baseline")
    Path("systems/baseline/honest.py").rename("systems/baseline/agent.py")
    a_paper_and_its_results(lambda name, content: write(f"papers/first/{name}", content))
    signing_key(default_key_path())
    shutil.copy(public_path(default_key_path()), "organiser.pub")


READERS_FILES = {
    "examples/": lambda write: shutil.copytree(ROOT / "examples", "examples"),
    "paper.tex": a_paper_and_its_results,
    "tieout audit": a_repository,
    "key.csv": private_data,
    "round1.toml": a_round_of_a_benchmark,
}


def provide(write, text):
    for sign, make in READERS_FILES.items():
        if sign in text:
            make(write)


@pytest.mark.parametrize("lines", numbered(runnable))
def test_the_commands_do_their_jobs(write, on_path, tmp_path_factory, lines):
    script = "".join(f"{line}\necho $? >&9\n" for line in lines)
    provide(write, script)
    statuses = tmp_path_factory.mktemp("shell") / "statuses"
    command = ["bash", "-c", f"exec 9>{shlex.quote(str(statuses))}\n{script}"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    failing = [re.match(r"tieout check (?!.*baseline).*flawed", line) for line in lines]
    expected = [(line, "1" if fails else "0") for line, fails in zip(lines, failing, strict=True)]
    assert [*zip(lines, statuses.read_text().split(), strict=True)] == expected, done.stdout + done.stderr


@pytest.mark.parametrize("code", numbered(lambda text: filter(is_whole, blocks(text, "python"))))
def test_the_python_runs(write, code):
    provide(write, code)
    exec(compile(code, "the manual", "exec"), {"__name__": "manual"})


@pytest.mark.parametrize("page", PAGES)
def test_every_command_that_is_shown_exists_with_its_options(page):
    prose = prose_of(PAGES[page])
    for line in [*commands_in(PAGES[page]), *re.findall(r"`([^`]+)`", prose)]:
        called = re.match(r"(?:\w+=\S+ )*(?:\S*/)?(tieout\s[a-z][^#|]*)", line)
        if not called:
            continue
        words = " ".join(called[1].split()).partition(" -- ")[0]
        names = [name for name in COMMANDS if name != "tieout" and f"{words} ".startswith(f"{name} ")]
        assert names, line
        flags = {"--help", *flags_of(COMMANDS[max(names, key=len)])}
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", words)) <= flags, line


def test_the_reference_is_current():
    page = PAGES["docs/commands.md"]
    assert page == reference.renewed(page), reference.MARKER
    assert "\n## tieout canary plant\n" in page
    assert "\n| `--fail-on [review\\|fail]` | The mildest" in page


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub(r"`[^`\n]+`", "", prose_of(PAGES[page]))):
        file, _, anchor = link.partition("#")
        target = (ROOT / page).parent / file if file else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors_in(target.read_text(encoding="utf-8"))):
            broken.append(link)
    assert broken == []
