"""Foundry worlds, whose databases are written by LevelDB itself."""

import json
import shutil

import plyvel
import pytest

from wealwoe_adapters.bridges import Roll, Unreadable, archives, read_file


def message(face, time, **more):
    die = {"class": "Die", "number": 1, "faces": 20, "results": [{"result": face, "active": True}]}
    roll = json.dumps({"formula": "1d20", "total": face, "terms": [die]})
    fields = {"speaker": {}, "author": "u1", "timestamp": time, "rolls": [roll]}
    return json.dumps(fields | more).encode()


@pytest.fixture
def world(tmp_path):
    """Open, as while Foundry runs. Changes lie both in compacted tables and in the log."""
    folder = tmp_path / "Data" / "worlds" / "ours"
    (folder / "data").mkdir(parents=True)
    with plyvel.DB(str(folder / "data" / "users"), create_if_missing=True) as users:
        users.put(b"!users!u1", b'{"_id": "u1", "name": "ann"}')
    (folder / "data" / "messages.db").write_bytes(message(1, 1) + b"\n")  # from before migration
    with plyvel.DB(str(folder / "data" / "messages"), create_if_missing=True) as chat:
        for key, face, time in ("z", 4, 1), ("y", 5, 2), ("x", 6, 3), ("w", 7, 4):
            chat.put(f"!messages!{key}".encode(), message(face, time, content="long " * 9000))
        chat.compact_range(start=b"!", stop=b"~")
        assert list((folder / "data" / "messages").glob("*.ldb"))
        chat.delete(b"!messages!y")
        chat.put(b"!messages!x", message(16, 3, content="long " * 9000))
        chat.put(b"!messages!a", message(20, 5))
        yield folder


def faces(path):
    return [(item.who, item.total) for item in read_file(path) if isinstance(item, Roll)]


LIVE = [("ann", 4), ("ann", 16), ("ann", 7), ("ann", 20)]


@pytest.mark.parametrize("part", ["data/messages", "data", ".", "..", "../..", "../../.."])
@pytest.mark.parametrize("zipped", [False, True])
def test_a_world_gives_its_live_messages_in_order(world, part, zipped, tmp_path_factory):
    path = (world / part).resolve()
    if zipped:
        name = shutil.make_archive(tmp_path_factory.mktemp("out") / "world", "zip", path)
        path = type(path)(name)
    alone = zipped and part == "data/messages"
    assert faces(path) == [("u1" if alone else who, face) for who, face in LIVE]


def test_the_folder_is_left_as_it_was(world):
    def files():
        return {path: path.stat().st_mtime_ns for path in world.rglob("*")}

    before = files()
    assert faces(world) == LIVE
    assert files() == before


def test_a_table_that_is_left_over_brings_no_deleted_message_back(tmp_path):
    with plyvel.DB(str(tmp_path), create_if_missing=True) as chat:
        chat.put(b"!messages!a", message(3, 1))
        chat.put(b"!messages!b", message(9, 2))
        chat.compact_range(start=b"!", stop=b"~")
        old = {path: path.read_bytes() for path in tmp_path.glob("*.ldb")}
        chat.delete(b"!messages!a")
        chat.compact_range(start=b"!", stop=b"~")
    for path, data in old.items():
        assert not path.exists()
        path.write_bytes(data)
    assert faces(tmp_path) == [("u1", 9)]


def test_an_old_world_is_read_from_its_file(world, tmp_path):
    shutil.rmtree(world / "data" / "messages")
    (world / "data" / "users.db").write_text('{"_id": "u1", "name": "ben"}\n')
    zipped = type(world)(shutil.make_archive(tmp_path / "old", "zip", world.parent))
    assert faces(world) == faces(zipped) == [("ben", 1)]


def test_what_is_not_one_whole_chat_says_why(world, tmp_path, monkeypatch):
    (table,) = (world / "data" / "messages").glob("*.ldb")
    with pytest.raises(Unreadable, match="Import its folder"):
        faces(table)
    with pytest.raises(Unreadable, match="holds no chat messages"):
        faces(world / "data" / "users")
    copy = shutil.copytree(world, world.with_name("theirs"))
    with pytest.raises(Unreadable, match=r"several worlds.*ours, theirs"):
        faces(world.parent)
    (copy / table.relative_to(world)).write_bytes(table.read_bytes()[:-20])
    with pytest.raises(Unreadable, match="damaged or incomplete"):
        faces(copy)
    (copy / table.relative_to(world)).unlink()
    with pytest.raises(Unreadable, match="ldb is missing"):
        faces(copy)
    shutil.rmtree(copy / "data")
    with pytest.raises(Unreadable, match="holds no Foundry chat"):
        faces(copy)
    zipped = type(world)(shutil.make_archive(tmp_path / "world", "zip", world))
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    for path in world, zipped:
        with pytest.raises(Unreadable, match="larger than the limit"):
            faces(path)
