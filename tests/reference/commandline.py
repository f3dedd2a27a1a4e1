"""The page of the command line: what `--help` says of every command."""

import click

from reference.markdown import blocks, prose, table
from wealwoe_adapters.cli.main import main


def page():
    yield "# The command line"
    yield "Every command of `wealwoe` and its flags, as `--help` gives them."
    top = click.Context(main, info_name="wealwoe", **main.context_settings)
    contexts = [*_below(top)]
    rows = ((_link(ctx), prose(ctx.command.get_short_help_str(200))) for ctx in contexts)
    yield table(("Command", "Does"), rows)
    yield from blocks(main.epilog)
    for ctx in contexts:
        yield from _section(ctx)


def _below(ctx):
    if isinstance(ctx.command, click.Group):
        for name in ctx.command.list_commands(ctx):
            own = click.Context(ctx.command.get_command(ctx, name), ctx, name)
            yield from (own, *_below(own))


def _section(ctx):
    command = ctx.command
    yield f"## {ctx.command_path}"
    yield f"`{' '.join([ctx.command_path, *command.collect_usage_pieces(ctx)])}`"
    yield from blocks(command.help)
    records = filter(None, (param.get_help_record(ctx) for param in command.params))
    rows = ((f"`{flag}`", prose(text)) for flag, text in records if text or flag[0] == "-")
    yield table(("Flag", "Meaning"), rows)
    yield from blocks(command.epilog)


def _link(ctx):
    return f"[`{ctx.command_path.removeprefix('wealwoe ')}`](#{ctx.command_path.replace(' ', '-')})"
