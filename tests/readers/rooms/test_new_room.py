from types import SimpleNamespace

from tests.histories import nets
from tests.test_docs import ROOT, blocks
from tracker.readers.options import Options
from tracker.readers.text import Document


def test_the_room_in_the_manual_reads_its_hand():
    page = ROOT / "docs" / "extending.md"
    (*_, code), (text,) = blocks(page, "python"), blocks(page, "text")
    exec(code, defined := {})
    room, document = SimpleNamespace(**defined), Document.of(text)
    assert room.detect(document)
    (recorded,) = room.read(document, Options())
    assert nets(recorded) == {"Ada": -2, "Bo": 2}
