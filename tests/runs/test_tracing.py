"""What the trace holds, and that the known ways around it are closed."""

import errno
import os
import platform
import random

import pytest
from support import events, kept

import tieout
from tieout.runs.provenance.authorship import of_file
from tieout.runs.provenance.history import History
from tieout.runs.record.chain import Chain
from tieout.runs.tracing.machine import this_machine


def python(code):
    return ["python", "-c", f"import ctypes, os, mmap\nlibc = ctypes.CDLL(None, use_errno=True)\n{code}"]


def authorship(run, name):
    history = History(Chain().follow(run / "trace.jsonl"))
    (file,) = (event["file"] for event in events(run, "output") if event["path"] == f"/output/{name}")
    return of_file(run / "output" / name, history.passages[file])


def test_commands_reads_writes_and_renames_are_recorded(record, backend):
    run = record(
        "mkdir d; cd d; X=1 cat /input/a > b; mv b c; rm c; sh -c 'kill -9 $$'; exit 3",
        {"a": "7\n"},
        backend=backend,
    )
    cat = next(event for event in events(run, "exec") if event["argv"][0] == "cat")
    assert (cat["cwd"], cat["env"]) == ("/output/d", {"X": "1"})
    assert [(e["pid"], e["path"]) for e in events(run, "read") if not e.get("library")] == [
        (cat["pid"], "/input/a")
    ]
    assert [(e["pid"], e["text"]) for e in events(run, "write") if e["path"] == "/output/d/b"] == [
        (cat["pid"], "7\n")
    ]
    assert [(e["path"], e["to"]) for e in events(run, "rename")] == [("/output/d/b", "/output/d/c")]
    assert [e["path"] for e in events(run, "delete")] == ["/output/d/c"]
    assert [e["status"] for e in events(run, "exit")][-2:] == [-9, 3]
    assert (run.sealed.status, all(e["time"] > 1e9 for e in events(run))) == (3, True)


def test_cpu_time_is_a_process_s_own(record):
    run = record("python -c 'import time\nwhile time.process_time() < 0.4: pass'; true")
    child, shell = (event["cpu_s"] for event in events(run, "exit"))
    assert shell < 0.2 < 0.4 <= child


def test_threads_signals_and_stops_behave_as_untraced(record):
    code = """
import signal, subprocess, threading
signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
fd = os.open("a", os.O_WRONLY | os.O_CREAT)
assert all(libc.write(fd, b"x", 1) == 1 for _ in range(3000))
signal.setitimer(signal.ITIMER_REAL, 0)
assert len(os.sched_getaffinity(0)) == %d
child = subprocess.Popen(["sleep", "9"]); child.send_signal(signal.SIGSTOP)
assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1]); child.kill()
threading.Thread(target=os.execvp, args=("echo", ["echo", "done"])).start(); threading.Event().wait()
"""
    run = record(python(code % len(os.sched_getaffinity(0))))
    assert (run.said, run.sealed.status, len(authorship(run, "a").parts) < 100) == ("done\n", 0, True)


@pytest.mark.parametrize("redirect", [">> log", "> log"])
def test_writers_at_once_are_told_apart(record, redirect):
    lines = "import sys\nfor n in range(300): sys.stdout.write(f'{sys.argv[1]} {n}\\n'); sys.stdout.flush()"
    run = record(
        f"(for w in a b c; do python /input/w.py $w & done; wait) {redirect}",
        {"w.py": lines},
        append_only=True,
    )
    written = (run / "output/log").read_text().splitlines()
    found = authorship(run, "log")
    assert len(written) == 900
    assert all(found.on_line(n)[0].passage.writer.argv[-1] == line[0] for n, line in enumerate(written, 1))


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_writes_is_accounted_for(record, seed):
    rng, steps = random.Random(seed), ["fd = os.open('a', os.O_RDWR | os.O_CREAT)"]
    for _ in range(60):
        data, place = f"b'{rng.random():.9f}' * {rng.choice([1, 1, 1, 900, 70000])}", rng.randrange(2000)
        steps.append(
            rng.choice(
                [
                    f"os.write(fd, {data})",
                    f"os.pwrite(fd, {data}, {place})",
                    f"os.writev(fd, [{data}, b'.'])",
                    f"os.pwritev(fd, [{data}], {place}, getattr(os, 'RWF_APPEND', 0))",
                    f"os.lseek(fd, {place}, 0)",
                    f"open('a', 'ab').write({data})",
                ]
            )
        )
    run = record(python("\n".join(steps)))
    assert (run.sealed.status, authorship(run, "a") is not None) == (0, True)


LOSSES = {
    "truncating open": "echo new > a",
    "through a link": "ln -s /output/a /tmp/link; echo new > /tmp/link",
    "through a hard link": "ln a b; echo new > b",
    "through a descriptor": "exec 3< a; echo new > /proc/self/fd/3",
    "delete": "rm a",
    "delete a folder": "mkdir d; mv a d; rm -r d",
    "rename over": "echo new > b; mv b a",
    "move out": "mv a /tmp/a; rm -f /tmp/a",
    "sed": "sed -i s/old/new/ a",
    "truncate": "python -c 'import os; os.truncate(\"a\", 1)'",
    "ftruncate": "truncate -s 1 a",
    "creat": "python -c 'import ctypes; ctypes.CDLL(None).creat(b\"a\", 0o644)'",
    "in place": "echo new | dd of=a conv=notrunc",
    "memory map": 'python -c \'import mmap; f = open("a", "r+"); mmap.mmap(f.fileno(), 0)[:3] = b"new"\'',
}


@pytest.mark.parametrize("loss", LOSSES)
def test_an_earlier_version_is_kept(record, backend, loss):
    assert b"old\n" in kept(record(f"echo old > a; {LOSSES[loss]}", backend=backend))


