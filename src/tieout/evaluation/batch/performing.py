"""The process of one job. It reads its order from standard input, and stops when that is closed."""

import os
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import msgspec

from tieout.errors import TieoutError
from tieout.evaluation.batch.jobs import FOLDER, CheckJob, EvaluationJob
from tieout.evaluation.batch.processes import Order
from tieout.writing import write_atomically


def _evaluate(job: EvaluationJob, order: Order) -> None:
    from tieout.evaluation.evaluating import evaluate

    folder = job.folders.get("system", "")
    options: dict[str, Any] = job.options | {
        "mounts": [*job.options["mounts"], *filter(None, [folder])],
        "env": {name: value.replace(FOLDER, folder) for name, value in job.options["env"].items()},
    }
    evaluate(
        Path(job.folders["task"], job.task),
        [argument.replace(FOLDER, folder) for argument in job.command],
        out=order.product,
        seed=job.seed,
        system=job.system,
        signing_key=order.signing_key,
        **options,
    )


def _check(job: CheckJob, order: Order) -> None:
    from tieout.checking import check

    os.chdir(job.folders["check"])  # so that the report has the same paths on every worker
    report = check(job.documents, config=False, **job.options)  # a paper may not configure its own check
    write_atomically(Path(order.product), report.to_json().encode())


def _stop_with_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        if isinstance(order.job, EvaluationJob):
            _evaluate(order.job, order)
        else:
            _check(order.job, order)
    except (TieoutError, OSError) as error:
        sys.exit(f"\n{error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
