"""What words say about a number: which statistic it is, which way is better, whether it was chosen."""

from collections.abc import Iterable
from functools import lru_cache

from tieout.text.terms import term_set, words

RISE = term_set("increase higher larger greater longer")
FALL = term_set("decrease fewer less smaller shorter lower")
BETTER = term_set("improvement better outperform beat surpass advantage")
WORSE = term_set("worse degradation degrade regression deteriorate underperform penalty")
CHANGE = RISE | FALL | BETTER | WORSE | term_set(
    "difference change faster slower speedup slowdown overhead cheaper expensive relative lead ahead behind "
    "trail exceed lift loses separation"
)  # fmt: skip
RATIO = term_set("ratio factor speedup slowdown relative normalized multiplier")
SPREAD = term_set("std stderr ci variance deviation spread sigma stdev moe")

_METRIC_GROUPS = (
    term_set("loss"),
    term_set("perplexity"),
    term_set("accuracy f1 precision recall auc em dice iou"),
    *map(term_set, ("bleu", "rouge", "ndcg", "mrr")),
    term_set("time latency"),
    term_set("memory"),
)
_DISTINCT = frozenset[str]().union(*_METRIC_GROUPS, term_set("throughput"))
_LOWER_IS_BETTER = term_set(
    "loss error perplexity divergence kl mse mae rmse rmsd mape "
    "wer cer fid lpips ece nll bpc bpb latency time "
    "memory cost regret brier failure violation hallucination overhead"
)
_HIGHER_IS_BETTER = term_set(
    "accuracy f1 precision recall auc em bleu rouge dice iou miou ndcg mrr psnr ssim reward throughput speed "
    "speedup success r2 coverage satisfaction win"
)
METRICS = _LOWER_IS_BETTER | _HIGHER_IS_BETTER | term_set("score correlation similarity pvalue cohen entropy")

COUNTERS = term_set("epoch step episode round generation update cycle")
PARAMETERS = COUNTERS | term_set(
    "seed batch lr wd dropout momentum temperature threshold warmup dimension hidden alpha beta gamma lambda "
    "tau epsilon eps patience stride context window k n fold trial run rep repeat replicate thread worker "
    "concurrency layer head depth width rank level budget shot bits length resolution connections"
)
SPEEDS = term_set("time latency throughput speed")
REPLICATES = term_set("seed fold trial rep repeat replicate")


def polarity(label_terms: Iterable[str]) -> int:
    """Return 1 if more of this metric is better, -1 if less is, and 0 if that is not plain."""
    found = set(label_terms)
    if found & (CHANGE - {"speedup", "overhead"}) or found & SPREAD:
        return 0
    if "per" in found or found & term_set("tps fps qps rps"):
        return 0
    return bool(found & _HIGHER_IS_BETTER) - bool(found & _LOWER_IS_BETTER)


def metric_groups(label_terms: Iterable[str]) -> frozenset[int]:
    """Return which of a few kinds of metric, that never stand for one another, the terms name."""
    found = set(label_terms)
    return frozenset(place for place, group in enumerate(_METRIC_GROUPS) if found & group)


_WELL_KNOWN = term_set("epoch batch lr wd dropout momentum temperature layer head")
_QUALIFIERS = term_set("count train size total max n rate per device attention transformer")


@lru_cache(maxsize=1 << 12)
def parameter_named(label: str) -> str:
    """Return the well-known parameter that a label names, if it names nothing else."""
    found = [word for word in words(label) if word not in _QUALIFIERS]
    return found[0] if len(found) == 1 and found[0] in _WELL_KNOWN else ""


def are_other_metrics(claimed: Iterable[str], stored: Iterable[str]) -> bool:
    """Tell whether both sides name a well-known metric, and not the same one."""
    a, b = (
        {"time" if term == "latenc" else term for term in found if term in _DISTINCT}
        for found in (claimed, stored)
    )
    return bool(a and b) and a.isdisjoint(b)
