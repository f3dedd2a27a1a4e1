"""Finding things on the browser's table as a person would: by their roles and labels."""

from support.browser import BROWSER, downloaded


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def download(within, name):
    return downloaded(within.get_by_role("button", name=name, exact=True))


def card(page, roll):
    return page.get_by_role("article", name=f"Roll {roll}", exact=True)


def pools(page):
    return page.get_by_role("img", name="Weal", exact=False).first


def fill(form, **fields):
    """Each name is a field's label. True ticks a box, and a select takes the words on show."""
    for label, value in fields.items():
        field = form.get_by_label(label.replace("_", " "), exact=True)
        if value is True:
            field.check()
        elif field.evaluate("field => field.localName") == "select":
            field.select_option(label=value)
        else:
            if BROWSER == "firefox" and field.input_value():
                # There Playwright adds to what a number field holds, even on a bare page.
                field.press("ControlOrMeta+a")
                field.press("Delete")
            field.fill(str(value))


def form(page, name, tab=None):
    """A form, with its tab chosen and every fold open."""
    if tab:
        page.get_by_role("tab", name=tab).click()
        page.get_by_role("tabpanel", name=tab).wait_for()
    page.locator("[role=tabpanel] details").evaluate_all("all => all.forEach(d => d.open = true)")
    return page.get_by_role("form", name=name, exact=True)


def send(page, tab, name, **fields):
    """Fill in a form that is named after its button, and press that."""
    found = form(page, name, tab)
    fill(found, **fields)
    press(found, name)


def throw(page, roll, button, faces):
    fill(card(page, roll), Your_own_dice=faces)
    press(card(page, roll), button)


def accepted(table, seat, /, **message):
    reply = table.send(seat, **message)
    assert reply["ok"], reply
    return reply


def state(table):
    return table.get(table.gm, "state").json()["state"]


def events(table, kind):
    records = table.get(table.gm, "records").json()["records"]
    return [event for record in records for event in record["events"] if event["type"] == kind]
