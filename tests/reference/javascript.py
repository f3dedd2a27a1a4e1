"""The page of the public JavaScript modules, from their JSDoc."""

import re
from pathlib import Path

from reference.markdown import blocks, prose, table
from wealwoe_adapters import web

_MODULES = {
    "wealwoe": "static/client.js",
    "wealwoe/element": "static/wealwoe-table.js",
    "wealwoe/local": "local/local.js",
    "wealwoe/verify": "static/verify.js",
}
_LINES = re.MULTILINE | re.DOTALL
_DOC = r"(?:/\*\*((?:(?!\*/).)*)\*/\n(?: *//[^\n]*\n)?)?"
_ARGUMENTS = r"(?: = )?(\([^\n]*?\)(?= \{| =>))?"
_EXPORT = re.compile(rf"^{_DOC}export (?:async )?(class|function|const) (\w+){_ARGUMENTS}", _LINES)
_MEMBER = re.compile(rf"^(?:  {_DOC})?(?<=\n)  (async |get |)(\w+)(?=[(;]| =){_ARGUMENTS}", _LINES)
_KINDS = {"attr": "Attribute", "fires": "Event", "cssprop": "CSS property", "csspart": "Part"}


def page():
    yield "# JavaScript"
    yield (
        "The modules of [the JavaScript package](../embedding.md#the-javascript-package). Their "
        "types say more: `types.d.ts` declares every message, and types each reply by what was "
        "sent. Any other module under a server's `/static/` is private."
    )
    for name, path in _MODULES.items():
        yield f"## {name}"
        if path.startswith("static/"):
            yield f"A server offers this module at `/{path}`."
        yield from _module(Path(web.__file__).parent / path)


def _module(path):
    source = path.read_text("utf-8")
    exports = [*_EXPORT.finditer(source)]
    for names, other in re.findall(r'^export \{(.*?)\} from "(.*?)"', source, re.MULTILINE):
        text = (path.parent / other).read_text("utf-8")
        exports += [
            found for found in _EXPORT.finditer(text) if found[3] in re.findall(r"\w+", names)
        ]
        source += text
    sections = [
        found for found in exports if found[2] == "class" and "Error" not in _body(found)[0]
    ]
    yield table(("Export", "Meaning"), (_row(found) for found in exports if found not in sections))
    for found in sections:
        yield from _class(found)
    for doc in re.findall(r"/\*\*((?:(?!\*/).)*@typedef \{object\}.*?)\*/", source, re.DOTALL):
        text, ((_, name, _), *properties) = _read(doc)
        yield from (f"### {name}", *blocks(text))
        yield table(("Property", "Meaning"), ((f"`{key}`", said) for _, key, said in properties))


def _class(found):
    text, tags = _read(found[1])
    yield from (f"### {found[3]}", *blocks(text))
    rows = ((f"`{name}`", _KINDS[tag], said) for tag, name, said in tags if tag in _KINDS)
    yield table(("Name", "Kind", "Meaning"), rows)
    members = _MEMBER.finditer("\n".join(_body(found)))
    yield table(("Member", "Meaning"), (_row(m) for m in members if not m[3].endswith("Callback")))


def _body(found):
    return found.string[found.end() :].partition("\n}")[0].split("\n")


def _row(found):
    doc, kind, name, arguments = found.groups()
    text, tags = _read(doc)
    lines = [prose(text)]
    lines += [f"{_label(tag, key)}: {said}" for tag, key, said in tags if said]
    called = name + arguments if arguments and kind != "get " else name
    return f"`{called}`", "<br>".join(filter(None, lines))


def _label(tag, key):
    return "Returns" if tag == "returns" else f"`{key.rpartition('.')[2]}`"


def _read(doc):
    """A comment's text, and each tag's kind, name and words. Types are left out."""
    text, *tags = re.split(r"(?:^|\s)@", re.sub(r"^ *\* ?", "", doc or "", flags=re.MULTILINE))
    read = []
    for tag in tags:
        kind, _, rest = tag.partition(" ")
        while rest.startswith("{") and "}" in rest:  # from the inside out
            rest = re.sub(r"\{[^{}]*\}", "", rest, count=1).lstrip()
        name, said = ("returns", rest) if kind == "returns" else [*rest.split(None, 1), "", ""][:2]
        read.append((kind, name.strip("[]"), prose(said)))
    return text.strip(), read
