"""The options of every task, declared once for the API, the command line, Processing and the dock.

This package imports only the standard library.
"""
