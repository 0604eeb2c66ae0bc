"""The examples in the README and the manual give the output that they show.

Two kinds of code block are run:

- A `console` block has `$ command` lines, each followed by its output. The commands run without a
  shell, so that they suit every system.
- A `pycon` block is a doctest.

In both, `...` in the output stands for any text. The blocks of one document run in order, in one
folder, and share their Python names.

A line `<!-- needs: NAME -->` before a block skips it unless NAME is a program on the PATH, or a
file in the folder that HASHLIFE_TEST_PATTERNS names. Several names are separated by commas.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import in_process
from helpers import DOCUMENTS, needs_process

BLOCK = re.compile(
    r"""
    ^(?:<!--[ ]needs:[ ](?P<needs>[^\n]+?)[ ]-->\n+)?
    ```(?P<kind>\w*)\n
    (?P<body>.*?)
    ^```$
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)

# A command starts with "$ ", and goes on to the next line after a backslash.
COMMAND_LINE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)

# An example may end with a nonzero status only if its output shows that it failed.
FAILURE_MESSAGE = re.compile("Error:|Stopped:")

TIMEOUT_SECONDS = 120

# These are the subcommands of `hashlife` that an example has run in a new process.
subcommands_started = set()


def provide(name):
    """Returns whether a program or file is available. A file is copied to the working folder."""
    if folder := os.environ.get("HASHLIFE_TEST_PATTERNS"):
        file = Path(folder, name)
        if file.is_file():
            shutil.copyfile(file, name)
            return True
    return shutil.which(name) is not None


def run(program, arguments):
    """Runs a command, with its standard error mixed into its output.

    The first example of each subcommand runs in a new process, where a missing import would show.
    Later examples run in this process, which is much quicker.
    """
    if program == "hashlife" and arguments:
        subcommand = arguments[0]
        if subcommand in subcommands_started and not needs_process(arguments):
            return in_process.run(arguments, stderr=subprocess.STDOUT, timeout=TIMEOUT_SECONDS)
        subcommands_started.add(subcommand)
    return subprocess.run(
        [shutil.which(program), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )


def output_matches(expected, actual):
    """Returns whether the output is as expected, apart from `...` and blank lines at the end."""
    expected = expected.rstrip("\n") + "\n"
    actual = actual.rstrip("\n") + "\n"
    return doctest.OutputChecker().check_output(expected, actual, doctest.ELLIPSIS)


def check_console(body, where):
    # Splitting gives the text before the first command, and then commands and outputs by turns.
    preamble, *pieces = COMMAND_LINE.split(body)
    assert not preamble, f"{where}: a console block starts with '$ '"
    lines = pieces[0::2]
    outputs = pieces[1::2]
    for line, expected in zip(lines, outputs, strict=True):
        program, *arguments = shlex.split(line.replace("\\\n", ""))
        done = run(program, arguments)
        report = f"{where}: $ {line}\nexpected:\n{expected}got:\n{done.stdout}"
        assert output_matches(expected, done.stdout), report
        if not FAILURE_MESSAGE.search(expected):
            assert done.returncode == 0, report


def check_pycon(body, where, names):
    """Runs a doctest with these Python names, and adds to them the names that it defines."""
    test = doctest.DocTestParser().get_doctest(body, names, name=where, filename=None, lineno=None)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    report = []
    results = runner.run(test, out=report.append, clear_globs=False)
    assert results.failed == 0, "".join(report)
    names.update(test.globs)


def needs_of(block):
    """Returns the names in a block's `needs` comment."""
    needs = block["needs"] or ""
    return needs.replace(",", " ").split()


def check_document(name, text):
    python_names = {}
    for block in BLOCK.finditer(text):
        if not all(provide(needed) for needed in needs_of(block)):
            continue
        line_number = text.count("\n", 0, block.start("body"))
        where = f"{name}:{line_number}"
        if block["kind"] == "console":
            check_console(block["body"], where)
        elif block["kind"] == "pycon":
            check_pycon(block["body"], where, python_names)


@pytest.fixture(autouse=True)
def readers_shell(tmp_path, monkeypatch):
    """Gives each test an empty folder, this environment's `hashlife`, and an 80×24 terminal."""
    if folder := os.environ.get("HASHLIFE_TEST_PATTERNS"):
        # A relative path would no longer be found after the change of folder.
        monkeypatch.setenv("HASHLIFE_TEST_PATTERNS", os.path.abspath(folder))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_examples_give_the_output_shown(document):
    check_document(document.name, document.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "block",
    [
        "```console\n$ hashlife --version\ntwo\n```",
        "```console\n$ hashlife info nothing\n...\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "<!-- needs: hashlife -->\n```console\n$ hashlife --version\ntwo\n```",
    ],
    ids=["wrong output", "hidden failure", "wrong value", "needs are met"],
)
def test_a_wrong_example_is_noticed(block):
    with pytest.raises(AssertionError, match=r"wrong\.md"):
        check_document("wrong.md", block)
