"""What a sandboxed program can and cannot reach, and the limits on it."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import ROOT, command_line, events

import tieout


def test_only_the_output_and_a_private_folder_can_be_written(record, backend, write):
    mount = write("shared/file", "kept").parent.resolve()
    places = f"/output /tmp /dev/shm /input /usr /etc / /dev {mount} {sys.prefix}/lib"
    run = record(
        f"for p in {places}; do touch $p/probe-file 2>/dev/null && echo $p; done; cat {mount}/file",
        backend=backend,
        mounts=mount,
    )
    assert run.said.split() == ["/output", "/tmp", "/dev/shm", "kept"]
    assert not Path("/tmp/probe-file").exists()
    assert (run / "output/probe-file").stat().st_uid == os.geteuid()


def test_the_host_stays_out_of_sight(record, backend, write, monkeypatch):
    monkeypatch.setenv("HOST_SECRET", "hunter2")
    monkeypatch.setenv("HOME", str(write("home/diary", "hunter2").parent.resolve()))
    script = f"env; cat /proc/*/environ {Path.home()}/diary; id -u; grep -c : /proc/net/dev"
    run = record(script, backend=backend, env={"GIVEN": "yes", "HF_TOKEN": "hunter3"})
    assert "hunter2" not in run.said
    assert "GIVEN=yes" in run.said
    assert run.said.split("\n")[-3].rpartition("\0")[2] != "0"
    assert "hunter3" not in str(events(run, "exec")) + str(events(run, "start"))


def test_the_trace_and_the_keys_cannot_be_reached_through_the_input(record, backend, write):
    write("config/tieout/approval-key.pem", "a person's own")
    script = "find /input -type f -size +0 | sort; cat /input/config/tieout/signing-key.pem"
    run = record(script, {"a.txt": "a"}, input=".", backend=backend)
    assert run.said.split() == ["/input/config/tieout/signing-key.pub", "/input/task/a.txt"]


def test_programs_and_the_python_environment_work(record, backend):
    code = (
        "import multiprocessing as m, numpy, sqlite3, ssl, sys; print(sys.prefix, m.Pool(2).map(abs, [-1]))"
    )
    run = record(
        f"echo 1 2 | awk '{{print $2}}'; python -c '{code}'; echo seen > /dev/stderr", backend=backend
    )
    assert (run.sealed.status, run.said) == (0, f"2\n{sys.prefix} [1]\n")


def test_an_image_needs_no_python(record, docker, write):
    source = write(
        "hello.c",
        '#include <stdio.h>\n#include <stdlib.h>\nint main() { fputs(getenv("WHO"), fopen("r", "w")); }',
    )
    subprocess.run(["gcc", "-static", "-o", "hello", source], check=True)
    subprocess.run(["tar", "-cf", "image.tar", "hello"], check=True)
    subprocess.run(["docker", "import", "-c", "ENV WHO=image", "image.tar", "tieout-test:1"], check=True)
    run = record(["/hello"], backend="docker", image="tieout-test:1")
    assert (run / "output/r").read_text() == "image"
    assert [event["text"] for event in events(run, "write")] == ["image"]


def test_an_ordinary_user_gets_the_same(record):
    """Root becomes another user for it, who is shown this Python through a sandbox of the test's own."""
    script = "id -u; python -c 'import numpy, ctypes; ctypes.CDLL(None).prctl(4, 0, 0, 0, 0); "
    script += 'open("a", "w").write("1")\'; '
    script += "chmod 0 a; rm -f a; touch /usr/a; cp /bin/echo x; chmod 111 x; ./x unseen; echo $?"
    with tempfile.TemporaryDirectory() as folder:
        become = []
        if os.geteuid() == 0:
            os.chown(folder, 4242, 4242)
            closed = {
                p
                for own in (sys.base_prefix, sys.prefix, ROOT)
                for p in Path(own).parents
                if not p.stat().st_mode & 1
            }
            steps = [f"mount -t tmpfs -o mode=755 none {path}" for path in closed]
            shown = [str(path) for path in (sys.base_prefix, sys.prefix, ROOT)]
            steps = [f"exec {3 + at}< {path}" for at, path in enumerate(shown)] + steps
            steps += [
                f"mkdir -p {path}; mount -c --bind /proc/self/fd/{3 + at} {path}"
                for at, path in enumerate(shown)
            ]
            steps += ['exec setpriv --reuid 4242 --regid 4242 --clear-groups "$@"']
            become = ["unshare", "--mount", "sh", "-ec", "; ".join(steps), "sh"]
        command = [*become, sys.executable, "-m", "tieout", "run", "--out", "run", "--", "bash", "-c", script]
        env = os.environ | {"XDG_CONFIG_HOME": folder, "HOME": folder}
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, input="")
        assert done.stdout.split() == [str(os.geteuid() or 4242), "137"], done.stderr
        run = Path(folder, "run")
        assert tieout.verify(run).isolated
        assert [event["path"] for event in events(run, "keep")] == ["/output/a"]
        assert [event["action"] for event in events(run, "refusal")] == ["hide from the tracer"]


def test_the_kernel_cannot_be_reconfigured(record, backend):
    run = record(
        "test -w /proc/sys/kernel/hostname; echo $?; grep CapEff /proc/self/status; unshare -U true",
        backend=backend,
    )
    assert run.said.split()[::2] == ["1", f"{4 * (os.geteuid() == 0):016x}"]
    assert run.sealed.status == 1


