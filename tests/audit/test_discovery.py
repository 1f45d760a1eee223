import sys
from pathlib import Path

import pytest
from support import rules, table, texts, verdicts

from tieout import TieoutError
from tieout.measurements.discovery.kinds import Kind, kind_of
from tieout.measurements.project import open_project

CLAIM = "The test accuracy is 87.3%.\n"
SCORES = {"test_accuracy": 0.8731}
PRINTS = "print(evaluate())\n"
WORKFLOW = "jobs:\n  a:\n    steps:\n      - run: python eval.py --out results/scores.json\n"


def command_behind(path):
    measurement = open_project(Path()).producers.of(path)
    return measurement and measurement.command


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"eval.py": "json.dump(x, open('results/scores.json', 'w'))"}, "python3 eval.py"),
        ({"eval.py": "OUT = Path('results') / 'scores.json'\nOUT.write_text(x)"}, "python3 eval.py"),
        ({"eval.py": "with open(f'results/{name}.json', mode='w') as f:\n    f.write(x)"}, "python3 eval.py"),
        ({"eval.py": "D = Path('results')\n(D / f'{n}.json').write_text(x)"}, "python3 eval.py"),
        ({"eval.py": "frame.to_json(\n    'results/scores.json',\n)"}, "python3 eval.py"),
        (
            {"e.py": "p.add_argument('--to', default='results/scores.json')\nopen(args.to, 'w')"},
            "python3 e.py",
        ),
        ({"run.sh": 'OUT=results/scores.json\n./evaluate > "$OUT"\n'}, "bash run.sh"),
        ({"run.js": "fs.writeFileSync('results/scores.json', text)"}, "node run.js"),
        (
            {"eval.py": PRINTS, "Makefile": "R = results\nscores:\n\tpython eval.py > $(R)/scores.json\n"},
            "make scores",
        ),
        (
            {"eval.py": PRINTS, "Makefile": "results/scores.json: eval.py\n\tpython $< > $@\n"},
            "make results/scores.json",
        ),
        (
            {"eval.py": PRINTS, ".github/workflows/ci.yml": WORKFLOW},
            "python eval.py --out results/scores.json",
        ),
        (
            {"eval.js": "", "package.json": {"scripts": {"score": "node eval.js | tee results/scores.json"}}},
            "npm run score",
        ),
        (
            {"eval.py": PRINTS, "docs/how.md": "```sh\n$ python eval.py --output-dir results\n```\n"},
            "python eval.py --output-dir results",
        ),
        ({"eval.py": PRINTS, "docs/how.md": "`eval.py` writes `results/scores.json`.\n"}, "python3 eval.py"),
        ({"eval.py": "def main(to='results/scores.json'):\n    Path(to).write_text(x)"}, "python3 eval.py"),
        (
            {"tieout.toml": '[[measurement]]\ncommand = "./go fast"\noutputs = ["results/*.json"]\n'},
            "./go fast",
        ),
    ],
)
def test_the_script_behind_a_result_is_found(repo, files, command):
    repo.commit({"README.md": CLAIM, "results/scores.json": SCORES, **files})
    assert command_behind("results/scores.json") == command
    assert repo.audit().decision == "pass"


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"plot.py": "data = json.load(open('results/scores.json'))\nplt.savefig('results/chart.png')"},
        {"plot.py": "SCORES = Path('results/scores.json')\nshow(SCORES.read_text())\nopen('a.txt', 'w')"},
        {"plot.py": "", "Makefile": "plot:\n\tpython plot.py --results results/scores.json --out results\n"},
        {"plot.py": "file = open('results/scores.json')\nopen('a.svg', 'w').write(draw(json.load(file)))"},
        {"eval.py": "# writes results/scores.json\n"},
        {"eval.py": "open('results/other.json', 'w')"},
        {"eval.py": "open('elsewhere/scores.json', 'w')"},
        {"eval.py": "open(f'{name}.json', 'w').write(data['results'])"},
        {"tests/test_io.py": "open('results/scores.json', 'w')"},
        {"Makefile": "scores:\n\tpython deleted.py > results/scores.json\n"},
        {"Makefile": "scores:\n\techo '{\"test_accuracy\": 0.8731}' > results/scores.json\n"},
    ],
)
def test_a_result_that_nothing_writes_has_no_script(repo, files):
    repo.commit({"README.md": CLAIM, "results/scores.json": SCORES, **files})
    report = repo.audit()
    assert (report.decision, rules(report)) == ("fail", ["no-script"])


