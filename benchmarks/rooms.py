"""Each room's real hands, repeated under new numbers: `python -m benchmarks.rooms FORMAT COUNT
FOLDER SHARED` writes at least COUNT of them, and prints how many.
"""

import re
import sys
from itertools import count, cycle
from pathlib import Path

from tracker.readers import FORMATS
from tracker.readers.options import Options
from tracker.readers.records import RecordedRound
from tracker.readers.text import Document

# For each format: its files, and the place in them where a copy's number makes its hands new.
SAMPLES = {
    "pokerstars": ("corpus/pokerstars/hands/**/*", r"(?:Hand|Game) #(?=\d)"),
    "pokernow-log": ("rooms/pokernow/drkyoda/*", r"ing hand #"),
    "pokernow-json": ("rooms/pokernow-json/*/*", r'"id": "(?=\w{12}")'),
    "ohh": ("rooms/ohh/*/poker_now*", r'"(?:site|network)_name": "'),
    "acpc": ("rooms/acpc/*/*", r"seed "),
    "winamax": ("rooms/winamax/**/*", r"HandId: #\d+-"),
    "wpn": ("rooms/wpn/**/*", r"Game ID: |Hand #"),
    "ignition": ("rooms/ignition/**/*", r"Hand #"),
    "888poker": ("rooms/888/**/*", r"Game No : |History for Game "),
    "partypoker": ("rooms/party/**/*", r"(?i)History for Game |Game No : |Game #"),
    "ipoker": ("rooms/ipoker/**/*", r'gamecode="'),
}
# Copies of a short file are joined, or it is the opening of files that would be timed.
HANDS_A_FILE = 200


def keys(name: str, text: str) -> set[str]:
    items = FORMATS[name].read(Document.of(text), Options())
    found = [each.key for each in items if isinstance(each, RecordedRound)]
    # A file whose hands share a number would time their refusal.
    return set(found) if len(set(found)) == len(found) else set()


def write(name: str, wanted: int, folder: Path, shared: Path) -> int:
    files, place = SAMPLES[name]
    numbers = count(1000)

    def copy(text: str) -> str:
        number = str(next(numbers))
        # PokerStars' numbers have to keep their length.
        if name == "pokerstars":
            return re.sub(rf"({place})\d{{4}}", rf"\g<1>{number}", text)
        # A PokerNow hand is also known by its time.
        text = re.sub(r'("(?:startedAt|at)": 17)\d{4}', rf"\g<1>{number}", text)
        return re.sub(place, rf"\g<0>{number}", text)

    samples = []
    for file in sorted(each for each in shared.glob(files) if each.is_file()):
        document = Document.of(file.read_bytes())
        if file.stat().st_size > 1000 and FORMATS[name].detect(document):
            text = document.text()
            hands = len(keys(name, copy(text)))
            if hands > 1 and len(keys(name, f"{copy(text)}\n{copy(text)}")) == 2 * hands:
                samples.append((text, hands))
    folder.mkdir()
    written = 0
    for number, (text, hands) in enumerate(cycle(samples)):
        times = max(1, HANDS_A_FILE // hands)
        copies = (copy(text) for _ in range(times))
        (folder / f"{number}.txt").write_text("\n".join(copies), "utf-8")
        if (written := written + times * hands) >= wanted:
            break
    return written


if __name__ == "__main__":
    name, wanted, folder, shared = sys.argv[1:]
    print(write(name, int(wanted), Path(folder), Path(shared)))
