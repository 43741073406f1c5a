"""Values, labels, groups, and people's coming and going."""

import pytest
from tautline import Label, Refused, Subscription, Vec2


def test_values_keep_their_types_and_reach_a_late_joiner(tautline_room, puck):
    host = tautline_room.start(puck)
    host.set_values({"red": 3, "share": 0.5, "turn": "1", "over": False, "winner": "Ann"})
    host.set_values({"winner": None})
    player = tautline_room.player("Ann")
    assert repr(player.room().values) == "{'over': False, 'red': 3, 'share': 0.5, 'turn': '1'}"
    with pytest.raises(Refused, match="only a host"):
        player.set_values({"red": 4})
    with pytest.raises(TypeError, match="'red' must be a number"):
        host.set_values({"red": [4]})


def test_labels_and_groups_are_in_the_structure(tautline_room, puck):
    host = tautline_room.start(puck)
    added = host.add({"labels": [{"name": "sign", "text": "{red}", "position": [1, 2], "anchor": "top-left"}]})
    host.set("puck", {"group": 3, "passes": [2, 1]})
    parts = host.state().structure
    assert parts.label("sign") == Label(*added.labels, "sign", None, "{red}", Vec2(1, 2), "top-left", 1)
    assert (parts.body("puck").group, parts.body("puck").passes) == (3, (1, 2))
    host.remove(parts.label("sign"))
    assert host.state().structure.labels == {}


def test_a_referee_hears_who_joins_and_departs(tautline_room, puck):
    host = tautline_room.start(puck)
    host.subscribe(Subscription(presence=True))
    tautline_room.player("Ann").close()
    events = [host.next_event(60), host.next_event(60)]
    assert [(event.kind, event.person.name) for event in events] == [("joined", "Ann"), ("departed", "Ann")]
