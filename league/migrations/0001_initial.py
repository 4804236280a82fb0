import datetime

import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.db import migrations, models

import clubs.models.players
import clubs.models.tracked
import league.models.entrants
import matches.models.matches


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0001_initial"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Draw",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "batch",
                    models.PositiveSmallIntegerField(
                        help_text="The first of the draws that were made with it, as one plan."
                    ),
                ),
                ("is_knockout", models.BooleanField(default=False)),
                ("seed", models.BigIntegerField(help_text="The same seed and the same history give the same draw.")),
                (
                    "left_out",
                    models.JSONField(default=list, help_text="The ids of the entrants who were away when it was made."),
                ),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "clock_allows",
                    models.PositiveIntegerField(help_text="In seconds. Null until the clock is started.", null=True),
                ),
                (
                    "clock_used",
                    models.FloatField(default=0, help_text="The seconds that had run when it was last paused."),
                ),
                (
                    "clock_since",
                    models.DateTimeField(help_text="When it last started. Null while it is paused.", null=True),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("rule_lines", models.JSONField(default=matches.models.matches.express_rules)),
                ("players", models.PositiveSmallIntegerField(default=4)),
                ("pairs", models.BooleanField(default=True)),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        editable=False, help_text="In its season. The lowest is the top.", null=True
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("sort_name", clubs.models.tracked.SortName(default="", editable=False)),
                ("starts_at", models.DateTimeField(blank=True, null=True, verbose_name="starts at")),
                ("venue", models.CharField(blank=True, max_length=100, verbose_name="venue")),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("knockout", "Knockout"),
                            ("round_robin", "Round robin"),
                            ("swiss", "Swiss"),
                            ("rotating_partners", "Rotating partners"),
                            ("double_elimination", "Double elimination"),
                            ("groups_playoff", "Groups, then a playoff"),
                            ("tables", "Tables of three or four"),
                        ],
                        default="knockout",
                        max_length=20,
                        verbose_name="format",
                    ),
                ),
                ("public", models.BooleanField(default=True, verbose_name="anybody may watch")),
                ("check_in", models.BooleanField(default=False, verbose_name="draw only those who have checked in")),
                ("tables", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="tables in the hall")),
                ("sign_up", models.BooleanField(default=False, verbose_name="players may sign up on the public page")),
                ("cap", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="places for sign-ups")),
                (
                    "status",
                    models.CharField(
                        choices=[("entries", "Taking entries"), ("running", "Running"), ("finished", "Finished")],
                        default="entries",
                        editable=False,
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                (
                    "stopped",
                    models.BooleanField(default=False, editable=False, help_text="The organiser finished it early."),
                ),
                (
                    "version",
                    models.PositiveIntegerField(default=1, editable=False, help_text="Goes up with all but a round."),
                ),
                (
                    "results_taken",
                    models.PositiveIntegerField(default=0, editable=False, help_text="How many versions were results."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("third_place", models.BooleanField(default=False, verbose_name="play for third place")),
                (
                    "second_final",
                    models.BooleanField(
                        default=True, verbose_name="play a second final if the unbeaten finalist loses"
                    ),
                ),
                (
                    "legs",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Once"), (2, "Twice")], default=1, verbose_name="each meets each"
                    ),
                ),
                ("draws", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="draws")),
                (
                    "apart_draws",
                    models.PositiveSmallIntegerField(default=0, verbose_name="draws in which clubmates are kept apart"),
                ),
                (
                    "last_draw_by_rank",
                    models.BooleanField(
                        default=False, verbose_name="last draw: 1st and 3rd against 2nd and 4th, and so on"
                    ),
                ),
                ("groups", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="groups")),
                (
                    "qualifiers",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="qualifiers for the playoff"),
                ),
                ("teams", models.BooleanField(default=False)),
                ("team_matches", models.PositiveSmallIntegerField(default=8, verbose_name="matches between two teams")),
                ("best_of", models.PositiveSmallIntegerField(default=1, verbose_name="a fixture is the best of")),
                (
                    "final_best_of",
                    models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="the final is the best of"),
                ),
                ("measure_names", models.JSONField(default=list, help_text="Empty: the usual ones for the format.")),
                (
                    "scoring_lines",
                    models.JSONField(default=dict, help_text="The lines of `Scoring` that the organiser has set."),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tournaments",
                        to="clubs.club",
                        verbose_name="club",
                    ),
                ),
                (
                    "group",
                    models.OneToOneField(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tournament",
                        to="matches.matchgroup",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        editable=False,
                        help_text="Set if bots play it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="tournament",
                        to="clubs.job",
                    ),
                ),
            ],
            options={
                "verbose_name": "tournament",
                "verbose_name_plural": "tournaments",
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("sort_name", clubs.models.tracked.SortName(default="", editable=False)),
                ("public", models.BooleanField(default=True, verbose_name="anybody may watch")),
                ("first_date", models.DateField(verbose_name="first date")),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        verbose_name="played on",
                    ),
                ),
                ("time_of_day", models.TimeField(default=datetime.time(19, 30), verbose_name="at")),
                ("skipped", models.JSONField(default=list, help_text="The dates on which nobody plays, as ISO text.")),
                ("promoted", models.PositiveSmallIntegerField(default=1, verbose_name="go up from each division")),
                ("relegated", models.PositiveSmallIntegerField(default=1, verbose_name="go down from each division")),
                (
                    "champions",
                    models.JSONField(
                        default=list, editable=False, help_text="The top division's first, once it is closed."
                    ),
                ),
                ("closed_at", models.DateTimeField(editable=False, null=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seasons",
                        to="clubs.club",
                        verbose_name="club",
                    ),
                ),
                (
                    "previous",
                    models.OneToOneField(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="next",
                        to="league.season",
                    ),
                ),
            ],
            options={
                "verbose_name": "season",
                "verbose_name_plural": "seasons",
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("seed", models.PositiveIntegerField(blank=True, null=True, verbose_name="seed")),
                ("home_club", models.CharField(blank=True, max_length=100, verbose_name="plays for")),
                ("checked_in", models.BooleanField(default=False, verbose_name="checked in")),
                ("paid", models.BooleanField(default=False, verbose_name="paid")),
                (
                    "fixed_table",
                    models.PositiveSmallIntegerField(help_text="For a player who can't move about.", null=True),
                ),
                (
                    "lot",
                    models.BigIntegerField(
                        default=league.models.entrants.draw_lot, help_text="Drawn on entry. The lower lot wins a tie."
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="clubs.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deduction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "author_kind",
                    models.CharField(
                        choices=[
                            ("organiser", "The desk"),
                            ("scorekeeper", "Scorekeeper"),
                            ("token", "API"),
                            ("side", "Players"),
                            ("bot", "Bots"),
                        ],
                        max_length=12,
                    ),
                ),
                ("author", models.CharField(max_length=250)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("points", models.PositiveSmallIntegerField()),
                ("draw", models.PositiveSmallIntegerField(help_text="Standings as of an earlier draw leave it out.")),
                ("reversed_at", models.DateTimeField(null=True)),
                (
                    "entrant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deductions", to="league.entrant"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "author_kind",
                    models.CharField(
                        choices=[
                            ("organiser", "The desk"),
                            ("scorekeeper", "Scorekeeper"),
                            ("token", "API"),
                            ("side", "Players"),
                            ("bot", "Bots"),
                        ],
                        max_length=12,
                    ),
                ),
                ("author", models.CharField(max_length=250)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(blank=True, max_length=300)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("sitting_out", "Sitting out"),
                            ("withdrawn", "Withdrawn"),
                            ("disqualified", "Disqualified"),
                        ],
                        max_length=12,
                    ),
                ),
                ("first_draw", models.PositiveSmallIntegerField()),
                ("last_draw", models.PositiveSmallIntegerField(help_text="Null until they return.", null=True)),
                (
                    "struck_out",
                    models.BooleanField(default=False, help_text="While they are away, no result against them counts."),
                ),
                (
                    "entrant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="absences", to="league.entrant"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "section",
                    models.CharField(
                        choices=[
                            ("table", "TABLE"),
                            ("knockout", "KNOCKOUT"),
                            ("third_place", "THIRD_PLACE"),
                            ("losers", "LOSERS"),
                            ("grand_final", "GRAND_FINAL"),
                            ("decider", "DECIDER"),
                        ],
                        max_length=12,
                    ),
                ),
                ("group", models.PositiveSmallIntegerField(default=0, help_text="1 is group A, and 0 is no group.")),
                ("table", models.PositiveSmallIntegerField(help_text="Null for a bye.", null=True)),
                (
                    "turn",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="Its place in this draw's queue for that table."
                    ),
                ),
                (
                    "length",
                    models.PositiveSmallIntegerField(default=1, help_text="Its matches, or the most there can be."),
                ),
                (
                    "repeats",
                    models.BooleanField(
                        default=False, help_text="It repeats a meeting that the format tries to avoid."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("playing", "Playing"), ("decided", "Decided")],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                (
                    "starts_at",
                    models.DateTimeField(db_index=True, help_text="Null where it has no date of its own.", null=True),
                ),
                (
                    "postponed",
                    models.BooleanField(default=False, help_text="Its date is off, and no new one has been agreed."),
                ),
                (
                    "moved_by_hand",
                    models.BooleanField(default=False, help_text="It no longer follows its season's calendar."),
                ),
                ("moves", models.PositiveSmallIntegerField(default=0, help_text="How often its date has changed.")),
                (
                    "draw",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixtures", to="league.draw"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixtures", to="league.tournament"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="FixtureMatch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "entrants",
                    models.JSONField(
                        default=list, help_text="The ids of the entrants on each side, once it is seated."
                    ),
                ),
                (
                    "named_sides",
                    models.JSONField(default=list, help_text="The sides whose line-ups somebody has named."),
                ),
                (
                    "guessed_sides",
                    models.JSONField(default=list, help_text="The sides that named nobody before their roster shrank."),
                ),
                (
                    "late_start",
                    models.PositiveIntegerField(
                        help_text="Seconds into the draw's clock at which it began.", null=True
                    ),
                ),
                (
                    "discarded",
                    models.BooleanField(
                        default=False, help_text="Kept on record, but a correction undid this meeting."
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="legs", to="league.fixture"
                    ),
                ),
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="leg", to="matches.match"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Forfeit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "author_kind",
                    models.CharField(
                        choices=[
                            ("organiser", "The desk"),
                            ("scorekeeper", "Scorekeeper"),
                            ("token", "API"),
                            ("side", "Players"),
                            ("bot", "Bots"),
                        ],
                        max_length=12,
                    ),
                ),
                ("author", models.CharField(max_length=250)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("absent", models.JSONField(help_text="Entrants' ids.")),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="forfeits", to="league.fixture"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="Without one, a pair goes by its players' names.",
                        max_length=100,
                        verbose_name="name",
                    ),
                ),
                ("sort_name", clubs.models.tracked.SortName(default="", editable=False)),
                (
                    "handle",
                    models.CharField(
                        default=clubs.models.players.new_handle, editable=False, max_length=12, unique=True
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="clubs.club",
                        verbose_name="club",
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="clubs.player",
                        verbose_name="player",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="clubs.player",
                        verbose_name="partner",
                    ),
                ),
            ],
            options={
                "verbose_name": "pair",
                "verbose_name_plural": "pairs",
            },
        ),
        migrations.AddField(
            model_name="entrant",
            name="pair",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="entrants", to="league.pair"
            ),
        ),
        migrations.CreateModel(
            name="Penalty",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "author_kind",
                    models.CharField(
                        choices=[
                            ("organiser", "The desk"),
                            ("scorekeeper", "Scorekeeper"),
                            ("token", "API"),
                            ("side", "Players"),
                            ("bot", "Bots"),
                        ],
                        max_length=12,
                    ),
                ),
                ("author", models.CharField(max_length=250)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(blank=True, max_length=300)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("warning", "Warning"),
                            ("points", "Loss of points"),
                            ("match", "Loss of the match"),
                            ("expulsion", "Expulsion"),
                        ],
                        max_length=10,
                    ),
                ),
                ("points", models.PositiveSmallIntegerField(default=0)),
                ("reversed_at", models.DateTimeField(null=True)),
                (
                    "entrant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="penalties", to="league.entrant"
                    ),
                ),
                (
                    "leg",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="penalties", to="league.fixturematch"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "player",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rating",
                        serialize=False,
                        to="clubs.player",
                    ),
                ),
                ("rating", models.FloatField()),
                ("uncertainty", models.FloatField()),
                ("matches", models.PositiveIntegerField()),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ratings", to="clubs.club"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RatingBook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "version",
                    models.PositiveBigIntegerField(default=1, help_text="Goes up with every batch that is stored."),
                ),
                (
                    "redo_from",
                    models.DateTimeField(help_text="The steps from this time on have to be taken back.", null=True),
                ),
                (
                    "strengths",
                    models.JSONField(default=list, help_text="[player, *strength] for everybody, after the last step."),
                ),
                (
                    "published",
                    models.BooleanField(
                        default=True, help_text="The `Rating` rows follow from all that has been read."
                    ),
                ),
                (
                    "club",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rating_book", to="clubs.club"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rating_book", to="clubs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RatingStep",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("played_at", models.DateTimeField()),
                ("before", models.JSONField(help_text="[player, *strength] for each who sat.")),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReadTournament",
            fields=[
                (
                    "tournament",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="league.tournament",
                    ),
                ),
                ("version", models.PositiveIntegerField(help_text="0 until it has been read to the end.")),
            ],
        ),
        migrations.CreateModel(
            name="PlayedMatch",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("version", models.PositiveIntegerField(help_text="The match's, when it was read.")),
                ("played_at", models.DateTimeField()),
                ("rated", models.BooleanField(help_text="False where a team's line-up is only a guess.")),
                ("sides", models.JSONField(help_text="The ids of each side's players.")),
                ("entrants", models.JSONField(help_text="The ids of each side's entrants.")),
                ("points", models.JSONField()),
                ("hands", models.JSONField(help_text="A `Hand` for each round behind the points.")),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clubs.club"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="league.tournament",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("played", "PLAYED"),
                            ("bye", "BYE"),
                            ("rest", "REST"),
                            ("forfeit", "FORFEIT"),
                            ("walkover", "WALKOVER"),
                            ("absence", "ABSENCE"),
                        ],
                        max_length=8,
                    ),
                ),
                ("target", models.PositiveSmallIntegerField()),
                ("side", models.PositiveSmallIntegerField(default=0)),
                ("place", models.PositiveSmallIntegerField(default=0)),
                ("points_for", models.IntegerField(default=0)),
                ("points_against", models.IntegerField(default=0)),
                (
                    "draw",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="league.draw"
                    ),
                ),
                (
                    "entrant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="league.entrant"
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outcomes",
                        to="league.fixture",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="matches.match"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="league.tournament"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EntrantPlayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "entrant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="league.entrant"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="entries", to="clubs.player"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.tournament"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="entrant",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entrants", to="league.tournament"
            ),
        ),
        migrations.AddField(
            model_name="draw",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="drawn", to="league.tournament"
            ),
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=300)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="league.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="tournament",
            name="season",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="divisions",
                to="league.season",
            ),
        ),
        migrations.CreateModel(
            name="SignUp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("name", models.CharField(max_length=100)),
                ("partner", models.CharField(blank=True, max_length=100)),
                ("home_club", models.CharField(blank=True, max_length=100)),
                ("contact", models.CharField(blank=True, help_text="Never shown in public.", max_length=100)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("asked", "Waiting for approval"),
                            ("approved", "Entered"),
                            ("declined", "Declined"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="asked",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entrant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sign_ups",
                        to="league.entrant",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sign_ups", to="league.tournament"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("side", models.PositiveSmallIntegerField()),
                ("pending", models.BooleanField(default=False)),
                (
                    "takes",
                    models.CharField(
                        blank=True,
                        choices=[("winner", "WINNER"), ("loser", "LOSER"), ("unbeaten_loser", "UNBEATEN_LOSER")],
                        max_length=14,
                    ),
                ),
                (
                    "qualifier",
                    models.JSONField(help_text="[group, place] in the qualifying stage, if that fills it.", null=True),
                ),
                (
                    "place",
                    models.PositiveSmallIntegerField(
                        help_text="In the decided fixture. Null if nobody came.", null=True
                    ),
                ),
                (
                    "entrant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="slots",
                        to="league.entrant",
                    ),
                ),
                (
                    "fixture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slots", to="league.fixture"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="feeds",
                        to="league.fixture",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "venue",
                    models.CharField(
                        blank=True,
                        help_text="Where it plays at home. Teams may share one.",
                        max_length=100,
                        verbose_name="venue",
                    ),
                ),
                ("sort_name", clubs.models.tracked.SortName(default="", editable=False)),
                (
                    "handle",
                    models.CharField(
                        default=clubs.models.players.new_handle, editable=False, max_length=12, unique=True
                    ),
                ),
                (
                    "captain",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="clubs.player",
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="clubs.club",
                        verbose_name="club",
                    ),
                ),
            ],
            options={
                "verbose_name": "team",
                "verbose_name_plural": "teams",
            },
        ),
        migrations.AddField(
            model_name="entrant",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="entrants", to="league.team"
            ),
        ),
        migrations.CreateModel(
            name="TeamPlayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="clubs.player"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="roster", to="league.team"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("data", models.BinaryField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="clubs.club"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.tournament"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="fixturematch",
            constraint=models.UniqueConstraint(
                condition=models.Q(("discarded", False)), fields=("fixture", "number"), name="one_match_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.CheckConstraint(
                condition=models.Q(("first", models.F("second")), _negated=True),
                name="two_players_a_pair",
                violation_error_message="A pair needs two different players.",
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(
                django.db.models.functions.comparison.Least("first", "second"),
                django.db.models.functions.comparison.Greatest("first", "second"),
                name="one_pair_of_two_players",
                violation_error_message="These two are a pair already.",
            ),
        ),
        migrations.AddIndex(
            model_name="ratingstep",
            index=models.Index(fields=["club", "played_at", "match"], name="league_rati_club_id_3b292a_idx"),
        ),
        migrations.AddField(
            model_name="readtournament",
            name="club",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clubs.club"),
        ),
        migrations.AddIndex(
            model_name="playedmatch",
            index=models.Index(fields=["club", "played_at", "match"], name="league_play_club_id_cf8640_idx"),
        ),
        migrations.AddIndex(
            model_name="fixture",
            index=models.Index(fields=["tournament", "state"], name="league_fixt_tournam_54f7be_idx"),
        ),
        migrations.AddConstraint(
            model_name="entrantplayer",
            constraint=models.UniqueConstraint(fields=("tournament", "player"), name="one_entry_a_player"),
        ),
        migrations.AddConstraint(
            model_name="draw",
            constraint=models.UniqueConstraint(fields=("tournament", "number"), name="one_draw_a_number"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("pair", None), ("player__isnull", False), ("team", None)),
                    models.Q(("pair__isnull", False), ("player", None), ("team", None)),
                    models.Q(("pair", None), ("player", None), ("team__isnull", False)),
                    _connector="OR",
                ),
                name="one_kind_of_entrant",
            ),
        ),
        migrations.AddConstraint(
            model_name="teamplayer",
            constraint=models.UniqueConstraint(fields=("team", "player"), name="once_on_a_roster"),
        ),
    ]
