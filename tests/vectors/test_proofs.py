"""The shared vectors, and the evenness of the dice that follow from a secret."""

import hmac
import json
from collections import Counter
from pathlib import Path

import pytest
from attrs import evolve
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from wealwoe.log.records import record_hash
from wealwoe.trust import proofs
from wealwoe_adapters.receipts import Receipt, is_signed

VECTORS = json.loads((Path(__file__).parent / "proofs.json").read_text("utf-8"))
SPAN = 2**32
raw = bytes.fromhex


def test_the_documented_throw():
    secret, sides = b"\1" * 32, (10, 10, 1000)
    made = proofs.commitment(bytes(16), 1, secret, "climb", sides)
    assert made.hex() == "f909abf3f247a2cdfbaddbe04cb8650c47f5e20f960f2ebe09bb45baeb2c2e90"
    assert proofs.witnessed_faces(secret, made, b"\2" * 32, sides) == (2, 6, 97)


def test_a_value_that_would_favour_low_faces_is_thrown_again():
    secret, nonce = b"\1" * 32, (539630).to_bytes(32)
    made = proofs.commitment(bytes(16), 1, secret, "climb", [997])
    first = hmac.digest(secret, b"ww1/die\0" + made + nonce + bytes(8), "sha256")
    assert proofs.face_of(int.from_bytes(first[:4]), 997) is None
    assert proofs.witnessed_faces(secret, made, nonce, [997]) == (969,)


@pytest.mark.parametrize("case", VECTORS["throws"], ids=lambda case: case["name"])
def test_throws(case):
    secret, sides = raw(case["secret"]), case["sides"]
    made = proofs.commitment(raw(case["table"]), case["seq"], secret, case["label"], sides)
    assert made.hex() == case["commitment"]
    assert list(proofs.witnessed_faces(secret, made, raw(case["nonce"]), sides)) == case["faces"]


@pytest.mark.parametrize("case", VECTORS["seals"])
def test_seals(case):
    if "dc" in case:
        content = proofs.dc_content(case["dc"])
        assert proofs.dc_in(content) == case["dc"]
    else:
        content = proofs.faces_content(case["faces"])
        assert list(proofs.faces_in(content)) == case["faces"]
    assert proofs.seal(raw(case["table"]), raw(case["salt"]), content).hex() == case["seal"]


@pytest.mark.parametrize("case", VECTORS["records"])
def test_record_hashes(case):
    assert record_hash(raw(case["previous"]), case["seq"], raw(case["body"])).hex() == case["hash"]


@pytest.mark.parametrize("case", VECTORS["receipts"])
def test_receipts(case):
    receipt = Receipt.parse(case["receipt"])
    parts = {name: raw(case[name]) for name in ("table", "head", "key", "signature")}
    assert receipt == Receipt(count=case["count"], **parts)
    assert str(receipt) == case["receipt"]
    private = Ed25519PrivateKey.from_private_bytes(raw(case["private_key"]))
    assert private.sign(receipt.message) == receipt.signature
    assert is_signed(receipt)
    for other in ({"count": receipt.count + 1}, {"head": bytes(32)}, {"table": bytes(16)}):
        assert not is_signed(evolve(receipt, **other))


def first_rejected(sides):
    """By bisection, so that the test does not repeat the formula."""
    low, high = 0, SPAN
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if proofs.face_of(middle, sides) is None else (middle + 1, high)
    return low


def test_each_die_size_maps_its_accepted_values_evenly():
    for sides in range(1, 1001):
        accepted = first_rejected(sides)
        # As many whole runs of `sides` values as fit are accepted, and a run has each face once.
        assert accepted % sides == 0
        assert SPAN - accepted < sides
        assert all(proofs.face_of(value, sides) is None for value in range(accepted, SPAN))
        for start in (0, accepted // sides // 2 * sides, accepted - sides):
            run = [proofs.face_of(value, sides) for value in range(start, start + sides)]
            assert run == list(range(1, sides + 1))


def test_with_10_bit_values_every_value_of_every_size_is_counted(monkeypatch):
    monkeypatch.setattr(proofs, "_SPAN", 2**10)
    for sides in range(1, 1001):
        counts = Counter(proofs.face_of(value, sides) for value in range(2**10))
        assert counts.pop(None, 0) == 2**10 % sides
        assert counts == dict.fromkeys(range(1, sides + 1), 2**10 // sides)
