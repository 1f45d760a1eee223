"""Records attempts to reach the network, and keeps the host's sockets out of reach."""

import errno
import ipaddress
import os
import socket
import struct
from contextlib import suppress
from pathlib import Path

from tieout.runs.record.events import Listen, Network, as_text
from tieout.runs.record.journal import Journal
from tieout.runs.tracing import ptrace
from tieout.runs.tracing.targets import Target, Targets
from tieout.runs.tracing.tasks import AT_FDCWD, CallError, Calls, Handler, Task, resolved, signed

_DNS_PORT = 53
_DNS_HEADER = 12
_PIDFD_OPEN, _PIDFD_GETFD = 434, 438
_MESSAGE = struct.Struct("QI4xQQ")
_MESSAGE_STRIDE = 64


class Sockets:
    def __init__(self, calls: Calls, journal: Journal, targets: Targets, is_isolated: bool) -> None:
        self.gateway_port: int | None = None
        self.callers: dict[int, int] = {}
        """The process behind each port that is connected to the gateway."""
        self._calls = calls
        self._journal = journal
        self._targets = targets
        self._is_isolated = is_isolated
        self._own_ports: set[int] = set()

    def handlers(self) -> dict[str, Handler]:
        return {
            "connect": lambda task, call: self._reach(task, call[1], call[2], call[3], connects=True),
            "bind": self._bind,
            "sendto": lambda task, call: self._send(task, call[1], call[5], call[6], [(call[2], call[3])]),
            "sendmsg": lambda task, call: self._send_messages(task, call[1], call[2], 1),
            "sendmmsg": lambda task, call: self._send_messages(task, call[1], call[2], min(call[3], 1024)),
        }

    def query(self, task: Task, message: bytes) -> None:
        """Record the name in a DNS question."""
        labels, at = [], _DNS_HEADER
        while at < len(message) and 0 < message[at] < 64:
            labels.append(message[at + 1 : at + 1 + message[at]])
            at += 1 + message[at]
        self._attempt(task, as_text(b".".join(labels)) or "a name", is_name=True)

    def _attempt(self, task: Task, target: str, is_name: bool = False, local_port: int = 0) -> None:
        if target not in task.process.reported:
            task.process.reported.add(target)
            pid, blocked = task.process.pid, self._is_isolated
            self._journal.add(
                Network(pid=pid, target=target, blocked=blocked, is_name=is_name, local_port=local_port)
            )

    def _target(self, task: Task, fd: int) -> Target:
        link = task.link(signed(fd))
        return self._targets.at(link, Path(link).stat())

    def _send_messages(self, task: Task, fd: int, first: int, count: int) -> None:
        for address in range(first, first + count * _MESSAGE_STRIDE, _MESSAGE_STRIDE):
            header = self._calls.memory(task.tid, address, _MESSAGE.size).ljust(_MESSAGE.size, b"\0")
            name, length, vector, parts = _MESSAGE.unpack(header)
            self._send(task, fd, name, length, self._calls.spans(task.tid, vector, parts))

    def _send(self, task: Task, fd: int, address: int, length: int, spans: list[tuple[int, int]]) -> None:
        if address:
            self._reach(task, fd, address, length, connects=False)
        if spans and self._target(task, fd).is_resolver:
            self.query(task, self._calls.memory(task.tid, spans[0][0], min(spans[0][1], 512)))

    def _reach(self, task: Task, fd: int, address: int, length: int, connects: bool) -> None:
        raw = self._calls.memory(task.tid, address, min(length & 0xFFFFFFFF, 128)).ljust(24, b"\0")
        family, port = int.from_bytes(raw[:2], "little"), int.from_bytes(raw[2:4], "big")
        if family == socket.AF_UNIX and self._is_isolated and raw[2]:
            self._refuse_host_socket(task, raw[2:].partition(b"\0")[0])
        if family not in (socket.AF_INET, socket.AF_INET6):
            return
        host = ipaddress.ip_address(raw[4:8] if family == socket.AF_INET else raw[8:24])
        host = getattr(host, "ipv4_mapped", None) or host
        is_local = host.is_loopback or host.is_unspecified
        if port == _DNS_PORT:
            target = self._target(task, fd)
            target.is_resolver = target.is_ignored = True
        if is_local and port == self.gateway_port and connects:
            self._target(task, fd).is_ignored = True
            self._calls.complete(task)
            self.callers[_own_port(task, fd)] = task.process.pid
        elif not (is_local and (port in (0, _DNS_PORT, self.gateway_port) or port in self._own_ports)):
            shown = f"[{host}]" if host.version == 6 else host
            self._attempt(task, f"{shown}:{port}", local_port=port if is_local else 0)

    def _refuse_host_socket(self, task: Task, name: bytes) -> None:
        """A socket under a read-only mount would still answer."""
        with resolved(task, AT_FDCWD, name, follow=True) as link:
            if not link:
                raise CallError(errno.ENOENT)
            if os.statvfs(link).f_flag & os.ST_RDONLY:
                self._attempt(task, self._targets.path_of(link))
                raise CallError(errno.EACCES)

    def _bind(self, task: Task, call: tuple[int, ...]) -> None:
        port = _own_port(task, call[1]) if self._calls.complete(task) == 0 else 0
        if port and port not in self._own_ports:
            self._own_ports.add(port)
            self._journal.add(Listen(pid=task.process.pid, port=port))


def _own_port(task: Task, fd: int) -> int:
    """Return the port that a task's socket is bound to, or 0."""
    with suppress(OSError):
        # Conda's builds of Python lack os.pidfd_open.
        if (handle := ptrace.libc.syscall(_PIDFD_OPEN, task.process.host_pid, 0)) < 0:
            return 0
        copy = ptrace.libc.syscall(_PIDFD_GETFD, handle, signed(fd), 0)
        os.close(handle)
        if copy >= 0:
            with socket.socket(fileno=copy) as bound:
                if bound.family in (socket.AF_INET, socket.AF_INET6):
                    return int(bound.getsockname()[1])
    return 0
