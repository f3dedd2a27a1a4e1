"""Evenings over HTTP."""


def test_a_spectator_gets_the_evenings_and_a_recap_with_no_secret(table):
    table.send("gm", do="session", name="The crypt")
    table.send("gm", do="dice", formula="1d20+54321", label="ambush", hidden=True)
    assert [e["number"] for e in table.send(None, ask="evenings")["evenings"]] == [0, 1]
    assert table.send(None, ask="rolls")["rolls"][0]["total"] is None
    page = table.get(None, "recap", zone="Asia/Tokyo")
    assert "<h1>The crypt</h1>" in page.text and "JST" in page.text
    assert "1 roll still hidden" in page.text
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert table.get(None, "recap", evening=0, format="markdown").text.startswith("## 🎲 Evening 0")
    for bad in ({"evening": 7}, {"zone": "Mars"}, {"until": 5}):
        assert table.get(None, "recap", **bad).status_code == 400
