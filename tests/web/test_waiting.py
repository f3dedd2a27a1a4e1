"""Nobody is left stuck with no word."""

import pytest

from support.page import accepted, card, events, fill, form, press, send, state

pytestmark = pytest.mark.browser

PROPOSAL = {"do": "spend", "option": "lucky-break", "text": "the rope holds"}


def voting(server):
    table = server.table("rogue", "fighter", "ranger")
    accepted(table, "gm", do="adjust", weal=10, reason="a good night")
    accepted(table, "rogue", **PROPOSAL)
    return table


class Wire:
    """Stands between a page and its server, and can lose messages or hang up."""

    def __init__(self):
        self.deaf = self.down = self.loses_nonces = False
        self.unanswered = []

    def __call__(self, page):
        page.route_web_socket("**/live", self._connect)

    def _connect(self, socket):
        if self.down:
            self.unanswered.append(socket)  # closing it inside this handler deadlocks Playwright
            return
        self.socket = socket
        server = socket.connect_to_server()
        server.on_message(lambda text: self.deaf or socket.send(text))
        socket.on_message(lambda text: (self.loses_nonces and "nonce" in text) or server.send(text))

    def cut(self):
        self.down = True
        self.socket.close()

    def mend(self):
        self.down = False
        for socket in self.unanswered:
            socket.close()


def test_a_vote_counts_though_another_arrived_first(server, sit):
    table, wire = voting(server), Wire()
    ranger = sit(table, "ranger", prepare=wire)
    wire.deaf = True
    accepted(table, "fighter", do="vote", agree=True)
    with table.live("gm") as gm:
        press(ranger, "Agree")
        ranger.get_by_text("Sending your move…").wait_for()
        gm.until("state", seq=8)
    assert state(table)["lucky_breaks"] == [{"side": "party", "text": "the rope holds"}]


def test_everyone_is_told_of_a_vote_that_falls(server, sit, expect):
    table = voting(server)
    rogue = sit(table, "rogue", viewport={"width": 360, "height": 640})
    accepted(table, "fighter", do="vote", agree=False)
    news = rogue.get_by_role("region", name="News")
    expect(news).to_contain_text("fighter votes no. The proposal falls")
    expect(news).to_be_in_viewport(ratio=1)


def test_a_helpers_own_roll_says_what_it_waits_for(server, sit, expect):
    table = server.table("rogue", "fighter")
    accepted(table, "gm", do="call", seat="rogue", helpers=["fighter"])
    accepted(table, "gm", do="call", seat="fighter")
    fighter = sit(table, "fighter")
    expect(card(fighter, 2)).to_contain_text("Waiting on roll 1, which fighter is helping with.")
    expect(fighter.get_by_role("button", name="Your move")).to_have_count(0)


def test_the_gm_plays_on_for_a_player_who_is_offline(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="roll", faces=[1, 2])
    accepted(table, "rogue", do="roll", faces=[3, 4])
    accepted(table, "gm", do="call", seat="rogue", favorable=True)
    gm = sit(table, "gm")
    press(card(gm, 3), "Throw for rogue")
    expect(card(gm, 3).get_by_role("button", name="Pass for rogue")).to_be_visible()
    accepted(table, "rogue", do="add", faces=[9])
    press(card(gm, 3), "Mark rogue away, and choose for them")
    press(card(gm, 3), "Discard the 9 for rogue, rogue's Weal")
    expect(card(gm, 3).locator(".verdict")).to_be_visible()


def test_the_gm_ends_a_vote_that_waits_on_an_offline_player(server, sit, expect):
    table = voting(server)
    accepted(table, "fighter", do="vote", agree=True)
    gm = sit(table, "gm")
    press(gm, "Mark ranger away, and vote without them")
    expect(gm.get_by_label("In effect")).to_contain_text("the rope holds")


