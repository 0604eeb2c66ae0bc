"""`hashlife show`."""

import re
import sys
from typing import NamedTuple, Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .keeping import keeping_if_interrupted, write_each
from .output import wants_plain_text
from .progress import ProgressBar


class _Look(NamedTuple):
    """The options that a still picture and an animation share."""

    window: hashlife.Box | None
    size: tuple[int, int] | None
    theme: hashlife.render.Theme


class _Motion(NamedTuple):
    """The options that only an animation has."""

    to: int
    every: int
    fps: float | None
    counter: bool
    follow: bool


@click.command(short_help="Draw a pattern in the terminal, or as a PNG, SVG or GIF.")
@click.argument("source", metavar="PATTERN")
@click.option("--at", type=options.NUMBER, help="Draw this generation, or start a GIF there.")
@click.option("--window", type=options.WINDOW, help="Draw only this rectangle.")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="Write a .png or .svg, or with --to a .gif. May be repeated.",
)
@click.option(
    "--size",
    type=options.DIMENSIONS,
    help="Pixels of a file, or the most characters in the terminal.  [default: fitted]",
)
@click.option("--to", type=options.NUMBER, help="Animate as far as this generation.")
@click.option("--every", type=options.POSITIVE, help="Generations between frames.  [default: 1]")
@click.option(
    "--envelope",
    type=options.NUMBER,
    help="Draw every cell that is alive then, or in this many more generations.",
)
@click.option("--fps", type=float, metavar="N", help="Frames a second.  [default: fitted]")
@click.option("--counter", is_flag=True, help="Write the generation on each frame.")
@click.option("--follow", is_flag=True, help="Move the frames with the pattern.")
@click.option(
    "--theme",
    "base",
    type=click.Choice(["dark", "light", "rule"]),
    default="dark",
    help="A dark or a light background, or the rule's own colours.  [default: dark]",
)
@click.option(
    "--colour",
    "--color",
    "colours",
    metavar="[STATE=]COLOUR",
    multiple=True,
    help="Colour the live cells, or a state by its number or name. May be repeated.",
)
@click.option("--background", metavar="COLOUR", help="Such as ivory or '#fffff0'.")
@click.option("--grid/--no-grid", default=True, help="Draw lines between large cells, or do not.")
@click.option("--grid-colour", "--grid-color", metavar="COLOUR", help="The colour of those lines.")
@click.option("--bold-lines", type=options.NUMBER, default=0, help="Make every Nth line bold.")
@click.option("--icons/--no-icons", default=True, help="Draw a rule's icons close up, or do not.")
@click.option(
    "--cells",
    type=click.Choice(["squares", "hexagons"]),
    help="The shape of a cell.  [default: the rule's]",
)
@click.option("--time-limit", type=options.DURATION, help="Stop after this long, and exit 3.")
@options.loading_options
def show(
    source: str,
    at: int | None,
    window: hashlife.Box | None,
    outputs: tuple[str, ...],
    size: tuple[int, int] | None,
    to: int | None,
    every: int | None,
    envelope: int | None,
    fps: float | None,
    counter: bool,
    follow: bool,
    base: str,
    colours: tuple[str, ...],
    background: str | None,
    grid: bool,
    grid_colour: str | None,
    bold_lines: int,
    icons: bool,
    cells: str | None,
    time_limit: float | None,
    **loading: Unpack[options.Loading],
) -> None:
    """Draw PATTERN at any scale: cell by cell if it fits, and shaded by density if not.

    \b
    Examples:
      hashlife show r-pentomino --at 500
      hashlife show gosper-gun --at 1e18 --window 0,0,78,40
      hashlife show spacefiller --at 1e18 -o filler.png --size 800x600
      hashlife show gosper-gun --theme light --colour navy -o gun.svg
      hashlife show acorn --to 5000 --every 25 -o acorn.gif
      hashlife show r-pentomino --envelope 1103
    """
    # --to asks for an animation, and without it the picture is a still. Options that do not suit
    # the one or the other are refused before any work.
    if to is None:
        has_motion_option = bool(every or fps or counter or follow)
        if has_motion_option or any(map(_is_gif, outputs)):
            raise click.UsageError("say where the animation ends with --to N")
        for output in outputs:
            hashlife.render.check_image(output, size=size)
    elif envelope is not None:
        raise click.UsageError("an envelope is one picture; give either --envelope or --to")
    elif not outputs:
        raise click.UsageError("--to makes an animation, so add -o FILE.gif; or draw one with --at")
    theme = hashlife.render.Theme(
        base,
        colours=_colours_by_state(colours, background),
        grid=grid,
        grid_colour=grid_colour,
        bold_lines=bold_lines,
        icons=icons,
        cells=cells,
    )

    clock = Clock(time_limit)
    pattern = options.load(source, loading, clock.for_file())
    # This refuses a colour for a state that the rule lacks. An envelope has only two states.
    theme.colours_of(pattern.rule if envelope is None else hashlife.Rule())
    if at is None:
        at = pattern.generation
    look = _Look(window=window, size=size, theme=theme)
    if to is None:
        _show_still(pattern, at, envelope, look, outputs, clock)
    else:
        motion = _Motion(to=to, every=every or 1, fps=fps, counter=counter, follow=follow)
        _save_animations(pattern, at, motion, look, outputs, clock)


