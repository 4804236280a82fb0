import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import matches.models.matches


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clubs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExhibitionSchedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("rule_lines", models.JSONField(default=matches.models.matches.express_rules)),
                ("players", models.PositiveSmallIntegerField(default=4)),
                ("pairs", models.BooleanField(default=True)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("bots", models.JSONField(help_text="A bot's name for each seat.")),
                ("starts_at", models.DateTimeField(verbose_name="first played at")),
                (
                    "time_of_day",
                    models.TimeField(help_text="By the club's clock. Null: that of the first time.", null=True),
                ),
                (
                    "pace",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "At once"),
                            (2, "Brisk: a move every 2 seconds"),
                            (4, "Easy: a move every 4 seconds"),
                        ],
                        default=0,
                        verbose_name="pace",
                    ),
                ),
                ("cancelled", models.BooleanField(default=False, editable=False)),
                (
                    "repeat",
                    models.CharField(
                        choices=[("once", "Once"), ("daily", "Every day"), ("weekly", "Every week")],
                        default="once",
                        max_length=8,
                        verbose_name="repeat",
                    ),
                ),
                ("paused", models.BooleanField(default=False, verbose_name="paused")),
                ("public", models.BooleanField(default=True, verbose_name="public")),
                (
                    "next_at",
                    models.DateTimeField(
                        db_index=True, editable=False, help_text="Null when none is to come.", null=True
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exhibition_schedules",
                        to="clubs.club",
                        verbose_name="club",
                    ),
                ),
            ],
            options={
                "verbose_name": "exhibition",
                "verbose_name_plural": "exhibitions",
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("rule_lines", models.JSONField(default=matches.models.matches.express_rules)),
                ("players", models.PositiveSmallIntegerField(default=4)),
                ("pairs", models.BooleanField(default=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for players"),
                            ("open", "Playing"),
                            ("unconfirmed", "To be confirmed"),
                            ("disputed", "Disputed"),
                            ("finished", "Finished"),
                            ("cancelled", "Called off"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1, help_text="Goes up with every change.")),
                (
                    "points",
                    models.JSONField(help_text="Each side's total. Null while nothing counts on the sheet.", null=True),
                ),
                (
                    "winner",
                    models.PositiveSmallIntegerField(help_text="The side that won, once that is confirmed.", null=True),
                ),
                (
                    "ended_by",
                    models.PositiveSmallIntegerField(help_text="The side that can't be the one to confirm.", null=True),
                ),
                ("confirmed_by", models.CharField(blank=True, max_length=250)),
                (
                    "disputed",
                    models.BooleanField(
                        default=False, help_text="A dispute is open. Play goes on, but the result is held."
                    ),
                ),
                (
                    "deadline",
                    models.DateTimeField(help_text="Null without a clock, and while it is paused.", null=True),
                ),
                ("time_round", models.PositiveIntegerField(help_text="The round in which time was called.", null=True)),
                ("started_at", models.DateTimeField(help_text="When something was first reported.", null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="clubs.club"
                    ),
                ),
            ],
            options={
                "verbose_name": "match",
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Dispute",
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
                ("number", models.PositiveIntegerField()),
                ("side", models.PositiveSmallIntegerField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="disputes", to="matches.match"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="MatchGroup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "confirmation",
                    models.CharField(
                        choices=[
                            ("opponents", "The opponents or the desk"),
                            ("desk", "The desk alone"),
                            ("nobody", "Nobody: it counts at once"),
                        ],
                        default="opponents",
                        max_length=12,
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="match_groups", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="group",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="matches.matchgroup"
            ),
        ),
        migrations.CreateModel(
            name="Round",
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
                ("number", models.PositiveIntegerField()),
                ("revision", models.PositiveIntegerField(default=1)),
                ("evidence", models.JSONField(help_text="The report as it was sent. Null voids the round.", null=True)),
                (
                    "report_id",
                    models.CharField(blank=True, help_text="The sender's name for this report.", max_length=64),
                ),
                ("opener", models.PositiveSmallIntegerField(null=True)),
                ("winner", models.PositiveSmallIntegerField(null=True)),
                ("winning_seat", models.PositiveSmallIntegerField(null=True)),
                ("points", models.PositiveSmallIntegerField(default=0)),
                ("ending", models.CharField(blank=True, max_length=8)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="matches.match"
                    ),
                ),
            ],
            options={
                "ordering": ["number", "revision"],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("bot", models.CharField(blank=True, max_length=20)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="matches.match"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="seats", to="clubs.player"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Totals",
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
                ("points", models.JSONField(help_text="Null takes the earlier totals back.", null=True)),
                ("time_ran_out", models.BooleanField(default=False)),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="totals", to="matches.match"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Exhibition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField()),
                ("seed", models.BigIntegerField(help_text="Every deal and every choice follows from it.")),
                ("pace", models.PositiveSmallIntegerField(default=0, help_text="Seconds for each move.")),
                (
                    "unfolding",
                    models.JSONField(help_text="The report of the round that is being shown move by move.", null=True),
                ),
                ("unfolding_since", models.DateTimeField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exhibition", to="clubs.job"
                    ),
                ),
                (
                    "schedule",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exhibitions",
                        to="matches.exhibitionschedule",
                    ),
                ),
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exhibition", to="matches.match"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("schedule", "due_at"), name="one_exhibition_a_time")],
            },
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["group", "status", "version"], name="matches_mat_group_i_e9c47f_idx"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("match", "number", "revision"), name="one_round_a_number"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                condition=models.Q(("report_id", ""), _negated=True),
                fields=("match", "report_id"),
                name="one_round_a_report",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("match", "number"), name="one_player_a_seat"),
        ),
    ]