def test_presses_while_offline_make_one_roll(server, sit, expect):
    table, wire = server.table("rogue", rules="d20"), Wire()
    rogue = sit(table, "rogue", prepare=wire)
    roll = form(rogue, "A roll")
    wire.cut()
    expect(rogue.get_by_role("button", name="Offline")).to_be_visible()
    press(roll, "Roll")
    expect(rogue.get_by_text("will be sent once you are back online")).to_be_visible()
    press(roll, "Roll")
    press(rogue, "d6")
    expect(rogue.get_by_text("so this one was not sent")).to_be_visible()
    wire.mend()
    expect(card(rogue, 1).locator(".verdict")).to_be_visible()
    expect(rogue.locator(".notice")).to_have_count(0)
    assert len(events(table, "roll-called")) == 1


def test_the_warning_of_a_dropped_throw_can_be_dismissed_and_is_kept(server, sit, expect):
    table, wire = server.table("rogue"), Wire()
    rogue = sit(table, "rogue", prepare=wire)
    wire.loses_nonces = True
    press(rogue, "Roll")
    rogue.wait_for_function(
        "() => document.querySelector('wealwoe-table').client.notebook.notes().length"
    )
    accepted(table, "gm", do="abandon", reason="no answer")
    press(rogue.get_by_role("alert"), "Dismiss")
    expect(rogue.get_by_role("alert")).to_have_count(0)
    expect(rogue.get_by_role("button", name="Warning")).to_have_count(0)
    form(rogue, "", "Proof")
    expect(rogue.get_by_role("tabpanel").locator(".bad")).to_contain_text("abandoned")


def test_a_refusal_is_in_the_pages_words(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="call", seat="rogue", hidden_dc=12)
    gm = sit(table, "gm")
    alert = gm.get_by_role("alert")
    send(gm, "GM", "Amend the roll", Reason="steeper")
    expect(alert).to_contain_text("Say what to amend: “New DC”, “New modifier” or helpers.")
    send(gm, "GM", "Amend the roll", New_DC=14)
    expect(alert).to_contain_text("This roll's DC is hidden. Reveal it first.")
    send(gm, "GM", "Pass a turn", Your_own_dice="1 2")
    expect(alert).to_contain_text("give 1 in “Your own dice”, not 2.")


def test_the_field_for_typed_dice_says_which_dice_in_what_order(server, sit, expect):
    table = server.table(rules="dice-chain", typed_dice=True)
    gm = sit(table, "gm")
    roll = form(gm, "A roll", "Roll")
    fill(roll, Or_target_die="d8", Modifier=-1, Your_own_dice="")
    expect(roll.get_by_label("Your own dice")).to_have_accessible_description(
        "Type in this order: d5, d8"
    )
    turn = form(gm, "Pass a turn", "GM")
    fill(turn, Resting=True, Your_own_dice="")
    expect(turn).to_contain_text("Type in this order: d6, d20")


def test_a_player_in_a_hidden_tab_is_told_of_their_move(server, sit, expect):
    table = server.table("rogue")
    stand_in = """window.told = [];
        window.Notification = class {
            static requestPermission() {}
            constructor(title) { told.push(title) }
            close() { told.push("closed") }
        }"""
    rogue = sit(table, "rogue", prepare=lambda page: page.add_init_script(stand_in))
    form(rogue, "")
    rogue.get_by_label("Alert me to my move").check()
    # A hidden tab draws no frames.
    rogue.evaluate(
        """() => {
            Object.defineProperty(document, "hidden", { value: true });
            window.requestAnimationFrame = () => {};
        }"""
    )
    accepted(table, "gm", do="call", seat="rogue")
    expect(rogue).to_have_title("● Your move · rogue · wealwoe")
    assert rogue.evaluate("told") == ["Your move"]
    accepted(table, "gm", do="cancel", reason="never mind")
    expect(rogue).to_have_title("rogue · wealwoe")
    assert rogue.evaluate("told")[:2] == ["Your move", "closed"]
