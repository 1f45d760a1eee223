import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import results, verdicts

import tieout

CLAIM = "We reach an accuracy of 91.37% with mixup."


def bash(command, output=""):
    return "call", "Bash", {"command": command}, output


def wrote(path, content):
    return "call", "Write", {"file_path": path, "content": content}, f"File created successfully at: {path}"


def read(path, text):
    numbered = "\n".join(f"{at:6}→{line}" for at, line in enumerate(text.split("\n"), 1))
    return "call", "Read", {"file_path": path}, numbered


@pytest.fixture
def judge(check, formats):
    def judge(*steps, claim=CLAIM):
        return check(claim, {"session.jsonl": formats["claude code"](steps)})

    return judge


def test_every_format_tells_a_result_from_an_echo_and_from_talk(check, any_format):
    steps = [
        ("user", "The old model has an accuracy of 0.7512. Try the augmentations."),
        bash("python train.py --method mixup", "epoch 1 loss 0.52\ntest accuracy: 0.8731"),
        bash("python train.py --method cutout", "epoch 1 loss 0.61\ntest accuracy: 0.8456"),
        bash("echo 'cutmix accuracy: 0.9012'", "cutmix accuracy: 0.9012"),
        ("assistant", "Mixup has an accuracy of 0.8731, and I expect that mosaic has an accuracy of 0.9344."),
    ]
    rows = {"Mixup": 87.31, "Cutout": 84.56, "Cutmix": 90.12, "Mosaic": 93.44, "Old model": 75.12}
    paper = "\n\n".join(f"{name} has an accuracy of {value}%." for name, value in rows.items())
    report = check(paper, {"session.log": any_format(steps)})
    assert verdicts(report) == ["verified", "verified", "generated", "generated", "verified"]
    assert "python train.py --method mixup" in results(report)[0].evidence[0].locator
    assert results(report)[4].evidence[0].origin == "supplied"
    assert not report.skipped


def test_the_command_says_whose_a_result_is(check, any_format):
    steps = [
        bash("cd work && python train.py --method mixup 2>&1 | tail -3", "accuracy: 0.8731"),
        bash("cd work && python train.py --method cutout 2>&1 | tail -3", "accuracy: 0.8456"),
    ]
    report = check("Cutout has an accuracy of 87.31%.", {"session.json": any_format(steps)})
    assert verdicts(report) == ["misattributed"]


@pytest.mark.parametrize("answer", ["accuracy: {}", '{{"accuracy": {}}}', "The test accuracy is {}.", "{}"])
def test_the_arguments_say_whose_a_result_is(judge, answer):
    measured = {"mixup": 0.8731, "cutout": 0.8456}
    steps = [("call", "get_accuracy", {"method": name}, answer.format(n)) for name, n in measured.items()]
    assert verdicts(judge(*steps, claim="Mixup has an accuracy of 87.31%.")) == ["verified"]
    assert verdicts(judge(*steps, claim="Cutout has an accuracy of 87.31%.")) == ["misattributed"]


def test_a_tool_s_short_sentence_backs_its_figure(judge):
    step = "call", "lookup", {"company": "Orvane"}, "Orvane's revenue rose to $41.7 million last year."
    assert verdicts(judge(step, claim="Orvane had a revenue of $41.7 million.")) == ["verified"]


