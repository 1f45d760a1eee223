"""Verdicts on numbers against retrieved prose."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SCORES, all_pass, results, table, verdicts

from tieout.matching.passages import shortlist
from tieout.matching.passages.cutting import passages_of
from tieout.matching.passages.mentions import MentionReader
from tieout.model.retrieval import Excerpt, Extent

A, B = "https://alpha.example/report", "https://beta.example/news"
REFERENCES = f"\n\n## Sources\n\n[1] Report: {A}\n\n[2] News: {B}\n"
HARBOUR = "Norvik Shipping carried 4.2 million containers in 2024. Its operating margin was 11.3%."
AIRLINE = "Tessel Air flew 18.6 million passengers in 2024, and its fleet has 140 aircraft."


def search(*texts, field="raw_content", **more):
    found = [
        {"url": url, "title": "Page", "content": "", field: text}
        for url, text in zip((A, B), texts, strict=False)
    ]
    return {"search.json": {"query": "transport", "results": found, **more}}


def test_a_cited_number_gets_its_quote_locator_and_page(check):
    (claim,) = results(
        check("Norvik's operating margin was 11.3% [1]." + REFERENCES, search(HARBOUR, AIRLINE))
    )
    (evidence,) = claim.evidence
    assert claim.verdict == "verified"
    assert (evidence.url, evidence.locator, evidence.origin) == (A, "/results/0/raw_content", "retrieved")
    assert evidence.quote == "Its operating margin was 11.3%."


def test_a_number_from_another_page_is_misattributed_and_names_it(check):
    (claim,) = results(
        check("Tessel Air flew 18.6 million passengers [1]." + REFERENCES, search(HARBOUR, AIRLINE))
    )
    assert claim.verdict == "misattributed"
    assert claim.evidence[0].url == B
    assert B in claim.reason


def test_restating_a_number_does_not_excuse_its_wrong_citation(check):
    text = "Tessel Air flew 18.6 million passengers [2].\n\nTessel Air flew 18.6 million passengers [1]."
    assert verdicts(check(text + REFERENCES, search(HARBOUR, AIRLINE))) == ["verified", "misattributed"]


def test_a_snippet_that_lacks_the_number_is_named_as_one(check):
    (claim,) = results(
        check("Norvik cut its emissions by 37% [1]." + REFERENCES, search(HARBOUR, field="content"))
    )
    assert claim.verdict == "unsupported"
    assert "only a snippet of the cited page" in claim.reason


def test_a_page_that_was_not_supplied_leaves_its_number_unchecked(check):
    report = check("Tessel Air flew 18.6 million passengers [2]." + REFERENCES, search(HARBOUR))
    assert verdicts(report) == ["unchecked"]
    assert report.scores.credited == 1
    assert report.decision == "review"


def test_uncited_numbers_are_checked_against_every_page(check):
    text = "Tessel Air flew 18.6 million passengers. It lost 7.7 million bags."
    assert verdicts(check(text, search(HARBOUR, AIRLINE))) == ["verified", "unsupported"]


def test_round_figures_of_a_research_report_are_results(check):
    text = "The survey had 500 participants [1]. The trial had 200 participants [1]."
    report = check(text + REFERENCES, search("The survey had 500 participants from nine ports."))
    assert [(claim.kind, claim.verdict == "verified") for claim in report.claims] == [
        ("result", True),
        ("result", False),
    ]


def test_synthesis_backs_nothing_and_notes_show_the_route(check, write):
    wrong = "Norvik's operating margin was 19.8%."
    write("notes/findings.md", f"# Findings\n\n- {wrong}\n")
    (claim,) = results(check(f"In the end, {wrong}", search(HARBOUR, answer=wrong), notes="notes"))
    assert claim.verdict == "generated"
    assert "results/search.json /answer → notes/findings.md line 3 → this text" in claim.reason
    assert {(e.source, e.origin, e.role) for e in claim.evidence} == {
        ("results/search.json", "generated", "support"),
        ("notes/findings.md", "generated", "support"),
        ("results/search.json", "retrieved", "rival"),
    }


def test_notes_inside_the_evidence_folder_back_nothing(check):
    files = search(HARBOUR) | {"memo.md": "The fleet of Norvik has 212 vessels in all."}
    assert verdicts(check("Norvik runs a fleet of 212 vessels.", files, notes="results/memo.md")) == [
        "generated"
    ]


def test_a_saved_state_that_holds_the_report_does_not_back_it(check):
    text = " ".join(
        f"Port {name} has grown quickly since the new terminal opened there."
        for name in "Aa Bb Cc Dd Ee".split()
    )
    text += " Norvik runs a fleet of 212 vessels between all of them."
    assert verdicts(check(text, search(HARBOUR, state={"body": text}))) == ["unsupported"]


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("$113bn", "113 billion dollars"),
        ("USD 113 Billion", "$113B"),
        ("$5m", "$5 million"),
        ("$0.19", "19 cents"),
        ("$113,412 million", "$113.4 billion"),
        ("€2,5 Mrd", "€2.5 billion"),
        ("56 000 tonnes", "56,000 tonnes"),
        ("Rs 500 crore", "₹5 billion"),
        ("two million tonnes", "2 million tonnes"),
        ("twenty-five percent", "25%"),
        ("two-thirds", "67%"),
        ("1,500 MW", "1.5 GW"),
        ("**$4.2**\nbillion", "$4.2 billion"),
        ("$5–10 million", "$5 to $10 million"),
        ("12 to 15 percent", "12–15%"),
    ],
)
def test_spellings_of_one_amount_meet(check, source, written):
    sentence = "The cargo business of Norvik stood at {} last spring."
    assert all_pass(check(sentence.format(written), search(sentence.format(source))))


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("$113 million", "$113 billion"),
        ("€113 million", "$113 million"),
        ("13.5%", "$13.5 million"),
        ("$12.6 billion", "$12.64 billion"),
        ("$12.6 billion in 2023", "$12.6 billion in 2025"),
        ("a 17% increase", "a 17% decrease"),
        ("$150/month", "$150 per year"),
        ("10-20% slower", "10-20% faster"),
        ("300 ships", "300 million ships"),
    ],
)
def test_unlike_amounts_do_not(check, source, written):
    sentence = "The cargo business of Norvik stood at {}."
    assert not all_pass(check(sentence.format(written), search(sentence.format(source))))


FILING = "Statements of operations\n(In millions, except per-share amounts)\n\n" + "\n".join(
    [
        " | 2024 | 2023",
        "Net sales | $ | 391,035 | $ | 383,285",
        "Research costs | 31,370 | 29,915",
        "Earnings per share | 6.08 | 6.13",
    ]
)


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("Net sales were $391.0 billion in 2024.", True),
        ("Earnings per share were $6.13 in 2023.", True),
        ("Net sales grew 2.0% in 2024.", True),
        ("Net sales were $383.3 billion in 2024.", False),
        ("Net sales were $391.0 million in 2024.", False),
        ("Net sales were $31.4 billion in 2024.", False),
        ("Net sales grew 3.1% in 2024.", False),
    ],
)
def test_a_table_in_millions_deep_in_a_long_filing(check, text, passes):
    padding = "The company faces many risks, which item 12 describes at length.\n\n" * 12_000
    assert all_pass(check(text, search(padding + FILING + "\n\n" + padding))) is passes


def test_swapped_cells_are_caught(check):
    header = ("Model", "Coding", "Law")
    page = table(header, ("Heron", "71.2", "64.8"), ("Ibis", "58.9", "80.3"))
    text = table(header, ("Heron", "58.9", "64.8"), ("Ibis", "71.2", "80.3"))
    assert [v == "verified" for v in verdicts(check(text, search(page)))] == [False, True, False, True]


def test_subjects_swapped_within_a_sentence_are_caught(check):
    page = search("Exports to Chile rose 14%, while exports to Peru rose 23%.")
    assert all_pass(check("Exports to Peru grew 23% and those to Chile 14%.", page))
    assert "verified" not in verdicts(check("Exports to Peru grew 14% and those to Chile 23%.", page))


def test_names_tell_products_apart_on_a_page_that_is_full_of_both(check):
    filler = " ".join(f"Stratus R2 and Cirrus B2 both had {days} days of uptime." for days in range(100, 140))
    page = search(f"{filler} Stratus R2 charges $0.015/GB for storage. Cirrus B2 has storage at $0.006/GB.")
    assert all_pass(check("Cirrus B2 stores data for $0.006 per GB.", page))
    assert not all_pass(check("Cirrus B2 stores data for $0.015 per GB.", page))
    assert not all_pass(check(table(("Product", "Storage per GB"), ("Stratus R2", "$0.006")), page))


def test_the_value_of_another_company_does_not_pass(check):
    assert not all_pass(check("Tessel Air has a margin of 11.3%.", search(HARBOUR, AIRLINE)))


ENGLISH = (
    "The global battery market was worth $12.62 billion in 2024. Voltra holds a market share of 37%, "
    "and Ampere holds 21%. The industry has 120,000 employees."
)


@pytest.mark.parametrize(
    "text",
    [
        "2024年全球电池市场规模为126.2亿美元。Voltra的市场份额为{}，该行业拥有12万名员工。",
        "2024年の世界の電池市場は126億2000万ドルでした。Voltraのシェアは{}で、従業員は12万人です。",
        "2024년 세계 배터리 시장 규모는 126억 2천만 달러였다. Voltra의 점유율은 {}이며 직원은 12만 명이다.",
        "El mercado mundial de las baterías fue de 12620 millones de dólares en 2024. "
        "La cuota de Voltra es del {}, con un margen que no se conoce.",
    ],
)
def test_a_report_in_another_language_than_its_sources(check, text):
    assert all_pass(check(text.format("37%"), search(ENGLISH)))
    assert not all_pass(check(text.format("21%"), search(ENGLISH)))
    assert not all_pass(check(text.format("41%"), search(ENGLISH)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvik's revenue rose from $80 million to $116 million, up 45% [1].", "derived"),
        ("Norvik's revenue increased by 45% [1].", "derived"),
        ("Norvik's revenue had a CAGR of 13.2% from 2021 to 2024 [1].", "derived"),
        ("Norvik's revenue decreased by 45% [1].", "unsupported"),
        ("Norvik's revenue increased by 52% [1].", "unsupported"),
    ],
)
def test_arithmetic_on_sourced_values(check, text, expected):
    page = search("Norvik's revenue was $80 million in 2021 and $116 million in 2024.")
    assert verdicts(check(text + REFERENCES, page))[-1] == expected


def test_a_coincidence_among_many_pages_does_not_pass(check, monkeypatch):
    monkeypatch.setattr(shortlist, "READ_WHOLE", 10_000)
    dice = random.Random(0)
    things = "rainfall turnout humidity attendance rent occupancy".split()
    texts = [
        f"In town the {dice.choice(things)} changed by {at / 10}% over the year." for at in range(1, 999)
    ]
    pages = [
        {"url": f"https://t{at}.example/", "raw_content": text} for at, text in enumerate([*texts, HARBOUR])
    ]
    text = "Norvik's operating margin was 11.3%.\n\nNorvik's market share changed by 43.7% over the year."
    assert verdicts(check(text, {"pages.json": {"results": pages}})) == ["verified", "unsupported"]


def test_an_experiment_keeps_its_settings_and_data_beside_a_cited_page(check):
    text = (
        "We train for 100 epochs with a batch size of 64.\n\n"
        "Mixup has an accuracy of 87.3% and a loss of 0.418. Cutout has an accuracy of 84.6%.\n\n"
        "Norvik's operating margin was 11.3% [1]."
    )
    report = check(text + REFERENCES, SCORES | search(HARBOUR))
    assert [claim.kind for claim in report.claims[:2]] == ["setting", "setting"]
    assert all_pass(report)
    assert [claim.evidence[0].origin for claim in results(report)] == ["supplied"] * 3 + ["retrieved"]


@given(
    st.lists(
        st.sampled_from([*"0159.,%$|\n -–()[]万亿成#", "million", " to ", "one ", "half", "Acme ", "2024"])
    )
)
def test_any_text_gives_mentions_that_lie_within_their_sentences(parts):
    excerpt = Excerpt(text="".join(parts), extent=Extent.PAGE, source="page")
    for passage in passages_of(excerpt):
        for mention in MentionReader({"acm"}).read(passage):
            assert 0 <= mention.amount.start < mention.amount.end <= len(mention.sentence)


def test_data_in_a_tool_s_message_is_evidence_beside_other_data(check):
    quote = '{"symbol": "NVRK", "currentPrice": 182.41, "trailingPE": 51.9688}'
    log = [{"role": "tool", "tool_call_id": "1", "content": quote}]
    report = check("The current price of NVRK is $182.41.", {"log.json": log})
    assert [claim.verdict for claim in report.claims] == ["verified"]


def test_a_failing_number_names_the_figure_for_its_subject(check):
    (claim,) = results(check("Norvik's operating margin was 14.9%.", search(HARBOUR, AIRLINE)))
    assert "has 11.3%" in claim.reason
    assert [(e.quote, e.role) for e in claim.evidence] == [("Its operating margin was 11.3%.", "rival")]


def test_a_rate_and_the_amount_that_it_leads_to_are_no_range(check):
    assert all_pass(
        check("Norvik sold 1.6 million cars.", search("Norvik's sales grew 10% to 1.6 million cars."))
    )


def test_negative_growth_is_a_fall(check):
    assert all_pass(check("Norvik's sales decreased 16.7%.", search("Norvik's sales growth was -16.7%.")))


def test_billions_in_words_are_no_part_of_a_name(check):
    report = check("About 1.4 billion people ride Norvik's ferries.", search(HARBOUR))
    assert verdicts(report) == ["unsupported"]


def test_the_gap_between_two_rates_is_no_rate_of_growth(check):
    page = search("Norvik's freight grew 16.6% while Norvik's mail grew 1.3%.")
    assert not all_pass(check("Norvik's freight grew 15.3%.", page))
    assert all_pass(check("Norvik's freight grew 15.3 percentage points faster than its mail.", page))


@pytest.mark.parametrize(("share", "expected"), [("65%", "derived"), ("59%", "unsupported")])
def test_a_share_of_a_whole_that_was_given_earlier(check, share, expected):
    pages = search("World car sales were 17 million.", "China bought 11 million cars.")
    text = f"World car sales were 17 million.\n\nChina bought 11 million cars, or {share} of the total."
    assert verdicts(check(text, pages)) == ["verified", "verified", expected]


@pytest.mark.parametrize(
    ("text", "is_a_result"),
    [
        ("This report draws on 14 sources.", False),
        ("**Confidence:** 8/10", False),
        ("Here is a summary in 112 words.", False),
        ("We recommend a pilot with 500 customers.", False),
        ("The harbour's charter has 112 words.", True),
        ("We recommend Norvik, whose fleet grew 23.7%.", True),
        ("Norvik buys fuel from 14 sources [1].", True),
    ],
)
def test_what_a_report_says_of_itself_or_advises_is_no_result(check, text, is_a_result):
    assert bool(results(check(text + REFERENCES, search(HARBOUR, AIRLINE)))) is is_a_result
