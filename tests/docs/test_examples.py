"""The examples in the README and the manual, run as a reader would run them.

A `console` block is `$ command` lines, each followed by its output. They run without a shell, so
that they suit every system. A `pycon` block is a doctest. In both, `...` stands for any text. A
document's blocks share a folder and their Python names.

`<!-- needs: NAME -->` on the line before a block skips it unless NAME is a program on the PATH, or
a file in the folder that HASHLIFE_TEST_PATTERNS names.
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
    r"^(?:<!-- needs: (?P<needs>[^\n]+?) -->\n+)?```(?P<kind>\w*)\n(?P<body>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
COMMAND_LINE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
FLAGS = doctest.ELLIPSIS

_started = set()


def provide(name):
    """Whether a program or file is at hand. A file is copied to the working folder."""
    folder = os.environ.get("HASHLIFE_TEST_PATTERNS")
    if folder and (file := Path(folder, name)).is_file():
        shutil.copyfile(file, name)
        return True
    return shutil.which(name) is not None


def run(program, arguments):
    """The first example of each command runs the installed program, with nothing yet imported."""
    options = {"stderr": subprocess.STDOUT, "timeout": 120}
    name = (program, *arguments[:1])
    if program == "hashlife" and name in _started and not needs_process(arguments):
        return in_process.run(arguments, **options)
    _started.add(name)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.run([shutil.which(program), *arguments], **streams, **options)


def check_console(body, where):
    before, *pieces = COMMAND_LINE.split(body)
    assert not before, f"{where}: a console block starts with '$ '"
    for line, expected in zip(pieces[::2], pieces[1::2], strict=True):
        program, *arguments = shlex.split(line.replace("\\\n", ""))
        done = run(program, arguments)
        report = f"{where}: $ {line}\nexpected:\n{expected}got:\n{done.stdout}"
        wanted, got = (text.rstrip("\n") + "\n" for text in (expected, done.stdout))
        assert doctest.OutputChecker().check_output(wanted, got, FLAGS), report
        assert done.returncode == 0 or re.search("Error:|Stopped:", expected), report


def check_pycon(body, where, names):
    test = doctest.DocTestParser().get_doctest(body, names, where, None, None)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


def check_document(name, text):
    names = {}
    for block in BLOCK.finditer(text):
        where = f"{name}:{len(text[: block.start('body')].splitlines())}"
        if not all(map(provide, re.findall(r"[^,\s]+", block["needs"] or ""))):
            continue
        if block["kind"] == "console":
            check_console(block["body"], where)
        elif block["kind"] == "pycon":
            check_pycon(block["body"], where, names)


@pytest.fixture(autouse=True)
def readers_shell(tmp_path, monkeypatch):
    if folder := os.environ.get("HASHLIFE_TEST_PATTERNS"):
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
)
def test_a_wrong_example_is_noticed(block):
    with pytest.raises(AssertionError, match=r"wrong\.md"):
        check_document("wrong.md", block)
