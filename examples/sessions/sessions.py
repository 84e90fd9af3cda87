"""Reads `user TAB time TAB page` in order, and prints a line for each session.

A line holds the user, the session's start, its length in seconds, its number
of clicks and its first page.
"""

import os
import sys
from dataclasses import dataclass


@dataclass
class Session:
    user: str
    page: str
    start: int
    end: int
    clicks: int = 0

    def report(self) -> None:
        seconds = self.end - self.start
        print(self.user, self.start, seconds, self.clicks, self.page, sep="\t")


def main() -> None:
    gap = int(os.environ["GAP_SECONDS"])
    session: Session | None = None
    count = 0
    for line in sys.stdin:
        user, text, page = line.rstrip("\n").split("\t")
        time = int(text)
        if session is None or session.user != user or time - session.end > gap:
            if session:
                session.report()
            session = Session(user, page, start=time, end=time)
            count += 1
        session.end = time
        session.clicks += 1
    if session:
        session.report()
    print(f"reporter:counter:Sessions,Found,{count}", file=sys.stderr)


if __name__ == "__main__":
    main()
