# scripts/translate keeps the template and the catalogues up to date.
catalogues = i18n.gettext(meson.project_name())[0]
alias_target('catalogues', catalogues)
