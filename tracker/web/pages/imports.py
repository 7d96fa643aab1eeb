"""Importing files: the upload, its preview with the choices that it leaves, and the examples."""

import re
from collections.abc import Iterable

from flask import abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import CombinedMultiDict, MultiDict

from tracker.errors import TrackerError
from tracker.messages import Command, Flag, Message, Topic, facts_of, parts_of, topic_of
from tracker.operation import Imported
from tracker.readers.matches.header import FIELDS as MATCH_FIELDS
from tracker.readers.sheets.columns import CELLS, FIELDS
from tracker.render.notes import summarise_notes
from tracker.web import calls, wording
from tracker.web.access import Role, require
from tracker.web.importing import PARAMETERS, Upload
from tracker.web.operations import blueprint
from tracker.web.uploads import Spool, example_files, sent_files

# Seconds for which a request waits, so that a short import needs no page of progress.
MOMENT = 2.0

_COLUMN_FIELDS = {
    "Results": [field for field in FIELDS if field != "ignore"],
    "Matches": [field for field in MATCH_FIELDS if field not in FIELDS],
}
# How a message tells a terminal's user to give an option, and how a page does.
_REWORDED = {
    r"\bpass $": "choose ",
    r"\bPass $": "Choose ",
    r"^ (FIELD=HEADER|FORMAT|A,B)|=HEADER": "",
}


@blueprint.get("/import")
def choose_files() -> ResponseReturnValue:
    require(Role.ORGANISER)
    waiting = [each for each in list(calls.site().uploads.values()) if not each.is_dropped]
    return render_template("import.html", parameters=PARAMETERS, waiting=waiting)


@blueprint.post("/import")
def receive_files() -> ResponseReturnValue:
    """Take an upload in, and preview it. The same form with the same files is the same upload."""
    spool, parser = Spool(), request.make_form_data_parser()
    # By default, each file would be held in memory up to half a megabyte.
    parser.stream_factory = spool.new_part
    upload = None
    try:
        _, form, sent = parser.parse(
            request.stream, request.mimetype, request.content_length, request.mimetype_params
        )
        if not (files := sent_files(sent.getlist("files"))):
            return redirect("/import?empty=1", 303)
        said = form.get("_token") or calls.new_token(), [(f.name, f.size) for f in files]
        spool.digest.update(ascii((said, _options_in(form))).encode())
        key = spool.digest.hexdigest()[:32]
        upload = Upload(calls.site(), key, files, spool.close)
    except OSError:
        abort(507, "The server has no room for these files, so nothing was stored.")
    finally:
        if upload is None:
            spool.close()
    if (first := calls.site().uploads.setdefault(key, upload)) is not upload:
        spool.close()
    first.start(0, _options_in(form), store=False)
    return _go_to(first)


@blueprint.get("/import/<key>")
def show_upload(key: str) -> ResponseReturnValue:
    require(Role.ORGANISER)
    if not (upload := calls.site().uploads.get(key)):
        return redirect("/import?gone=1", 303)
    if not upload.idle.is_set():
        return render_template("importing.html", upload=upload)
    if upload.stored:
        calls.site().keep_outcome(key, _outcome(upload.stored))
        return redirect(f"/import?done={key}", 303)
    # The form shows the options that were last sent.
    request.values = CombinedMultiDict([upload.fields])
    g.error = upload.error
    notes = [
        _before_storing(note) for note in upload.notes if topic_of(note) is not Topic.COLUMNS_TAKEN
    ]
    taken = [note for note in upload.notes if topic_of(note) is Topic.COLUMNS_TAKEN]
    problems = upload.error.lines if upload.error else []
    # A format that was chosen for a folder's stray file would be forced on all the others.
    doubts = [note for note in notes if topic_of(note) is not Topic.FILE_PASSED_OVER]
    named = _named_options([*problems, *doubts])
    return render_template(
        "upload.html",
        upload=upload,
        parameters=PARAMETERS,
        problems=[_for_a_page(line) for line in problems],
        notes=_shortened(notes),
        taken=_shortened(taken),
        offered=_buttons(named, upload.fields),
        needed=[flag.name for flag in named if flag.value is None and _is_typed(flag)],
        column_fields=_COLUMN_FIELDS,
        cells=CELLS,
    )


