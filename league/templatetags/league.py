from typing import Any

import segno
from django import template
from django.utils.safestring import SafeString, mark_safe

from clubs.models import Link
from league.wording import FORMATS

register = template.Library()


@register.filter
def format_summary(name: str) -> Any:
    return FORMATS.get(str(name), "")


@register.simple_tag(takes_context=True)
def address_of(context: dict[str, Any], link: Link) -> str:
    return context["request"].build_absolute_uri(link.get_absolute_url())


@register.filter
def qr_code(address: str) -> SafeString:
    code = segno.make_qr(address, error="m", mask=2)  # Trying all eight masks takes five times as long.
    return mark_safe(code.svg_inline(omitsize=True, border=2, light="#fff", svgclass="qr", lineclass=None, title="QR"))