@pytest.mark.parametrize("loss", LOSSES)
def test_append_only_refuses_the_loss(record, loss):
    run = record(f"echo old > a; {LOSSES[loss]}", append_only=True)
    assert [path.read_text() for path in (run / "output").rglob("a")] == ["old\n"]
    assert events(run, "refusal")


def test_append_only_lets_a_file_grow_and_move(record, backend):
    run = record(
        "echo 1 > a; echo 2 >> a; mv a b; echo 3 > /tmp/c; rm /tmp/c", append_only=True, backend=backend
    )
    assert (run.sealed.status, (run / "output/b").read_text()) == (0, "1\n2\n")


def test_programs_that_write_in_place_work(record):
    code = "import numpy, sqlite3\nnumpy.savez('a', x=[1]); print(numpy.load('a.npz')['x'])\n"
    code += (
        "db = sqlite3.connect('b'); db.executescript('pragma journal_mode=wal; "
        "create table t(x); insert into t values(2)')\n"
    )
    assert record(python(code + "print(db.execute('select * from t').fetchall())")).said == "[1]\n[(2,)]\n"


@pytest.mark.parametrize(
    ("call", "arguments", "error"),
    [
        ("io_uring_setup", "1, 0", errno.ENOSYS),
        ("io_setup", "1, 0", errno.ENOSYS),
        ("sendfile", "1, 0, 0, 1", errno.ENOSYS),
        ("copy_file_range", "0, 0, 1, 0, 1, 0", errno.ENOSYS),
        ("splice", "0, 0, 1, 0, 1, 0", errno.ENOSYS),
        ("openat2", "0, 0, 0, 0", errno.ENOSYS),
        ("clone3", "0, 0", errno.ENOSYS),
        ("clone", "0x800011, 0, 0, 0, 0", errno.EPERM),
        ("seccomp", "1, 8, 0", errno.EPERM),
        ("prctl", "22, 2, 0", errno.EPERM),
        ("ptrace", "0, 0, 0, 0", errno.EPERM),
    ],
)
def test_calls_that_would_evade_the_trace_fail(record, call, arguments, error):
    run = record(
        python(f"print(libc.syscall({this_machine().numbers[call]}, {arguments}), ctypes.get_errno())")
    )
    assert run.said == f"-1 {error}\n"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the 32-bit calls are those of x86")
def test_32_bit_calls_fail(record):
    source = 'int main() { int r; __asm__ volatile("int $0x80" : "=a"(r) : "a"(20)); return -r; }'
    run = record("gcc -o /tmp/a /input/a.c && /tmp/a", {"a.c": source})
    assert run.sealed.status in (errno.ENOSYS, 139)  # the second on a kernel without such calls


def test_copies_fall_back_to_traced_writes(record):
    run = record(
        'cp /input/a b; cat b > c; python -c \'import shutil; shutil.copy("c", "d")\'', {"a": "0.25\n"}
    )
    assert [(e["path"][-1], e["text"]) for e in events(run, "write")] == [(name, "0.25\n") for name in "bcd"]


def test_a_raced_path_is_recorded_as_what_was_opened(record):
    code = """
import threading
name = ctypes.create_string_buffer(b"/input/a")
def flip():
    while True: libc.strcpy(name, b"/input/b"); libc.strcpy(name, b"/input/a")
threading.Thread(target=flip, daemon=True).start()
print(os.readlink(f"/proc/self/fd/{libc.open(name, 0)}"))
"""
    run = record(
        ["bash", "-c", 'for n in 1 2 3 4 5 6; do "$@"; done', "-", *python(code)], {"a": "1", "b": "2"}
    )
    assert [e["path"] for e in events(run, "read") if e["path"].startswith("/input")] == run.said.split()


def test_a_swapped_buffer_never_passes_for_what_was_traced(record):
    code = """
import threading
data, fd = ctypes.create_string_buffer(b"a" * 64), os.open("a", os.O_WRONLY | os.O_CREAT)
def flip():
    while True: ctypes.memset(data, 98, 64); ctypes.memset(data, 97, 64)
threading.Thread(target=flip, daemon=True).start()
for _ in range(300): libc.write(fd, data, 64)
"""
    run = record(python(code))
    traced = "".join(event["text"] for event in events(run, "write"))
    assert (authorship(run, "a") is None) == (traced != (run / "output/a").read_text())


def test_odd_outputs_are_sealed_safely(record, check_run, write):
    secret = write("secret.txt", "accuracy 0.9371").resolve()
    script = (
        f"ln -s {secret} link.txt; mkfifo pipe; echo 1 > $'\\xff\\n'; "
        "mkdir d; echo 1 > d/s; chmod 4000 d/s; chmod 0 d"
    )
    run = record(script)
    assert sorted(os.fsencode(path.name) for path in (run / "output").iterdir()) == [
        b"d",
        b"link.txt",
        b"\xff\n",
    ]
    assert (run / "output/d/s").stat().st_mode & 0o7777 == 0o400
    report = check_run("The accuracy is 0.9371.", run)
    assert (report.findings, report.claims[0].verdict) == ((), "unsupported")


@pytest.mark.parametrize(
    "then",
    ["", "os.pwrite(fd, b'x', 5)", "os.ftruncate(fd, 9)", "mmap.mmap(fd, 0)[5] = 1", "os.write(fd, b'end')"],
)
def test_a_large_output_is_sealed_as_it_ends(record, then):
    code = "fd = os.open('a', os.O_RDWR | os.O_CREAT)\nfor _ in range(5): os.write(fd, bytes(1 << 20))\n"
    run = record(python(code + then))
    assert tieout.verify(run).status == 0
    assert (run / "trace.jsonl").stat().st_size < 200_000
