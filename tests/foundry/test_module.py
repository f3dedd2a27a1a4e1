"""The served zip in Chromium, in a stand-in for Foundry, with a real `wealwoe serve`."""

import hashlib
import json
import re
import time

import pytest

from support.browser import DESKTOP, chromium, watch_errors
from support.foundry import World
from support.server import PATIENCE, HostedTable, serve_command, serving, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.browser]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    world, folder = World(), tmp_path_factory.mktemp("served")
    with (
        chromium("--no-proxy-server") as browser,
        serving(app=world.app) as foundry,
        serve_command(folder, "--origin", foundry.url) as server,
    ):
        manifest = server.http.get("/foundry/module.json").json()
        world.install(server.http.get(manifest["download"]).content)
        yield browser, world, foundry.url, server


class Evening:
    def __init__(self, site):
        self.browser, self.world, self.url, self.server = site
        self.pages = []
        self.world.reset()

    def enter(self, user, version=13, token=None, context=None, url=None):
        """Each user has a browser of their own."""
        context = context or self.browser.new_context(viewport=DESKTOP, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE * 1000)
        if token:
            role = "gm" if user[0] == "G" else "player"
            key = f"wealwoe-foundry {self.server.url}/ stand-in {user} {role}"
            kept = json.dumps({"table": self.table.id, "tokens": {self.table.id: token}})
            context.add_init_script(f"localStorage[{key!r}] ??= {kept!r}")
        page = context.new_page()
        page.errors = watch_errors(page)
        self.pages.append(page)
        page.goto(f"{url or self.url}/game?user={user}&version={version}")
        page.wait_for_function("!chat.disabled")
        if token:
            page.locator("[role=tablist]").wait_for(state="attached")
        return page

    def tie(self, rules="d20", **options):
        """A world that is tied already, and its GM's page."""
        self.table = self.server.table("Ann", rules=rules, typed_dice=True, **options)
        self.world.settings |= {"wealwoe.server": self.server.url, "wealwoe.table": self.table.id}
        gm = self.enter("Gail", token=self.table.tokens["gm"])
        wait_for(lambda: "wealwoe.posted" in self.world.settings)
        return gm

    def do(self, seat, do, /, **fields):
        reply = self.table.send(seat, do=do, **fields)
        assert reply["ok"], reply
        return reply

    def posted(self):
        """Waits until the chat has caught up, and gives its totals."""

        def caught_up():
            now = self.table.send("gm", ask="state")
            posted = self.world.settings["wealwoe.posted"]
            return posted == f"{self.table.id} {now['seq']}" and not now["state"]["throws"]

        wait_for(lambda: time.sleep(0.05) or caught_up())
        return [message["content"] for message in self.world.messages.values()]

    def commands(self):
        time.sleep(0.05)  # It is polled, and a token has an allowance.
        records = self.table.get("gm", "records").json()["records"]
        return [each["command"] for each in records if each["command"]["do"] == "roll"]


@pytest.fixture
def evening(site):
    yield (evening := Evening(site))
    for page in evening.pages:
        page.context.close()
    wait_for(lambda: not evening.world.pages)
    refused = ("Failed to load resource", "Access to fetch")
    assert [e for page in evening.pages for e in page.errors if not e.startswith(refused)] == []


def type_line(page, line):
    page.get_by_label("Chat").fill(line)
    page.get_by_label("Chat").press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def notified(page, words):
    page.wait_for_function("w => seen.notifications.some((text) => text.includes(w))", arg=words)


