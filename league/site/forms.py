from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """One markup for every form, in the admin and out of it."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