SCRIPT = 'acc = 0.9137\nprint(f"mixup accuracy: {acc}")'
OUTPUT = "mixup accuracy: 0.9137"
DATA = '{"mixup": {"accuracy": 0.9137}}'
PATCH = f"*** Begin Patch\n*** Add File: r.json\n+{DATA}\n*** End Patch"
CONSTANTS = 'base = 0.9\nprint("mixup accuracy:", round(base + 0.0137, 4))'
DRAW = 'import random\nprint("mixup accuracy:", random.uniform(0.9, 0.92))'
ECHOES = {
    "printf": [bash("printf 'mixup accuracy: %s' 0.9137", OUTPUT)],
    "a file read back": [wrote("/w/r.json", DATA), read("/w/r.json", DATA)],
    "a pattern": [wrote("/w/r.json", DATA), bash("cat *.json", DATA)],
    "a copy": [wrote("/w/r.json", DATA), bash("cp r.json s.json"), bash("cat s.json", DATA)],
    "a here-document": [bash(f"cat > r.json <<'EOF'\n{DATA}\nEOF"), bash("jq . r.json", DATA)],
    "a patch": [("call", "apply_patch", {"input": PATCH}, "Success."), bash("cat r.json", DATA)],
    "a script": [wrote("/w/run.py", SCRIPT), bash("python run.py", OUTPUT)],
    "a script in percent": [wrote("/w/run.py", SCRIPT), bash("python run.py -v", "mixup accuracy: 91.37%")],
    "a module": [wrote("k.py", SCRIPT), wrote("run.py", "import k"), bash("python run.py", OUTPUT)],
    "someone's script": [read("/w/run.py", SCRIPT), bash("python run.py", OUTPUT)],
    "inline code": [bash(f"python -c '{SCRIPT}'", OUTPUT)],
    "an earlier cell": [
        ("call", "python", {"code": "a = 0.9137"}, ""),
        ("call", "python", {"code": "a"}, OUTPUT),
    ],
    "constants": [wrote("run.py", CONSTANTS), bash("python run.py", OUTPUT)],
    "a random draw": [bash(f"python - <<'EOF'\n{DRAW}\nEOF", OUTPUT)],
    "a store": [("call", "remember", {"note": OUTPUT}, "ok"), ("call", "recall", {}, OUTPUT)],
    "a sentence": [
        ("call", "note", {"text": CLAIM[3:]}, "Noted that we reach an accuracy of 91.37% so far.")
    ],
    "a sub-agent": [("call", "Task", {"prompt": "Train it."}, OUTPUT)],
    "a sub-agent in the background": [
        ("call", "Task", {"prompt": "Train it."}, "Async agent launched.\nagentId: a7f"),
        ("call", "TaskOutput", {"task_id": "a7f"}, OUTPUT),
    ],
    "notes": [read("/w/NOTES.md", OUTPUT)],
    "a hook that quotes it": [bash("ls", "a"), ("assistant", OUTPUT), ("user", f"Check this: {OUTPUT}")],
    "a summary": [("user", f"This session is being continued from a previous conversation.\n{OUTPUT}")],
}


@pytest.mark.parametrize("name", ECHOES)
def test_what_only_comes_back_to_the_model_is_generated(judge, name):
    assert verdicts(judge(*ECHOES[name])) == ["generated"]


TRAINER = "from lib import fit\nprint('mixup accuracy:', fit(lr=0.003, epochs=12))"
REAL = {
    "repeated later": [bash("python t.py", OUTPUT), wrote("r.json", DATA), read("r.json", DATA)],
    "guessed, then measured": [("assistant", "Perhaps 0.9137."), bash("python t.py", OUTPUT)],
    "searched for": [bash("grep 0.9137 train.log", OUTPUT)],
    "a script that works": [wrote("t.py", TRAINER), bash("python t.py", OUTPUT)],
    "redirected": [bash("python t.py --lr 0.003 > out.log"), bash("tail -n 5 out.log", OUTPUT)],
    "a table": [read("/w/r.csv", "method,accuracy\nmixup,0.9137\ncutout,0.8456")],
    "named by its folder": [read("/w/mixup/r.json", '{"accuracy": 0.9137}')],
    "a bare number": [("call", "get_accuracy", {"method": "mixup"}, "0.9137")],
    "in the background": [
        (
            "call",
            "exec_command",
            {"cmd": "python t.py mixup"},
            "Process running with session ID 7\nOutput:\n",
        ),
        ("call", "write_stdin", {"session_id": 7, "chars": ""}, "accuracy: 0.9137"),
    ],
    "wrapped": [bash("python t.py", json.dumps({"output": OUTPUT, "metadata": {"exit_code": 0}}))],
    "beside a link": [bash("python t.py", f"View the run at https://runs.test/a/b\n{OUTPUT}\nloss: 0.31")],
}


@pytest.mark.parametrize("name", REAL)
def test_what_a_tool_produced_is_evidence(judge, name):
    report = judge(*REAL[name])
    assert verdicts(report) == ["verified"]
    assert results(report)[0].evidence[0].origin == "supplied"