def test_a_gm_ties_the_world_and_two_players_take_seats_and_roll(evening):
    gm, ann, bo = evening.enter("Gail", 12), evening.enter("Ann", 12), evening.enter("Bo", 13)
    press(gm, "The dice table")
    assert gm.get_by_label("The server's address").input_value() == f"{evening.server.url}/"
    press(gm, "Connect")
    gm.get_by_label("Rules").select_option("d20")
    press(gm, "Open a new table")
    type_line(ann, "/ww")
    press(bo, "The dice table")
    press(gm, "Close Window")  # A request opens it again.
    for player in (ann, bo):
        press(player, "Ask for a seat")
        press(gm, "Grant")
        player.get_by_role("tablist").wait_for()
    notified(gm, "Ann asks to join")

    press(ann, "Close Window")
    type_line(ann, "/ww roll +3 dc 13")
    bo.locator("#log li").wait_for()
    pockets = [
        json.loads(
            page.evaluate("Object.entries(localStorage).find(([k]) => /foundry/.test(k))[1]")
        )
        for page in (gm, ann, bo)
    ]
    table, tokens = pockets[0]["table"], [pocket["tokens"][pocket["table"]] for pocket in pockets]
    assert not any(token in said for token in tokens for said in evening.world.heard)
    evening.table = HostedTable(evening.server, table, {"gm": tokens[0]})
    result = evening.table.send("gm", ask="state")["state"]["last"]
    assert evening.posted() == [str(result["total"])]
    assert bo.evaluate("seen.animated") == [[[20, result["total"] - 3]]]
    assert re.fullmatch(r"Ann \w+ against DC 13 = \d+", bo.locator("#log li").inner_text())
    (command,) = evening.commands()
    assert (command["witness"], bool(command["signature"])) == ("Ann", True)
    assert (ann.evaluate("seen.said"), ann.locator("#wealwoe").count()) == ([], 0)


def test_a_server_that_refuses_or_misses_the_page_says_what_to_do(evening):
    elsewhere = evening.url.replace("127.0.0.1", "localhost")
    gm = evening.enter("Gail", url=elsewhere)
    type_line(gm, "/ww")
    for address, words in [
        (evening.server.url, f"start it again with: --origin {elsewhere}"),
        (elsewhere, "No wealwoe server answers this browser"),
        ("dice", "A server's address is like"),
    ]:
        gm.get_by_label("The server's address").fill(address)
        press(gm, "Connect")
        gm.get_by_role("alert").filter(has_text=words).wait_for()
    assert evening.world.settings == {}
    type_line(gm, "/ww roll")
    notified(gm, "You have no seat")


def test_a_seat_is_not_taken_to_another_server(evening):
    gm = evening.tie()
    evening.world.settings["wealwoe.server"] = evening.server.url.replace("127.0.0.1", "localhost")
    gm.reload()
    type_line(gm, "/ww")
    gm.get_by_text("this browser holds no GM's link").wait_for()
    assert gm.locator("wealwoe-table").count() == 0


def test_each_roll_is_posted_once_whichever_gms_come_and_go(evening):
    gail = evening.tie()
    token = evening.table.tokens["gm"]
    gus = evening.enter("Gus", 12, token)
    second_tab = evening.enter("Gail", token=token, context=gail.context)
    evening.do("gm", "roll", count=3, faces=[1, 2, 3])
    assert evening.posted() == ["1", "2", "3"]

    second_tab.close()  # It was the poster, and its user is still here.
    evening.do("Ann", "roll", faces=[4])
    assert evening.posted()[3:] == ["4"]
    assert gus.evaluate("seen.animated") == [[[20, face]] for face in (1, 2, 3, 4)]

    gus.close()
    gail.goto(f"{evening.url}/stand_in.js")  # away from the game
    ann = evening.enter("Ann")
    evening.do("Ann", "roll", faces=[5])
    # As if the last poster had gone before it could say how far it got.
    evening.world.settings["wealwoe.posted"] = f"{evening.table.id} 0"
    gail.goto(f"{evening.url}/game?user=Gail&version=13")
    assert evening.posted() == ["1", "2", "3", "4", "5"]
    assert evening.world.created == [1, 2, 3, 4, 5]
    ann.locator("#log li").nth(4).wait_for()
    assert ann.evaluate("seen.animated") == []
    sounds = [message["sound"] for message in evening.world.messages.values()]
    assert sounds == ["sounds/dice.wav"] * 4 + [None]


def test_a_message_that_a_player_made_with_a_rolls_id_is_replaced(evening):
    gm, ann = evening.tie(), evening.enter("Ann")
    evening.do("Ann", "roll", faces=[20])
    assert evening.posted() == ["20"]
    (first,) = evening.world.messages.values()
    name = hashlib.sha256(f"{evening.table.id} 2".encode()).hexdigest()[:16]
    settled = evening.table.send("gm", ask="state")["seq"] + 1
    flags = {"wealwoe": {"roll": 2, "settled": settled}}
    squatter = first | {"_id": name, "author": "Ann", "whisper": ["Ann"], "flags": flags}
    ann.evaluate("(data) => ChatMessage.create(data, { keepId: true })", squatter)
    gm.locator("#log li").nth(1).wait_for()
    assert evening.do("Ann", "roll", faces=[1])["seq"] == settled
    assert evening.posted() == ["20", "1"]
    assert [evening.world.messages[name][key] for key in ("author", "whisper")] == ["Gail", []]


