"""arXiv, Crossref and doi.org, as our own server plays them."""

import json
from itertools import pairwise

import pytest

from tieout.model.retrieval import Extent
from tieout.sources.online.arxiv import arxiv_id
from tieout.sources.online.doi import doi_of

PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 48>> stream
BT /F 12 Tf 10 50 Td (Recall rose to 71.4) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF"""
API = "export.arxiv.org/api/query?id_list="
WORK = json.dumps(
    {"message": {"title": ["On <i>anvils</i>"], "abstract": "<jats:p>We weighed 312 anvils.</jats:p>"}}
)


def feed(*papers):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{paper}</id><title>Paper\n {paper}</title>"
        f"<summary>About {paper}.</summary></entry>"
        for paper in papers
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>{entries}</feed>'


def contents(retrieval):
    return [(part.title, part.extent, part.locator, part.text) for part in retrieval.excerpts]


@pytest.mark.parametrize(
    ("url", "paper"),
    [
        ("arXiv:2401.01234", "2401.01234"),
        ("https://arxiv.org/abs/2401.01234v2", "2401.01234v2"),
        ("http://www.arxiv.org/pdf/2401.01234v3.pdf?download=1", "2401.01234v3"),
        ("https://doi.org/10.48550/arXiv.2401.01234", "2401.01234"),
        ("https://arxiv.org/abs/math.GT/0309136", "math/0309136"),
        ("https://arxiv.org/list/cs.LG/recent", ""),
        ("https://notarxiv.org/abs/2401.01234", ""),
    ],
)
def test_arxiv_ids(url, paper):
    assert arxiv_id(url) == paper


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("doi:10.1000/a(1)b", "10.1000/a(1)b"),
        ("http://dx.doi.org/10.1000%2Fx%3C1%3E?via=mail", "10.1000/x<1>"),
        ("https://press.test/doi/10.1000/x", ""),
    ],
)
def test_dois(url, doi):
    assert doi_of(url) == doi


def test_papers_share_one_query_and_requests_are_three_seconds_apart(web):
    web.serve(f"{API}2401.00001,2401.00002v1&max_results=2", feed("2401.00002v1", "2401.00001v4"))
    web.serve("export.arxiv.org/pdf/2401.00001", PDF)
    found = web.look_up(
        "arXiv:2401.00001", "https://arxiv.org/abs/2401.00002v1", "https://arxiv.org/pdf/2401.00001"
    )
    whole, withdrawn, again = map(contents, found.retrievals)
    assert (
        whole
        == again
        == [
            ("Paper 2401.00001v4", Extent.SNIPPET, "abstract", "About 2401.00001v4."),
            ("Paper 2401.00001v4", Extent.PAGE, "page 1", "Recall rose to 71.4"),
        ]
    )
    assert withdrawn == [("Paper 2401.00002v1", Extent.SNIPPET, "abstract", "About 2401.00002v1.")]
    assert not any(link.failure for link in found.links)
    assert "only the abstract was read" in found.skipped[0].reason
    assert [after - before for before, after in pairwise(web.times_of("export."))] == [3, 3]


@pytest.mark.parametrize("answer", [feed(), "not XML", (400, {}, ""), (503, {}, "")])
def test_only_its_own_page_shows_that_a_paper_does_not_exist(web, answer):
    web.serve(f"{API}2401.00001,2499.99999&max_results=2", answer)
    web.serve("export.arxiv.org/abs/2401.00001", "<title>Real</title><p>An abstract.")
    real, invented = web.look_up("arXiv:2401.00001", "arXiv:2499.99999").links
    assert (real.failure, invented.is_gone) == ("", True)


def test_a_doi_has_crossrefs_title_and_the_publishers_text(web):
    web.serve("api.crossref.org/works/10.1000/x", WORK)
    web.serve("doi.org/10.1000/x", (302, {"Location": "https://press.test/x.pdf"}, ""))
    web.serve("press.test/x.pdf", PDF)
    assert contents(web.look_up("https://doi.org/10.1000/x").retrievals[0]) == [
        ("On anvils", Extent.SNIPPET, "abstract", "We weighed 312 anvils."),
        ("On anvils", Extent.PAGE, "page 1", "Recall rose to 71.4"),
    ]


def test_a_publisher_that_refuses_leaves_the_abstract(web):
    web.serve("api.crossref.org/works/10.1000/x", WORK)
    web.serve("doi.org/10.1000/x", (403, {}, ""))
    found = web.look_up("doi:10.1000/x")
    assert [part.extent for part in found.retrievals[0].excerpts] == [Extent.SNIPPET]
    assert "HTTP 403" in found.skipped[0].reason


def test_a_doi_of_another_registrar_lives_and_an_unknown_one_is_gone(web):
    web.serve("doi.org/10.5281/data", "<title>Data</title><p>It has 5,120 rows.")
    found = web.look_up("doi:10.5281/data", "doi:10.1000/invented")
    assert [link.is_gone for link in found.links] == [False, True]
    assert contents(found.retrievals[0]) == [("Data", Extent.SNIPPET, "", "It has 5,120 rows.")]


def test_the_rate_that_crossref_states_is_kept(web):
    rate = {"X-Rate-Limit-Limit": "2", "X-Rate-Limit-Interval": "10s"}
    web.serve("api.crossref.org/works/10.1000/x", (200, rate, WORK))
    web.look_up("doi:10.1000/x", "doi:10.1000/y")
    first, second = web.times_of("api.crossref.org")
    assert second - first == 5
