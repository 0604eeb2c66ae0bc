"""`hashlife show`."""

import sys
from typing import Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .keeping import kept_if_stopped, write_each
from .output import wants_plain_text
from .progress import ProgressBar


@click.command(short_help="Draw a pattern in the terminal, as a PNG, or as an animated GIF.")
@click.argument("source", metavar="PATTERN")
@click.option("--at", type=options.NUMBER, help="Draw this generation, or start a GIF there.")
@click.option("--window", type=options.WINDOW, help="Draw only this rectangle.")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="Write a .png, or with --to a .gif. May be repeated.",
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
@click.option("--theme", type=click.Choice(["dark", "light"]), default="dark", help="Of a file.")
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
    theme: str,
    time_limit: float | None,
    **loading: Unpack[options.Loading],
) -> None:
    """Draw PATTERN at any scale: cell by cell if it fits, and shaded by density if not.

    \b
    Examples:
      hashlife show r-pentomino --at 500
      hashlife show gosper-gun --at 1e18 --window 0,0,78,40
      hashlife show spacefiller --at 1e18 -o filler.png --size 800x600
      hashlife show acorn --to 5000 --every 25 -o acorn.gif
      hashlife show r-pentomino --envelope 1103
    """
    if to is not None and envelope is not None:
        raise click.UsageError("an envelope is one picture; give either --envelope or --to")
    is_animated = every or fps or counter or follow
    if to is None and (is_animated or any(name.lower().endswith(".gif") for name in outputs)):
        raise click.UsageError("say where the animation ends with --to N")
    if to is not None and not outputs:
        raise click.UsageError("--to makes an animation, so add -o FILE.gif; or draw one with --at")
    for output in outputs if to is None else ():
        hashlife.render.check_image(output, size=size)

    clock = Clock(time_limit)
    pattern = options.load(source, loading, clock.for_file())
    at = pattern.generation if at is None else at
    if to is not None:
        bar = ProgressBar(pattern.generation, to)
        frames = {"start": at, "to": to, "every": every or 1, "fps": fps, "progress": bar}
        look = {"window": window, "size": size, "counter": counter, "follow": follow}
        with kept_if_stopped(bar, lambda _: outputs):
            # A name that will be refused goes first, before any work.
            for output in sorted(outputs, key=lambda name: name.lower().endswith(".gif")):
                caption = hashlife.render.save_animation(
                    pattern, output, **frames, **look, theme=theme, time_limit=clock.for_work()
                )
        click.echo(caption)
        return

    def draw(output: str) -> None:
        captions.add(
            hashlife.render.save_image(later, output, window=window, size=size, theme=theme)
        )

    bar = ProgressBar(pattern.generation, at)
    run = hashlife.Run(pattern, time_limit=clock.for_work(), progress=bar)
    with kept_if_stopped(bar, lambda _: outputs), run:
        later = run.advance_to(at)
        bar.clear()
        span = ""
        if envelope is not None:
            later = later.envelope(envelope, time_limit=clock.for_work())
            first, last = map(hashlife.format_number, (at, at + envelope))
            span = f"\nthe envelope of generations {first} to {last}"
        if not outputs:
            plain = wants_plain_text(sys.stdout)
            click.echo(hashlife.render.draw(later, window=window, size=size, plain=plain) + span)
            return
        captions: set[str] = set()
        if refusal := write_each(later, outputs, draw):
            raise refusal
        click.echo(captions.pop() + span)
