"""Tools for the catalogues in league/site/locale. They need Babel, and no gettext."""