@pytest.mark.parametrize(
    ("result", "content", "script", "code"),
    [
        (
            "bench.txt",
            "goos: linux\nBenchmarkA-8 100 12.5 ns/op\n",
            "a_test.go",
            "func BenchmarkA(b *testing.B) {}",
        ),
        ("target/criterion/a/new/estimates.json", {}, "benches/a.rs", "criterion_main!(benches);"),
        (".benchmarks/1.json", {"machine_info": {}}, "tests/test_a.py", "def test_a(benchmark): pass"),
        ("jmh.json", [{"jmhVersion": "1.37"}], "src/A.java", "@Benchmark void a() {}"),
        ("eval_results.json", {}, "train.py", "Trainer(model).train()"),
        ("times.json", {"results": [{"command": "python3 a.py", "times": [1]}]}, "a.py", "pass"),
    ],
)
def test_a_harness_leads_to_its_sources(repo, result, content, script, code):
    repo.commit({"README.md": "Hello.\n", result: content, script: code})
    assert open_project(Path()).producers.of(result).scripts == (script,)


def test_what_is_not_for_users_is_left_alone_and_named(repo):
    alone = ["CHANGELOG.md", "docs/release-notes/1.2.md", "vendor/lib/README.md", "tests/fixtures/a.md"]
    read = ["README.md", "docs/guide/speed.md", "models/small/MODEL_CARD.md"]
    repo.commit({".gitignore": "build/\n", "build/README.md": CLAIM} | dict.fromkeys(alone + read, CLAIM))
    report = repo.audit()
    assert [claim.file for claim in report.claims] == read
    assert {entry.source for entry in report.skipped} == {*alone[:2], "vendor", alone[3]}


def test_include_and_exclude_override_discovery(repo):
    configuration = '[audit]\ninclude = ["CHANGELOG.md", "paper/*.txt"]\nexclude = ["docs/**/old*"]\n'
    names = ["CHANGELOG.md", "README.md", "docs/a/old.md", "paper/a.txt"]
    repo.commit({"tieout.toml": configuration} | dict.fromkeys(names, CLAIM))
    assert [claim.file for claim in repo.audit().claims] == [*names[:2], names[3]]


@pytest.mark.parametrize(
    "text",
    [
        "Requires Python 3.11 or later, and 8 GB of RAM.",
        "The server listens on port 8080, and the default timeout is 2.5 s.",
        "Uploads may be up to 100 MB. Tokens expire after 24 hours.",
        "The client retries every 5 seconds, at most 3 times.",
        "Tested on CPython 3.9, 3.12 and 3.13. It speaks HTTP/1.1, and improves on pip 20.3.",
        "## Compatibility\n\n" + table(["Ours", "stdlib"], ["first", "3.12"], ["second", "3.13"]),
        "## Changelog\n\n- Parsing is 2.5× faster.",
        'Words such as "about 670" or "over 20%" are read too.',
        "Needs Python 3.10+ and 2 GB of RAM.",
        "## Requirements\n\n- 2 GB of RAM",
        "It exits with status 2, or answers 404.",
        "It is 100% compatible with the old format.",
        "Pass `ratio=0.37` to shrink it.",
        "```python\nmodel = fit(rate=0.0317, accuracy=0.95)\n```",
        "Example output:\n\n```text\nloss: 0.4177 in 12.3 s\n```",
        table(["Option", "Default"], ["timeout", "30 s"], ["ratio", "0.25"]),
        table(["Method", "Accuracy"], ["ours", "TBD"], ["theirs", ""]),
    ],
)
def test_versions_ports_limits_and_samples_are_no_results(repo, text):
    repo.commit({"README.md": f"# Tool\n\n## Usage\n\n{text}\n"})
    report = repo.audit()
    assert (texts(report), report.decision) == ([], "pass")


