"""The web app, as a real `tracker serve` on this machine's loopback address."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median
from threading import Event
from urllib.parse import urlsplit

import psutil

from benchmarks.bench import Bench
from benchmarks.measure import Job, measured, run

# Of a club of sixty, with twenty at each night.
RESULTS = 500 * 20
PHONES = 30
# Each page, with some words that it must have.
PAGES = {
    "/standings": "Member 7",
    "/player?player=Member+7": "Night 4",
    "/night": "Member 1",
    "/payments": "Member",
    "/results": "Member",
    "/versus": "Member",
    "/ratings": "Member",
}
BESIDE_HANDS = {"/standings": "Member 7", "/rounds": "Player 1", "/hands": "Player 1"}


class Phone:
    """A browser that has opened a link."""

    def __init__(self, link: str) -> None:
        self.address, self.cookie = urlsplit(link), ""
        self.ask(f"/?{self.address.query}")

    def ask(self, path: str, says: str = "", form: str | None = None) -> str:
        headers = {"Cookie": self.cookie, "Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection(self.address.netloc, timeout=60)) as connection:
            connection.request("POST" if form else "GET", path, form, headers)
            response = connection.getresponse()
            text = response.read().decode()
        if response.status >= 400 or says not in text:
            raise HTTPException(f"{path} answered {response.status}, or did not say {says!r}")
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        return text

    def seconds(self, path: str, says: str = "", form: str | None = None) -> float:
        start = time.perf_counter()
        self.ask(path, says, form)
        return time.perf_counter() - start

    def rebuy(self) -> float:
        return self.seconds("/night/rebuy", form="player=Member+1")


class Web(Bench):
    def web(self) -> None:
        club = self._club("club")
        command = Job("process", self.tracker(club, "standings"), says="Member")
        process = measured([command], self.runs)["process"].seconds
        print(f"\n`tracker standings`, 60 players and 500 nights: {process:.2f} s as a process.")
        self._time_pages("The club", club, PAGES, process)
        for count in (1000, self.hands):
            beside = self._club("beside")
            run(self._import_hands(beside, count))
            self._time_pages(f"Beside {count:,} hands", beside, BESIDE_HANDS, process)
        self._follow_an_import(club)

    def _club(self, name: str) -> Path:
        """Give a fresh copy of the club, with a night going on."""
        path = self.folder / f"web-{name}.db"
        shutil.copy(self.database(self.input("sheet", RESULTS)), path)
        seated = [f"Member {number}" for number in range(20)]
        run(Job("night", self.tracker(path, "night", "start", "--buy-in", 20, *seated)))
        return path

    def _import_hands(self, database: Path, count: int) -> Job:
        deals = self.input("duels", count)
        return Job("import", self.tracker(database, "import", deals, "--tournament", "T"))

    @contextmanager
    def _serving(self, database: Path) -> Iterator[tuple[int, str, str]]:
        """Run a server, and give its process id, the organiser's link and the members'."""
        command = list(map(str, self.tracker(database, "serve", "--port", 0)))
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                organiser, members = (server.stdout.readline().split()[-1] for _ in range(2))
                yield server.pid, organiser, members
            finally:
                server.terminate()

    def _time_pages(self, title: str, club: Path, pages: dict[str, str], process: float) -> None:
        print(f"\n| {title} | First after a change, ms | Against the process | Again, ms |")
        print("|---|--:|--:|--:|")
        with self._serving(club) as (_, *links):
            organiser, member = map(Phone, links)
            taps = []
            for path, says in pages.items():
                turns = []
                for _ in range(2 * self.runs + 1):
                    taps.append(organiser.rebuy())
                    turns.append([member.seconds(path, says) for _ in range(2)])
                first, again = map(median, zip(*turns, strict=True))
                ratio = first / process
                print(f"| `{path}` | {first * 1e3:.0f} | {ratio:.2f} | {again * 1e3:.0f} |")
            tap = median(taps)
            print(f"| `POST /night/rebuy` | {tap * 1e3:.0f} | {tap / process:.2f} | |", flush=True)

    def _follow_an_import(self, club: Path) -> None:
        """Each phone asks for the version and the night every two seconds, changed or not."""
        over = Event()

        def follow(phone: Phone) -> list[bool]:
            answered = []
            while not over.wait(2 * bool(answered)) or len(answered) < 4:
                for path, says in (("/version", "."), ("/night", "Member 1")):
                    try:
                        answered.append(bool(phone.ask(path, says)))
                    except (HTTPException, OSError) as error:
                        answered.append(False)
                        print(error, file=sys.stderr)
            return answered

        with self._serving(club) as (pid, _, link), ThreadPoolExecutor(PHONES + 1) as pool:
            phones = [pool.submit(follow, Phone(link)) for _ in range(PHONES)]
            importing = pool.submit(run, self._import_hands(club, self.hands))
            importing.add_done_callback(lambda _: over.set())
            peak = 0
            while not all(phone.done() for phone in phones):
                peak = max(peak, psutil.Process(pid).memory_info().rss)
                time.sleep(0.02)
            importing.result()
        answered = [each for phone in phones for each in phone.result()]
        print(f"\n| {PHONES} phones follow a night | Requests | Errors | Server's peak MB |")
        print("|---|--:|--:|--:|")
        counts = f"{len(answered):,} | {answered.count(False)} | {peak / 1e6:.0f}"
        print(f"| While {self.hands:,} hands are imported | {counts} |")
