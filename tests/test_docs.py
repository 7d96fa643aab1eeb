"""The docs' examples run, and print what the docs say they print."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tracker.cli import reference
from tracker.cli.main import app
from tracker.store.schema import metadata

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=[page.name for page in found])


@pytest.fixture(autouse=True)
def _examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pages_with("console")
def test_commands_print_what_the_page_shows(page):
    """A page's commands share one database. `...` stands for any text; no text, for success."""
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            program, *arguments = shlex.split(command, comments=True)
            assert program == "tracker"
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            if shown.strip():
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                assert doctest.OutputChecker().check_output(shown, result.output, flags), (
                    f"{command}\n{result.output}"
                )
            else:
                assert result.exit_code == 0, f"{command}\n{result.output}"


@pages_with("pycon")
def test_python_examples_run(page):
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, None)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted and not failed


@pages_with("sql")
def test_sample_sql_finds_rows(page, cli):
    cli("import", "examples")
    for statement in blocks(page, "sql"):
        assert cli.sql(statement), statement


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text("utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{path}#{anchor}"


def test_the_command_reference_leads_to_every_option_of_a_command_and_to_no_other():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    sections = dict(re.findall(r"^### ([A-Za-z][a-z ]*[a-z])\b.*\n((?:(?!#).*\n)*)", page, re.M))
    _, *commands = reference.commands()
    for name, command in commands:
        groups = re.findall(r"\[([a-z ]+)\]\(#[a-z-]+\)(?: \(not (.*?)\))?", sections[name])
        listed = set(re.findall(r"^- `(--[a-z-]+)", sections[name], re.M))
        for group, lacking in groups:
            shared = re.findall(r"^- `(--[a-z-]+)", sections[group.capitalize()], re.M)
            listed |= {flag for flag in shared if f"`{flag}`" not in lacking}
        shown = [each.opts[0] for each in command.params if not each.hidden]
        taken = {flag for flag in shown if flag.startswith("--")}
        assert listed == taken - {"--db"}, name
    assert page.count("`--since") == 1


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_schema_page_names_every_table():
    page = (ROOT / "docs" / "schema.md").read_text("utf-8")
    assert [name for name in metadata.tables if f"`{name}`" not in page] == []
