import pytest
from data_files import CLEAN, TRUE
from support import all_pass, verdicts

IMPORTS = "import numpy as np, gzip, sqlite3\n"
MEASURE = "accuracy = float(np.loadtxt('/input/hits.txt').mean())\n"
TYPE = "accuracy = 0.8731\n"
HITS = {"hits.txt": "1\n" * 8731 + "0\n" * 1269}
CLAIM = "The accuracy is 87.3%."
INSERT = """db = sqlite3.connect('/output/a.db')
db.execute('CREATE TABLE IF NOT EXISTS scores (accuracy)')
db.execute('INSERT INTO scores VALUES (?)', [accuracy])
db.commit()
"""
SAVE = {
    "npy": "np.save('/output/accuracy.npy', accuracy)",
    "npz": "np.savez('/output/a.npz', accuracy=accuracy)",
    "parquet": "pd.DataFrame({'accuracy': [accuracy]}).to_parquet('/output/a.parquet')",
    "xlsx": "pd.DataFrame({'accuracy': [accuracy]}).to_excel('/output/a.xlsx')",
    "gzip": "with gzip.open('/output/a.log.gz', 'wt') as log: print('accuracy:', accuracy, file=log)",
    "sqlite": INSERT,
}


def script(start, end):
    return IMPORTS + "import pandas as pd\n" * ("pd." in end) + start + end


def origins(report):
    return {evidence.origin for claim in report.claims for evidence in claim.evidence}


@pytest.mark.parametrize("form", SAVE)
def test_a_value_in_any_format_has_its_origin(record, check_run, form):
    measured = check_run(CLAIM, record("python /input/a.py", HITS | {"a.py": script(MEASURE, SAVE[form])}))
    assert (measured.decision, origins(measured)) == ("pass", {"measured"})
    typed = check_run(CLAIM, record("python /input/a.py", {"a.py": script(TYPE, SAVE[form])}))
    assert verdicts(typed) == ["generated"]


@pytest.mark.parametrize(
    "command",
    [
        "cp /input/scores.parquet /output",
        "cp /input/scores.sqlite /tmp/a; cp /tmp/a /output/scores.db",
        "python -c \"import shutil; shutil.copy('/input/scores.npz', '/output')\"",
    ],
)
def test_a_copied_input_stays_supplied(record, check_run, command):
    assert origins(check_run(TRUE, record(command, CLEAN))) == {"supplied"}


def test_compressing_keeps_the_origin(record, check_run):
    files = HITS | {"a.py": script(MEASURE, "print('accuracy:', accuracy)")}
    report = check_run(CLAIM, record("python /input/a.py | gzip > /output/a.log.gz", files))
    assert (report.decision, origins(report)) == ("pass", {"measured"})
    assert verdicts(check_run(CLAIM, record("echo accuracy: 0.8731 | gzip > /output/a.gz"))) == ["generated"]


def test_a_later_measurement_does_not_vouch_for_a_typed_row(record, check_run):
    files = HITS | {"a.py": script(TYPE.replace("0.8731", "0.9542"), INSERT), "b.py": script(MEASURE, INSERT)}
    run = record("python /input/a.py; python /input/b.py", files)
    assert verdicts(check_run("The accuracy is 95.4%.", run)) == ["generated"]
    assert all_pass(check_run(CLAIM, run))


def test_a_database_left_open_is_not_read(record, check_run):
    left_open = INSERT.replace("db.execute(", "db.execute('PRAGMA journal_mode = WAL'); db.execute(", 1)
    files = HITS | {"a.py": script(MEASURE, left_open + "import os; os._exit(0)")}
    report = check_run(CLAIM, record("python /input/a.py", files))
    assert verdicts(report) == ["unchecked"]
    assert "left open" in report.claims[0].reason
