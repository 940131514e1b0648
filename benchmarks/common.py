"""Argument parsing and Markdown output for the benchmark scripts."""

import argparse
import sys


def create_parser(description):
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)


def add_tools_to_path(shared_directory):
    """Make the reference tools in `shared_directory` importable: `cases`, `likeness`, `peers` and `score`."""
    sys.path.insert(0, str(shared_directory / "tools"))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*headings):
    print_row(*headings)
    print("|---" * len(headings) + "|")


def format_numbers(values, decimal_count=3):
    return [f"{value:.{decimal_count}f}" for value in values]
