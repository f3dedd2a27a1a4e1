"""`wealwoe recap`: an evening as a chat post and a page."""

import sys
from pathlib import Path

import click

from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.stretches import stretch_options
from wealwoe_adapters.picking import Asked
from wealwoe_adapters.text import printable


@click.command("recap", short_help="Sum an evening up, as a chat post and a web page.")
@click.argument("log", type=click.Path(path_type=Path))
@stretch_options
@click.option(
    "--html",
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where to write the page. It replaces only an earlier recap.  "
    "[default: beside the log, as NAME-recap-EVENING.html]",
)
@click.option("--no-page", is_flag=True, help="Only print the post.")
def command(log: Path, asked: Asked, html: Path | None, no_page: bool) -> None:
    """Sum up the last evening of LOG, or the one picked: turning points, pools and luck.

    The chat post is printed, and the page is written to a file.

    The post fits Discord's 2,000 characters and pings nobody. Turning points are the eight most
    surprising moments at most.

    Luck compares each seat's successes with the exact odds of its first throws. Added dice, rerolls
    and luck points are left out, because people spend them on seeing a bad throw. Luck is called
    unusual only after ten rolls, and if fair dice would give some seat such a run on fewer than one
    evening in twenty. That chance is exact up to 1,000 rolls, and approximate beyond. The recap
    counts the rolls that it leaves out, such as undone and hidden ones. It is no audit.
    """
    from wealwoe_adapters.bridges.logs import whole_log
    from wealwoe_adapters.bridges.post import as_post
    from wealwoe_adapters.bridges.saving import new_file
    from wealwoe_adapters.reports.recap import RecapPage, is_recap

    if html and no_page:
        raise click.UsageError("Give --html or --no-page, not both.")
    picked = asked.or_last().pick(log)
    with explaining_forgery(log):
        records = whole_log(log, lambda warning: click.echo(warning, err=True))
        page = RecapPage(records, picked.stretch, picked.evenings, asked.zone)
        post = as_post(page.recap, page.title, page.played, page.chart.weal)
        text = "" if no_page else page.html(log.name)
    if text:
        numbers = dict.fromkeys(str(picked.evenings[end].number) for end in (0, -1))
        html = html or log.with_name(f"{log.stem}-recap-{'-'.join(numbers)}.html")
        with new_file(html, replace=is_recap(html)) as out:
            out.write(text.encode())
    # As bytes, so that the text is UTF-8 whatever the console's encoding.
    sys.stdout.buffer.write(post.encode())
    sys.stdout.buffer.flush()
    if text:
        click.echo("\n" + printable(f"The page is in {html}."), err=True)
