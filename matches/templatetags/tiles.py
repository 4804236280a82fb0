from django import template
from django.utils.html import format_html, format_html_join

from matches.engine import Tile

register = template.Library()

_CORNERS, _OTHER_CORNERS, _CENTRE = [(5, 5), (15, 15)], [(15, 5), (5, 15)], [(10, 10)]
_FOUR = _CORNERS + _OTHER_CORNERS
_PIPS = [[], _CENTRE, _CORNERS, _CORNERS + _CENTRE, _FOUR, _FOUR + _CENTRE, [*_FOUR, (10, 5), (10, 15)]]


@register.simple_tag
def tile(shown: Tile) -> str:
    """A domino lying on its side."""
    pips = [(x + 21 * half, y) for half, number in enumerate(shown) for x, y in _PIPS[number]]
    return format_html(
        '<svg class="tile" viewBox="-1 -1 43 22" role="img" aria-label="{}">'
        '<rect width="41" height="20" rx="3"/><path d="M20.5 2v16"/>{}</svg>',
        str(shown),
        format_html_join("", '<circle cx="{}" cy="{}" r="1.9"/>', pips),
    )
