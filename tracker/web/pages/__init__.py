"""The pages that show more than an operation's plain table or form. A module has one subject's."""

from tracker.web.pages import home

__all__ = ["home"]
