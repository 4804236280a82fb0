from django import template
from django.utils.html import format_html

from matches.engine import Tile

register = template.Library()

_CORNERS, _OTHER_CORNERS, _CENTRE = [(5, 5), (15, 15)], [(15, 5), (5, 15)], [(10, 10)]
_FOUR = _CORNERS + _OTHER_CORNERS
_PIPS = [[], _CENTRE, _CORNERS, _CORNERS + _CENTRE, _FOUR, _FOUR + _CENTRE, [*_FOUR, (10, 5), (10, 15)]]


@register.simple_tag
def tile(shown: Tile, *, upright: bool = False) -> str:
    """A domino. Each pip is a line of no length with round ends, which is far shorter to write than a circle."""
    pips = "".join(f"M{x + 21 * half} {y}h0" for half, number in enumerate(shown) for x, y in _PIPS[number])
    box, turn = ("-1 -1 22 43", "matrix(0 1 -1 0 20 0)") if upright else ("-1 -1 43 22", "")
    return format_html(
        '<svg class="tile" viewBox="{}" role="img" aria-label="{}"><g transform="{}">'
        '<rect width="41" height="20" rx="3"/><path d="M20.5 2v16"/><path class="pips" d="{}"/></g></svg>',
        *(box, str(shown), turn, pips),
    )