def _colours_by_state(colours: tuple[str, ...], background: str | None) -> dict[int | str, str]:
    """Reads the values of --colour and --background. A colour with no state is that of state 1."""
    by_state: dict[int | str, str] = {}
    for each in colours:
        state, _, colour = each.rpartition("=")
        state = state.strip() or "1"
        is_number = re.fullmatch("[0-9]{1,9}", state)
        by_state[int(state) if is_number else state] = colour
    if background is not None:
        by_state[0] = background
    return by_state


def _is_gif(name: str) -> bool:
    return name.lower().endswith(".gif")


def _show_still(
    start: hashlife.Pattern,
    at: int,
    envelope: int | None,
    look: _Look,
    outputs: tuple[str, ...],
    clock: Clock,
) -> None:
    """Draws generation `at` to the outputs, or to the terminal if there are none.

    With `envelope`, it draws every cell that is alive then, or in that many more generations.
    """
    bar = ProgressBar(start=start.generation, target=at)
    run = hashlife.Run(start, time_limit=clock.for_work(), progress=bar)
    # If the run is interrupted, the pattern that it has reached is saved beside the first output.
    with keeping_if_interrupted(bar, lambda generation: outputs), run:
        pattern = run.advance_to(at)
        bar.clear()
        if envelope is not None:
            pattern = pattern.envelope(envelope, time_limit=clock.for_work())

        if outputs:
            text = _save_images(pattern, look, outputs)
        else:
            plain = wants_plain_text(sys.stdout)
            text = hashlife.render.draw(
                pattern, window=look.window, size=look.size, plain=plain, theme=look.theme
            )
        if envelope is not None:
            first = hashlife.format_number(at)
            last = hashlife.format_number(at + envelope)
            text += f"\nthe envelope of generations {first} to {last}"
        click.echo(text)


def _save_images(pattern: hashlife.Pattern, look: _Look, outputs: tuple[str, ...]) -> str:
    """Saves the same picture to each output, and returns its caption."""
    captions = []

    def save(output: str) -> None:
        caption = hashlife.render.save_image(
            pattern, output, window=look.window, size=look.size, theme=look.theme
        )
        captions.append(caption)

    # Every output is tried, even if some fail.
    if error := write_each(pattern, outputs, save):
        raise error
    return max(captions, key=len)  # That of an SVG may have a line more.


def _save_animations(
    pattern: hashlife.Pattern,
    at: int,
    motion: _Motion,
    look: _Look,
    outputs: tuple[str, ...],
    clock: Clock,
) -> None:
    """Saves the same animation to each output, and prints its caption."""
    bar = ProgressBar(start=pattern.generation, target=motion.to)
    with keeping_if_interrupted(bar, lambda generation: outputs):
        # `save_animation` refuses a name that does not end in .gif. Such names are sorted first, so
        # that this happens before any work.
        for output in sorted(outputs, key=_is_gif):
            caption = hashlife.render.save_animation(
                pattern,
                output,
                start=at,
                to=motion.to,
                every=motion.every,
                fps=motion.fps,
                counter=motion.counter,
                follow=motion.follow,
                window=look.window,
                size=look.size,
                theme=look.theme,
                time_limit=clock.for_work(),
                progress=bar,
            )
    click.echo(caption)
