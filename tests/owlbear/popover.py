"""What a person does in the popover, and around it."""

from support.page import press


def seated(popover):
    """The table and the seat on show, once there are some."""
    popover.get_by_role("tablist").wait_for()
    return popover.locator("wealwoe-table").evaluate("({client}) => [client.table, client.seat]")


def use_link(popover, link):
    popover.get_by_label("link").first.fill(link)
    press(popover, "Use the link")


def ask(popover, seat):
    popover.get_by_label("Your name at the table").fill(seat)
    press(popover, "Ask for a seat")


def requests(gm):
    return gm.get_by_role("region", name="Requests").get_by_role("listitem")


def act(popover, call, **data):
    popover.page.evaluate("([call, data]) => act(call, data)", [call, data])


def broadcast(popover, data):
    act(popover, "OBR_BROADCAST_SEND_MESSAGE", channel="wealwoe/seats", data=data)


def holders(table):
    return [token["seat"] for token in table.get("gm", "tokens").json()["tokens"]]


def open_popover(popover):
    popover.page.wait_for_function("'openPopover' in window")
    popover.page.evaluate("openPopover()")


def close_popover(popover):
    popover.page.evaluate("closePopover()")
