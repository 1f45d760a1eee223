"""The report's JSON Schema. `python -m tieout.schema` prints what `report.schema.json` must hold."""

import json
import sys
from importlib.resources import files
from typing import Any

import msgspec

from tieout.model.report import Report


def report_schema() -> dict[str, Any]:
    """Return the JSON Schema of a report. It allows further fields, since later releases may add some."""
    schema: dict[str, Any] = json.loads(files("tieout").joinpath("report.schema.json").read_bytes())
    return schema


def generated_schema() -> dict[str, Any]:
    definitions = json.loads(msgspec.json.encode(msgspec.json.schema(Report)["$defs"]))
    report = definitions.pop("Report")
    # The model fills in the version, but a reader must be able to rely on it.
    report["properties"]["schema"] = {"const": report["properties"]["schema"]["default"]}
    report["required"] = ["schema", *report["required"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **report, "$defs": definitions}


if __name__ == "__main__":
    sys.stdout.write(json.dumps(generated_schema(), indent=2, sort_keys=True) + "\n")