@pytest.mark.parametrize(
    "text",
    [
        "It is up to 10× faster than grep.",
        "It handles 50,000 requests per second.",
        "It uses 40% less memory.",
        "It parses a file in 12 ms.",
        "Cold start is under 50 ms.",
        "`python3 run.py` takes 52.3 ms.",
        "It is\n3.5× faster.",
        "It uses 40 MB of memory.",
        "With the default settings it reaches an F1 of 0.91.",
        "The maximum latency is 30 ms.",
        "We expect a throughput of about 2,000 tokens/s.",
        "It gets 71.3 on MMLU.",
        "On Python 3.12 it has an accuracy of 0.91.",
        table(["Model", "MMLU"], ["Llama 3.1", "71.3"]),
        "## Supported models\n\n" + table(["Model", "MMLU"], ["small", "71.3"]),
        "It needs only 37 MB of RAM.",
        "The binary is only 4.2 MB.",
        "## Benchmarks\n\n```text\nparse: 12.3 ms\n```",
        table(["Model", "BLEU"], ["ours", "31.4"]),
    ],
)
def test_a_measurement_needs_a_script(repo, text):
    repo.commit({"README.md": f"# Tool\n\n{text}\n"})
    report = repo.audit()
    assert (verdicts(report), rules(report)[:1]) == (["unsupported"], ["no-script"])


def test_a_subfolder_has_its_own_documents_and_the_projects_results(sound, monkeypatch):
    sound.commit({"docs/mixup.md": "The accuracy of mixup is 87.3%.\n", "OTHER.md": "It is 3.5× faster.\n"})
    monkeypatch.chdir("docs")
    report = sound.audit()
    assert (report.decision, report.sources) == ("pass", ("../eval/results.json",))


def test_a_subfolder_with_a_configuration_is_a_project(sound):
    Path("inner").mkdir()
    sound.git("mv", "eval", "README.md", "inner")
    sound.commit({"inner/tieout.toml": ""})
    sound.edit("inner/eval/model.py", "8731", "9012")
    sound.commit()
    [finding] = sound.audit("inner").findings
    assert (finding.file, finding.rule) == ("inner/README.md", "stale-result")


def test_a_page_that_cannot_be_read_is_named_and_stops_nothing(sound):
    sound.commit({"docs/latin.md": "café: 12 ms".encode("latin-1"), "docs/empty.md": ""})
    report = sound.audit()
    assert (report.decision, verdicts(report)) == ("review", ["verified"] * 3)
    assert [entry.source for entry in report.skipped] == ["docs/latin.md"]


def test_a_folder_without_documents_is_an_error(repo):
    with pytest.raises(TieoutError, match="no README or docs"):
        repo.audit()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_file_names_are_read_or_named(sound):
    sound.commit(dict.fromkeys(["docs/caf\udce9.md", "docs/-a b*é.md"], "The accuracy of mixup is 87.3%.\n"))
    report = sound.audit()
    assert (report.decision, report.claims[-1].file) == ("review", "docs/-a b*é.md")
    assert report.to_dict()["skipped"][0]["source"] == "docs/caf?.md"


def test_a_script_that_spells_the_name_goes_before_one_with_a_pattern(repo):
    scripts = {"a.py": "open(f'results/{name}.json', 'w')", "b.py": "open(Path('results') / 'x.json', 'w')"}
    repo.commit({"README.md": CLAIM, "results/x.json": SCORES, **scripts})
    assert command_behind("results/x.json") == "python3 b.py"


def test_an_unmeasured_column_in_a_table_of_results_needs_a_script(sound):
    rows = ["baseline", "81.2", "70"], ["mixup", "87.3", "75"]
    sound.commit({"README.md": table(["Method", "Accuracy (%)", "Birds"], *rows)})
    assert verdicts(sound.audit()) == ["verified", "unsupported"] * 2


def test_a_page_about_agents_is_audited_and_their_instructions_are_not():
    paths = ("docs/agents.md", "docs/AGENTS.md", "agents.md", "CLAUDE.md")
    assert [kind_of(path) is Kind.DOCUMENT for path in paths] == [True, False, False, False]
