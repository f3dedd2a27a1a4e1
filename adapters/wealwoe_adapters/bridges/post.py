"""A recap as one chat post, in the Markdown that Discord and CommonMark share."""

from collections.abc import Sequence

from wealwoe.history.recap import Recap
from wealwoe.narration.phrases import clipped, counted
from wealwoe.state import POOL_DICE
from wealwoe_adapters.bridges.markup import escape_markdown

MOST = 2000
"""Discord's limit. It is counted in UTF-16 units, of which no character has fewer than one."""
_MOST_POINTS = 5
_BARS, _MOST_BARS = "▁▂▃▄▅▆▇█", 24


def as_post(recap: Recap, title: str, played: str, weal: Sequence[float] = ()) -> str:
    """`weal` is that pool over time. To fit, the least turning points go first, and then seats."""
    head = [f"## 🎲 {_text(title, 120)}", f"{played} · {counted(recap.rolls, 'roll')}"]
    weightiest = sorted(recap.points, key=lambda point: -point.weight)[:_MOST_POINTS]
    pools = [f"**The pools** {_bars(weal)}".strip(), told] if (told := recap.pools_told()) else []
    seats = [
        f"- **{_text(luck.name, 60)}**: {luck.score()}"
        + (f" *{luck.verdict(len(recap.luck)).capitalize()}.*" if luck.attempts else "")
        for luck in recap.luck
    ]
    shown = len(seats)
    while True:
        points = [
            f"- **{point.heading}.** {_text(point.text, 160)}"
            + (f" ({point.odds})" if point.odds else "")
            for point in sorted(weightiest, key=lambda point: point.seq)
        ]
        more = [f"- and {counted(len(seats) - shown, 'more seat')}"] if shown < len(seats) else []
        parts = [
            head,
            ["**Turning points**", *points] if points else [],
            pools,
            ["**Luck, against the exact odds**", *seats[:shown], *more] if seats else [],
            [" ".join(caveats)] if (caveats := recap.caveats()) else [],
        ]
        post = "\n\n".join("\n".join(part) for part in parts if part) + "\n"
        if len(post.encode("utf-16-le")) // 2 <= MOST:
            return post
        if len(weightiest) > 2 or not shown:
            weightiest.pop()
        else:
            shown -= 1


def _text(text: str, most: int) -> str:
    return escape_markdown(clipped(text, most))


def _bars(weal: Sequence[float]) -> str:
    count = min(len(weal), _MOST_BARS)
    parts = (weal[n * len(weal) // count : (n + 1) * len(weal) // count] for n in range(count))
    return "".join(_BARS[round(sum(p) / len(p) * (len(_BARS) - 1) / POOL_DICE)] for p in parts)
