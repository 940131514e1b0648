"""The translation catalogues, and the tool that updates them: `python -m exactforest.i18n`."""
