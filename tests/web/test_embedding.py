"""docs/examples/embed.html, on an origin of its own."""

from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route

from support.page import accepted, card, pools, press, state
from support.server import serving
from wealwoe_adapters.server import create_app

pytestmark = pytest.mark.browser

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "embed.html"
USUAL_SERVER = "http://127.0.0.1:8000"


@pytest.fixture
def site():
    """Serves the example, pointed at the server that `?server=` names."""

    def page(request):
        text = EXAMPLE.read_text(encoding="utf-8")
        assert USUAL_SERVER in text
        return HTMLResponse(text.replace(USUAL_SERVER, request.query_params["server"]))

    with serving(app=Starlette(routes=[Route("/", page)])) as running:
        yield running.url


def embedded(site, table, seat):
    return f"{site}/?server={table.server.url}#table={table.id}&token={table.tokens[seat]}"


def test_another_site_embeds_a_table(site, visit, expect):
    with serving(origins=[site]) as server:
        table = server.table("rogue")
        page = visit(embedded(site, table, "rogue"))
        page.get_by_role("button", name="Swing the sword").click()
        expect(card(page, 1)).to_contain_text("✓ witnessed, checked here")
        expect(page.locator("#last")).to_have_text(f"rogue, {state(table)['last']['total']}")
        expect(page.locator(".felt")).to_have_css("border-radius", "18px")
        assert page.locator(".table").evaluate("table => table.scrollWidth") == 400

        element = page.locator("wealwoe-table")
        element.evaluate("(table, token) => table.setAttribute('token', token)", table.tokens["gm"])
        expect(page.get_by_role("tab", name="GM")).to_be_visible()
        expect(page.get_by_role("list", name="Seats")).to_contain_text("rogueoffline")
        closed = """async table => {
            const { client } = table;
            table.remove();
            await Promise.resolve();
            return client.status;
        }"""
        assert element.evaluate(closed) == "closed"


def test_the_manuals_client_example_runs(site, visit):
    manual = (EXAMPLE.parents[1] / "embedding.md").read_text(encoding="utf-8")
    code = manual.split("```js\n")[1].split("```")[0]
    code = code.replace('from "wealwoe"', f'from "{USUAL_SERVER}/static/client.js"')
    with serving(origins=[site]) as server:
        page, said = visit(f"{site}/?server={server.url}"), []
        page.on("console", lambda line: said.append(line.text))
        with page.expect_console_message(lambda line: line.text.startswith("closed")):
            module = code.replace(USUAL_SERVER, server.url) + "console.log(client.status);"
            page.add_script_tag(content=module, type="module")
    assert len(said) == 3 and "Climb" in said[0] and said[1] == "called"


def test_a_site_that_is_not_allowed_is_told_so(site, server, visit, expect):
    page = visit(embedded(site, server.table("rogue"), "rogue"))
    expect(page.locator("wealwoe-table")).to_contain_text("may not allow this page's origin")


def test_the_page_works_where_the_app_is_mounted(visit, expect):
    app = create_app("memory:")
    with serving(app=Starlette(routes=[Mount("/dice", app)], lifespan=app.lifespan)) as outer:
        page = visit(f"{outer.url}/dice")
        page.get_by_role("button", name="Open the table").click()
        expect(pools(page)).to_have_accessible_name("Weal 5, Woe 5")
        page.get_by_role("button", name="Link for spectators").click()
        link = page.get_by_role("textbox", name="Link for spectators").input_value()
        assert link.startswith(f"{outer.url}/dice/#table=")


def test_the_element_fits_any_parent_takes_styles_and_marks_old_records(site, visit, expect):
    with serving(origins=[site]) as server:
        table = server.table("rogue", rules="d20")
        accepted(table, "rogue", do="roll")
        listen = """window.heard = [];
            const hear = ({ detail }) => heard.push([detail.record.seq, detail.old]);
            addEventListener("wealwoe-record", hear);"""
        page = visit(embedded(site, table, "rogue"), prepare=lambda p: p.add_init_script(listen))
        card(page, 1).wait_for()
        accepted(table, "gm", do="note", text="new")
        expect(page.get_by_role("log")).to_contain_text("new")
        assert page.evaluate("heard") == [[1, True], [2, True], [3, True], [4, False]]

        element = page.locator("wealwoe-table")
        element.evaluate("table => table.style.width = 'auto'")
        for parent in (
            "display: flex",
            "display: flex; flex-direction: column; align-items: center",
            "display: grid; grid-template-columns: auto 1fr; justify-items: start",
            "display: inline-block",
            "display: flex; width: 330px",
        ):
            page.evaluate("style => document.body.style = style", parent)
            assert 330 <= element.bounding_box()["width"] <= 1280, parent
        assert element.bounding_box()["width"] == 330

        for theme in ("light", "dark"):
            element.evaluate("(table, theme) => table.setAttribute('theme', theme)", theme)
            expect(page.locator(".table")).to_have_css("color-scheme", theme)
        red = "rgb(200, 0, 0)"
        for name, where, effect in [
            ("background", ".table", "background-color"),
            ("panel", ".story", "background-color"),
            ("felt", ".felt", "background-color"),
            ("text", ".table", "color"),
            ("accent", "button.primary", "background-color"),
        ]:
            page.add_style_tag(content=f"body {{ --wealwoe-{name}: {red} }}")
            expect(page.locator(where).first).to_have_css(effect, red)
        page.add_style_tag(content="body { --wealwoe-font: monospace }")
        expect(page.locator(".table")).to_have_css("font-family", "monospace")
        for part in ("table", "bar", "felt", "card", "panel", "story"):
            page.add_style_tag(content=f"wealwoe-table::part({part}) {{ padding-top: 7px }}")
            expect(page.locator(f"[part={part}]").first).to_have_css("padding-top", "7px")


def test_a_roll_by_the_site_ends_a_replay(site, visit, expect):
    with serving(origins=[site]) as server:
        page = visit(embedded(site, server.table("rogue", rules="d20"), "rogue"))
        press(page, "Previous record")
        expect(page.get_by_text("Record 1 of 2.")).to_be_visible()
        press(page, "Swing the sword")
        expect(card(page, 1)).to_be_visible()
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "Live")
