"""A club's pages for bringing data in and taking it out."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from clubs.admin.base import admin_page
from clubs.errors import Refused, refusals_shown_on
from clubs.models import Club
from clubs.views import organiser
from league.exchange import archive, exports
from league.exchange.imports import Kind, run_import
from league.exchange.preview import Status
from league.forms.exchange import ArchiveForm, ImportForm, MergeForm
from league.models import Tournament
from league.services.merging import merge_players
from league.services.uploads import drop_upload, keep_upload

SHOWN = 200
"""Of a preview's lines, and of its questions."""


def exchange(request: HttpRequest, club: Club) -> HttpResponse:
    merges, moves_in = (request.POST.get("do") == button for button in ("merge", "archive"))
    sent = (request.POST, request.FILES) if request.method == "POST" and not (merges or moves_in) else ()
    form = ImportForm(*sent, club=club, initial={name: request.GET.get(name) for name in ("kind", "tournament")})
    merge = MergeForm(request.POST if merges else None, club=club)
    moving = ArchiveForm(request.POST, request.FILES) if moves_in else ArchiveForm()
    if form.is_valid():
        said = form.cleaned_data
        upload = keep_upload(club, said["kind"], said["data"], said["tournament"])
        return redirect("admin:clubs_club_preview", club.pk, upload.pk)
    if merge.is_valid():
        with refusals_shown_on(merge):
            messages.success(
                request, _("%(name)s has both histories now.") % {"name": merge_players(**merge.cleaned_data)}
            )
            return redirect(request.path)
    if moving.is_valid():
        try:
            new = archive.import_club(
                archive.read_archive(moving.cleaned_data["archive"]), organiser=organiser(request)
            )
        except Refused as refused:
            moving.add_error("archive", refused.message)
        else:
            messages.success(request, _("%(name)s is imported. Its players' private links are new.") % {"name": new})
            return redirect("admin:index")
    title = _("Import and export")
    return admin_page(
        request, "admin/league/exchange.html", title=title, club=club, form=form, merge_form=merge, archive_form=moving
    )


def export_archive(request: HttpRequest, club: Club) -> HttpResponse:
    return archive.download(club)


def preview(request: HttpRequest, club: Club, pk: int) -> HttpResponse:
    upload = get_object_or_404(club.uploads, pk=pk)
    shown = run_import(
        club,
        Kind(upload.kind),
        bytes(upload.data),
        by=organiser(request).as_actor(),
        tournament=upload.tournament,
        answers=request.POST.dict(),
        dry_run=request.POST.get("do") != "import",
    )
    counts = {status: count for status, count in shown.counts().items() if count}
    if shown.applied:
        drop_upload(upload)
        summary = ", ".join(f"{status.label}: {count}" for status, count in counts.items())
        messages.success(request, _("Imported. %(summary)s.") % {"summary": summary})
        if upload.tournament_id:
            return redirect("admin:league_tournament_desk", upload.tournament_id)
        return redirect("admin:clubs_club_exchange", club.pk)
    lines = sorted(shown.lines, key=lambda line: list(Status).index(line.status))
    return admin_page(
        request,
        "admin/league/import_preview.html",
        title=_("Nothing is imported yet"),
        club=club,
        preview=shown,
        counts=counts,
        lines=lines[:SHOWN],
        more=len(lines[SHOWN:]),
        questions=shown.asked[:SHOWN],
    )


def export_players(request: HttpRequest, club: Club) -> HttpResponse:
    return exports.download(exports.players(club), f"{club} players", _file_type(request))


def export(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    what = request.GET.get("what", "standings")
    if what not in exports.OF_A_TOURNAMENT:
        raise Http404
    return exports.download(exports.OF_A_TOURNAMENT[what](tournament), f"{tournament} {what}", _file_type(request))


def _file_type(request: HttpRequest) -> str:
    return "xlsx" if request.GET.get("type") == "xlsx" else "csv"
