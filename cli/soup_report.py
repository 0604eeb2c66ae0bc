"""The report that `hashlife soups` prints for people: a summary, and up to four tables."""

import shlex

import click

import hashlife
from hashlife.analysis import SoupCensus

from .output import print_fields, print_table

# An object is rare if it was seen only once, or makes up no more than one in this many objects.
_RARE_ONE_IN = 10_000

_MOST_RARE_ROWS = 20
_MOST_UNSETTLED_ROWS = 10

# These columns are aligned to the right. "a soup" is an object's mean count in a soup that settled.
_NUMBER_COLUMNS = ("count", "a soup", "settles at")

# The apgcode of every still life begins with this.
_STILL_LIFE_PREFIX = "xs"

# A row of a table: the text in each column, by the column's heading.
_Row = dict[str, str]


def print_report(found: SoupCensus) -> int:
    """Prints the report, and returns how many rows it left out to keep it short."""
    common, rare = _common_and_rare(found)
    names = found.object_names
    rare_left_out = max(len(rare) - _MOST_RARE_ROWS, 0)
    unsettled_left_out = max(found.unsettled_counts.total() - _MOST_UNSETTLED_ROWS, 0)

    print_fields(_summary(found))
    _print_section(_common_rows(found, common, names))
    _print_section(_rare_rows(found, rare[:_MOST_RARE_ROWS], names), left_out=rare_left_out)
    _print_section(_longest_rows(found))
    _print_section(_unsettled_rows(found), left_out=unsettled_left_out)
    return rare_left_out + unsettled_left_out


def _common_and_rare(found: SoupCensus) -> tuple[list[str], list[str]]:
    """Returns the apgcodes of the common objects and of the rare ones, in the report's order.

    Common objects are listed from the commonest. Rare ones are listed from the most interesting, so
    the still lifes come after all the others. Within each of those two groups the rarest come
    first, and of two that are equally rare, the one with the longer code.
    """
    counts = found.census
    most_if_rare = max(counts.total() // _RARE_ONE_IN, 1)
    commonest_first = sorted(counts, key=lambda code: (-counts[code], len(code), code))
    common = [code for code in commonest_first if counts[code] > most_if_rare]
    rare = [code for code in reversed(commonest_first) if counts[code] <= most_if_rare]
    still_lifes = [code for code in rare if code.startswith(_STILL_LIFE_PREFIX)]
    others = [code for code in rare if not code.startswith(_STILL_LIFE_PREFIX)]
    return common, others + still_lifes


def _summary(found: SoupCensus) -> dict[str, str]:
    soups = f"{found.soups:,}"
    if unsettled := found.unsettled_counts.total():
        soups += f", of which {unsettled:,} did not settle"
    fields = {"seed": found.seed, "symmetry": found.symmetry}
    usual = SoupCensus(found.seed, found.symmetry, found.rule)
    if found.size != usual.size:
        width, height = found.size
        fields["size"] = f"{width} x {height}"
    if found.density != usual.density:
        fields["density"] = str(found.density)
    fields["rule"] = found.rule
    fields["soups"] = soups
    fields["objects"] = f"{found.census.total():,}, of {len(found.census):,} kinds"
    if note := found.note:
        fields["note"] = note
    return fields


def _common_rows(found: SoupCensus, codes: list[str], names: dict[str, str]) -> list[_Row]:
    settled_soups = found.soups - found.unsettled_counts.total()
    return [
        {
            "object": names.get(code, code),
            "count": f"{found.census[code]:,}",
            "a soup": f"{found.census[code] / settled_soups:.3g}",
        }
        for code in codes
    ]


def _rare_rows(found: SoupCensus, codes: list[str], names: dict[str, str]) -> list[_Row]:
    seeds_by_code = found.samples  # The seeds of the first few soups that left each object.
    return [
        {
            "rare object": names.get(code, code),
            "count": f"{found.census[code]:,}",
            "first in": _arguments_for(found, seeds_by_code[code][0]),
        }
        for code in codes
    ]


def _longest_rows(found: SoupCensus) -> list[_Row]:
    return [
        {"longest-lived": _arguments_for(found, seed), "settles at": f"{generation:,}"}
        for seed, generation in found.longest
    ]


def _unsettled_rows(found: SoupCensus) -> list[_Row]:
    return [
        {
            "unsettled": _arguments_for(found, soup.seed),
            "kind": soup.kind,
            "law": soup.law or "",
            "mechanism": soup.mechanism or "",
        }
        for soup in found.unsettled[:_MOST_UNSETTLED_ROWS]
    ]


def _arguments_for(found: SoupCensus, seed: str) -> str:
    """Returns the arguments that give a command this soup, quoted so that they can be pasted."""
    arguments = [found.source(seed)]
    default_rule = hashlife.Rule()
    if found.rule != default_rule:
        arguments += ["--rule", found.rule]
    return shlex.join(arguments)


def _print_section(rows: list[_Row], *, left_out: int = 0) -> None:
    """Prints a table unless it is empty, and then how many rows were left out, if any were."""
    if rows:
        click.echo()
        print_table(rows, right_aligned=_NUMBER_COLUMNS)
    if left_out > 0:
        click.echo(f"and {left_out:,} more")