def test_a_host_socket_under_a_mount_does_not_answer(record, backend):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/s")
        Path(folder, "s").chmod(0o777)
        listener.listen()
        code = (
            f"import os, socket; os.symlink('{folder}/s', 'link'); "
            "socket.socket(socket.AF_UNIX).connect('link')"
        )
        run = record(["python", "-c", code], backend=backend, mounts=folder)
    assert run.sealed.status == 1
    assert [event["target"] for event in events(run, "network")] == [f"{folder}/s"]


def test_a_name_that_is_looked_up_is_recorded(record, backend):
    """The query goes to the sandbox's own loopback, where nothing listens."""
    run = record(["python", "-c", "import socket; socket.gethostbyname('answers.test')"], backend=backend)
    assert run.sealed.status == 1
    assert [(e["target"], e["blocked"], e["is_name"]) for e in events(run, "network")] == [
        ("answers.test", True, True)
    ]


def test_the_time_limit_stops_every_process(record, backend):
    run = record("echo begun; setsid sleep 987 & sleep 987", backend=backend, timeout=1.5)
    assert (run.said, run.sealed.status, tieout.verify(run).outcome) == ("begun\n", 124, "timeout")
    assert len(events(run, "exit")) == len(events(run, "fork"))


def test_the_memory_limit_holds(record, backend):
    take = (
        "python -c 'import mmap; m = mmap.mmap(-1, {} << 20); "
        "[m.write(bytes(1 << 20)) for _ in range(len(m) >> 20)]'"
    )
    if backend == "bubblewrap" and os.geteuid():
        pytest.skip("only root can always make a cgroup")
    run = record(
        f"{take.format(20)}; echo $?; {take.format(300)}; echo $?", backend=backend, memory=100 << 20
    )
    assert run.said.split() == ["0", "137"]


def test_the_limit_on_processes_holds(record, backend):
    code = "import subprocess as s\nfor n in range(20): s.Popen(['sleep', '9']); print(n + 2, flush=True)"
    run = record(["python", "-c", code], backend=backend, processes=5)
    assert (run.said.split(), run.sealed.status) == (["2", "3", "4", "5"], 1)


def test_a_device_is_there_only_on_request(record, backend, tmp_path):
    device = Path(f"/dev/tieout-test-{os.getpid()}")
    if os.geteuid():
        pytest.skip("only root can make a device")
    os.mknod(device, 0o020666, Path("/dev/zero").stat().st_rdev)
    try:
        script = f"head -c 3 {device} | wc -c"
        said = [record(script, backend=backend, devices=devices).said for devices in ([], [str(device)])]
    finally:
        device.unlink()
    assert said == ["0\n", "3\n"]


def test_without_a_sandbox_the_seal_says_so(record):
    run = record("cat $TIEOUT_INPUT/a > b", {"a": "1"}, backend="none")
    assert not tieout.verify(run).isolated
    assert [event["path"] for event in events(run, "write")] == ["/output/b"]
    assert "not isolated" in command_line("verify", run).stdout


@pytest.mark.parametrize(
    ("name", "remedy"), [("bubblewrap", "install the package"), ("docker", "install it")]
)
def test_a_missing_back_end_is_an_error(write, monkeypatch, name, remedy):
    monkeypatch.setenv("PATH", "")
    done = command_line("run", "--out", "run", "--backend", name, "--", "true")
    assert (done.returncode, remedy in done.stderr, Path("run").exists()) == (125, True, False)


def test_a_missing_daemon_or_image_is_an_error(write, docker, monkeypatch):
    arguments = "run", "--out", "run", "--backend", "docker"
    assert "pull or build it" in command_line(*arguments, "--image", "tieout-absent", "--", "true").stderr
    monkeypatch.setenv("DOCKER_HOST", f"unix://{Path.cwd()}/none")
    assert "start its daemon" in command_line(*arguments, "--", "true").stderr


def test_a_limit_that_cannot_be_enforced_is_an_error(record, monkeypatch, tmp_path):
    monkeypatch.setattr("tieout.runs.sandbox.cgroup._ROOT", tmp_path / "no-cgroups")
    with pytest.raises(tieout.TieoutError, match="cannot be enforced"):
        record("true", memory=1 << 30)
    assert not Path("run1").exists()


def start(*script):
    command = [sys.executable, "-m", "tieout", "run", "--out", "run", *script]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"begun\n"  # output streams while the command runs
    return process


def is_running(mark):
    return (
        subprocess.run([shutil.which("pgrep"), "-f", f"^sleep {mark}"], capture_output=True).returncode == 0
    )


@pytest.mark.parametrize(
    ("signal", "fault"), [(2, "interrupted"), (15, "interrupted"), (9, "seal.json is missing")]
)
def test_an_interrupted_run_keeps_its_record_and_never_verifies(write, backend, signal, fault):
    mark = f"99{os.getpid()}"
    with start("--backend", backend, "--", "sh", "-c", f"echo 0.5 > a; echo begun; sleep {mark}") as process:
        while "begun\\n" not in Path("run/trace.jsonl").read_text():
            time.sleep(0.02)
        process.send_signal(signal)
    verified, traced = command_line("verify", "run"), command_line("trace", "run")
    assert (verified.returncode, fault in verified.stdout) == (1, True)
    assert "/output/a: 0.5" in traced.stdout
    assert not is_running(mark)
