"""The pages that show more than an operation's plain table or form. A module has one subject's."""

from tracker.web.pages import club, hands, history, home, imports, league, me, reports, tonight

__all__ = ["club", "hands", "history", "home", "imports", "league", "me", "reports", "tonight"]
