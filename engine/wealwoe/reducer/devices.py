"""The keys that sign for each seat."""

from wealwoe import events as e
from wealwoe import limits
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import on
from wealwoe.state import Device, Draft


@on(e.DeviceAdded)
def _added(state: Draft, event: e.DeviceAdded) -> None:
    devices = list(state.devices)
    same_seat = [device for device in devices if device.seat == event.by]
    if len(same_seat) >= limits.SEAT_DEVICES:
        # The seat's own go last, or a host could push them out with keys that it made.
        devices.remove(min(same_seat, key=lambda device: device.standing == "own"))
    elif len(devices) >= limits.SEAT_DEVICES * limits.SEATS:
        devices.remove(min(devices, key=lambda device: state.seat(device.seat) is not None))
    new = Device(
        seat=event.by, key=event.key, since=state.seq, standing="new" if same_seat else "own"
    )
    state.devices = (*devices, new)


@on(e.DeviceVouched)
def _vouched(state: Draft, event: e.DeviceVouched) -> None:
    named = state.device(event.by, event.key)
    state.devices = tuple(
        evolve(device, standing="own" if event.mine else "disowned") if device is named else device
        for device in state.devices
    )