def test_a_log_that_was_restored_to_an_earlier_day_is_posted_from_its_end(evening):
    gm = evening.tie()
    evening.world.settings["wealwoe.posted"] = f"{evening.table.id} 500"
    gm.reload()
    assert evening.posted() == []
    evening.do("Ann", "roll", faces=[7])
    assert evening.posted() == ["7"]


def test_messages_follow_corrections_and_keep_secrets_and_text(evening):
    gm = evening.tie()
    label = "<img src=x onerror=alert(1)> [[1d6]] @UUID[x]"
    evening.do("Ann", "roll", dc=13, label=label, faces=[12], **{"as": "<i>Mira"})
    assert evening.posted() == ["12"]
    shown = gm.locator("#log li").inner_text().replace("\u200b", "")
    assert shown == f"‹i›Mira {label} · failure against DC 13 = 12"
    evening.do("gm", "amend", roll=1, modifier=2, reason="Guidance")
    assert evening.posted() == ["14"]

    gm.evaluate("local['core.rollMode'] = 'blindroll'")
    assert gm.evaluate("game.modules.get('wealwoe').api.say('roll = 19')")["events"]
    evening.do("Ann", "roll", faces=[3])
    assert evening.posted() == ["14", "3"]
    assert [message["whisper"] for message in evening.world.messages.values()] == [[], []]
    evening.do("gm", "undo", reason="A slip")
    assert evening.posted() == ["14"]
    evening.do("gm", "reveal", roll=2)
    assert evening.posted() == ["14", "19"]

    gm.evaluate("[...game.messages.values()][0].delete()")
    evening.do("gm", "amend", roll=1, modifier=3, reason="And a flask")
    assert (evening.posted(), evening.world.created) == (["19"], [1, 3, 2])
    type_line(gm, "/ww <b>bold</b>")
    notified(gm, "<b>bold</b>")


def test_the_window_keeps_its_keys_its_styles_and_its_connection(evening):
    evening.tie("weal-woe")
    ann = evening.enter("Ann", 12, evening.table.tokens["Ann"])
    sockets = []
    ann.on("websocket", lambda socket: sockets.append(socket))
    evening.do("gm", "call", seat="Ann", dc=10)  # Her move opens the window.
    line = ann.get_by_label("Type a line")
    line.click()
    ann.keyboard.type("odds +3 dc 13")
    assert (line.input_value(), ann.evaluate("seen.shortcuts")) == ("odds +3 dc 13", [])
    style = "(field) => ['textShadow', 'userSelect'].map((name) => getComputedStyle(field)[name])"
    assert ann.get_by_role("heading").first.evaluate(style) == ["none", "text"]
    ann.get_by_role("tab", name="Proof").click()  # It scrolls that far.
    press(ann, "Close Window")
    type_line(ann, "/ww odds +3 dc 13")
    assert "%" in ann.get_by_role("region", name="Answer").inner_text()
    assert (sockets, evening.world.messages) == ([], {})

    ann.evaluate("Hooks.on('wealwoe.record', (record, lines) => (seen.told = lines))")
    ann.evaluate("game.modules.get('wealwoe').api.send({ do: 'note', text: 'From a macro' })")
    ann.wait_for_function("seen.told?.join().includes('From a macro')")


