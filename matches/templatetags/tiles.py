from django import template
from django.utils.html import format_html

from matches.engine import Tile

register = template.Library()

_CORNERS, _OTHER_CORNERS, _CENTRE = [(5, 5), (15, 15)], [(15, 5), (5, 15)], [(10, 10)]
_FOUR = _CORNERS + _OTHER_CORNERS
_PIPS = [[], _CENTRE, _CORNERS, _CORNERS + _CENTRE, _FOUR, _FOUR + _CENTRE, [*_FOUR, (10, 5), (10, 15)]]


@register.simple_tag
def face(first: int, second: int) -> str:
    """A domino's shapes, 41 by 20. Each pip is a line of no length with round ends, which is shorter than a circle."""
    pips = "".join(f"M{x + 21 * half} {y}h0" for half, number in enumerate((first, second)) for x, y in _PIPS[number])
    return format_html('<rect width="41" height="20" rx="3"/><path d="M20.5 2v16"/><path class="pips" d="{}"/>', pips)


@register.simple_tag
def tile(shown: Tile, *, upright: bool = False) -> str:
    box, turn = ("-1 -1 22 43", "matrix(0 1 -1 0 20 0)") if upright else ("-1 -1 43 22", "")
    markup = '<svg class="tile" viewBox="{}" role="img" aria-label="{}"><g transform="{}">{}</g></svg>'
    return format_html(markup, box, str(shown), turn, face(*shown))
