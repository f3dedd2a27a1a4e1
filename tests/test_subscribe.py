import pytest

from wealwoe import Join, MemoryStore, Note, Refused, StoreError, Table


def note(text="x", **fields):
    return Note(by="gm", text=text, **fields)


def test_each_new_record_comes_once_it_is_stored():
    store = MemoryStore()
    table, seen = Table.start(gm="gm", store=store), []
    stop = table.subscribe(lambda record: seen.append((record, len(list(store.read(0))))))
    first = table.send(note(id="k"))
    table.send(note(id="k"))
    with pytest.raises(Refused):
        table.send(Join(by="gm"))
    stop()
    stop()
    table.send(note())
    assert seen == [(first, 2)]


def test_a_record_that_was_not_stored_does_not_come(monkeypatch):
    def full(self, record):
        raise StoreError("The disk is full.")

    table, seen = Table.start(gm="gm"), []
    table.subscribe(seen.append)
    monkeypatch.setattr(MemoryStore, "append", full)
    with pytest.raises(StoreError):
        table.send(note())
    assert seen == []


def test_a_callback_that_raises_is_logged_and_harms_nothing(caplog):
    table, seen = Table.start(gm="gm"), []
    table.subscribe(lambda record: 1 / 0)
    table.subscribe(seen.append)
    sent = [table.send(note()), table.send(note())]
    assert seen == sent == list(table.read(1))
    assert [entry.exc_info[0] for entry in caplog.records] == [ZeroDivisionError] * 2
    assert "record 2" in caplog.text


def test_order_holds_with_another_writer_and_a_callback_that_sends():
    store = MemoryStore()
    table, seen = Table.start(gm="gm", store=store), []
    other = Table(store)
    table.subscribe(lambda record: type(record.command) is Join and table.send(note("welcome")))
    table.subscribe(seen.append)
    other.send(Join(by="ann"))
    other.send(Join(by="ben"))
    assert table.refresh() == 2
    other.send(Join(by="cy"))
    assert table.send(Join(by="di")).command.by == "di"
    assert seen == list(table.read(1))
    assert len(seen) == 8


def test_a_callback_can_end_one_subscription_and_begin_another():
    table, ended, begun = Table.start(gm="gm"), [], []
    table.subscribe(lambda record: record.seq == 2 and (stop(), table.subscribe(begun.append)))
    stop = table.subscribe(ended.append)
    table.send(note())
    last = table.send(note())
    assert (ended, begun) == ([], [last])
