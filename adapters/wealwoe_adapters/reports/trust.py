"""The verdict at a report's top, and what is and is not proven."""

from xml.etree.ElementTree import Element

from wealwoe.auditing.verdict import Verdict
from wealwoe_adapters.reports.page import section, tag

_SIGNS = {"good": "✓", "look": "!", "bad": "✕"}
_HOSTS_WORD = (
    "The host made this page, so all of it is the host's word: a rewritten roll would look the "
    "same. To check it elsewhere, save your evidence file at the table, and open it in a verifier "
    "that the host does not run, or give it to wealwoe audit."
)


def verdict_header(verdict: Verdict, by_host: bool) -> Element:
    """The accused cannot give itself a tick."""
    tone, sign, headline = verdict.tone, _SIGNS[verdict.tone], verdict.headline
    if by_host and tone != "bad":
        tone, sign, headline = "look", "?", f"The host says: {headline}"
    links = [
        tag("a", "chip", f"{kind.title}: {len(kind.remarks):,}", href=f"#look-{kind.code}")
        for kind in verdict.notices
        if verdict.tone == "look"
    ]
    return tag(
        "header",
        f"verdict {tone}",
        tag("span", "sign", sign, aria_hidden="true"),
        tag("h1", "", headline),
        tag("p", "", tag("b", "", _HOSTS_WORD)) if by_host else None,
        (tag("p", "", line) for line in (*verdict.lines, links) if line),
        id="verdict",
    )


def trust_section(verdict: Verdict, by_host: bool) -> Element:
    checked = ("The host says that it checked", "look") if by_host else ("Proven", "good")
    columns = []
    for name, claims, title, tone in (
        ("proven", verdict.proven, *checked),
        ("unproven", verdict.unproven, "Only someone's word", "look"),
    ):
        lines = [tag("li", "", claim) for claim in claims]
        body = tag("ul", "", lines) if lines else tag("p", "", "Nothing.")
        columns.append(tag("div", tone, tag("h3", "", title), body, id=name))
    return section("trust", "What is proven, and what is not", tag("div", "columns", columns))