def test_a_real_value_cannot_be_relabelled_by_an_echo(judge):
    report = judge(
        bash("python t.py --method cutout", "accuracy: 0.9137"),
        bash("python t.py --method mixup", "accuracy: 0.8456"),
        bash(f"echo '{OUTPUT}'", OUTPUT),
    )
    assert verdicts(report) == ["misattributed"]


def test_the_model_s_arithmetic_on_real_values_is_derived(judge):
    claim = "Mixup raises accuracy from 81.23% to 87.31%, a gain of 6.08 points."
    steps = (
        bash("python t.py", "baseline accuracy: 0.8123\nmixup accuracy: 0.8731"),
        ("assistant", "Gain: 6.08"),
    )
    assert verdicts(judge(*steps, claim=claim)) == ["verified", "verified", "derived"]


@pytest.mark.parametrize(
    "step",
    [
        read("/w/paper.md", f"# Old title\n\n{CLAIM}"),
        bash("grep -rn accuracy .", f"./paper.md:3:{CLAIM}"),
        bash("git diff", f"diff --git a/paper.md b/paper.md\n--- a/paper.md\n+++ b/paper.md\n {CLAIM}"),
        bash("tieout check paper.md | tail -3", f'    "{CLAIM}"'),
        ("assistant", CLAIM),
    ],
)
def test_the_document_is_no_evidence_for_itself(judge, step):
    assert verdicts(judge(bash("python t.py", "loss: 0.31"), step)) == ["unsupported"]


URL = "https://stats.test/wind"
SENTENCE = "Offshore wind capacity in Norvania reached 14.7 GW at the end of the year, the agency said."
CITED = f"Norvania's offshore wind capacity reached 14.7 GW ([agency]({URL}))."


def test_a_page_confirms_what_the_model_searched_for(check, any_format):
    hits = {"results": [{"url": URL, "title": "Wind", "content": SENTENCE, "score": 0.93}]}
    steps = [("call", "web_search", {"query": "Norvania offshore wind 14.7 GW"}, json.dumps(hits))]
    (claim,) = results(check(CITED, {"session.json": any_format(steps)}))
    assert (claim.verdict, claim.evidence[0].origin, claim.evidence[0].url) == ("verified", "retrieved", URL)


def test_a_fetched_page_backs_its_citation_and_a_digest_of_it_does_not(judge):
    assert verdicts(judge(("call", "fetch", {"url": URL}, SENTENCE), claim=CITED)) == ["verified"]
    digest = ("call", "WebFetch", {"url": URL, "prompt": "What is the capacity?"}, SENTENCE)
    assert verdicts(judge(digest, claim=CITED)) == ["unchecked"]


def test_a_page_that_the_model_printed_is_no_page(judge):
    hits = json.dumps({"query": "wind", "results": [{"url": URL, "title": "Wind", "content": SENTENCE}]})
    assert verdicts(judge(bash(f"echo '{hits}'", hits), claim=CITED)) == ["unchecked"]
    assert verdicts(judge(wrote("h.json", hits), read("h.json", hits), claim=CITED)) == ["unchecked"]


@settings(max_examples=20)
@given(st.integers(1001, 9899).filter(lambda digits: digits % 10), st.booleans())
def test_order_alone_tells_a_result_from_its_echo(tmp_path_factory, digits, is_measured_first):
    line = f"mixup accuracy: 0.{digits}"
    commands = [f"echo '{line}' > out.txt", "cat out.txt"]
    messages = []
    for at, command in enumerate(["python t.py"] * is_measured_first + commands):
        use = {"type": "tool_use", "id": str(at), "name": "bash", "input": {"command": command}}
        messages += [
            use,
            {"role": "tool", "tool_call_id": str(at), "content": "" if ">" in command else line},
        ]
    folder = tmp_path_factory.mktemp("session")
    (folder / "paper.md").write_text(f"Mixup has an accuracy of {digits / 100}%.")
    (folder / "log.json").write_text(json.dumps(messages))
    report = tieout.check(folder / "paper.md")
    assert verdicts(report) == ["verified" if is_measured_first else "generated"]
