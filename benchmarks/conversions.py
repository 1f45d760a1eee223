"""Converts documents to PDF, DOCX and HTML with real tools, and counts the verdicts that stay the same.

The documents are other people's, and are not in this repository: FOLDER holds `samples/` and `corpus/`.
Needs pandoc, pdflatex, Chromium, and LibreOffice with Math, without which it drops equations.
A result of the source that the converted file lacks, even by the converter's fault, is a disagreement.
What is not asked for keeps its recorded counts.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import tieout

SETS = {
    "tuning": [
        "corpus/runs/mlr-ceva/paper.md",
        "corpus/runs/mlr-udra/results/paper.md",
        "samples/papers/claude-scope/paper.md",
        "samples/papers/codex-mldpr/paper.md",
        "samples/papers/gemini-verifai/paper.md",
        "samples/reports/agent-state-migration/RESULTS.md",
        "samples/reports/kosmos-model-cost/MODEL_COMPARISON_REPORT.md",
        "samples/reports/sparse-v-long-context/long-context-sparse-v-validation.md",
        "samples/reports/medical-model-compression/medcompress.tex",
    ],
    # No reader was adjusted to these.
    "held_back": [
        "corpus/runs/mlr-tutor/results/paper.md",
        "samples/papers/claude-mldpr/paper.md",
        "samples/papers/o4-mini-scope/paper.md",
        "samples/papers/gemini-cli-scope/paper.md",
        "samples/reports/rag-retrieval-summary/V15_EXPERIMENT_SUMMARY.md",
        "samples/reports/retrieval-weights-bandit/README.md",
        "samples/reports/foldflow-ablation/supplementary.tex",
    ],
}
ROUTES = {
    "pdflatex": "one-column.pdf",
    "pdflatex_two_columns": "two-columns.pdf",
    "libreoffice": "word.pdf",
    "chromium": "page.pdf",
    "docx": "word.docx",
    "html": "page.html",
}
TYPESET, ITS_SOURCE = "samples/pdf/ais-dual-scale.pdf", "corpus/runs/ais-dual-scale/latex/template.tex"
# pdflatex drops the characters that it has not been told of.
SYMBOLS = dict(
    zip(
        "≈≥≤−∼≠∈αβγδελμστρΔ✓",
        "approx geq leq - sim neq in alpha beta gamma delta "
        "epsilon lambda mu sigma tau rho Delta surd".split(),
        strict=True,
    )
)
FITTED = r"\newsavebox\fitted\newcommand\fit{\ifdim\wd\fitted>\textwidth\resizebox{\textwidth}{!}{\usebox\fitted}\else\usebox\fitted\fi}"  # noqa: E501


def run(*command: str | Path, folder: Path, check: bool = True) -> None:
    subprocess.run(command, cwd=folder, check=check, capture_output=True, timeout=300)


def pandoc(source: Path, target: Path, *options: str) -> None:
    dialect = "latex" if source.suffix == ".tex" else "gfm+tex_math_dollars"
    run("pandoc", "-s", "-f", dialect, source, "-o", target, *options, folder=target.parent)


def as_float(table: re.Match[str]) -> str:
    """Set a longtable, which two columns do not allow, as papers set their tables."""
    body = re.sub(r"(?s)\\endfirsthead.*?\\endhead|\\endhead", "", table[1])
    caption = re.search(r"(?s)(\\caption\{.*?\})\\tabularnewline", body)
    body = body.replace(caption[0], "") if caption else body
    box = rf"\sbox\fitted{{\begin{{tabular}}{body}\end{{tabular}}}}"
    return rf"\begin{{table*}}\centering {caption[1] if caption else ''}{box}\fit\end{{table*}}"


def typeset(source: Path, target: Path, has_two_columns: bool) -> None:
    tex = target.with_suffix(".tex")
    pandoc(source, tex, "-V", "geometry:margin=2cm", *(["-V", "classoption=twocolumn"] * has_two_columns))
    preamble = r"\usepackage{graphicx}" + FITTED
    for symbol, name in SYMBOLS.items():
        command = name if name == "-" else f"\\{name}"
        preamble += rf"\DeclareUnicodeCharacter{{{ord(symbol):04X}}}{{\ensuremath{{{command}}}}}"
    text = tex.read_text().replace(r"\begin{document}", preamble + "\n" + r"\begin{document}", 1)
    text = re.sub(r"\\includegraphics(?:\[.*?\])?\{.*?\}", r"\\rule{5cm}{3cm}", text)  # not among the samples
    text = text.replace(r"\usepackage{multirow}", r"\newcommand\multirow[3]{#3}")  # not in a small TeX Live
    if has_two_columns:
        text = re.sub(r"(?s)\\begin\{longtable\}\[\](.*?)\\end\{longtable\}", as_float, text)
    tex.write_text(text)
    command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", tex.name]
    for _ in range(1 if has_two_columns else 2):  # a longtable lines up with its header on the second pass
        run(*command, folder=tex.parent, check=False)


def converted(source: Path, route: str, work: Path) -> Path:
    target = work / ROUTES[route]
    if target.exists():
        return target
    work.mkdir(parents=True, exist_ok=True)
    # Images are left out, so that no converter goes to fetch one.
    if source.suffix == ".md" and source.parent != work:
        text = re.sub(r"!\[[^\]]*\]\([^)]*\)|<img\b[^>]*>", "", source.read_text())
        # GitHub begins a table right under a line of text, but pandoc would print its bars as a paragraph.
        text = re.sub(r"(?m)^(?= *\|.*\n *\|[ :|-]*-[ :|-]*$)", "\n", text)
        (source := work / "source.md").write_text(text)
    if route.startswith("pdflatex"):
        typeset(source, target, route.endswith("two_columns"))
    elif route == "libreoffice":
        profile = f"-env:UserInstallation={(work.parent / 'profile').as_uri()}"
        run(
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            "pdf",
            converted(source, "docx", work),
            folder=work,
        )
    elif route == "chromium":
        flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += [f"--user-data-dir={work.parent / 'browser'}", f"--print-to-pdf={target}"]
        run("chromium", *flags, converted(source, "html", work).as_uri(), folder=work)
    else:
        pandoc(source, target, *(["--mathml", "-M", "pagetitle=Document"] * (route == "html")))
    return target


def evidence_of(source: Path) -> list[Path]:
    for folder in source.parents[:2]:
        if (case := folder / "case.json").exists():
            return [folder / name for name in json.loads(case.read_text())["evidence"]]
    return [source.parent / "evidence"]


def results_of(document: Path, evidence: list[Path]) -> list[tieout.Claim]:
    return [claim for claim in tieout.check(document, evidence=evidence).claims if claim.kind == "result"]


def digits_of(claim: tieout.Claim) -> str:
    return re.sub(r"[^\d.]", "", unicodedata.normalize("NFKC", claim.text))


def paired(ours: list[tieout.Claim], theirs: list[tieout.Claim]) -> dict[int, int]:
    """Pair results that have the same digits, the most alike in wording first. Verdicts play no part."""

    def words(claim: tieout.Claim) -> list[str]:
        return re.findall(r"[^\W_]+", claim.context.lower())

    digits = [digits_of(claim) for claim in theirs]
    candidates = sorted(
        (-SequenceMatcher(None, words(claim), words(theirs[other])).ratio(), at, other)
        for at, (claim, own) in enumerate(zip(ours, map(digits_of, ours), strict=True))
        for other in range(len(theirs))
        if digits[other] == own
    )
    pairs, taken = {}, set()
    for _, at, other in candidates:
        if at not in pairs and other not in taken:
            pairs[at] = other
            taken.add(other)
    return pairs


def compare(ours: list[tieout.Claim], theirs: list[tieout.Claim], show: bool) -> Counter[str]:
    pairs = paired(ours, theirs)
    counts = Counter(results=len(ours), same=0, different=0, missing=0, extra=len(theirs) - len(pairs))
    for at, claim in enumerate(ours):
        other = theirs[pairs[at]] if at in pairs else None
        outcome = "missing" if other is None else "same" if other.verdict == claim.verdict else "different"
        counts[outcome] += 1
        if show and outcome != "same":
            print(f"  {outcome} {claim.text} {claim.verdict}: {claim.context[:120]!r}")
            if other:
                print(f"    {other.locator or other.line} {other.verdict}: {other.context[:120]!r}")
    for at in sorted(set(range(len(theirs))) - set(pairs.values())) if show else ():
        print(
            f"  extra {theirs[at].text} {theirs[at].locator or theirs[at].line}: {theirs[at].context[:120]!r}"
        )
    return counts


def summary(counts: Counter[str]) -> dict[str, float]:
    return {**counts, "percent": round(100 * counts["same"] / counts["results"], 1)}


def typeset_paper(folder: Path, show: bool) -> dict[str, float]:
    evidence = evidence_of(folder / ITS_SOURCE)
    counts = compare(results_of(folder / ITS_SOURCE, evidence), results_of(folder / TYPESET, evidence), show)
    command = [sys.executable, "-m", "tieout", "check", folder / TYPESET]
    command += [f"--evidence={path}" for path in evidence]
    times = []
    for _ in range(5):
        start = time.perf_counter()
        if subprocess.run(command, capture_output=True, check=False).returncode not in (0, 1):
            raise SystemExit("the check of the typeset paper failed")
        times.append(time.perf_counter() - start)
    return {**summary(counts), "median_s": round(statistics.median(times), 2)}


def measure(sources: list[Path], routes: list[str], work: Path, show: bool) -> dict[str, dict[str, float]]:
    totals = {route: Counter[str]() for route in routes}
    for source in sources:
        evidence = evidence_of(source)
        ours = results_of(source, evidence)
        name = source.parent.name if source.parent.name != "results" else source.parents[1].name
        for route in routes:
            try:
                theirs = results_of(converted(source, route, work / name), evidence)
            except tieout.TieoutError as error:
                print(error, file=sys.stderr)
                theirs = []
            counts = compare(ours, theirs, show)
            totals[route].update(counts)
            if show:
                print(name, route, dict(counts), flush=True)
    return {route: summary(counts) for route, counts in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--sets", nargs="+", choices=["typeset", *SETS], default=["typeset", *SETS])
    parser.add_argument("--routes", nargs="+", choices=list(ROUTES), default=list(ROUTES))
    parser.add_argument("--keep", type=Path, help="keep the converted files here, and use them again")
    parser.add_argument("--show", action="store_true", help="list disagreements, except the held-back ones")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results" / "conversions.json")
    options = parser.parse_args()
    folder = options.folder.resolve()
    results = json.loads(options.out.read_text()) if options.out.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        for name in options.sets:
            if name == "typeset":
                found = typeset_paper(folder, options.show)
            else:
                sources = [folder / path for path in SETS[name]]
                found = measure(sources, options.routes, work, options.show and name == "tuning")
            results.setdefault(name, {}).update(found)
            print(name, json.dumps(found), flush=True)
    options.out.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
