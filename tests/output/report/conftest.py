from functools import partial

import pytest
from jinja2 import Environment, FileSystemBytecodeCache


@pytest.fixture(scope="session")
def _compiled(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture(autouse=True)
def _templates_are_compiled_once(_compiled, monkeypatch):
    cached = partial(Environment, bytecode_cache=_compiled)
    monkeypatch.setattr("tracker.report.formats.page.Environment", cached)