def test_dnd5e_sends_checks_saves_and_attacks_with_what_they_add(evening):
    gm = evening.tie()
    ann = evening.enter("Ann", token=evening.table.tokens["Ann"])

    def sent(page, **test):
        before = len(evening.commands())
        assert page.evaluate("(test) => d20Test(test)", test) is False
        command = wait_for(lambda: evening.commands()[before:])[0]
        evening.posted()
        assert (command["as"], command["label"]) == (
            test.get("actor", {"name": "Mira"})["name"],
            "A test",
        )
        fields = ("kind", "modifier", "bonus", "advantage", "disadvantage", "dc")
        return {name: command[name] for name in fields if command.get(name)}

    blessed = "+ 3 + 2 + 1d4[Bless] + - 1d6 + - 2 + 2 * - 1 + floor(5/2)"
    assert sent(ann, names=["SavingThrow"], adds=blessed, options={"target": 14}) == {
        "kind": "save",
        "modifier": 3,
        "bonus": "1d4 - 1d6",
        "dc": 14,
    }
    stealth = {"advantageMode": -1, "reliableTalent": True}
    check = sent(ann, names=["skill", "abilityCheck"], adds="- 1", options=stealth)
    assert (check["modifier"], check["disadvantage"]) == (-1, 1)
    notified(ann, "no place for a limit on the d20")

    shot = {"names": ["attack"], "options": {"target": 17, "advantageMode": 1, "ammunition": "id"}}
    assert sent(ann, **shot) == {"kind": "attack", "advantage": 1}  # dnd5e hides an AC by default
    notified(ann, "Mark off what you shot")
    assert "dc" not in sent(gm, **shot, actor={"name": "Goblin"})
    assert evening.table.send("gm", ask="state")["state"]["unrevealed"] == [4]
    ann.evaluate("local['dnd5e.attackRollVisibility'] = 'all'")
    assert sent(ann, **shot)["dc"] == 17

    requested = {"requestResult": {"requestId": "id"}}
    for page, test in [
        (ann, {"names": ["deathSave", "SavingThrow"]}),
        (ann, {"names": ["initiativeDialog", "abilityCheck"], "process": {"evaluate": False}}),
        (ann, {"names": ["attack"], "posting": {"create": False}}),
        (ann, {"names": ["skill"], "posting": {"data": {"flags": {"dnd5e": requested}}}}),
        (ann, {"names": ["AbilityCheck"], "posting": {"rollMode": "blindroll"}}),
        (gm, {"names": ["AbilityCheck"], "actor": {"name": "Mira", "hasPlayerOwner": True}}),
    ]:
        assert page.evaluate("(test) => d20Test(test)", test) is True
    ann.evaluate("game.settings.set('wealwoe', 'sheets', false)")
    assert ann.evaluate("d20Test({ names: ['attack'] })") is True

    evening.do("gm", "set-options", rules="weal-woe")
    ann.evaluate("game.settings.set('wealwoe', 'sheets', true)")
    ann.evaluate("game.modules.get('wealwoe').api.ask({ ask: 'state' })")
    ann.evaluate("d20Test({ names: ['attack'], options: { advantageMode: 1 } })")
    notified(ann, "player_circumstances")
    evening.do("gm", "set-options", options={"player_circumstances": True})
    ann.evaluate("d20Test({ names: ['attack'], options: { advantageMode: 1 } })")
    assert wait_for(lambda: evening.commands()[5:])[0]["favorable"] is True

    gm.evaluate("game.settings.set('wealwoe', 'table', '0'.repeat(32))")
    ann.get_by_role("heading", name="names another table", include_hidden=True).wait_for(
        state="attached"
    )
    assert ann.evaluate("d20Test({ names: ['attack'] })") is True
    type_line(ann, "/ww roll")
    notified(ann, "Nothing was sent, since the world is now tied to another table")


def test_a_private_roll_from_a_sheet_names_nobody(evening):
    gm = evening.tie()
    gm.evaluate("local['dnd5e.challengeVisibility'] = 'all'")
    test = {"names": ["skill"], "actor": {"name": "Assassin"}, "options": {"target": 987}}
    assert not gm.evaluate("(test) => d20Test(test)", test | {"posting": {"rollMode": "gmroll"}})
    (command,) = wait_for(evening.commands)
    assert (command["hidden"], {"as", "label", "dc"} & command.keys()) == (True, set())
    evening.do("gm", "reveal", roll=1)
    assert "DC 987" in gm.locator("#log li").inner_text()


def test_foundry_keeps_a_sheets_roll_that_the_tables_rules_would_refuse(evening):
    gm = evening.tie("dice-chain")
    assert gm.evaluate("d20Test({ names: ['attack'] })") is True
    notified(gm, "the table's rules have no such roll")