@blueprint.post("/import/<key>")
def decide(key: str) -> ResponseReturnValue:
    """Discard an upload, store it, or preview it with other options."""
    if not (upload := calls.site().uploads.get(key)):
        return redirect("/import" if "_discard" in request.form else "/import?gone=1", 303)
    if "_discard" in request.form:
        upload.drop()
        upload.idle.wait(MOMENT)
        return _go_to(upload) if key in calls.site().uploads else redirect("/import", 303)
    store = upload.preview is not None and "_store" in request.form
    upload.start(request.form.get("_attempt", -1, int), _options_in(request.form), store=store)
    return _go_to(upload)


@blueprint.post("/examples")
def try_examples() -> ResponseReturnValue:
    site, key = calls.site(), calls.token()
    upload = site.uploads.setdefault(key, Upload(site, key, example_files(), lambda: None))
    upload.start(0, MultiDict(), store=True)
    upload.idle.wait(10 * MOMENT)
    if not upload.stored:
        return _go_to(upload)
    how = Message("To take them out again, tap Undo: here, or later in ", Command("imports"), ".")
    said = ["These are examples: a made-up club's nights, matches and hands."]
    site.keep_outcome(key, upload.stored._replace(headlines=said, notes=[how]))
    return redirect(wording.address("standings", done=key), 303)


def _go_to(upload: Upload) -> ResponseReturnValue:
    upload.idle.wait(MOMENT)
    return redirect(f"/import/{upload.key}", 303)


def _outcome(stored: Imported) -> Imported:
    first = "Imported." if stored.id else "There was nothing new to store."
    # The notes were read in the preview.
    return stored._replace(headlines=[first, *stored.headlines], notes=[])


def _options_in(form: MultiDict[str, str]) -> MultiDict[str, str]:
    """Gather a form's options as text. A button's choice goes over what its field holds."""
    chosen, _, choice = form.get("_choice", "").partition("=")
    options: MultiDict[str, str] = MultiDict()
    for name, parameter in PARAMETERS.items():
        texts = [line.strip() for text in form.getlist(name) for line in text.splitlines()]
        if name == chosen:
            texts = [*(text for text in texts if _goes_with(text, choice, name)), choice]
        if texts := list(dict.fromkeys(filter(None, texts))):
            is_on = parameter.type is bool and calls.values_of({name: parameter}, form)
            options.setlist(name, ["on"] if is_on else texts)
    return options


def _goes_with(text: str, choice: str, name: str) -> bool:
    """Tell whether an earlier value stays beside a choice: a column of another field does."""
    (field, _, header), (new_field, _, new_header) = text.partition("="), choice.partition("=")
    return name == "columns" and field != new_field and not (header and header == new_header)


def _before_storing(note: str) -> str:
    """Reword the note on a code page, which tells how to replace a file that is stored."""
    parts = parts_of(note)
    if topic_of(note) is not Topic.ENCODING_TAKEN or Flag("replace") not in parts:
        return note
    at = parts.index(Flag("replace"))
    return Message(*parts[:at], "its ", *parts[at + 2 :], topic=topic_of(note), **facts_of(note))


def _named_options(lines: Iterable[str]) -> list[Flag]:
    flags = (part for line in lines for part in parts_of(line) if isinstance(part, Flag))
    return [flag for flag in dict.fromkeys(flags) if flag.name in PARAMETERS]


def _is_typed(flag: Flag) -> bool:
    return PARAMETERS[flag.name].type is not bool


def _buttons(named: list[Flag], options: MultiDict[str, str]) -> list[Flag]:
    """List the choices that need nothing typed, but for those that are made already."""
    return [
        flag
        for flag in wording.choices(TrackerError(*named), PARAMETERS)
        if ("on" if flag.value is None else str(flag.value)) not in options.getlist(flag.name)
    ]


def _shortened(notes: list[str]) -> list[str]:
    lines = summarise_notes(notes)
    shown = [line for line in lines if Flag("all_notes") not in parts_of(line)]
    rest = [f"There are {len(notes):,} notes in all."] if len(shown) < len(notes) else []
    return [*map(_for_a_page, shown), *rest]


def _for_a_page(line: str) -> str:
    parts = list(parts_of(line))
    for at, part in enumerate(parts):
        if isinstance(part, str) and len(parts) > 1:
            for typed, worded in _REWORDED.items():
                parts[at] = part = re.sub(typed, worded, part)
    return Message(*parts)
