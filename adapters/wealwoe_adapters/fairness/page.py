"""A report as one web page, with no script and nothing to fetch."""

from html import escape
from pathlib import Path

from wealwoe_adapters.fairness import sentences
from wealwoe_adapters.fairness.judging import Group, Report
from wealwoe_adapters.text import first_bytes, printable

_OPENING = '<!doctype html>\n<html lang="en" class="wealwoe-dice-report">\n'

_STYLE = """
:root { color-scheme: light dark; --bar: #4a78b0; --flag: #c2452d; --rule: #8885; }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h1, h3, caption, p { overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; }
h3 { margin: 0; font-size: 1rem; }
.summary { font-size: 1.2rem; }
section { border-left: .3rem solid var(--rule); padding-left: .8rem; margin: 1rem 0; }
section p { margin: 0; }
.suspect { border-color: var(--flag); --bar: var(--flag); }
.charts { display: grid; gap: 2rem; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr)); }
table { border-collapse: collapse; width: 100%; font-size: .85rem; }
caption { font-weight: 600; text-align: left; font-size: 1rem; }
th, td { text-align: right; padding: 0 .4rem 0 0; font-weight: 400; white-space: nowrap; }
.plot { width: 100%; position: relative; text-align: left; padding: 0; }
.plot i { display: block; height: .9rem; background: var(--bar); print-color-adjust: exact; }
.plot b { position: absolute; top: 0; bottom: 0; border-left: 2px solid; }
"""


def may_replace(path: Path) -> bool:
    """Whether a file is an earlier report, or empty: anything else may be someone's only copy."""
    return first_bytes(path, len(_OPENING)) in (b"", _OPENING.encode())


def as_html(report: Report, name: str) -> str:
    """The words first, then a histogram for each group. `name` is the tested file's."""
    title = escape(f"The dice of {printable(name)}")
    verdicts = "".join(
        f"<section{_marked(group)}><h3>{'Suspect: ' if group.suspect else ''}"
        f"{escape(sentences.heading(group))}</h3><p>{escape(sentences.verdict(group))}</p></section>\n"
        for group in report.groups
    )
    notes = "".join(f"<li>{escape(note)}</li>" for note in sentences.notes(report))
    return f"""{_OPENING}<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{_STYLE}</style>
<main>
<h1>{title}</h1>
<p class="summary">{escape(sentences.summary(report))}</p>
<h2>By person and die</h2>
{verdicts}{f"<h2>Left out or assumed</h2><ul>{notes}</ul>" if notes else ""}
<h2>How it is tested</h2>
<p>{escape(sentences.METHOD)}</p>
<h2>Histograms</h2>
<div class="charts">
{"".join(map(_histogram, report.groups))}</div>
</main>
</html>
"""


def _marked(group: Group) -> str:
    return ' class="suspect"' if group.suspect else ""


def _histogram(group: Group) -> str:
    bars = sentences.bars(group)
    scale = 99 / max(max(bar.count, bar.expected) for bar in bars)
    rows = "".join(
        f'<tr><th scope="row">{bar.faces}</th><td>{bar.count:,}</td>'
        f'<td class="plot" title="{bar.expected:,.1f} expected">'
        f'<i style="width:{bar.count * scale:.1f}%"></i>'
        f'<b style="left:{bar.expected * scale:.1f}%"></b></td></tr>'
        for bar in bars
    )
    return (
        f"<table{_marked(group)}><caption>{escape(sentences.heading(group))}</caption>"
        '<tr><th scope="col">Face</th><th scope="col">Throws</th>'
        f'<th scope="col" class="plot">The line is the expected count</th></tr>{rows}</table>\n'
    )
